// Hands one file to the kernel. A file that is too large stays here, since the server would drop
// the connection; Python then gets its name alone.

export default {
  render({ model, el }) {
    const input = Object.assign(document.createElement("input"), {
      type: "file",
      accept: ".csv,.tsv,.txt,.zip,.xlsx,.xls",
      hidden: true,
    });
    const button = Object.assign(document.createElement("button"), {
      type: "button",
      className: "jupyter-button",
      textContent: "Upload a CSV or Excel file",
      onclick: () => input.click(),
    });
    input.onchange = async () => {
      const [file] = input.files;
      if (!file) return;
      const small = file.size <= model.get("most_bytes");
      const buffers = small ? await file.arrayBuffer().then((bytes) => [bytes], () => []) : [];
      model.send({ name: file.name, small }, undefined, buffers);
      input.value = ""; // so that the same file, once mended, can be chosen again
    };
    el.classList.add("rf-upload");
    el.append(button, input);
  },
};
