"""Bankrolls, shoes and long sums, beside python-flint: `python -m tests.benchmarks.session`."""

from sympy import Rational
from tabulate import tabulate

from tests.benchmarks.run import alone, ms, timed
from warodds import analyse, bankroll, load_rules, rounds, shoe
from warodds.analysis.session.lattice import Lattice, weight_of

COUNT = 10_000
WORK = {
    "Ruin of 100 bets within 1,000 rounds": lambda: bankroll(analyse(), 100, rounds=1000),
    "The dealer's, likewise": lambda: bankroll(analyse(), 100, rounds=1000, bet="dealer"),
    "From 100 bets to a goal of 200, exact": lambda: bankroll(analyse(), 100, goal=200),
    "How long 100 bets last": lambda: bankroll(analyse(), 100),
    "$200 at $10 for 200 rounds, Martingale": lambda: with_system("martingale"),
    "Likewise, Paroli": lambda: with_system("paroli"),
    "Likewise, D'Alembert": lambda: with_system("dalembert"),
    "Streaks of 30 in 1,000,000,000 rounds": lambda: rounds(analyse(), 10**9, streak=30).streaks,
    "Six decks dealt to the cut card": lambda: shoe(analyse(), 78),
    "Counting every side bet of `dragon-tiger`": lambda: shoe("dragon-tiger", 52),
}


def with_system(system):
    rules = load_rules(settings={"limits.maximum": 500})
    return bankroll(analyse(rules, stake=10), 200, rounds=200, system=system)


def our_ahead():
    return rounds(analyse(), COUNT).ahead


def flint_ahead():
    from flint import fmpz_poly

    lattice = Lattice.of(analyse().bet().net, COUNT)
    weights = dict(lattice.terms)
    power = fmpz_poly([weights.get(steps, 0) for steps in range(max(weights) + 1)]) ** COUNT
    ways = sum(power[steps] for steps in range(int(lattice.steps(0)) + 1, lattice.top + 1))
    return Rational(int(ways), weight_of(lattice.terms) ** COUNT)


def odd_commission(count):
    result = rounds(load_rules(commission="1.37%"), count, bet="dealer", digits=7)
    return result.quantiles, result.histogram, result.ahead


def rows():
    # Taken in turn, so that both meet the same load.
    pairs = [(alone(our_ahead), alone(flint_ahead)) for _ in range(3)]
    (ours, megabytes, ahead), (theirs, their_megabytes, expected) = map(
        min, zip(*pairs, strict=True)
    )
    assert ahead == expected
    yield (
        f"Ahead after {COUNT:,} rounds, exact",
        ms(ours),
        f"{megabytes} MB; python-flint {ms(theirs)}, {their_megabytes:,} MB: {theirs / ours:.1f}x",
    )
    for count in (10**3, 10**5):
        seconds, megabytes, _ = alone(odd_commission, count)
        yield (
            f"All of `rounds {count} --bet dealer` at 1.37%",
            ms(seconds),
            f"{megabytes} MB, bounded",
        )
    for label, work in WORK.items():
        yield label, ms(timed(work, 3)[0]), ""


if __name__ == "__main__":
    print(tabulate(list(rows()), ["work", "time", "beside"], "pipe", disable_numparse=True))
