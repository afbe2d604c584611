"""The result of one run, and what follows from it."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from rfimlib._base import checks
from rfimlib._base.checks import Floats
from rfimlib.learning.kernel.loop import targets
from rfimlib.learning.plan import Timing, make_plan
from rfimlib.learning.rules import RULES, Learning, Rule, as_mixture
from rfimlib.market import Market


class History(NamedTuple):
    """Every agent's past: a row for each period, a column for each agent."""

    attractions: Floats
    buys: NDArray[np.bool_]


@dataclass(frozen=True, eq=False, repr=False)
class Run:
    """What `simulate` returns. Arrays over agents are in the order given, at the last period."""

    market: Market
    rule: Rule
    seed: int
    """Pass it as `rng` to repeat the run."""
    count_self: bool
    eta: Floats
    """The fraction of buyers in periods 0, 1, …"""
    delta: Floats
    """δ in the same periods."""
    settling_time: int | None
    """The period from which no choice can change; None if the run did not settle."""
    final_eta: float
    """The last η if the run settled, and otherwise the mean over its second half."""
    fluctuation: float
    """The standard deviation of η over the same periods: 0 if the run settled."""
    welfare: float
    """The payoff for each agent and period, over the same periods."""
    group_eta: Floats
    """The fraction of each group that buys: a row for each period, a column for each group."""
    final_group_eta: Floats
    tastes: Floats
    attractions: Floats
    """An imitator has none, and shows 1 if it buys and −1 if not."""
    buys: NDArray[np.bool_]
    payoffs: Floats
    """Earned payoffs (eq. 11), summed over all the periods."""
    groups: NDArray[np.uint8]
    """Each agent's place in the mixture's list of rules."""
    history: History | None

    def __repr__(self) -> str:
        if self.settled:
            end = f"settled at η = {self.final_eta:.4g} in period {self.settling_time}"
        else:
            end = (
                f"not settled after {len(self.eta) - 1:,} updates, "
                f"η = {self.final_eta:.4g} ± {self.fluctuation:.2g} on average"
            )
        return f"<Run of {len(self.tastes):,} agents: {end}>"

    @property
    def settled(self) -> bool:
        return self.settling_time is not None

    @cached_property
    def limit_attractions(self) -> Floats:
        """Where the attractions are heading. NaN for imitators, or if the run did not settle."""
        limits = np.full(len(self.tastes), np.nan)
        for group, rule in enumerate(as_mixture(self.rule).rules):
            if self.settled and isinstance(rule, Learning):
                members = self.groups == group
                limits[members] = self.targets(rule, self.tastes[members], self.buys[members])
        return limits

    @cached_property
    def surplus(self) -> Floats:
        """What buying is worth to each agent (eq. 5), whether or not it buys."""
        return self.targets(RULES["myopic"], self.tastes, self.buys)

    @property
    def missing_out(self) -> NDArray[np.bool_]:
        """Who stays out although buying is worth more than 0 at the last η."""
        return ~self.buys & (self.surplus > 0)

    @property
    def at_equilibrium(self) -> bool:
        """Whether it settled at one of `equilibria`: exactly those with surplus ≥ 0 buy.

        This is the paper's sense, in which everybody takes η as given.
        """
        return self.settled and bool((self.buys == (self.surplus >= 0)).all())

    @property
    def is_nash(self) -> bool:
        """Whether it settled where nobody would earn more by switching alone.

        This is exact for the finite game, in which whoever enters adds one to the buyers.
        """
        entering = self._targets(RULES["myopic"], self.tastes, True, int(self.buys.sum()) + 1)
        return self.settled and not np.where(self.buys, self.surplus < 0, entering > 0).any()

    @cached_property
    def best(self) -> "Run":
        """The same people at their highest equilibrium, which is the best for every one of them."""
        from rfimlib.learning.simulation import simulate

        market = replace(self.market, delta=self.delta[-1], tastes=self.tastes)
        return simulate(market, start="optimistic", count_self=self.count_self, rng=0)

    @property
    def welfare_loss(self) -> float:
        """The payoff lost for each agent and period, against the best equilibrium."""
        return self.best.welfare - self.welfare

    def targets(self, rule: Learning, tastes: ArrayLike, buys: ArrayLike) -> Floats:
        """What the last period's η pulls the attractions of such agents towards."""
        return self._targets(rule, tastes, buys, int(self.buys.sum()))

    def _targets(self, rule: Learning, tastes: ArrayLike, buys: ArrayLike, buyers: int) -> Floats:
        mixture = as_mixture(checks.instance("rule", rule, Learning))
        timing, n = Timing(count_self=self.count_self), len(self.tastes)
        settings = [self.market.j], self.delta[-1:], [mixture], ["random"]
        plan = make_plan(*settings, self.market.crowd, n, timing, self.seed)
        out = checks.numbers("tastes", tastes).flatten()
        choices = np.broadcast_to(np.asarray(buys, bool), np.shape(tastes)).flatten()
        targets(plan.points, plan.groups[0], float(buyers), n, out, choices, out)
        return out.reshape(np.shape(tastes))
