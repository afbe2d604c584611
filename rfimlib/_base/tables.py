"""Results as pandas tables. pandas is imported late, since it is slow to load."""

from __future__ import annotations

from dataclasses import fields
from typing import TYPE_CHECKING, Any, TypeVar

import numpy as np

if TYPE_CHECKING:
    import pandas

T = TypeVar("T", bound="Columns")


def table(columns: dict[str, Any]) -> pandas.DataFrame:
    """A row for each element of the arrays, once they are broadcast together."""
    import pandas

    arrays = np.broadcast_arrays(*columns.values())
    return pandas.DataFrame({name: a.ravel() for name, a in zip(columns, arrays, strict=True)})


class Columns:
    """For a dataclass whose fields are arrays of one length, or single numbers."""

    def to_dataframe(self) -> pandas.DataFrame:
        """The attributes as the columns of a table."""
        this: Any = self
        return table(
            {field.name: getattr(self, field.name) for field in fields(this) if field.repr}
        )


class Results(tuple[T, ...]):
    """A tuple of results."""

    def to_dataframe(self) -> pandas.DataFrame:
        """Their tables, one beneath the other."""
        import pandas

        return pandas.concat([each.to_dataframe() for each in self], ignore_index=True)
