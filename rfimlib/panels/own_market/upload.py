"""A button that sends one file to the visitor's own kernel.

The file travels as a message, never as widget state, so it is not echoed, stored or saved with a
notebook. The stock FileUpload sends a file of any size, which can cost the page its connection.
"""

from collections.abc import Callable
from importlib.resources import files
from typing import Any, NamedTuple

import anywidget
import traitlets

from rfimlib.panels.view import Unusable

MOST_BYTES = 2_000_000


class File(NamedTuple):
    name: str
    content: bytes


class Upload(anywidget.AnyWidget):  # type: ignore[misc]
    _esm = (files("rfimlib.panels.own_market") / "upload.js").read_text("utf-8")
    most_bytes = traitlets.Int(MOST_BYTES).tag(sync=True)

    def __init__(self, hear: Callable[[Any, list[Any]], None]) -> None:
        super().__init__()
        self.on_msg(lambda _, message, buffers: hear(message, buffers))


def received(message: Any, buffers: list[Any]) -> File:
    """The file in a message from `Upload`."""
    match message, buffers:
        case {"name": str(name), "small": True}, [content] if len(content) <= MOST_BYTES:
            return File(name[:255], bytes(content))
        case ({"name": str(name), "small": False}, _) | ({"name": str(name)}, [_]):
            raise Unusable(
                f"“{name[:255]}” is larger than {MOST_BYTES // 10**6} MB, the most that this page "
                "takes. Copy the column of answers to a new file."
            )
    raise Unusable("The browser could not read that file. Choose it again.")
