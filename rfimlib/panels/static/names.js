// ipywidgets leaves its controls without accessible names or states. This supplies them.

function set(node, name, value) {
  if (node.getAttribute(name) !== String(value)) node.setAttribute(name, value);
}

function describe(root) {
  for (const label of root.querySelectorAll(".widget-label:not(:empty)")) {
    const control = label.parentElement;
    const readout = control.querySelector(".widget-readout");
    for (const input of control.querySelectorAll("[role=slider], select, input")) {
      set(input, "aria-label", label.textContent);
      if (readout) set(input, "aria-valuetext", readout.textContent);
    }
    if (readout) set(readout, "tabindex", -1);
    // Such a slider would show a typed value without taking it.
    if (control.matches(".rf-steps")) set(readout, "contenteditable", false);
    if (control.matches(".widget-toggle-buttons")) {
      set(control, "role", "group");
      set(control, "aria-label", label.textContent);
    }
  }
  for (const button of root.querySelectorAll(".widget-toggle-button")) {
    const state = button.matches(".rf-fold") ? "aria-expanded" : "aria-pressed";
    set(button, state, button.matches(".mod-active"));
  }
  for (const button of root.querySelectorAll(".widget-play button:first-child")) {
    set(button, "aria-label", button.querySelector(".fa-pause") ? "Pause" : "Play");
  }
}

export default {
  render({ el }) {
    let controls, frame;
    const watcher = new MutationObserver(() => describe(controls));
    (function start() {
      controls = el.parentElement?.querySelector(".rf-controls");
      if (!controls) return (frame = requestAnimationFrame(start));
      const changes = { childList: true, subtree: true, attributeFilter: ["class"] };
      watcher.observe(controls, changes);
      describe(controls);
    })();
    return () => (watcher.disconnect(), cancelAnimationFrame(frame));
  },
};
