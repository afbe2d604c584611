"""The browser's half of a panel: plots, the sentence, downloads and the address."""

import base64
import json
from collections.abc import Callable
from functools import cache
from importlib.resources import files
from typing import Any

import anywidget
import numpy as np
import traitlets

from rfimlib.figures import parts, theme
from rfimlib.panels.view import View

_STATIC = files("rfimlib.panels") / "static"


def _colours() -> str:
    names = ["INK", "SOFT", "GRID", "PAPER", "BUYER", "MISSING_OUT", "HERE"]
    light = {f"--rf-{name.lower().replace('_', '-')}": getattr(theme, name) for name in names}
    dark = {name: theme.DARK.get(colour, colour) for name, colour in light.items()}
    themes = {".rf": light | {"--rf-font": theme.FONT}, '[data-jp-theme-light="false"] .rf': dark}
    return "".join(
        f"{selector} {{ {' '.join(f'{name}: {value};' for name, value in colours.items())} }}\n"
        for selector, colours in themes.items()
    )


class _Skin(anywidget.AnyWidget):  # type: ignore[misc]
    _esm = (_STATIC / "names.js").read_text("utf-8")
    _css = _colours() + (_STATIC / "panel.css").read_text("utf-8")


@cache
def skin() -> Any:
    """An invisible widget that styles the controls beside it and gives them accessible names."""
    return _Skin().add_class("rf-skin")


def _plain(value: Any) -> Any:
    """NumPy's values for JSON; arrays of floats in plotly's binary form."""
    if isinstance(value, np.ndarray) and value.dtype.kind == "f" and value.size:
        kind = "f8" if (abs(value) > 100).any() else "f4"  # small values need no more to be drawn
        data = base64.b64encode(value.astype(f"<{kind}").tobytes()).decode()
        return {"dtype": kind, "bdata": data, "shape": ",".join(map(str, value.shape))}
    return value.tolist()


class Screen(anywidget.AnyWidget):  # type: ignore[misc]
    """Nothing is sent until a view says that it is ready, since earlier messages can be lost."""

    _esm = (_STATIC / "screen.js").read_text("utf-8")
    setup = traitlets.Dict().tag(sync=True)

    def __init__(self, key: str, clickable: tuple[str, ...], hear: Callable[[Any], None]) -> None:
        look = {"dark": theme.DARK, "standalone": parts.STANDALONE}
        super().__init__(setup={"key": key, "clickable": clickable, **look})
        self.on_msg(lambda _, message, __: hear(message))
        self._sent: dict[str, str] = {}
        self.outdated = False

    def forget(self) -> None:
        """A new view needs every plot, changed or not."""
        self._sent = {}

    def show(self, view: View | None, notices: list[str], link: dict[str, str] | None) -> None:
        message: dict[str, Any] = {"type": "show", "notices": notices, "link": link}
        self.outdated = view is None
        if view is not None:
            plots = {
                name: json.dumps(spec, default=_plain, allow_nan=False)
                for name, spec in view.plots.items()
            }
            message["view"] = {
                "plots": {k: None if v == self._sent.get(k) else v for k, v in plots.items()},
                "sentence": view.sentence,
                "table": view.table,
                "code": view.code,
            }
            self._sent = plots
        self.send(message)

    def send_plotly(self) -> None:
        """For hosts that do not serve plotly.js over HTTP."""
        source = files("plotly") / "package_data" / "plotly.min.js"
        self.send({"type": "plotly"}, [source.read_bytes()])
