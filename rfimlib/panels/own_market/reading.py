"""An uploaded file, and the menus that settle whatever it leaves in doubt."""

import io
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

import ipywidgets

from rfimlib.panels.own_market import answers
from rfimlib.panels.own_market.money_panel import Customers
from rfimlib.panels.own_market.upload import File
from rfimlib.survey.answers import Rows, read_answers
from rfimlib.survey.files import sheets_of
from rfimlib.survey.table import Table, choose_sheet, with_numbers

_MOST_OPTIONS = 200


class Reading:
    """`changed` is called when the reader makes a choice."""

    def __init__(self, changed: Callable[[], None]) -> None:
        self.sheet, self.column, self.decimal = (
            ipywidgets.Dropdown(description=word) for word in ("Sheet", "Column", "Decimal mark")
        )
        self.unreadable = ipywidgets.ToggleButtons(
            options=["leave them out"], value=None, description="Rows that are not amounts"
        )
        self.far = ipywidgets.ToggleButtons(
            options=["leave them out", "keep them"],
            value=None,
            description="Answers far from the rest",
        )
        self._menus = [self.sheet, self.column, self.decimal, self.unreadable, self.far]
        self.widget = ipywidgets.Box().add_class("rf-reading")
        self._changed, self._quiet = changed, False
        for menu in self._menus:
            menu.observe(self._chosen, "value")

    def open(self, file: File) -> None:
        """A new file inherits no choice."""
        self.name, self.widget.children = file.name, []
        with self._quietly():
            self._forget(self._menus)
            _offer(self.decimal, {".": "point: 1.5", ",": "comma: 1,5"})
        self._sheets = sheets_of(io.BytesIO(file.content))
        with self._quietly():
            _offer(self.sheet, {name: name for name in with_numbers(self._sheets)})

    def customers(self) -> Customers:
        """Raises ValueError with what the reader has to choose or mend."""
        shown = [self.sheet] * (len(self.sheet.options) > 2)
        try:
            return self._read(shown)
        finally:
            self.widget.children = [menu for menu in reversed(self._menus) if menu in shown]

    def _read(self, shown: list[Any]) -> Customers:
        """Menus are added to `shown` as they become relevant."""
        sheet, decimal = choose_sheet(self._sheets, self.sheet.value), self.decimal.value
        shown.append(self.decimal)
        table = Table(sheet, decimal)
        with self._quietly():
            columns = [*table.numeric, *table.names]
            _offer(self.column, {table.names[c]: table.title(c) for c in columns})
        shown.append(self.column)
        column = table.choose(self.column.value)
        survey, out = read_answers(table, column, decimal, ()), Rows()
        doubts = []
        for menu, rows, what in [
            (self.unreadable, survey.unreadable, "are not one person's amount"),
            (self.far, survey.far, "are far from all the rest"),
        ]:
            shown += [menu] * bool(rows)
            out |= rows if menu.value == "leave them out" else {}
            if rows and menu.value is None:
                doubts.append(f"These {what}: {rows}.")
        if doubts:
            raise ValueError(
                f"please check “{survey.column}”. {' '.join(doubts)} Choose what to do with them "
                "under the upload button, or mend the file."
            )
        if out:
            survey = read_answers(Table(sheet, decimal), column, decimal, out)
        choices = {"column": table.names[column], "sheet": self.sheet.value, "decimal": decimal}
        return answers.uploaded(self.name, survey, choices | {"leave_out": sorted(out)}, str(out))

    def _chosen(self, change: Any) -> None:
        """A choice about some rows does not carry over to other rows."""
        if not self._quiet:
            with self._quietly():
                if change.owner not in (self.unreadable, self.far):
                    self._forget([self.unreadable, self.far])
            self._changed()

    def _forget(self, menus: list[Any]) -> None:
        for menu in menus:
            menu.index = 0 if isinstance(menu, ipywidgets.Dropdown) and menu.options else None

    @contextmanager
    def _quietly(self) -> Iterator[None]:
        self._quiet = True
        try:
            yield
        finally:
            self._quiet = False


def _offer(menu: Any, labels: dict[str, str]) -> None:
    """Replace a menu's options, and keep its choice if that is among them."""
    values, chosen = [None, *list(labels)[:_MOST_OPTIONS]], menu.value
    menu.options = [(labels[value] if value else "automatic", value) for value in values]
    menu.index = values.index(chosen) if chosen in values else 0
