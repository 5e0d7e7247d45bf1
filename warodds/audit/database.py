"""An embedded DuckDB with a scratch folder, which is deleted however the audit ends."""

import csv
import errno
import glob
import signal
import tempfile
import threading
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from itertools import count
from pathlib import Path
from typing import Any

from warodds.errors import InputError

NO_ROOM = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)
_MEMORY = "500MB"  # what does not fit goes to the scratch folder
_MOST_THREADS = 4  # each needs its share of that memory
_STOPS = [each for each in signal.Signals if each.name in ("SIGTERM", "SIGHUP")]


def literal(text: object) -> str:
    """Text as a constant of SQL."""
    return "'" + str(text).replace("'", "''") + "'"


def identifier(name: str) -> str:
    """Text as the name of a table or a column."""
    return '"' + name.replace('"', '""') + '"'


def reader(function: str, path: Path, options: str = "") -> str:
    """SQL that reads just this file. DuckDB would take its name for a pattern."""
    name = literal(glob.escape(str(path.absolute())))
    return f"{function}({name}, hive_partitioning = false, {options}".removesuffix(", ") + ")"


def separated(path: Path, columns: Mapping[str, str], separator: str, options: str) -> str:
    """SQL that reads separated text, with nothing left for DuckDB to guess."""
    types = ", ".join(f"{identifier(name)}: '{kind}'" for name, kind in columns.items())
    layout = f"""delim = '{separator}', quote = '"', escape = '"', compression = 'none'"""
    stated = f"columns = {{{types}}}, header = false, auto_detect = false"
    return reader("read_csv", path, f"{stated}, {layout}, {options}")


class Database:
    """A connection, and files in its scratch folder."""

    def __init__(self, connection: Any, folder: Path) -> None:
        self.connection, self._folder, self._numbers = connection, folder, count()

    def new_file(self) -> Path:
        """A name in the scratch folder."""
        return self._folder / f"{next(self._numbers)}.data"

    def rows(self, sql: str) -> list[tuple[Any, ...]]:
        """Run statements, and return the rows of the last."""
        return self.connection.execute(sql).fetchall()  # type: ignore[no-any-return]

    def value(self, sql: str) -> Any:
        """The one value that a query gives."""
        return self.rows(sql)[0][0]

    def written(self, columns: Mapping[str, str], rows: Iterable[Sequence[object]]) -> str:
        """SQL that reads these rows. A file is far quicker than binding each value."""
        with (path := self.new_file()).open("w", encoding="utf-8", newline="") as file:
            csv.writer(file, lineterminator="\n").writerows(rows)
        return separated(path, columns, ",", "parallel = false")

    def put(self, name: str, columns: Mapping[str, str], rows: Iterable[Sequence[object]]) -> None:
        """Make a table of these rows."""
        self.rows(f"CREATE OR REPLACE TABLE {name} AS FROM {self.written(columns, rows)}")

    def seal(self) -> None:
        """Put the network, and every file outside the scratch folder, out of reach for good."""
        self.rows(
            f"SET allowed_directories = [{literal(self._folder)}]; "
            "SET enable_external_access = false; SET lock_configuration = true"
        )


@contextmanager
def database() -> Iterator[Database]:
    """A database that is deleted afterwards."""
    try:
        import duckdb
    except ModuleNotFoundError:
        raise InputError('to audit, run: pip install "warodds[audit]".') from None
    try:
        with _unwinding_on_stop(), tempfile.TemporaryDirectory(prefix="warodds-") as name:
            folder = Path(name).resolve()
            settings: dict[str, Any] = {
                "autoinstall_known_extensions": False,
                "autoload_known_extensions": False,
                "python_enable_replacements": False,
                "memory_limit": _MEMORY,
                "temp_directory": str(folder / "spill"),
            }
            with duckdb.connect(config=settings) as connection:
                threads = f"least(current_setting('threads'), {_MOST_THREADS})"
                connection.execute(f"SET enable_progress_bar = false; SET threads = {threads}")
                try:
                    yield Database(connection, folder)
                finally:
                    connection.interrupt()  # or closing would wait for a query that was stopped
    except OSError as error:
        raise InputError(
            f"the temporary folder cannot hold the audit's work ({error.strerror}): "
            "set TMPDIR to a folder with more room."
        ) from None


@contextmanager
def _unwinding_on_stop() -> Iterator[None]:
    """Let SIGTERM and SIGHUP end the process only after what is inside has been cleaned up."""
    received: list[int] = []

    def unwind(number: int, _: object) -> None:
        received.append(number)
        if len(received) == 1:
            raise KeyboardInterrupt

    is_main = threading.current_thread() is threading.main_thread()
    caught = [each for each in _STOPS if is_main and signal.getsignal(each) == signal.SIG_DFL]
    try:
        for each in caught:
            signal.signal(each, unwind)
        yield
    finally:
        for each in caught:
            signal.signal(each, signal.SIG_DFL)
        if received:
            signal.raise_signal(received[0])


@contextmanager
def explained(by_user: bool = False) -> Iterator[None]:
    """Turn what DuckDB says of a file, or of SQL that was written `by_user`, into a sentence."""
    import duckdb

    try:
        yield
    except duckdb.Error as error:
        said = " ".join(str(error).partition("\n\n")[0].split())
        if isinstance(error, duckdb.OutOfMemoryException) or "Could not write" in said:
            raise OSError(errno.ENOSPC, "no space or memory is left") from None
        if by_user:
            raise InputError(f"the query cannot be run. {said}") from None
        if isinstance(error, duckdb.ParserException | duckdb.BinderException):
            raise  # the fault is in our SQL
        raise InputError("it is damaged or cut short: ask for a new copy.") from None
    except RuntimeError as error:
        raise KeyboardInterrupt if "interrupted" in str(error) else error from None
