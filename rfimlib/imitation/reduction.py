"""The long run of a finite Markov chain, by state reduction (Grassmann, Taksar and Heyman).

Removing state k leaves a chain with P′_ij = P_ij + P_ik·P_kj/s_k, where s_k = Σ_(j≠k) P_kj, and
its stationary weight is w_k = Σ_i w_i·P_ik/s_k. Nothing is subtracted, so rare transitions keep
their relative accuracy; in logarithms they cannot underflow either. A state with s_k = 0 stays:
it is the last of a recurrent class.
"""

import numpy as np

from rfimlib.checks import Floats


def long_run(logs: Floats) -> tuple[list[list[int]], Floats, Floats]:
    """From the logarithms of a transition matrix, which are overwritten: the recurrent classes,
    a stationary distribution for each, and each state's probability of ending in each."""
    size = len(logs)
    remaining = np.ones(size, bool)
    removed = []
    for state in range(size):
        remaining[state] = False
        exits = np.flatnonzero(remaining & (logs[state] > -np.inf))
        if not exits.size:
            remaining[state] = True
            continue
        entries = np.flatnonzero(remaining & (logs[:, state] > -np.inf))
        outflow = np.logaddexp.reduce(logs[state, exits])
        onward, inward = logs[state, exits] - outflow, logs[entries, state]
        block = np.ix_(entries, exits)
        logs[block] = np.logaddexp(logs[block], inward[:, None] + onward)
        removed.append((state, entries, inward - outflow, exits, onward))

    last = np.flatnonzero(remaining)
    weights = np.where(remaining, 0.0, -np.inf)
    endings = np.zeros((size, last.size))
    endings[last, np.arange(last.size)] = 1
    for state, entries, inward, exits, onward in reversed(removed):
        weights[state] = np.logaddexp.reduce(weights[entries] + inward)
        endings[state] = np.exp(onward) @ endings[exits]

    classes = [np.flatnonzero((weights > -np.inf) & (ending > 0.5)) for ending in endings.T]
    stationary = np.zeros((last.size, size))
    for row, members in zip(stationary, classes, strict=True):
        row[members] = np.exp(weights[members] - weights[members].max())
        row /= row.sum()
    return [members.tolist() for members in classes], stationary, endings
