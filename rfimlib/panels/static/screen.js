// Draws what Python sends. Text goes in as text, and nothing here knows the model.

const onAppPage = "voila" in document.body.dataset;

function add(parent, tag, className = "", textContent = "") {
  return parent.appendChild(Object.assign(document.createElement(tag), { className, textContent }));
}

function button(parent, text, onclick, name = text) {
  return Object.assign(add(parent, "button", "", text), { type: "button", onclick, ariaLabel: name });
}

function save(href, download) {
  Object.assign(document.createElement("a"), { href, download }).click();
}

// plotly.js is loaded once a page: over HTTP if the server has it, or else from the kernel.
function loadPlotly(model) {
  const loaded = (script) =>
    new Promise((onload, onerror) => {
      script.addEventListener("load", onload);
      script.addEventListener("error", onerror);
    });
  const script = (src) => Object.assign(add(document.head, "script"), { src });
  const fromKernel = () =>
    new Promise((resolve) => {
      model.on("msg:custom", ({ type }, buffers) => {
        if (type === "plotly") resolve(loaded(script(URL.createObjectURL(new Blob(buffers)))));
      });
      model.send({ type: "plotly" });
    });
  const config = JSON.parse(document.getElementById("jupyter-config-data")?.textContent ?? "{}");
  const source = () =>
    document.getElementById("rf-plotly") ?? script(`${config.baseUrl}rfimlib/plotly.min.js`);
  return window.Plotly?.react ? null : (window.rfPlotly ??= loaded(source()).catch(fromKernel));
}

// The page's panels share one address. Browsers limit how often it may be rewritten.
const address = (window.rfAddress ??= { query: location.search, url: new URL(location) });

function writeAddress(key, fields) {
  const query = address.url.searchParams;
  for (const name of [...query.keys()]) {
    if (name === "token" || (name.startsWith(`${key}.`) && !(name in fields))) query.delete(name);
  }
  for (const [name, value] of Object.entries(fields)) query.set(name, value);
  clearTimeout(address.timer);
  address.timer = setTimeout(() => history.replaceState(null, "", address.url), 200);
}

class Plot {
  constructor(name, setup, send) {
    this.setup = setup;
    this.node = Object.assign(document.createElement("figure"), { className: "rf-plot" });
    this.node.dataset.name = name;
    const caption = add(this.node, "figcaption");
    this.title = add(caption, "b");
    this.legend = add(caption, "span", "rf-legend");
    const saves = add(caption, "span", "rf-saves");
    for (const format of ["SVG", "PNG"]) {
      const download = () => this.download(`${setup.key}-${name}`, format.toLowerCase());
      button(saves, format, download, `Download the ${name} plot as ${format}`);
    }
    this.frame = Object.assign(add(this.node, "div", "rf-frame"), { role: "img" });
    this.graph = add(this.frame, "div");
    if (setup.clickable.includes(name)) {
      this.node.classList.add("rf-clickable");
      this.frame.onclick = (event) => send({ type: "click", plot: name, ...this.locate(event) });
    }
    this.resizes = new ResizeObserver(([{ contentRect }]) => {
      this.size = { width: contentRect.width, height: contentRect.height };
      this.em = parseFloat(getComputedStyle(this.frame).fontSize);
      this.schedule();
    });
    this.resizes.observe(this.frame);
    this.scrolls = new IntersectionObserver((entries) => {
      this.inView = entries.at(-1).isIntersecting;
      if (this.timer) this.schedule();
    });
    this.scrolls.observe(this.frame);
  }

  // Updates that queue up are drawn once, and plots out of view wait for a pause.
  schedule() {
    clearTimeout(this.timer);
    this.timer = setTimeout(() => ((this.timer = null), this.draw()), this.inView ? 0 : 400);
  }

