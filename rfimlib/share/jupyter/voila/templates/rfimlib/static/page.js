// The page around the panels: its theme, and the life of its kernel.

window.voila_heartbeat = () => {}; // Voilà calls it while a slow cell runs

const themeButton = document.getElementById("rf-theme");

function setTheme(dark) {
  document.documentElement.style.colorScheme = dark ? "dark" : "light";
  document.body.dataset.jpThemeLight = !dark; // JupyterLab's own marker, which panels follow
  themeButton.setAttribute("aria-pressed", dark);
}

themeButton.onclick = () => {
  const dark = document.body.dataset.jpThemeLight === "true";
  setTheme(dark);
  localStorage.setItem("rfimlib-theme", dark ? "dark" : "light");
};
const chosenTheme = localStorage.getItem("rfimlib-theme");
setTheme(chosenTheme ? chosenTheme === "dark" : matchMedia("(prefers-color-scheme: dark)").matches);

function kernelUrl(path) {
  const config = document.getElementById("jupyter-config-data");
  const { baseUrl, kernelId } = JSON.parse(config?.textContent ?? "{}");
  return kernelId && `${baseUrl}${path}/${kernelId}`;
}

const lost = document.getElementById("rf-lost");
lost.querySelector("button").onclick = () => location.reload();

async function checkKernel() {
  const url = kernelUrl("api/kernels");
  if (url) {
    const reply = await fetch(url, { cache: "no-store" }).catch(() => null);
    lost.hidden = Boolean(reply?.ok);
    if (reply && [403, 404].includes(reply.status)) return;
  }
  setTimeout(checkKernel, 4000);
}
setTimeout(checkKernel, 4000);

// The server wants a token that matches this cookie, and Voilà's pages never set one.
function xsrfToken() {
  const read = () => document.cookie.match(/\b_xsrf=([^;]*)/)?.[1];
  if (!read()) {
    const digits = crypto.getRandomValues(new Uint8Array(32)).map((byte) => byte % 10);
    document.cookie = `_xsrf=${digits.join("")}; path=/; SameSite=Strict`;
  }
  return read();
}

// Voilà frees a kernel only once it has started, and only on an event that phones do not send.
let freed = false;
function freeKernel(event) {
  event.stopImmediatePropagation();
  const url = kernelUrl("voila/api/shutdown");
  const form = new FormData();
  form.append("_xsrf", xsrfToken());
  if (url) freed ||= navigator.sendBeacon(url, form);
}
xsrfToken();
addEventListener("beforeunload", freeKernel);
addEventListener("pagehide", freeKernel);
addEventListener("pageshow", (event) => event.persisted && location.reload());
