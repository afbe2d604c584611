"""Imitation: large jobs, the gain from symmetry, and every function at two sizes.

Games remember their payoffs, so every timing builds its game afresh.
"""

from fractions import Fraction
from itertools import product

from benchmarks.timing import duration, seconds, table
from rfimlib import imitation as im
from tests.imitation import literal

BEST, PROPORTIONAL = im.imitate_the_best, im.proportional_imitation
OBSERVING = im.proportional_observation


def timed(work):
    return seconds(work, repeats=3, budget=1.0)


def bertrand(firms, prices):
    return im.bertrand(firms, range(prices), 2, lambda p: 10 - p)


def cournot(firms, quantities):
    return im.cournot(firms, range(quantities), 3, lambda total: 15 - total)


def market(n):
    return im.market(n, 4, Fraction(-3, 2))


def bandit(arms):
    return im.Bandit({a: {0: Fraction(1, 2), a + 1: Fraction(1, 2)} for a in range(arms)})


def contest(size):
    return im.TwoPopulationGame(range(size), range(size), lambda r, c: (int(r == c), int(r != c)))


def crowd(n, actions=("out", "buy")):
    return dict.fromkeys(actions, n // len(actions))


def every_state(game):
    assert im.check_improving([game], BEST).holds
    assert im.check_payoff_increasing([game], BEST).holds


def one_state(game, state, rule=OBSERVING):
    return im.expected_improvement(game, rule, state), im.average_payoff_change(game, rule, state)


def directly(game, profiles, rule):
    for profile in profiles:
        literal.expected_improvement(game, rule, profile)
        literal.average_payoff_change(game, rule, profile)


def imitators(game, start):
    return im.simulate(game, PROPORTIONAL, start, periods=1000, mistakes=0.05, rng=0)


def large_jobs():
    for name, work in [
        ("both criteria, 5,005 Bertrand states", lambda: every_state(bertrand(6, 10))),
        ("both criteria, 100 players", lambda: one_state(market(100), crowd(100))),
        ("10,000 imitators, market", lambda: imitators(market(10_000), crowd(10_000))),
        ("10,000 imitators, bandit", lambda: imitators(bandit(2), crowd(10_000, (0, 1)))),
    ]:
        yield name, duration(timed(work))


def ratios():
    for name, fast, slow in [
        (
            "every state, Bertrand, 4 firms and 6 prices",
            lambda: every_state(bertrand(4, 6)),
            lambda: directly(bertrand(4, 6), product(range(6), repeat=4), BEST),
        ),
        (
            "one state, 12 players and two actions",
            lambda: one_state(market(12), crowd(12), OBSERVING),
            lambda: directly(market(12), [("out", "buy") * 6], OBSERVING),
        ),
    ]:
        counted, direct = timed(fast), timed(slow)
        yield name, duration(counted), duration(direct), f"{direct / counted:,.0f}"


def all_games(n, grid):
    return im.AllGames(n, "LR", (-2, 2), grid)


def paired(function, size):
    return function(contest(size), PROPORTIONAL, (crowd(1000, range(size)),) * 2)


def copies(times):
    return [game for _ in range(times) for game in im.example_3_2()]


FUNCTIONS = [
    ("SymmetricGame.table, Bertrand", "{} firms, {} prices", [(3, 9), (6, 10)],
     lambda *size: bertrand(*size).table()),
    ("expected_improvement, market", "{} players", [(10,), (1_000_000,)],
     lambda n: im.expected_improvement(market(n), PROPORTIONAL, crowd(n))),
    ("average_payoff_change, market", "{} players", [(10,), (500,)],
     lambda n: im.average_payoff_change(market(n), OBSERVING, crowd(n))),
    ("both criteria, bandit", "{} arms", [(2,), (12,)],
     lambda arms: one_state(bandit(arms), range(arms))),
    ("check_improving, Bertrand", "{} firms, {} prices", [(3, 9), (5, 10)],
     lambda *size: im.check_improving(bertrand(*size), BEST)),
    ("check_payoff_increasing, Bertrand", "{} firms, {} prices", [(3, 9), (5, 10)],
     lambda *size: im.check_payoff_increasing(bertrand(*size), BEST)),
    ("check_trivial, swap", "{} players, grid of {}", [(4, 5), (10, 15)],
     lambda *size: im.check_trivial(all_games(*size), im.swap, "payoff increasing")),
    ("check_degenerate, never switch", "{} players, grid of {}", [(3, 5), (10, 15)],
     lambda *size: im.check_degenerate(all_games(*size), im.never_switch, "improving")),
    ("defeating_game, imitate the best", "{} players, grid of {}", [(3, 5), (100, 21)],
     lambda *size: im.defeating_game(all_games(*size), BEST, "payoff increasing")),
    ("check_bandit_rule, dominant rule", "{} actions, grid of {}", [(2, 11), (3, 41)],
     lambda k, grid: im.check_bandit_rule(im.dominant_rule((0, 1)), range(k), grid=grid)),
    ("find_improving_rule", "{} × example 3.2", [(1,), (25,)],
     lambda times: im.find_improving_rule(copies(times))),
    ("decide_payoff_increasing", "{} × example 3.2", [(1,), (25,)],
     lambda times: im.decide_payoff_increasing(copies(times))),
    ("nash_states, Cournot", "{} firms, {} quantities", [(3, 7), (6, 10)],
     lambda *size: im.nash_states(cournot(*size))),
    ("absorbing_states, Cournot", "{} firms, {} quantities", [(3, 7), (6, 10)],
     lambda *size: im.absorbing_states(cournot(*size), BEST)),
    ("next_states, Cournot with mistakes", "{} firms, {} quantities", [(3, 7), (6, 10)],
     lambda n, k: im.next_states(cournot(n, k), BEST, range(n), 0.01)),
    ("markov_chain, Cournot with mistakes", "{} firms, {} quantities", [(3, 7), (5, 7)],
     lambda *size: im.markov_chain(cournot(*size), BEST, 0.01).long_run()),
    ("simulate, Cournot with mistakes", "{} firms, {} periods", [(3, 200), (6, 10_000)],
     lambda n, periods: im.simulate(cournot(n, 7), BEST, range(n), periods, 0.05, rng=0)),
    ("simulate, Bertrand with mistakes", "{} firms, {} periods", [(10, 200), (10_000, 1000)],
     lambda n, t: im.simulate(bertrand(n, 10), PROPORTIONAL, crowd(n, range(10)), t, 0.05, rng=0)),
    ("the same, proportional observation", "{} firms, {} periods", [(10, 200), (10_000, 1000)],
     lambda n, t: im.simulate(bertrand(n, 10), OBSERVING, crowd(n, range(10)), t, 0.05, rng=0)),
    ("simulate, bandit, 100 periods", "{} agents, {} arms", [(100, 2), (1_000_000, 20)],
     lambda n, k: im.simulate(bandit(k), PROPORTIONAL, crowd(n, range(k)), rng=0)),
    ("replicator, market", "{} periods", [(100,), (3000,)],
     lambda periods: im.replicator(market(1000), PROPORTIONAL, crowd(1000), periods)),
    ("simulate_two_populations, 100 periods", "{} actions each", [(2,), (8,)],
     lambda size: paired(im.simulate_two_populations, size)),
    ("replicator_two_populations, 100 periods", "{} actions each", [(2,), (8,)],
     lambda size: paired(im.replicator_two_populations, size)),
]  # fmt: skip


def functions():
    for name, label, sizes, work in FUNCTIONS:
        row = [name]
        for size in sizes:
            took = timed(lambda work=work, size=size: work(*size))
            row += [label.format(*(f"{value:,}" for value in size)), duration(took)]
        yield row


def main():
    table("Imitation: large jobs (simulations of 1,000 periods)", ["job", "time"], large_jobs())
    table("Imitation: counts against profiles", ["job", "counts", "direct", "ratio"], ratios())
    table("Imitation: every function", ["function", "small", "time", "large", "time"], functions())


if __name__ == "__main__":
    main()
