"""Analysed photos wait here, in memory alone, for their heatmaps and reports."""

import secrets
import threading
import time
from dataclasses import dataclass

from cachetools import TTLCache

from tonguelab.analysis.analyzer import Analysis, Analyzer
from tonguelab.errors import NotFound
from tonguelab_apps.text import text

KEPT_SECONDS = 300
KEPT_BYTES = 300 * 2**20

_SWEEP_SECONDS = 10
_SMALLEST_BYTES = 2 * 2**20  # the networks' outputs, whatever the photo's size


@dataclass(frozen=True, kw_only=True)
class Held:
    content: bytes
    analyzer: Analyzer
    analysis: Analysis

    def size(self) -> int:
        """Capped, so that the largest photo still fits, alone."""
        arrays = (self.analysis.rgb, *self.analysis.masks.values())
        return min(KEPT_BYTES, _SMALLEST_BYTES + len(self.content) + sum(a.nbytes for a in arrays))


class Shelf:
    """The page keeps the file, and sends it again if it is wanted after it has gone from here."""

    def __init__(self) -> None:
        self._held: TTLCache[tuple[str, str], Held] = TTLCache(
            KEPT_BYTES, KEPT_SECONDS, getsizeof=Held.size
        )
        self._lock = threading.Lock()
        threading.Thread(target=self._sweep, daemon=True).start()

    def put(self, owner: str, held: Held) -> str:
        token = secrets.token_urlsafe()
        with self._lock:
            self._held[owner, token] = held
        return token

    def get(self, owner: str, token: str) -> Held:
        with self._lock:
            if held := self._held.get((owner, token)):
                return held
        raise NotFound(text("demo.forgotten"))

    def drop(self, owner: str, token: str) -> None:
        with self._lock:
            self._held.pop((owner, token), None)

    def _sweep(self) -> None:
        """The cache frees what has expired only when it is used."""
        while True:
            time.sleep(_SWEEP_SECONDS)
            with self._lock:
                self._held.expire()
