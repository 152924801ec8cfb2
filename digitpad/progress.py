"""How long work tells of its progress and is stopped, without knowing who watches.

The work calls `report` now and then. Whoever started it may have set a listener, which
shows the progress, and may raise `Cancelled` to end the work there.
"""

from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager
from contextvars import ContextVar

Listener = Callable[[float | None], None]

_listener: ContextVar[Listener] = ContextVar("listener", default=lambda fraction: None)


def report(fraction: float | None = None) -> None:
    """Say what fraction is done. With None, only give the listener a chance to cancel."""
    current()(fraction)


def current() -> Listener:
    return _listener.get()


@contextmanager
def listening(listener: Listener) -> Iterator[None]:
    token = _listener.set(listener)
    try:
        yield
    finally:
        _listener.reset(token)


@contextmanager
def part(start: float | None = None, share: float = 0.0) -> Iterator[None]:
    """Count the work inside as a `share` of the whole from `start` on; by default, as none."""
    outer = current()
    with listening(lambda f: outer(None if f is None or start is None else start + share * f)):
        yield


def unstoppable() -> AbstractContextManager[None]:
    """For work that keeps what was done before Stop, and so must not hear it again."""
    return listening(lambda fraction: None)


def chunks(count: int, size: int) -> Iterator[slice]:
    """Slices that cover `count` rows, with a report before each."""
    for start in range(0, count, size):
        report(start / count)
        yield slice(start, min(start + size, count))
