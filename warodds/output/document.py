"""What a command has to say, before it is written in any format."""

import re
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, Self, TypeAlias

from sympy import Expr

from warodds.errors import InputError, listed, quoted
from warodds.files import Source
from warodds.output.cells import published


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


class LazyRows(Sequence[Sequence[str]]):
    """Rows that are written when they are first read. A long table is seldom asked for."""

    def __init__(self, rows: Iterable[Sequence[str]]) -> None:
        self._source = rows

    @cached_property
    def _rows(self) -> list[Sequence[str]]:
        return list(self._source)

    def __len__(self) -> int:
        return len(self._rows)

    def __getitem__(self, index: Any) -> Any:
        return self._rows[index]


@dataclass(frozen=True)
class Table:
    """Rows of labels and `Cell`s. `align` has "l" or "r" for each column.

    The first `keys` columns name a row. A terminal shows a `bare` table without its header.
    """

    headers: Sequence[str]
    rows: Sequence[Sequence[str]]
    align: str
    keys: int = 1
    bare: bool = False
    name: str = ""  # by which it can be asked for alone
    shown: int | None = None  # the most rows that a terminal shows
    has_total: bool = False  # in its last row
    keeps_empty: bool = False  # columns, as in a form to fill in

    def with_columns(self, columns: Sequence[int]) -> Self:
        """The table with these columns, in this order."""
        return replace(
            self,
            headers=[self.headers[column] for column in columns],
            rows=[[row[column] for column in columns] for row in self.rows],
            align="".join(self.align[column] for column in columns),
            keys=sum(column < self.keys for column in columns),
        )

    def without_empty_columns(self) -> Self:
        """The table without the columns that have nothing to show."""
        filled = [at for at, cells in enumerate(zip(*self.rows, strict=True)) if any(cells)]
        return self.with_columns(filled) if filled and not self.keeps_empty else self

    def showing(self, choice: str) -> Self:
        """The table with the columns that a text such as "outcome=Result,pays" names."""
        # A header may hold a comma, so the text is matched against the headers and is not split.
        longest_first = sorted(enumerate(self.headers), key=lambda each: -len(each[1]))
        names = "|".join(f"({re.escape(header)})" for _, header in longest_first)
        item = re.compile(rf"\s*(?:{names})\s*(?:=(?P<title>[^,]*))?(?:,|$)", re.IGNORECASE)
        columns: list[int] = []
        titles = []
        while choice.strip() or not columns:
            if not (match := item.match(choice)):
                name = quoted(re.split("[,=]", choice)[0].strip())
                known = listed(map(quoted, self.headers))
                raise InputError(f"unknown column {name}: this table has {known}.")
            column, header = longest_first[[x is None for x in match.groups()].index(False)]
            columns.append(column)
            titles.append((match["title"] or "").strip() or header)
            choice = choice[match.end() :]
        return replace(self.with_columns(columns), headers=titles, keys=1, bare=False)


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
    grid: Table | None = None  # the CSV form, where one table says it all; it keeps every column
    sources: Sequence[Source | None] = ()  # the files read, which no output may replace
    spare: Sequence[Table] = ()  # shown only when asked for by name
    answer: str = ""  # a sentence or two, which come straight after the title
    is_excerpt: bool = False  # one table alone, which is shown without the title and answer

    @property
    def headed(self) -> list[Block]:
        """The blocks, after any title and answer."""
        opening = () if self.is_excerpt else (self.title, self.answer)
        return [*(Paragraph(text) for text in opening if text), *self.blocks]

    @property
    def tables(self) -> dict[str, Table]:
        """Each table by name; a name that recurs is numbered. Equations make one table more."""
        found = {}
        if self.grid and self.grid.name:
            found[self.grid.name] = replace(self.grid, keeps_empty=True)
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

    def table(self, name: str) -> Table:
        """The table of that name."""
        tables = self.tables
        folded = {key.casefold(): table for key, table in tables.items()}
        if (table := tables.get(str(name), folded.get(str(name).casefold()))) is None:
            raise InputError(f"unknown table {quoted(name)}: this result has {listed(tables)}.")
        return table

    def only(self, name: str | None, show: str | None = None) -> "Document":
        """One table with no title and no prose, cut to the columns to `show`. None keeps all."""
        if name is None:
            if show is not None:
                tables = listed(self.tables, "or")
                raise InputError(f"--show needs one table: add --only with one of {tables}.")
            return self
        table = self.table(name) if show is None else self.table(name).showing(str(show))
        shown, whole = published_table(table), replace(table, shown=None)
        data = {"title": self.title, "table": name, "columns": shown.headers, "rows": shown.rows}
        return replace(self, blocks=[whole], data=data, grid=None, spare=(), is_excerpt=True)


def published_table(table: Table) -> Table:
    """The table as it reads outside a terminal."""
    rows = [list(map(published, row)) for row in table.rows]
    headers = list(map(published, table.headers))
    return replace(table, headers=headers, rows=rows).without_empty_columns()


def published_block(block: Block) -> Block | None:
    """The block as it reads outside a terminal; None if nothing is left of it."""
    match block:
        case Heading(text) | Paragraph(text):
            return replace(block, text=published(text)) if published(text) else None
        case Bullets(items):
            kept = list(filter(None, map(published, items)))
            return replace(block, items=kept) if kept else None
        case Table():
            return published_table(block)
    return block


def join_blocks(parts: Iterable[str]) -> str:
    """Written blocks, a blank line apart."""
    return "\n\n".join(part for part in parts if part) + "\n"
