"""What a command has to say, before it is written in any format."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import TypeAlias

from sympy import Expr

from warodds.files import Source


@dataclass(frozen=True)
class Heading:
    """The start of a section; level 2 is a section within one."""

    text: str
    level: int = 1


@dataclass(frozen=True)
class Paragraph:
    """Running text."""

    text: str


@dataclass(frozen=True)
class Bullets:
    """A list."""

    items: Sequence[str]


@dataclass(frozen=True)
class Equation:
    """A label and the expressions that it equals; `latex` typesets them where it can."""

    label: str
    sides: Sequence[str]
    latex: str | None = None


@dataclass(frozen=True)
class Table:
    """Cells of text. `align` has "l" or "r" for each column.

    The first `keys` columns name a row. A terminal shows a `bare` table without its header.
    """

    headers: Sequence[str]
    rows: Sequence[Sequence[str]]
    align: str
    keys: int = 1
    bare: bool = False
    name: str = ""  # by which it can be asked for alone


@dataclass(frozen=True)
class Chart:
    """Exact values for each series, at numbers or named places along one axis.

    Where `percent` is set, the values are proportions to be shown as percentages.
    """

    title: str
    x_label: str
    y_label: str
    xs: Sequence[Expr | int | str]
    series: Mapping[str, Sequence[Expr | None]]
    bars: bool = False
    percent: bool = False


Block: TypeAlias = Heading | Paragraph | Bullets | Equation | Table | Chart


@dataclass(frozen=True)
class Document:
    """Blocks for people, `data` for JSON, and the charts that can be drawn on request."""

    title: str
    blocks: Sequence[Block]
    data: Mapping[str, object]
    warnings: Sequence[str] = ()
    charts: Sequence[Chart] = field(default_factory=tuple)
    grid: Table | None = None  # the CSV form, where one table says it all
    sources: Sequence[Source | None] = ()  # the files read, which no output may replace


def join_blocks(parts: Iterable[str]) -> str:
    """Written blocks, a blank line apart."""
    return "\n\n".join(part for part in parts if part) + "\n"
