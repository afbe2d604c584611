"""A market from a survey: the synthetic sample, or the reader's own file."""

from dataclasses import replace
from typing import Any

from rfimlib.panels import market_controls as market
from rfimlib.panels.controls import Choice
from rfimlib.panels.own_market import answers
from rfimlib.panels.own_market.money_panel import PRICE, SOCIAL_VALUE, Customers, MoneyPanel
from rfimlib.panels.own_market.reading import Reading
from rfimlib.panels.own_market.upload import File, Upload, received
from rfimlib.panels.panel import Values
from rfimlib.panels.view import Unusable


class OwnSurvey(MoneyPanel):
    """It keeps one file and one set of answers. Neither is a control, so no link has them."""

    key = "own-survey"
    controls = (
        SOCIAL_VALUE,
        PRICE,
        Choice(
            "source", "Answers", "sample", {"sample": "synthetic sample", "upload": "your file"}
        ),
        replace(market.SEED, word="New first beliefs", help="The people stay the same"),
    )

    def __init__(self, **starting: Any) -> None:
        self._uploaded: Customers | None = None
        self.upload, self.reading = Upload(self._file_arrived), Reading(self._choice_made)
        super().__init__(**starting)

    def extras(self) -> list[Any]:
        return [self.upload, self.reading.widget]

    def customers(self, values: Values) -> Customers:
        if values.source == "sample":
            return answers.sample()
        if self._uploaded is None:
            raise Unusable(
                "These settings are for an uploaded file, and there is none here: a link never "
                "carries the file, and a reload forgets it. Upload it, or choose the sample."
            )
        return self._uploaded

    def _file_arrived(self, message: Any, buffers: list[Any]) -> None:
        with self.reporting():
            self._read(received(message, buffers))

    def _choice_made(self) -> None:
        with self.reporting():
            self._read()

    def _read(self, new: File | None = None) -> None:
        """A file that cannot be used leaves the last good answers in place."""
        try:
            if new:
                self.reading.open(new)
            self._uploaded = self.reading.customers()
        except ValueError as error:
            raise Unusable(f"“{self.reading.name}” is not in use: {error}") from None
        self.set(source="upload", **self.refitted(self._uploaded.scale))
        self.place_sliders()
