"""What a command has to say, before it is written in any format."""

import re
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import TypeAlias

from sympy import Expr

from warodds.errors import InputError, listed, quoted
from warodds.files import Source

_GROUPED = re.compile(r"[-+]?\d{1,3}(,\d{3})+(\.\d+)?")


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
    shown: int | None = None  # the most rows that a terminal shows


@dataclass(frozen=True)
class Chart:
    """Exact values for each series, at numbers or named places along one axis.

    Where `percent` is set, the values are proportions to be shown as percentages.
    `marks` are labelled vertical lines on a numeric axis; `log` gives the values a log scale.
    """

    title: str
    x_label: str
    y_label: str
    xs: Sequence[Expr | int | str]
    series: Mapping[str, Sequence[Expr | None]]
    bars: bool = False
    percent: bool = False
    marks: Mapping[str, Expr | int] = field(default_factory=dict)
    log: bool = False
    currency: str = ""  # of the numbers on the axis, if they are money
    thin: bool = False  # bars that each stand for one number, and not for those between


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
    spare: Sequence[Table] = ()  # shown only when asked for by name

    @property
    def headed(self) -> list[Block]:
        """The blocks, after the title if there is one."""
        return [Paragraph(self.title), *self.blocks] if self.title else list(self.blocks)

    @property
    def tables(self) -> dict[str, Table]:
        """Each table by name; a name that recurs is numbered. Equations make one table more."""
        found = {self.grid.name: self.grid} if self.grid and self.grid.name else {}
        own = [
            block for block in self.blocks if isinstance(block, Table) and block is not self.grid
        ]
        own += self.spare
        if rows := [[b.label, " = ".join(b.sides)] for b in self.blocks if isinstance(b, Equation)]:
            own.append(Table(["quantity", "value"], rows, "ll", name="equations"))
        seen = Counter(list(found))
        for table in own:
            name = stem = table.name or "table"
            while name in found:
                seen[stem] += 1
                name = f"{stem}-{seen[stem]}"
            found[name], seen[name] = table, 1
        return found

    def only(self, name: str | None) -> "Document":
        """One table with no title and no prose; None keeps the whole document."""
        if name is None:
            return self
        tables = self.tables
        folded = {key.casefold(): table for key, table in tables.items()}
        if (table := tables.get(str(name), folded.get(str(name).casefold()))) is None:
            raise InputError(f"unknown table {quoted(name)}: this result has {listed(tables)}.")
        data = {"title": self.title, "table": name, "columns": table.headers, "rows": table.rows}
        return replace(self, title="", blocks=[table], data=data, grid=_plain(table), spare=())


def _plain(table: Table) -> Table:
    """The table for a program, which would read 1,000 as text."""
    rows = [
        [cell.replace(",", "") if _GROUPED.fullmatch(cell) else cell for cell in row]
        for row in table.rows
    ]
    return replace(table, rows=rows, name="")


def join_blocks(parts: Iterable[str]) -> str:
    """Written blocks, a blank line apart."""
    return "\n\n".join(part for part in parts if part) + "\n"
