"""Sharing many small jobs among the cores. Threads would only take turns at Python's lock."""

import os
import signal
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from threading import Thread
from typing import Any

from digitpad.errors import DigitpadError

MANY = 200  # jobs; fewer are done before other processes have started
AT_A_TIME = 25
MOST_WORKERS = 4  # each may hold a large photo


@contextmanager
def mapped(work: Callable[[str], Any], names: Sequence[str]) -> Iterator[Iterator[Any]]:
    """As `map`. Whatever has not begun when the block ends is dropped."""
    count = min(os.cpu_count() or 1, MOST_WORKERS)
    if len(names) < MANY or count == 1:
        yield map(work, names)
        return
    from concurrent.futures import BrokenExecutor, ProcessPoolExecutor  # slow to import

    pool = ProcessPoolExecutor(count, initializer=_follow_the_command)
    try:
        yield pool.map(work, names, chunksize=AT_A_TIME)
    except BrokenExecutor as error:
        raise DigitpadError("The work was cut short, perhaps for lack of memory.") from error
    finally:
        pool.shutdown(cancel_futures=True)


def _follow_the_command() -> None:
    """A worker leaves Ctrl-C to the command, and ends with it, even if that is killed."""
    from multiprocessing import parent_process

    def wait() -> None:
        if command := parent_process():
            command.join()
            os._exit(1)

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    Thread(target=wait, daemon=True).start()
