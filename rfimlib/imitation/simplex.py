"""Linear programmes in exact arithmetic.

Whether a rule exists turns on ties: an optimum of exactly 0 means that none does. A solver with
tolerances cannot tell that from 1e-9, so these small programmes are solved in Fractions, by the
simplex method with Bland's rule, which cannot cycle.
"""

from collections.abc import Sequence
from fractions import Fraction

from rfimlib.imitation.arithmetic import ONE, ZERO

Row = Sequence[Fraction | int]


def maximize(objective: Row, safe: Sequence[Row], budgets: Sequence[Row]) -> list[Fraction]:
    """The x ≥ 0 with the largest objective·x such that safe·x ≥ 0 and budgets·x ≤ 1.

    The budgets must bound the objective. x = 0 is feasible, so there is no first phase.
    """
    rows = [[-Fraction(entry) for entry in row] + [ZERO] for row in safe]
    rows += [[*map(Fraction, row), ONE] for row in budgets]
    costs = [-Fraction(entry) for entry in objective] + [ZERO]
    size = len(objective)
    outside, basis = list(range(size)), list(range(size, size + len(rows)))
    while gainful := [column for column in range(size) if costs[column] < 0]:
        column = min(gainful, key=outside.__getitem__)
        *_, leaving = min(
            (row[-1] / row[column], basis[index], index)
            for index, row in enumerate(rows)
            if row[column] > 0
        )
        pivot = rows[leaving]
        scale, pivot[column] = pivot[column], ONE
        pivot[:] = [entry / scale for entry in pivot]
        for row in (*rows, costs):
            if row is not pivot and (factor := row[column]):
                row[column] = ZERO
                row[:] = [entry - factor * step for entry, step in zip(row, pivot, strict=True)]
        outside[column], basis[leaving] = basis[leaving], outside[column]
    values = {variable: row[-1] for variable, row in zip(basis, rows, strict=True)}
    return [values.get(variable, ZERO) for variable in range(size)]
