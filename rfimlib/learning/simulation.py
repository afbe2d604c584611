"""One run of one population."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from rfimlib._base import checks
from rfimlib._base.limits import MAX_HISTORY
from rfimlib._base.streams import Rng, seed_from
from rfimlib.learning.kernel.records import OUTCOME
from rfimlib.learning.plan import Plan, Timing, checked_start, crowd_size, make_plan
from rfimlib.learning.rules import RULES, Rule, as_mixture
from rfimlib.learning.run import History, Run
from rfimlib.market import Market

_STEPS_BETWEEN_INTERRUPTS = 10_000_000


def simulate(
    market: Market,
    rule: Rule = RULES["myopic"],
    start: str | ArrayLike = "random",
    *,
    n_agents: int | None = None,
    periods: int | None = None,
    max_periods: int | None = None,
    schedule: ArrayLike | None = None,
    updating: str = "synchronous",
    count_self: bool = True,
    history: bool = False,
    rng: Rng = None,
) -> Run:
    """Let a population choose and learn until it settles.

    start: "optimistic", "pessimistic", "random" (section 4.2), or each agent's attraction.
    n_agents: 1,000, or the length of the array of tastes or of attractions.
    periods: make exactly this many updates, settled or not.
    max_periods: give up after this many updates. By default a rule that is bound to settle gets
        a million, and any other max(1,000, 100/μ).
    schedule: δ in periods 0, 1, …; the last value then holds. The market's own δ is the one at
        which the starting attractions were formed.
    updating: "synchronous", or "asynchronous": one by one, in a new random order each period.
    count_self: False makes each agent count only the others (eq. 1).
    history: keep every agent's attraction and choice in every period.
    """
    crowd = checks.instance("market", market, Market).crowd
    mixture, start = as_mixture(rule), checked_start(start)
    n = crowd_size(n_agents, crowd, start)
    timing = Timing(periods, max_periods, schedule, updating, count_self)
    if checks.flag("history", history):
        _check_history(n, timing.periods or timing.scheduled)
    seed = seed_from(rng)
    plan = make_plan([market.j], [market.delta], [mixture], [start], crowd, n, timing, seed)
    return play_one(plan, market, rule, history)


def play_one(plan: Plan, market: Market, rule: Rule, history: bool = False) -> Run:
    """The run of a plan with one point, which is that of this market and rule."""
    mixture, n, system = as_mixture(rule), plan.n_agents, plan.draw(range(1))
    # The draws are needed only at the start, so the attractions take their place.
    work = plan.workspace(payoffs=True)._replace(attractions=system.draws[0])
    outcomes, group_eta = np.zeros((1, 1), OUTCOME), np.empty((1, 1, len(mixture.rules)))
    outcome = outcomes[0, 0]

    def as_given(values: NDArray[Any]) -> NDArray[Any]:
        if system.order is None:
            return values
        restored = np.empty_like(values)
        restored[system.order[0]] = values
        return restored

    past: list[tuple[NDArray[Any], ...]] = []
    stride = 1 if history else max(1, _STEPS_BETWEEN_INTERRUPTS // n)
    while not outcome["finished"]:
        plan.play(system, work, outcomes, group_eta, stride)
        if history:
            _check_history(n, len(past))
            past.append((as_given(work.attractions.copy()), as_given(work.buys.copy())))

    buyers, sizes = work.buyers[: outcome["played"]], np.diff(mixture.edges(n))
    deltas = plan.schedule if len(plan.schedule) else np.array([market.delta])
    return Run(
        market=market,
        rule=rule,
        seed=plan.seed,
        count_self=bool(plan.points["count_self"][0]),
        eta=buyers.sum(axis=1) / n,
        delta=deltas.take(np.arange(len(buyers)), mode="clip"),
        settling_time=int(outcome["settled_at"]) if outcome["settled"] else None,
        final_eta=float(outcome["eta"]),
        fluctuation=float(outcome["fluctuation"]),
        welfare=float(outcome["welfare"]),
        group_eta=buyers / np.where(sizes, sizes, np.nan),
        final_group_eta=group_eta[0, 0],
        tastes=as_given(system.tastes[0]),
        attractions=as_given(work.attractions),
        buys=as_given(work.buys),
        payoffs=as_given(work.payoffs),
        groups=as_given(np.repeat(np.arange(len(sizes), dtype=np.uint8), sizes)),
        history=History(*map(np.array, zip(*past, strict=True))) if history else None,
    )


def _check_history(n_agents: int, periods: int) -> None:
    if n_agents * (periods + 1) > MAX_HISTORY:
        raise ValueError(
            f"history holds at most {MAX_HISTORY:,} values, but {n_agents:,} agents over "
            f"{periods + 1:,} periods need more: lower n_agents, periods or max_periods"
        )
