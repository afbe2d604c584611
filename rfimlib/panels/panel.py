"""Controls wired to a view. A panel declares its controls and says how to `draw` their values."""

import logging
import sys
import time
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from functools import partial
from types import SimpleNamespace
from typing import Any, ClassVar

import ipywidgets

from rfimlib._base import checks
from rfimlib.panels import links
from rfimlib.panels.controls import Control, Seed, Slider
from rfimlib.panels.screen import Screen, skin
from rfimlib.panels.view import Unusable, View

Values = SimpleNamespace
Presets = Mapping[str, Mapping[str, Mapping[str, Any]]]

_SLOW_SECONDS = 0.08

# A kernel's own stderr goes to the page's socket, where nobody reads it.
log = logging.getLogger("rfimlib")
log.addHandler(logging.StreamHandler(sys.__stderr__))


class Panel:
    """Keyword arguments give the controls other starting values."""

    key: str
    """Names the panel in links and downloads, so it never changes, and is unique on its page."""
    controls: tuple[Control, ...] = ()
    more: tuple[Control, ...] = ()
    """Controls that start folded away."""
    presets: ClassVar[Presets] = {}
    """Menus, each with entries that set several controls."""
    clickable: tuple[str, ...] = ()
    """The plots whose clicks go to `clicked`."""

    def __init__(self, **starting: Any) -> None:
        self.declared = {control.name: control for control in self.controls + self.more}
        self.defaults = {name: control.default for name, control in self.declared.items()}
        self.defaults |= self._checked(starting)
        self.values = dict(self.defaults)
        self.inputs = {name: control.widget() for name, control in self.declared.items()}
        self._menus = {
            name: ipywidgets.Dropdown(options=["…", *entries], description=name)
            for name, entries in self.presets.items()
        }
        self._view: View | None = None
        self._watched = self._moving_widgets = self._slow = False
        self._screen = Screen(self.key, self.clickable, self._hear)
        self._move_widgets()
        for name, widget in self.inputs.items():
            widget.observe(partial(self._control_moved, name), "value")
        for name, menu in self._menus.items():
            menu.observe(partial(self._preset_chosen, name), "value")
        self.widget = self._arrange()

    def draw(self, values: Values) -> View:
        raise NotImplementedError

    def clicked(self, plot: str, x: float, y: float) -> Mapping[str, Any]:
        """The controls that a click at these coordinates sets: by default, the sliders j and δ."""
        sliders = {
            name: checks.instance(name, self.declared[name], Slider) for name in ("j", "delta")
        }
        return {"j": sliders["j"].nearest(x), "delta": sliders["delta"].nearest(y)}

    def also_moved(self, name: str, value: Any) -> Mapping[str, Any]:
        """Other controls that change when the reader moves this one. `values` has not changed."""
        return {}

    def follow_link(self, values: Mapping[str, Any]) -> None:
        """Take the values that a link gives."""
        self._change(values)

    def laid_out(self, widgets: list[Any]) -> list[Any]:
        """The column of controls, from their widgets in order. A panel may group them."""
        return widgets

    def extras(self) -> list[Any]:
        """Further widgets for the column of controls. Their callbacks run inside `reporting`."""
        return []

    @property
    def view(self) -> View:
        if self._view is None:
            started = time.perf_counter()
            self._view = self.draw(Values(**self.values))
            self._slow = time.perf_counter() - started > _SLOW_SECONDS
        return self._view

    def set(self, **values: Any) -> None:
        """Move some controls, or none, and draw once."""
        self._change(values)
        self._show()

    def reset(self) -> None:
        self.set(**self.defaults)

    @contextmanager
    def reporting(self) -> Iterator[None]:
        """The one place where a callback's error is caught: it would otherwise show nowhere."""
        try:
            yield
        except Unusable as error:
            self._screen.show(None, [str(error)], None)
        except Exception as error:
            log.exception("rfimlib: the %s panel failed at %s", self.key, self.values)
            self._screen.show(None, [f"Something went wrong: {error}"], None)

    def __repr__(self) -> str:
        return f"<{type(self).__name__}: run this cell to start it>"

    def _repr_mimebundle_(self, **options: Any) -> dict[str, Any]:
        return {**self.widget._repr_mimebundle_(**options), "text/plain": repr(self)}

    def _checked(self, values: Mapping[str, Any]) -> dict[str, Any]:
        return {
            name: self.declared[checks.one_of("a control", name, self.declared)].check(value)
            for name, value in values.items()
        }

    def _change(self, values: Mapping[str, Any], moved: str = "") -> None:
        self.values |= self._checked(values)
        self._view = None
        self._move_widgets(except_for=moved)

    def _move_widgets(self, except_for: str = "") -> None:
        self._moving_widgets = True
        try:
            for name, widget in self.inputs.items():
                if name != except_for:  # an answer to a slider in mid-drag would pull it back
                    widget.value = self.values[name]
            for name, menu in self._menus.items():
                entries = self.presets[name].items()
                menu.value = next((k for k, v in entries if v.items() <= self.values.items()), "…")
        finally:
            self._moving_widgets = False

    def _show(self, problems: list[str] | None = None) -> None:
        if self._watched:
            if self._slow:
                self._screen.send({"type": "busy"})
            # A faulty link stays in the address, where its reader can mend it.
            link = None if problems else links.write(self.key, self.values)
            self._screen.show(self.view, problems or [], link)

    def _control_moved(self, name: str, change: Any) -> None:
        if self._moving_widgets:
            return
        with self.reporting():
            try:
                value = self.declared[name].check(change.new)
            except (TypeError, ValueError) as error:
                raise Unusable(f"{error}. Still showing {self.values[name]}.") from None
            if value != self.values[name] or self._screen.outdated:
                self._change({name: value, **self.also_moved(name, value)}, moved=name)
                self._show()

    def _preset_chosen(self, menu: str, change: Any) -> None:
        if not self._moving_widgets:
            with self.reporting():
                self.set(**self.presets[menu].get(change.new, {}))

    def _hear(self, message: Any) -> None:
        with self.reporting():
            match message:
                case {"type": "ready", "query": str(query)}:
                    values, problems = links.read(query, self.key, self.declared)
                    if values:
                        self.follow_link(values)
                    self._watched = True
                    self._screen.forget()
                    self._show(problems)
                case {"type": "click", "plot": str(plot), "x": x, "y": y} if plot in self.clickable:
                    self.set(**self.clicked(plot, checks.number("x", x), checks.number("y", y)))
                case {"type": "csv"}:
                    self._screen.send({"type": "csv", "text": self.view.csv()})
                case {"type": "plotly"}:
                    self._screen.send_plotly()

    def _reset_clicked(self, _: object) -> None:
        with self.reporting():
            self.reset()

    def _arrange(self) -> Any:
        def box(children: list[Any], name: str) -> Any:
            return ipywidgets.Box(children).add_class(name)

        def dressed(controls: list[Control]) -> list[Any]:
            return [control.dressed(self.inputs[control.name]) for control in controls]

        reset = ipywidgets.Button(description="Reset", tooltip="Back to the starting values")
        reset.on_click(self._reset_clicked)
        column = self.laid_out(dressed([c for c in self.controls if not isinstance(c, Seed)]))
        column += self.extras()
        if self._menus:
            column.append(box(list(self._menus.values()), "rf-row"))
        seeds = dressed([c for c in self.controls if isinstance(c, Seed)])
        column.append(box([*seeds, reset], "rf-row"))
        if self.more:
            fold = ipywidgets.ToggleButton(description="More").add_class("rf-fold")
            column += [fold, box(dressed(list(self.more)), "rf-more")]
        inside = [skin(), box(column, "rf-controls"), self._screen]
        return box([box(inside, "rf-panel").add_class(f"rf-panel-{self.key}")], "rf")
