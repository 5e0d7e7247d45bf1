"""Values that carry their own arithmetic, so that what is shown is what was worked out."""

from collections import Counter
from collections.abc import Iterable
from enum import IntEnum
from functools import reduce
from operator import add, mul

from sympy import Expr, Rational

from warodds.exact import fraction, square_root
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


class _Binding(IntEnum):
    """How tightly a text holds together, which decides where it needs brackets."""

    SUM = 0
    PRODUCT = 1
    WHOLE = 2


class Term(Record):
    """A value, and the arithmetic that gave it."""

    text: str
    value: Expr
    binding: _Binding

    def _as(self, binding: _Binding) -> str:
        is_loose = self.binding < binding or self.text.startswith("-")
        return f"({self.text})" if is_loose else self.text

    def __add__(self, other: "Term") -> "Term":
        text = f"{self.text} + {other._as(_Binding.SUM)}"
        return Term(text, self.value + other.value, _Binding.SUM)

    def __sub__(self, other: "Term") -> "Term":
        text = f"{self.text} - {other._as(_Binding.PRODUCT)}"
        return Term(text, self.value - other.value, _Binding.SUM)

    def __neg__(self) -> "Term":
        return Term(f"-{self._as(_Binding.WHOLE)}", -self.value, _Binding.SUM)

    def __mul__(self, other: "Term") -> "Term":
        text = f"{self._as(_Binding.PRODUCT)} x {other._as(_Binding.PRODUCT)}"
        return Term(text, self.value * other.value, _Binding.PRODUCT)

    def __truediv__(self, other: "Term") -> "Term":
        text = f"{self._as(_Binding.WHOLE)} / {other._as(_Binding.WHOLE)}"
        return Term(text, self.value / other.value, _Binding.PRODUCT)

    def squared(self) -> "Term":
        """Its square."""
        return Term(f"{self._as(_Binding.WHOLE)}^2", self.value**2, _Binding.WHOLE)

    def root(self) -> "Term":
        """Its exact square root."""
        return Term(f"sqrt({self.text})", square_root(self.value), _Binding.WHOLE)


def number(value: Rational | int) -> Term:
    """A number that needs no working: a count of cards, a term of the rules or a result."""
    value = Rational(value)
    return Term(fraction(value), value, _Binding.WHOLE if value.q == 1 else _Binding.PRODUCT)


ZERO, ONE, TWO = map(number, range(3))


def product(*factors: Term) -> Term:
    """The product, without its factors of 1."""
    return reduce(mul, [factor for factor in factors if factor != ONE] or [ONE])


def total(terms: Iterable[Term]) -> Term:
    """The sum, as it is given."""
    return reduce(add, list(terms) or [ZERO])


def gathered(terms: Iterable[Term]) -> Term:
    """The sum, with like terms gathered and zeros left out."""
    alike = Counter(term for term in terms if term.value)
    return total(product(number(copies), term) for term, copies in alike.items())


class Working:
    """The page on which a derivation is written."""

    def __init__(self) -> None:
        self._lines: list[Calculation] = []
        self._lemmas: set[Calculation] = set()

    def show(self, label: str, term: Term) -> Term:
        """Write a result down, and return it as a number for later lines."""
        self._lines.append(Calculation(label, term.text, term.value))
        return number(term.value) if term.value.is_Rational else term

    def lemma(self, label: str, term: Term) -> Term:
        """The same for a result that many lines need, which is written only the first time."""
        if (line := Calculation(label, term.text, term.value)) in self._lemmas:
            return number(term.value)
        self._lemmas.add(line)
        return self.show(label, term)

    def step(self, title: str, reasoning: str) -> Step:
        """The lines written since the last step."""
        lines, self._lines = self._lines, []
        return Step(title, reasoning, tuple(lines))
