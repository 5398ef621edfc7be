"""Encode photos on one background thread, the most pressing first, and remember the results."""

import atexit
import threading
from collections.abc import Callable, Iterator
from concurrent.futures import Future
from contextlib import contextmanager
from dataclasses import dataclass, field
from enum import IntEnum
from typing import Any

from tonguelab.arrays import Rgb, Size
from tonguelab.assist.sam.geometry import Crop, Framing

MAX_ENCODINGS = 24  # about 4 MB each
MAX_PREPARED = 4


class Priority(IntEnum):
    LATER = 0
    URGENT = 1
    CLICK = 2


@dataclass(frozen=True, eq=False)
class Encoding:
    key: str
    photo_size: Size
    crop: Crop
    embedding: Any


@dataclass(frozen=True, eq=False)
class _Job:
    key: str
    load: Callable[[], Rgb]
    framing: Framing
    priority: Priority
    result: Future[Encoding] = field(default_factory=Future)


class _Overtaken(Exception):
    """A more pressing photo is waiting."""


class BackgroundEncoder:
    def __init__(self) -> None:
        self._changed = threading.Condition()
        self._encodings: list[Encoding] = []  # the most recently used last
        self._waiting: list[_Job] = []  # the newest last
        self._running: _Job | None = None
        self._pauses = 0
        self._stopping = False

    def start(self, encode: Callable[[Rgb], Any]) -> None:
        worker = threading.Thread(target=self._work, args=(encode,), name="sam", daemon=True)
        worker.start()
        atexit.register(self._stop, worker)

    def prepare(self, key: str, load: Callable[[], Rgb], framing: Framing, urgent: bool) -> None:
        """Replaces the photo's earlier request, unless that one is more pressing."""
        job = _Job(key, load, framing, Priority.URGENT if urgent else Priority.LATER)
        with self._changed:
            self._waiting = [
                other
                for other in self._waiting
                if other.key != key or other.priority > job.priority
            ]
            self._add(job)

    def get(self, key: str, load: Callable[[], Rgb], framing: Framing) -> Encoding:
        """A remembered encoding at once, or else a new one ahead of all prepared photos."""
        job = _Job(key, load, framing, Priority.CLICK)
        with self._changed:
            if encoding := self._remembered(job):
                return encoding
            self._add(job)
        return job.result.result()

    @contextmanager
    def paused(self) -> Iterator[None]:
        """Encoding stops at its next layer, which leaves the cores to the block."""
        with self._changed:
            self._pauses += 1
        try:
            yield
        finally:
            with self._changed:
                self._pauses -= 1
                self._changed.notify_all()

    def give_way(self) -> None:
        """To be called often from within `encode`."""
        with self._changed:
            self._changed.wait_for(lambda: not self._pauses)
            job = self._running
            assert job
            ahead = {other.key for other in self._waiting if other.priority > job.priority}
            # What is under way for the same photo most likely serves the waiting job too.
            if self._stopping or (ahead and job.key not in ahead):
                raise _Overtaken

    def _stop(self, worker: threading.Thread) -> None:
        """Python aborts if it exits while a thread is inside torch."""
        with self._changed:
            self._stopping = True
            self._changed.notify_all()
        worker.join()

    def _add(self, job: _Job) -> None:
        self._waiting.append(job)
        self._waiting.sort(key=lambda job: job.priority)  # stable, so the newest stays last
        prepared = sum(job.priority < Priority.CLICK for job in self._waiting)
        del self._waiting[: max(0, prepared - MAX_PREPARED)]
        self._changed.notify_all()

    def _remembered(self, job: _Job) -> Encoding | None:
        with self._changed:
            for encoding in reversed(self._encodings):
                if encoding.key == job.key and job.framing.is_served_by(
                    encoding.crop, encoding.photo_size
                ):
                    self._encodings.remove(encoding)
                    self._encodings.append(encoding)
                    return encoding
        return None

    def _work(self, encode: Callable[[Rgb], Any]) -> None:
        while True:
            with self._changed:
                self._changed.wait_for(lambda: self._waiting or self._stopping)
                if self._stopping:
                    return
                self._running = job = self._waiting.pop()
            try:
                job.result.set_result(self._remembered(job) or self._encoded(job, encode))
            except _Overtaken:
                with self._changed:
                    if not any(other.key == job.key for other in self._waiting):
                        self._add(job)
            except Exception as error:  # it reaches whoever clicks on this photo
                job.result.set_exception(error)

    def _encoded(self, job: _Job, encode: Callable[[Rgb], Any]) -> Encoding:
        photo = job.load()
        size = photo.shape[0], photo.shape[1]
        left, top, right, bottom = crop = job.framing.crop(size)
        encoding = Encoding(job.key, size, crop, encode(photo[top:bottom, left:right]))
        with self._changed:
            self._encodings = [*self._encodings, encoding][-MAX_ENCODINGS:]
        return encoding
