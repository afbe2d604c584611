"""A market from a survey: the synthetic sample, or the reader's own file."""

import io
from dataclasses import replace
from typing import Any

import ipywidgets

from rfimlib.checks import shown
from rfimlib.panels import market_controls as market
from rfimlib.panels.controls import Choice
from rfimlib.panels.own_market import answers
from rfimlib.panels.own_market.money_panel import PRICE, SOCIAL_VALUE, Customers, MoneyPanel
from rfimlib.panels.own_market.upload import File, Upload, received
from rfimlib.panels.panel import Values
from rfimlib.panels.view import Unusable
from rfimlib.survey import survey_columns

_MOST_COLUMNS = 200
_UNCHOSEN: list[tuple[str, str | None]] = [("automatic", None)]
_MARKS = [*_UNCHOSEN, ("point: 1.5", "."), ("comma: 1,5", ",")]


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
        self._file: File | None = None
        self._uploaded: Customers | None = None
        self._listing = False
        self.upload = Upload(self._file_arrived)
        self.column = ipywidgets.Dropdown(options=_UNCHOSEN, description="Column")
        self.decimal = ipywidgets.Dropdown(options=_MARKS, description="Decimal mark")
        self._reading = ipywidgets.Box().add_class("rf-row")
        for menu in self.column, self.decimal:
            menu.observe(self._menu_changed, "value")
        super().__init__(**starting)

    def extras(self) -> list[Any]:
        return [self.upload, self._reading]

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
            self._file = received(message, buffers)
            self._reading.children = [self.column, self.decimal]
            self._read(self._file, afresh=True)

    def _menu_changed(self, _: object) -> None:
        if self._file is not None and not self._listing:
            with self.reporting():
                self._read(self._file)

    def _read(self, file: File, afresh: bool = False) -> None:
        """A file that cannot be used leaves the last good answers in place."""
        try:
            self._list_columns(file, afresh)
            self._uploaded = answers.uploaded(file, self.column.value, self.decimal.value)
        except ValueError as error:
            raise Unusable(f"{shown(file.name)} was not used: {error}") from None
        amounts = self.values["social_value"], self.values["price"]
        self.set(source="upload", **self._uploaded.scale.refitted(*amounts))
        self.place_sliders()

    def _list_columns(self, file: File, afresh: bool) -> None:
        """The decimal mark can change what the columns are. A new file inherits no choice."""
        self._listing = True
        names: tuple[str, ...] = ()
        try:
            if afresh:
                self.column.index = self.decimal.index = 0
            names = survey_columns(io.BytesIO(file.content), decimal=self.decimal.value)
        finally:
            chosen, listed = self.column.value, names[:_MOST_COLUMNS]
            self.column.options = [*_UNCHOSEN, *((shown(name), name) for name in listed)]
            self.column.index = listed.index(chosen) + 1 if chosen in listed else 0
            self._listing = False
