"""The page's template, and plotly.js over HTTP, where browsers cache it. A server extension."""

import os
from importlib.resources import files
from typing import Any

from jupyter_server.utils import url_path_join
from tornado.web import StaticFileHandler


def prefer_own_template() -> None:
    """Put the page's template on Jupyter's path, ahead of any copy that an install has left."""
    paths = [str(files("rfimlib") / "share" / "jupyter"), os.environ.get("JUPYTER_PATH")]
    os.environ["JUPYTER_PATH"] = os.pathsep.join(filter(None, paths))


def route(base_url: str) -> tuple[str, type[StaticFileHandler], dict[str, str]]:
    folder = str(files("plotly") / "package_data")
    return url_path_join(base_url, r"rfimlib/(plotly\.min\.js)"), _Revalidated, {"path": folder}


class _Revalidated(StaticFileHandler):
    def set_extra_headers(self, path: str) -> None:
        self.set_header("Cache-Control", "no-cache")  # ask each time, so an upgrade shows


def _jupyter_server_extension_points() -> list[dict[str, str]]:
    return [{"module": __name__}]


def _load_jupyter_server_extension(server: Any) -> None:
    server.web_app.add_handlers(".*$", [route(server.base_url)])
