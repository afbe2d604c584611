"""What a rule does on average when role models are drawn with replacement (section 2).

If outcomes have frequencies w, then k role models show each outcome m_t times with the
multinomial probability k!·Π_t w_t^(m_t)/m_t!.
"""

from collections.abc import Sequence
from math import comb
from typing import Any

import numpy as np
from numpy.typing import NDArray

from rfimlib.imitation.arithmetic import Bounds
from rfimlib.imitation.limits import MAX_RECORD, MAX_RESPONSES, within
from rfimlib.imitation.moves import ask
from rfimlib.imitation.rules import Outcome, Rule, Tally, TallyRule
from rfimlib.imitation.states import Actions, State, all_states, count_states


def _orderings(panel: State) -> int:
    ways, seated = 1, 0
    for _, count in panel:
        seated += count
        ways *= comb(seated, count)
    return ways


class Panels:
    """Every way to draw `size` members with replacement from some kinds."""

    def __init__(self, size: int, kinds: int, dtype: type = float) -> None:
        self.states = list(all_states(size, kinds))
        self._orderings: NDArray[Any] = np.array(list(map(_orderings, self.states)), dtype)
        width = min(size, kinds)
        padded = np.array([panel + ((0, 0),) * (width - len(panel)) for panel in self.states])
        self._kinds = padded[..., 0]
        self._counts: NDArray[Any] = padded[..., 1].astype(dtype)

    def chances(self, frequencies: NDArray[Any]) -> NDArray[Any]:
        each: NDArray[Any] = (frequencies[self._kinds] ** self._counts).prod(axis=1)
        return np.asarray(self._orderings * each)


class Sampler:
    """A rule's answers to a fixed list of outcomes, in floats or, with `exact`, as given."""

    def __init__(
        self,
        rule: Rule,
        outcomes: Sequence[Outcome],
        actions: Actions,
        bounds: Bounds,
        samples: int = 1,
        exact: bool = False,
    ) -> None:
        self.rule, self.outcomes, self.actions, self.bounds = rule, outcomes, actions, bounds
        self.dtype = object if exact else float
        # A rule that draws its own role models needs no more than one, or else the whole crowd.
        draws = rule.draws if isinstance(rule, TallyRule) else 0
        self.tabulated = draws <= 1
        size = 1 if draws else samples
        cases = len(outcomes) * count_states(size, len(outcomes))
        within("the combinations of own and sampled payoffs", cases, MAX_RESPONSES)
        within("those combinations times actions", cases * len(actions), MAX_RECORD)
        if self.tabulated:
            self.panels = Panels(size, len(outcomes), self.dtype)
            tallies = ([(outcomes[t], n) for t, n in panel] for panel in self.panels.states)
            self.table = np.array([self._answers(tally).ravel() for tally in tallies])

    def choices(self, frequencies: NDArray[Any]) -> NDArray[Any]:
        """The probability of each next action (columns) after each outcome (rows)."""
        if not self.tabulated:
            crowd = zip(self.outcomes, frequencies.tolist(), strict=True)
            return self._answers([(outcome, share) for outcome, share in crowd if share])
        mixed: NDArray[Any] = self.panels.chances(frequencies) @ self.table
        return mixed.reshape(len(self.outcomes), -1)

    def _answers(self, seen: Tally) -> NDArray[Any]:
        rows = np.zeros((len(self.outcomes), len(self.actions)), self.dtype)
        for row, own in zip(rows, self.outcomes, strict=True):
            for action, chance in ask(self.rule, own, seen, self.bounds, self.actions).items():
                row[action] = chance
        return rows
