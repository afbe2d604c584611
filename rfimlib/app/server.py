"""Voilà, cut down to the course's pages and made steady for a class."""

import asyncio
import logging
import signal
import socket
import sys
import tempfile
import webbrowser
from typing import Any

from jupyter_core.paths import jupyter_config_path
from jupyter_server.base.handlers import JupyterHandler
from tornado import httpserver, web
from traitlets.config import Config
from voila.app import Voila
from voila.tornado.contentshandler import VoilaContentsHandler
from voila.tornado.kernel_websocket_handler import VoilaKernelWebsocketHandler
from voila.tornado.treehandler import TornadoVoilaTreeHandler

from rfimlib.app import assets
from rfimlib.app.kernels import Kernels, OwnPython
from rfimlib.app.notebooks import NOTEBOOKS

_LARGEST_MESSAGE = 2**24


class _Start(JupyterHandler):  # type: ignore[misc]
    @web.authenticated
    def get(self, path: str = "") -> None:
        self.redirect(f"{self.base_url}voila/render/start.ipynb")


class _Channels(VoilaKernelWebsocketHandler):  # type: ignore[misc]
    async def pre_get(self) -> None:
        try:
            await super().pre_get()
        except TimeoutError:
            if self.kernel_id in self.kernel_manager:
                raise
            self.set_status(404)  # the reader left while the page was connecting
            raise web.Finish from None


def _configuration(token: str, max_visitors: int) -> Config:
    config = Config()
    config.Voila.root_dir = str(NOTEBOOKS)
    config.Voila.token = token
    config.Voila.log_level = "WARN"
    config.Voila.config_file_paths = jupyter_config_path()  # not the current folder's voila.py
    # Or any student with the token could write a password into the lecturer's Jupyter settings.
    config.PasswordIdentityProvider.allow_password_change = False
    config.VoilaConfiguration.template = "rfimlib"
    config.VoilaConfiguration.allow_template_override = "NO"
    config.VoilaConfiguration.allow_theme_override = "NO"
    config.VoilaConfiguration.multi_kernel_manager_class = Kernels
    config.VoilaConfiguration.kernel_spec_manager_class = OwnPython
    config.Kernels.max_visitors = max_visitors
    # A killed tab says no goodbye: its kernel goes once it has been unconnected and idle.
    config.Kernels.cull_idle_timeout = 90
    config.Kernels.cull_interval = 10
    config.VoilaExecutor.startup_timeout = 300  # a whole class may start kernels at once
    # A restarted kernel would have no widgets. Let it stay dead, so that the page can say so.
    config.KernelRestarter.restart_limit = 0
    if sys.platform == "linux":  # elsewhere, socket files are missing or their paths too long
        config.KernelManager.transport = "ipc"
    return config


async def serve(
    sockets: list[socket.socket], url: str, token: str, local: bool, visitors: int, browser: bool
) -> None:
    """Serve the pages until Ctrl-C, and then end every kernel."""
    assets.prefer_own_template()
    voila = Voila(config=_configuration(token, visitors))
    voila.initialize([])
    voila.port = sockets[0].getsockname()[1]

    # Tornado warns about Jupyter's ping time-out, which Jupyter's own pings do need.
    logging.getLogger("tornado.general").addFilter(lambda r: "_ping_timeout" not in r.getMessage())

    stopping, loop = asyncio.Event(), asyncio.get_running_loop()
    for name in {"SIGINT", "SIGTERM", "SIGHUP"} & signal.Signals.__members__.keys():
        signal.signal(signal.Signals[name], lambda *_: loop.call_soon_threadsafe(stopping.set))

    with tempfile.TemporaryDirectory(prefix="rfimlib-") as voila.connection_dir:
        settings: dict[str, Any] = (
            voila.init_settings()
            | voila.tornado_settings
            | {
                "allow_remote_access": not local,
                "websocket_max_message_size": _LARGEST_MESSAGE,
            }
        )
        # Every output is computed afresh, so there is nothing stored to trust or distrust.
        voila.contents_manager.mark_trusted_cells = lambda *_: None
        voila.app = web.Application([assets.route(voila.base_url)], **settings)
        for pattern, handler, *options in voila.init_handlers():
            if handler is TornadoVoilaTreeHandler:
                voila.app.add_handlers(".*$", [(pattern, _Start)])
            elif handler is VoilaKernelWebsocketHandler:
                voila.app.add_handlers(".*$", [(pattern, _Channels)])
            elif handler is not VoilaContentsHandler:
                voila.app.add_handlers(".*$", [(pattern, handler, *options)])
        server = httpserver.HTTPServer(voila.app, max_body_size=2**16)
        server.add_sockets(sockets)
        try:
            voila.kernel_manager.keep_spares()
            print(f"rfimlib is at {url}\nPress Ctrl-C to stop.", flush=True)
            if browser:
                loop.run_in_executor(None, webbrowser.open, url)
            await stopping.wait()
        finally:
            server.stop()
            await voila.kernel_manager.close()
