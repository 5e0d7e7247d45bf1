"""Counts together with the arithmetic that gives them, for derivations."""

from collections import Counter
from collections.abc import Iterable
from math import comb, prod

from sympy import Expr, Rational

from warodds.engine.bets import Bet
from warodds.engine.deals import tie_runs
from warodds.exact import fraction
from warodds.game.shoe import Shoe
from warodds.values import Record


class Calculation(Record):
    """A quantity, the arithmetic that gives it (in +, -, x, /, ^ and sqrt), and its value."""

    label: str
    arithmetic: str
    value: Expr


class Step(Record):
    """One stage of the derivation."""

    title: str
    reasoning: str
    calculations: tuple[Calculation, ...]


class Count(Record):
    """A number of ways, and how it is worked out."""

    text: str
    value: int

    def out_of(self, total: "Count", label: str) -> Calculation:
        """The chance that this count is of a total."""
        top, bottom = (f"({c.text})" if " " in c.text else c.text for c in (self, total))
        return Calculation(label, f"{top} / {bottom}", Rational(self.value, total.value))


def number(value: int) -> Count:
    """A count that needs no working."""
    return Count(str(value), value)


def times(*factors: Count) -> Count:
    """The product, without its factors of 1."""
    shown = (f"({f.text})" if "+" in f.text else f.text for f in factors if f.text != "1")
    return Count(" x ".join(shown) or "1", prod(factor.value for factor in factors))


def added(counts: Iterable[Count]) -> Count:
    """The sum, with like terms gathered and zeros left out."""
    alike = Counter(count for count in counts if count.value)
    terms = [
        count if copies == 1 else times(number(copies), count) for count, copies in alike.items()
    ]
    return Count(joined(each.text for each in terms), sum(each.value for each in terms))


def draws(shoe: Shoe, cards: int, count: int = 2, gone: int = 0) -> Count:
    """Drawing in order: "24 x 23"."""
    return times(*(number(shoe.ways(cards, 1, gone + dealt)) for dealt in range(count)))


def ties(shoe: Shoe, counts: Iterable[int], in_a_row: int = 1) -> Count:
    """Ties from groups of these sizes: "13 x 24 x 23".

    A longer run is split by how many of its ties fall to the smallest group.
    """
    sizes = sorted((count for count in counts if count), reverse=True)
    if in_a_row == 1 or not sizes:
        return added(draws(shoe, size) for size in sizes)
    others = tie_runs(shoe, tuple(sizes[:-1]), in_a_row)
    return added(
        times(
            number(comb(in_a_row, own)),
            draws(shoe, sizes[-1], 2 * own),
            number(others[in_a_row - own]),
        )
        for own in range(in_a_row + 1)
    )


def after_a_tie(shoe: Shoe, rank: int) -> list[int]:
    """The cards of each rank that are left once this rank has tied."""
    return [shoe.ways(count, 1, gone=2 * (other == rank)) for other, count in enumerate(shoe.ranks)]


def term(value: Rational) -> str:
    """A value as a factor."""
    return fraction(value) if value.q == 1 and value >= 0 else f"({fraction(value)})"


def joined(terms: Iterable[str]) -> str:
    """Terms as a sum."""
    return " + ".join(terms) or "0"


def expectation(bet: Bet, power: str = "") -> str:
    """Each net result, or a power of it, times its chance."""
    chances = reversed(bet.net.probabilities().items())
    return joined(f"{term(net)}{power} x {fraction(chance)}" for net, chance in chances)
