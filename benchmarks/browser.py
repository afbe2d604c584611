"""Timing a page from inside Chromium."""

import time

import psutil

from tests.browsing import LAPTOP

# One key press on a slider, until the frame after the last redraw that it causes.
STEP = """async ([handle, key, scope]) => {
    // An animation draws inside a frame, which is painted next. Anything else waits for one.
    const afterPaint = async (inFrame) => {
        if (!inFrame) await new Promise(requestAnimationFrame);
        await new Promise((done) => setTimeout(done));
    };
    const plots = [...scope.querySelectorAll(".js-plotly-plot")];
    const redrawn = new Set();
    let painted;
    const seen = (inFrame) => afterPaint(inFrame).then(() => (painted = performance.now()));
    const listeners = plots.map((plot) => (event) => (redrawn.add(plot), seen(event?.frame)));
    const events = ["plotly_afterplot", "plotly_animatingframe"];
    for (const name of events) plots.forEach((plot, k) => plot.on(name, listeners[k]));
    const texts = new MutationObserver(() => seen(false));
    scope.querySelectorAll(".rf-sentence").forEach((p) => texts.observe(p, { childList: true }));

    const started = performance.now();
    handle.dispatchEvent(new KeyboardEvent("keydown", { key, bubbles: true }));
    const waiting = () => performance.now() < (painted ? painted + 250 : started + 20000);
    while (waiting()) await new Promise((done) => setTimeout(done, 50));

    texts.disconnect();
    for (const name of events) plots.forEach((plot, k) => plot.removeListener(name, listeners[k]));
    return [(painted - started) / 1000, redrawn.size];
}"""


def steps(handle, scope, count):
    """Seconds, and plots redrawn, for steps that go up to ten away and come back."""
    now, low, high = (float(handle.get_attribute(f"aria-value{k}")) for k in ("now", "min", "max"))
    keys = ["ArrowRight", "ArrowLeft"][:: 1 if now - low < high - now else -1]
    handle.scroll_into_view_if_needed()
    arguments = [[handle.element_handle(), key, scope.element_handle()] for key in keys]
    reach = min(count // 2, 10)
    return [handle.page.evaluate(STEP, arguments[k // reach % 2]) for k in range(count)]


class Visit:
    """A browser with an empty cache, which counts the bytes that reach it."""

    def __init__(self, browser):
        self.page, self.bytes = browser.new_context(viewport=LAPTOP).new_page(), 0
        self.page.set_default_timeout(300_000)
        tools = self.page.context.new_cdp_session(self.page)
        tools.send("Network.enable")
        tools.send("Network.setBlockedURLs", {"urls": ["https://*"]})  # stock Voilà's CDN
        tools.on("Network.loadingFinished", lambda event: self._count(event["encodedDataLength"]))
        self.page.on("websocket", lambda s: s.on("framereceived", lambda f: self._count(len(f))))

    def _count(self, size):
        self.bytes += size

    def first_plot(self, url):
        self.bytes, started = 0, time.perf_counter()
        self.page.goto(url, wait_until="commit")
        self.page.wait_for_selector(".js-plotly-plot .main-svg", state="attached")
        return time.perf_counter() - started

    def close(self):
        self.page.goto("about:blank")
        self.page.context.close()


def kernel_of(server, page):
    """The process behind a page."""
    config = "JSON.parse(document.getElementById('jupyter-config-data').textContent)"
    kernel_id = page.evaluate(f"{config}.kernelId")
    children = psutil.Process(server.process.pid).children()
    return next(child for child in children if kernel_id in " ".join(child.cmdline()))


def wait_for_quiet():
    """Until spare kernels have finished starting."""
    for _ in range(60):
        if psutil.cpu_percent(1) < 15:
            return