  async draw() {
    if (!this.json || !(this.size?.width > 10)) return;
    if (this.drawing) return (this.overtaken = true);
    const dark = document.body.dataset.jpThemeLight === "false";
    const recolour = (colour) => this.setup.dark[colour] ?? colour;
    const { data, layout } = JSON.parse(dark ? this.json.replace(/#\w{6}/g, recolour) : this.json);
    const { em } = this;
    const margin = { l: 4.4 * em, r: em, t: 0.4 * em, b: 3.2 * em, autoexpand: false };
    if (layout.yaxis.visible === false) margin.l = margin.b = em;
    if (data.some((trace) => trace.colorbar)) margin.r = 5 * em;
    Object.assign(layout, this.size, { margin, showlegend: false });
    layout.font.size = em;
    for (const { title } of [layout.xaxis, layout.yaxis]) title.font = { size: em };
    this.caption(layout.meta.title, data.filter((trace) => trace.showlegend));
    delete layout.meta;

    // When only points have moved, an animation of no length spares the axes and the labels.
    const bare = JSON.stringify([data, layout], (_, value) => (value?.bdata ? "array" : value));
    const moved = bare === this.bare && data.every((trace) => trace.type === "scatter");
    const instantly = { transition: { duration: 0 }, frame: { duration: 0, redraw: false } };
    Object.assign(this, { bare, drawing: true, overtaken: false });
    try {
      if (moved) await Plotly.animate(this.graph, { data }, instantly);
      else await Plotly.react(this.graph, data, layout, { displayModeBar: false });
    } finally {
      this.drawing = false;
    }
    if (this.overtaken) this.schedule();
  }

  // HTML wraps on a phone, and costs far less to draw than plotly's own legend.
  caption(title, traces) {
    const keys = traces.map(({ name, line, marker, fill, type }) => {
      const shape = fill || type === "bar" ? "area" : (marker?.symbol ?? line.dash);
      return [name, shape, (marker ?? line).color];
    });
    if (this.captioned === (this.captioned = JSON.stringify([title, keys]))) return;
    this.title.textContent = this.frame.ariaLabel = title;
    this.legend.replaceChildren();
    for (const [name, shape, colour] of keys) {
      add(this.legend, "span", `rf-key-${shape}`, name).style.setProperty("--key", colour);
    }
  }

  locate({ clientX, clientY }) {
    const { xaxis, yaxis, margin, width, height } = this.graph.layout;
    const { left, bottom } = this.frame.getBoundingClientRect();
    const along = ({ range: [from, to] }, share) => from + (to - from) * share;
    return {
      x: along(xaxis, (clientX - left - margin.l) / (width - margin.l - margin.r)),
      y: along(yaxis, (bottom - margin.b - clientY) / (height - margin.t - margin.b)),
    };
  }

  async download(name, format) {
    const { data, layout } = JSON.parse(this.json);
    Object.assign(layout, this.setup.standalone, { title: { text: layout.meta.title } });
    const options = { format, width: 860, height: 500, scale: format === "png" ? 2 : 1 };
    save(await Plotly.toImage({ data, layout }, options), `${name}.${format}`);
  }

  remove() {
    this.json = null;
    this.resizes.disconnect();
    this.scrolls.disconnect();
    Plotly.purge(this.graph);
    this.node.remove();
  }
}

function fillTable(holder, rows) {
  holder.replaceChildren();
  holder.hidden = !rows.length;
  const table = add(holder, "table");
  rows.forEach((cells, index) => {
    const row = add(table, "tr");
    for (const text of cells) add(row, index ? "td" : "th", "", text);
  });
}

async function render({ model, el }) {
  const setup = model.get("setup");
  const send = (message) => model.send(message);
  el.classList.add("rf-screen", "rf-busy");
  const notices = Object.assign(add(el, "div", "rf-notices"), { role: "alert" });
  const sentence = Object.assign(add(el, "p", "rf-sentence"), { role: "status" });
  const grid = add(el, "div", "rf-plots");
  const table = Object.assign(add(el, "div", "rf-table"), { hidden: true, tabIndex: 0 });
  const tools = add(el, "div", "rf-tools");
  const code = Object.assign(add(el, "pre", "rf-code"), { hidden: true, tabIndex: 0 });

  let wantsCsv = false;
  button(tools, "Download CSV", () => ((wantsCsv = true), send({ type: "csv" })));
  const python = button(tools, "Show as Python", () => {
    python.ariaExpanded = !(code.hidden = !code.hidden);
  });
  python.ariaExpanded = false;
  if (onAppPage) {
    const copy = button(tools, "Copy link", async () => {
      // Browsers withhold the clipboard from a classroom's plain HTTP.
      if (!navigator.clipboard) return prompt("This page, as it is now:", address.url);
      await navigator.clipboard.writeText(address.url);
      copy.textContent = "Copied";
      setTimeout(() => (copy.textContent = "Copy link"), 1500);
    });
  }

  const plots = new Map();

  function show(view) {
    if (Object.keys(view.plots).join() !== [...plots.keys()].join()) {
      const old = new Map(plots);
      plots.clear();
      for (const name in view.plots) plots.set(name, old.get(name) ?? new Plot(name, setup, send));
      old.forEach((plot, name) => plots.has(name) || plot.remove());
      grid.append(...[...plots.values()].map((plot) => plot.node));
    }
    for (const [name, json] of Object.entries(view.plots)) {
      if (json) Object.assign(plots.get(name), { json }).schedule();
    }
    sentence.textContent = view.sentence;
    code.textContent = view.code;
    fillTable(table, view.table);
  }

  function hear(message) {
    if (message.type === "busy") el.classList.add("rf-busy");
    if (message.type === "csv" && wantsCsv) {
      wantsCsv = false;
      save(URL.createObjectURL(new Blob([message.text], { type: "text/csv" })), `${setup.key}.csv`);
    }
    if (message.type !== "show") return;
    el.classList.remove("rf-busy");
    el.classList.toggle("rf-outdated", !message.view);
    notices.replaceChildren();
    for (const text of message.notices) add(notices, "p", "", text);
    // On a phone the controls follow the reader down the panel, far from its notices.
    if (!message.view && el.closest(".rf").contains(document.activeElement)) {
      notices.scrollIntoView({ block: "nearest" });
    }
    if (message.view) show(message.view);
    if (message.link && onAppPage) writeAddress(setup.key, message.link);
  }

  const themes = new MutationObserver(() => plots.forEach((plot) => plot.schedule()));
  themes.observe(document.body, { attributeFilter: ["data-jp-theme-light"] });

  await loadPlotly(model);
  model.on("msg:custom", hear);
  send({ type: "ready", query: onAppPage ? address.query : "" });
  return () => {
    model.off("msg:custom", hear);
    themes.disconnect();
    plots.forEach((plot) => plot.remove());
  };
}

export default { render };
