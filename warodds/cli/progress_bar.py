"""A progress bar on the terminal, for work that passes a second."""

import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from warodds import progress

_QUIET_NANOSECONDS = 10**9


class _Bar:
    def __init__(self) -> None:
        self._started = time.monotonic_ns()
        self._display: Any = None

    def __call__(self, task: str, done: int, total: int) -> None:
        if self._display is None:
            if time.monotonic_ns() - self._started < _QUIET_NANOSECONDS:
                return
            from rich.console import Console
            from rich.progress import Progress

            self._display = Progress(
                console=Console(stderr=True), transient=True, redirect_stdout=False
            )
            self._task = self._display.add_task(task)
            self._display.start()
        self._display.update(self._task, description=task, completed=done, total=total)

    def close(self) -> None:
        if self._display:
            self._display.stop()


@contextmanager
def progress_bar() -> Iterator[None]:
    """Show the library's progress while inside, if standard error is a terminal."""
    bar = _Bar()
    token = progress.listener.set(bar if sys.stderr and sys.stderr.isatty() else None)
    try:
        yield
    finally:
        progress.listener.reset(token)
        bar.close()
