"""Text that knows more than it shows: a number's exact value, or its wording for publishing."""

from decimal import Decimal
from typing import Self, TypeAlias

from sympy import Expr

from warodds.analysis.session.estimate import Estimate
from warodds.engine.figures import Kind

Value: TypeAlias = Expr | int | Estimate
Bounds: TypeAlias = tuple[Expr | Decimal, Expr | Decimal]


class TerminalText(str):
    """Text for a terminal. Every other format shows `published` in its place."""

    published: str

    def __new__(cls, text: str, published: str = "") -> Self:
        self = super().__new__(cls, text)
        self.published = published
        return self


class Cell(TerminalText):
    """A number as a table shows it. A cell that is a plain `str` is a label.

    `plain` is the number for a program to read. `bounds` is set if it is shown as a range.
    """

    value: Value | None
    kind: Kind
    plain: str
    bounds: Bounds | None

    def __new__(
        cls,
        text: str,
        value: Value | None = None,
        kind: Kind = Kind.NUMBER,
        plain: str | None = None,
        bounds: Bounds | None = None,
    ) -> Self:
        self = super().__new__(cls, text, text)
        self.value, self.kind, self.bounds = value, kind, bounds
        self.plain = text if plain is None else plain
        return self

    def worded(self, template: str) -> "Cell":
        """The same number with words around it, as in "up to {}"."""
        return Cell(template.format(self), self.value, self.kind, self.plain, self.bounds)


class ExactCell(Cell):
    """A number as its fraction, which a DataFrame keeps exact."""


def joined(*parts: str, separator: str = "") -> TerminalText:
    """Texts in a row. Unlike an f-string, this keeps their wording for publishing."""
    texts = (separator.join(filter(None, each)) for each in (parts, map(published, parts)))
    return TerminalText(*texts)


def with_advice(text: str, advice: str) -> TerminalText:
    """Text with a last sentence that only a terminal shows, such as advice about an option."""
    return joined(text, TerminalText(advice), separator=" ")


def published(text: str) -> str:
    """The text as it reads outside a terminal. A number stays a `Cell`."""
    return text.published if isinstance(text, TerminalText) and text.published != text else text


def plain(text: str) -> str:
    """The text for a program, which would not read "$1,000" as a number."""
    return text.plain if isinstance(text, Cell) else published(text)
