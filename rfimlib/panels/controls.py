"""Each control is declared once. Its widget, its place in a link and its checks follow."""

import math
from collections import deque
from collections.abc import Mapping
from dataclasses import KW_ONLY, dataclass
from typing import Any

import ipywidgets

from rfimlib._base import checks


@dataclass(frozen=True)
class Control:
    """`name` is stored in links, so it never changes. `word` and `symbol` are what readers see."""

    name: str
    word: str
    default: Any
    _: KW_ONLY
    symbol: str = ""
    help: str = ""

    @property
    def label(self) -> str:
        return f"{self.word}  {self.symbol}".strip()

    def check(self, value: object) -> Any:
        """The value as the model takes it. Visitors can send what no widget would."""
        raise NotImplementedError

    def parse(self, text: str) -> Any:
        try:
            number = float(text)
        except ValueError:
            raise ValueError(f"{self.name} must be a number, got {checks.shown(text)}") from None
        return self.check(int(number) if number.is_integer() and abs(number) < 1e15 else number)

    def widget(self) -> Any:
        """The widget whose `value` is the control's."""
        raise NotImplementedError

    def dressed(self, widget: Any) -> Any:
        """What stands on the page."""
        return widget

    def _described(self) -> dict[str, str]:
        return {"description": self.label, "tooltip": self.help}


class FloatSlider(ipywidgets.FloatSlider):  # type: ignore[misc]
    """A slider that does not mistake the browser's echo for a move.

    Given 4, the browser may answer 3.9999999999999996. If Python has set another value meanwhile,
    as it does when it reads a link, that answer would undo it.
    """

    def __init__(self, value: float, **traits: Any) -> None:
        super().__init__(value, **traits)
        self._given = deque([self.value], maxlen=16)
        self.observe(lambda change: self._given.append(change.new), "value")

    def set_state(self, state: dict[str, Any]) -> None:
        value: Any = state.get("value")
        for given in self._given if isinstance(value, float) else ():
            if 0 < abs(value - given) < 1e-6 * self.step:
                self._given.remove(given)
                return
        super().set_state(state)
        self._given.clear()


@dataclass(frozen=True)
class Slider(Control):
    """A number on a grid; an integer if the step is one."""

    low: float
    high: float
    step: float

    def check(self, value: object) -> float:
        slack = self.step * 1e-6  # a slider's 3 may come back as 2.9999999999999996
        number = checks.number(self.name, value)
        if not self.low - slack <= number <= self.high + slack:
            checks.number(self.name, value, self.low, self.high)
        if abs(self.nearest(number) - number) > slack:
            raise ValueError(f"{self.name} moves in steps of {self.step:g}, got {value}")
        return self.nearest(number)

    def nearest(self, value: float) -> float:
        steps = round((min(max(value, self.low), self.high) - self.low) / self.step)
        number = round(self.low + steps * self.step, 10) + 0
        return int(number) if isinstance(self.step, int) else float(number)

    def widget(self) -> Any:
        decimals = len(f"{self.step:g}".partition(".")[2])
        kind = ipywidgets.IntSlider if isinstance(self.step, int) else FloatSlider
        span = {"min": self.low, "max": self.high, "step": self.step}
        return kind(self.default, **span, readout_format=f".{decimals}f", **self._described())


@dataclass(frozen=True)
class Number(Control):
    """A number that is typed."""

    low: float
    high: float

    def check(self, value: object) -> float:
        return checks.number(self.name, value, self.low, self.high)

    def widget(self) -> Any:
        return ipywidgets.FloatText(self.default, **self._described())


@dataclass(frozen=True)
class Choice(Control):
    """One of some values, each with its label: buttons if they fit in a row, else a menu."""

    options: Mapping[Any, str]

    def check(self, value: object) -> Any:
        for option in self.options:
            if option == value:
                return option
        allowed = ", ".join(map(str, self.options))
        raise ValueError(f"{self.name} must be one of {allowed}, got {checks.shown(value)}")

    def parse(self, text: str) -> Any:
        return self.check(next((value for value in self.options if str(value) == text), text))

    def widget(self) -> Any:
        fits = sum(len(text) + 3 for text in self.options.values()) <= 38
        return self._selector(ipywidgets.ToggleButtons if fits else ipywidgets.Dropdown)

    def _selector(self, kind: Any) -> Any:
        options = [(text, value) for value, text in self.options.items()]
        return kind(options=options, value=self.default, **self._described())


@dataclass(frozen=True)
class Steps(Choice):
    """A slider over listed values, such as sizes that grow by factors."""

    def widget(self) -> Any:
        return self._selector(ipywidgets.SelectionSlider).add_class("rf-steps")


@dataclass(frozen=True)
class Player(Steps):
    """Steps with a button that plays through them."""

    def dressed(self, widget: Any) -> Any:
        play = ipywidgets.Play(widget.index, max=len(self.options) - 1, interval=220)
        ipywidgets.jslink((widget, "index"), (play, "value"))
        return ipywidgets.HBox([play, widget]).add_class("rf-player")


@dataclass(frozen=True)
class Seed(Control):
    """The seed, and a button that moves on to the next."""

    def check(self, value: object) -> int:
        return checks.whole(self.name, value, 0, 2**32)

    def widget(self) -> Any:
        return ipywidgets.IntText(self.default)

    def dressed(self, widget: Any) -> Any:
        button = ipywidgets.Button(description=self.word, tooltip=self.help)
        button.on_click(lambda _: setattr(widget, "value", (widget.value + 1) % 2**32))
        return button


def counts(*values: int) -> dict[int, str]:
    """Options for `Steps` that are whole numbers."""
    return {value: f"{value:,}" for value in values}


def intensities(*values: float) -> dict[float, str]:
    return {value: f"{value:g}" for value in values} | {math.inf: "∞"}
