"""Slow work on other threads, with its results handed back to the window's."""

import threading
import traceback
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass
from functools import partial
from typing import Any

from PySide6.QtCore import QCoreApplication, QObject, Qt, QTimer, Signal

from digitpad import progress
from digitpad.errors import Cancelled, DigitpadError


@dataclass(eq=False)
class Job:
    title: str = ""  # a job with a title is shown, with its progress and a Cancel button
    fraction: float = 0.0
    cancelled: bool = False
    future: Future[None] | None = None

    def listen(self, fraction: float | None) -> None:
        if self.cancelled:
            raise Cancelled
        if fraction is not None:
            self.fraction = fraction


class Jobs(QObject):
    changed = Signal()
    _call = Signal(object)

    def __init__(self, parent: QObject, complain: Callable[[BaseException], None]) -> None:
        super().__init__(parent)
        self.running: list[Job] = []
        self._complain = complain
        self._latest: dict[str, Job] = {}
        self._workers = ThreadPoolExecutor(6, "job")
        self._writer = ThreadPoolExecutor(1, "writer")  # one thread keeps writes in order
        self._closed = False
        self._may_work = threading.Event()
        self._may_work.set()
        self._resume = QTimer(self, singleShot=True, interval=0)
        self._resume.timeout.connect(self._may_work.set)
        self._call.connect(self._make_call, Qt.ConnectionType.QueuedConnection)

    def start(
        self,
        work: Callable[[], Any],
        done: Callable[[Any], object] = lambda result: None,
        failed: Callable[[Exception], object] | None = None,
        title: str = "",
        slot: str = "",
    ) -> Job:
        """Run `work`, then call `done` or `failed` here. A job replaces the last in its `slot`."""
        job = Job(title)
        if slot:
            self.cancel(slot)
            self._latest[slot] = job
        self._submit(self._workers, job, work, done, failed, slot)
        return job

    def write(
        self, work: Callable[[], Any], done: Callable[[Any], object] = lambda _: None
    ) -> None:
        """Run `work` after all earlier writes. It is finished even if the window closes."""
        self._submit(self._writer, Job(), partial(_uncancelled, work), done, None, "")

    def cancel(self, slot: str) -> None:
        if job := self._latest.pop(slot, None):
            job.cancelled = True

    def is_busy(self, slot: str) -> bool:
        return slot in self._latest

    def give_way(self) -> None:
        """Hold the jobs back until the window has painted, so that it has Python's lock alone."""
        self._may_work.clear()
        self._resume.start()

    def later(self, function: Callable[..., object], *arguments: Any) -> None:
        """From any thread: call a function on the window's."""
        self._call.emit(partial(function, *arguments))

    def wait_for(self, job: Job) -> None:
        """Block until a job has ended and its outcome has been handed over."""
        if job.future:
            job.future.result()
        QCoreApplication.sendPostedEvents(self)

    def finish_writes(self) -> None:
        self._writer.submit(lambda: None).result()

    def close(self) -> None:
        self._closed = True
        for job in self.running:
            job.cancelled = True
        self._workers.shutdown(cancel_futures=True)
        self._writer.shutdown()

    def _submit(
        self,
        pool: ThreadPoolExecutor,
        job: Job,
        work: Callable[[], Any],
        done: Callable[[Any], object],
        failed: Callable[[Exception], object] | None,
        slot: str,
    ) -> None:
        def listen(fraction: float | None) -> None:
            self._may_work.wait(0.03)
            job.listen(fraction)

        def run() -> None:
            try:
                with progress.listening(listen):
                    self.later(finish, done, work())
            except Exception as error:
                if not isinstance(error, DigitpadError):
                    traceback.print_exc()
                self.later(finish, failed or self._complain, error)

        def finish(tell: Callable[[Any], object], outcome: Any) -> None:
            self.running.remove(job)
            if not slot or self._latest.get(slot) is job:
                self._latest.pop(slot, None)
                tell(outcome)
            self.changed.emit()

        if not self._closed:
            self.running.append(job)
            job.future = pool.submit(run)
            self.changed.emit()

    def _make_call(self, call: Callable[[], object]) -> None:
        if not self._closed:
            call()


def _uncancelled(work: Callable[[], Any]) -> Any:
    with progress.unstoppable():
        return work()
