"""Long loops report their progress here; whoever wants to show it installs a listener."""

from collections.abc import Callable, Iterable, Iterator
from contextvars import ContextVar
from typing import TypeVar

T = TypeVar("T")

listener: ContextVar[Callable[[str, int, int], None] | None] = ContextVar("listener", default=None)


def track(items: Iterable[T], total: int, task: str) -> Iterator[T]:
    """The items, telling the listener the task, the number done and the total."""
    report = listener.get()
    for done, item in enumerate(items):
        if report:
            report(task, done, total)
        yield item
