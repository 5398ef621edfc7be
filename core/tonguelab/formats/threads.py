"""Work on several files at once. Pillow, OpenCV, zlib and hashing all release the GIL."""

import os
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager

_MOST_THREADS = 4  # each holds a decoded photo


@contextmanager
def thread_map() -> Iterator[Callable[[Callable, Iterable], Iterator]]:
    """A `map` on threads. An error or Ctrl+C in the block drops the work not yet begun."""
    pool = ThreadPoolExecutor(min(_MOST_THREADS, os.cpu_count() or 1))
    try:
        yield pool.map
    finally:
        pool.shutdown(cancel_futures=True)
