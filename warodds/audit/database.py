"""An embedded DuckDB that sees one scratch folder, and nothing else."""

import csv
import tempfile
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from itertools import count
from pathlib import Path
from typing import Any

from warodds.errors import InputError

_MEMORY = "500MB"  # what does not fit goes to the scratch folder
_MOST_THREADS = 4  # each needs its share of that memory


def literal(text: object) -> str:
    """Text as a constant of SQL."""
    return "'" + str(text).replace("'", "''") + "'"


class Database:
    """Users' files are copied in under plain names, since DuckDB reads a name as a pattern."""

    def __init__(self, connection: Any, folder: Path) -> None:
        self._connection, self._folder, self._numbers = connection, folder, count()

    def new_file(self) -> Path:
        """A name in the scratch folder."""
        return self._folder / f"{next(self._numbers)}.data"

    def rows(self, sql: str) -> list[tuple[Any, ...]]:
        """Run statements, and return the rows of the last."""
        return self._connection.execute(sql).fetchall()  # type: ignore[no-any-return]

    def row(self, sql: str) -> tuple[Any, ...]:
        """The one row of a query."""
        return self.rows(sql)[0]

    def written(self, columns: Mapping[str, str], rows: Iterable[Sequence[object]]) -> str:
        """SQL that reads these rows. A file is far quicker than binding each value."""
        with (path := self.new_file()).open("w", encoding="utf-8", newline="") as file:
            csv.writer(file, lineterminator="\n").writerows(rows)
        return scan(path, columns, ",", '"', "parallel = false")

    def put(self, name: str, columns: Mapping[str, str], rows: Iterable[Sequence[object]]) -> None:
        """Make a table of these rows."""
        self.rows(f"CREATE OR REPLACE TABLE {name} AS FROM {self.written(columns, rows)}")


def scan(path: Path, columns: Mapping[str, str], separator: str, quote: str, more: str) -> str:
    """SQL that reads separated text, with nothing left for DuckDB to guess."""
    types = ", ".join(f"{name}: '{kind}'" for name, kind in columns.items())
    return (
        f"read_csv({literal(path)}, columns = {{{types}}}, delim = {literal(separator)}, "
        f"quote = '{quote}', escape = '{quote}', header = false, auto_detect = false, {more})"
    )


@contextmanager
def database() -> Iterator[Database]:
    """A database that is deleted afterwards."""
    try:
        import duckdb
    except ModuleNotFoundError:
        raise InputError('to audit, run: pip install "warodds[audit]".') from None
    with tempfile.TemporaryDirectory(prefix="warodds-") as name:
        folder = Path(name).resolve()
        settings: dict[str, Any] = {
            "autoinstall_known_extensions": False,
            "autoload_known_extensions": False,
            "memory_limit": _MEMORY,
            "temp_directory": str(folder / "spill"),
        }
        with duckdb.connect(config=settings) as connection:
            connection.execute(
                f"SET allowed_directories = [{literal(folder)}]; "
                "SET enable_external_access = false; SET enable_progress_bar = false; "
                f"SET threads = least(current_setting('threads'), {_MOST_THREADS})"
            )
            yield Database(connection, folder)


@contextmanager
def explained() -> Iterator[None]:
    """Turn what DuckDB says of a file into a sentence."""
    import duckdb

    try:
        yield
    except duckdb.OutOfMemoryException:
        raise InputError(
            "it needs more memory or scratch space than there is: check which column is which, "
            "or group the log first."
        ) from None
    except (duckdb.ParserException, duckdb.BinderException, duckdb.CatalogException):
        raise  # the fault is in our SQL
    except duckdb.Error as error:
        said = str(error)
        if "quote" in said.lower():
            raise InputError(
                "a quote is not closed on its own line: in a large file each row is one line."
            ) from None
        if "Expected Number of Columns" in said:
            raise InputError(
                "a row has far more cells than the header: check its quotes."
            ) from None
        raise InputError("it is damaged or cut short: ask for a new copy.") from None
    except RuntimeError as error:
        raise KeyboardInterrupt if "interrupted" in str(error) else error from None
