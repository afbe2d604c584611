"""What a panel shows for one setting of its controls."""

import csv
import io
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from rfimlib.figures.parts import Spec


@dataclass(frozen=True)
class View:
    plots: Mapping[str, Spec]
    sentence: str
    """What happened, in plain text. It also serves readers who cannot see the plots."""
    data: Sequence[Mapping[str, Any]]
    """The CSV download: blocks of rows, each as columns. A single value fills its column."""
    code: str
    """Python that leaves its numbers in a variable called `result`."""
    result: Any
    """Those numbers as the panel has them."""
    table: Sequence[Sequence[str]] = ()
    """Rows of plain text, the header first."""

    def csv(self) -> str:
        text = io.StringIO()
        writer = csv.DictWriter(text, list({name: 0 for block in self.data for name in block}))
        writer.writeheader()
        for block in self.data:
            columns = np.broadcast_arrays(*map(np.atleast_1d, block.values()))
            for row in zip(*(column.ravel().tolist() for column in columns), strict=True):
                writer.writerow(dict(zip(block, row, strict=True)))
        return text.getvalue()


class Unusable(ValueError):
    """A setting or a file that the reader has to mend. The panel shows the message as it is."""
