"""Predictions that get an answer, and exercises that check themselves."""

import html
import re
from collections.abc import Callable, Mapping
from typing import Any

import ipywidgets

from rfimlib.panels.panel import log
from rfimlib.panels.screen import skin

_LONGEST_ANSWER = 40


class _Question:
    def __init__(self, kind: str, question: str, answering: Any) -> None:
        self.question = question
        self.reply = ipywidgets.HTML().add_class("rf-reply")
        asked = ipywidgets.HTML(f"<b>{kind}.</b> {html.escape(question)}")
        column = ipywidgets.Box([asked, answering, self.reply]).add_class("rf-controls")
        self.widget = ipywidgets.Box([skin(), column]).add_class("rf").add_class("rf-question")

    def _say(self, verdict: str, text: str) -> None:
        self.reply.value = f"<b>{verdict}</b> {html.escape(text)}"

    def __repr__(self) -> str:
        return f"<{type(self).__name__}: {self.question}>"

    def _repr_mimebundle_(self, **options: Any) -> dict[str, Any]:
        return {**self.widget._repr_mimebundle_(**options), "text/plain": repr(self)}


class Prediction(_Question):
    """A choice of answers, each with a reply of its own. All text is plain."""

    def __init__(self, question: str, replies: Mapping[str, str], right: str) -> None:
        if right not in replies:
            raise ValueError(f"right must be one of {list(replies)}, got {right!r}")
        self.choice = ipywidgets.ToggleButtons(options=list(replies), value=None)
        super().__init__("Predict", question, self.choice)

        def answer(change: Any) -> None:
            self._say("Yes." if change.new == right else "No.", replies.get(change.new, ""))

        self.choice.observe(answer, "value")


class Exercise(_Question):
    """A question whose answer is a number, which `check` puts to the model.

    `check` returns whether the number is right, and what the model did with it. It is given only
    numbers from `low` to `high`. `solution` is one right answer.
    """

    def __init__(
        self,
        question: str,
        check: Callable[[float], tuple[bool, str]],
        low: float,
        high: float,
        solution: float,
    ) -> None:
        self.check, self.low, self.high, self.solution = check, low, high, solution
        self.entry = ipywidgets.Text(description="Your answer", continuous_update=False)
        button = ipywidgets.Button(description="Check")
        row = ipywidgets.Box([self.entry, button]).add_class("rf-row")
        super().__init__("Exercise", question, row)
        self.entry.observe(self._mark, "value")
        button.on_click(self._mark)

    def _mark(self, _: object) -> None:
        typed = self.entry.value.strip().replace("−", "-").replace(",", ".")
        is_number = len(typed) <= _LONGEST_ANSWER and re.fullmatch(r"[-+]?(\d+\.?\d*|\.\d+)", typed)
        if not (is_number and self.low <= float(typed) <= self.high):
            self._say("", f"Type a number from {self.low:g} to {self.high:g}.")
            return
        try:
            right, text = self.check(float(typed))
            self._say("Right." if right else "Not yet.", text)
        except Exception as error:
            log.exception("rfimlib: the exercise %r failed at %s", self.question, typed)
            self._say("Something went wrong:", str(error))
