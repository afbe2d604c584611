"""A real server and a real browser, for tests and benchmarks."""

import os
import re
import shutil
import signal
import subprocess
import sys
import tempfile
import time
from contextlib import contextmanager
from pathlib import Path

LAPTOP = {"width": 1366, "height": 700}
PHONE = {"width": 390, "height": 800}
RFIMLIB = [sys.executable, "-c", "from rfimlib.app.cli import main; main()"]


def chromium(playwright):
    """A running Chromium, or None: $RFIMLIB_CHROMIUM, one on the PATH, or Playwright's own."""
    names = [os.environ.get("RFIMLIB_CHROMIUM", ""), "chromium", "chromium-browser"]
    names += ["google-chrome", playwright.chromium.executable_path]
    path = next(filter(None, map(shutil.which, names)), None)
    return path and playwright.chromium.launch(executable_path=path, args=["--disable-gpu"])


class Server:
    def __init__(self, process, log):
        self.process, self._log = process, log

    @property
    def log(self):
        return self._log.read_text()

    def page(self, name, query=""):
        return f"{self.root}voila/render/{name}.ipynb{query}"


@contextmanager
def serving(*arguments, command=RFIMLIB, **options):
    """`rfimlib` on a free port of this machine, stopped by Ctrl-C at the end."""
    with tempfile.TemporaryDirectory() as folder, (Path(folder) / "log").open("w") as log:
        arguments = [*command, *arguments, "--no-browser", "--port", "0"]
        process = subprocess.Popen(arguments, stdout=log, stderr=log, **options)
        server = Server(process, Path(log.name))
        try:
            while not (found := re.search(r"(http://\S+)\n", server.log)):
                assert process.poll() is None, server.log
                time.sleep(0.05)
            server.url = found[1]
            server.root = server.url.partition("?")[0]
            yield server
        finally:
            # JupyterLab answers Ctrl-C with a question.
            process.send_signal(signal.SIGTERM if "lab" in arguments else signal.SIGINT)
            process.wait(60)


def eventually(condition):
    for _ in range(300):
        if condition():
            return True
        time.sleep(0.1)
    return False


def wait_until_drawn(page, timeout=60_000):
    """Until every panel of the page has heard from Python, and every plot is painted."""
    page.wait_for_function(
        """() => document.querySelector(".rf-sentence:not(:empty), .rf-notices p")
            && !document.querySelector(".rf-busy, .rf-output:not(:has(.rf))")
            && [...document.querySelectorAll(".rf-panel")].every((p) => p.querySelector("pre"))
            && [...document.querySelectorAll(".rf-frame")].every((f) => f.querySelector("svg"))""",
        timeout=timeout,
    )
