"""Telling the run's folder, and whoever watches, how far training has come."""

import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from typing import TypeVar

from tonguelab.runs import Run, Status
from tonguelab.runs.records import State

T = TypeVar("T")

_WRITE_EVERY_SECONDS = 0.5


class Cancelled(Exception):
    """Someone asked the run to stop."""


class Progress:
    def __init__(self, run: Run, watcher: Callable[[Status], None] | None = None) -> None:
        self.run, self.status = run, Status()
        self._watcher, self._written_at = watcher, 0.0

    def report(self, state: State, progress: float, seconds_left: float | None = None) -> None:
        """Also the place where a run stops when it is cancelled."""
        if self.run.cancel_requested:
            raise Cancelled
        if state != self.status.state or time.monotonic() - self._written_at > _WRITE_EVERY_SECONDS:
            with suppress(PermissionError):  # Windows, while a page is reading the file
                self.publish(Status(state=state, progress=progress, seconds_left=seconds_left))

    def through(self, state: State, items: Sequence[T]) -> Iterator[T]:
        for index, item in enumerate(items):
            self.report(state, index / len(items))
            yield item

    def publish(self, status: Status) -> None:
        self.status, self._written_at = status, time.monotonic()
        self.run.write("status", status)
        if self._watcher:
            self._watcher(status)
