"""The long run of a finite Markov chain, by state reduction (Grassmann, Taksar and Heyman).

Removing state k leaves a chain with P′_ij = P_ij + P_ik·P_kj/s_k, where s_k = Σ_(j≠k) P_kj, and
its stationary weight is w_k = Σ_i w_i·P_ik/s_k. Nothing is subtracted, so rare transitions keep
their relative accuracy. A state with s_k = 0 stays: it is the last of a recurrent class.
"""

from collections.abc import Callable
from typing import Any, NamedTuple, TypeAlias

import numpy as np

from rfimlib._base.checks import Floats

LongRun: TypeAlias = tuple[list[list[int]], Floats, Floats]
"""The recurrent classes, their stationary distributions, and each state's chance of each."""


class Scale(NamedTuple):
    """Arithmetic on probabilities, as they are or as logarithms."""

    zero: float
    one: float
    add: np.ufunc
    times: np.ufunc
    over: np.ufunc
    plain: Callable[[Floats], Floats]


LINEAR = Scale(0, 1, np.add, np.multiply, np.divide, np.positive)
LOGARITHMIC = Scale(-np.inf, 0, np.logaddexp, np.add, np.subtract, np.exp)


def long_run(logs: Floats) -> LongRun:
    """Solve the chain whose transition probabilities have these logarithms."""
    try:
        with np.errstate(under="raise", over="raise"):
            return _reduce(np.exp(logs), LINEAR)
    except FloatingPointError:
        # Slower, but no probability is too small.
        with np.errstate(under="ignore"):
            return _reduce(logs.copy(), LOGARITHMIC)


def _block(rows: Any, columns: Any) -> Any:
    """An index for a submatrix: slices if it has no gaps, as they are much quicker."""
    if all(len(index) and index[-1] - index[0] < len(index) for index in (rows, columns)):
        return slice(rows[0], rows[-1] + 1), slice(columns[0], columns[-1] + 1)
    return np.ix_(rows, columns)


def _reduce(matrix: Floats, scale: Scale) -> LongRun:
    zero, one, add, times, over, plain = scale
    size = len(matrix)
    remaining = np.ones(size, bool)
    removed = []
    for state in range(size):
        remaining[state] = False
        exits = np.flatnonzero(remaining & (matrix[state] > zero))
        if not exits.size:
            remaining[state] = True
            continue
        entries = np.flatnonzero(remaining & (matrix[:, state] > zero))
        outflow = add.reduce(matrix[state, exits])
        onward, inward = over(matrix[state, exits], outflow), matrix[entries, state]
        block, detours = _block(entries, exits), times.outer(inward, onward)
        matrix[block] = add(matrix[block], detours, out=detours)
        removed.append((state, entries, over(inward, outflow), exits, onward))

    last = np.flatnonzero(remaining)
    weights = np.where(remaining, float(one), zero)
    endings = np.zeros((size, last.size))
    endings[last, np.arange(last.size)] = 1
    for state, entries, inward, exits, onward in reversed(removed):
        weights[state] = add.reduce(times(weights[entries], inward))
        endings[state] = plain(onward) @ endings[exits]

    classes = [np.flatnonzero((weights > zero) & (ending > 0.5)) for ending in endings.T]
    stationary = np.zeros((last.size, size))
    for row, members in zip(stationary, classes, strict=True):
        row[members] = plain(over(weights[members], weights[members].max()))
        row /= row.sum()
    return [members.tolist() for members in classes], stationary, endings
