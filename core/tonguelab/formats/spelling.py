"""Recognising `Crack`, `crack ` and `crack-1` as the label `crack`, and nothing beyond that."""

import re
from collections.abc import Iterable

from tonguelab.formats.source import name_key
from tonguelab.labels import RESERVED

_NUMBERED = re.compile(r"(.+)-(\d{1,6})")  # how Labelme 3 told objects apart


class Spelling:
    def __init__(self, settled: Iterable[str], seen: Iterable[str] = ()) -> None:
        """`settled` labels are never renamed. Among the `seen`, the first spelling holds."""
        settled = [*settled, *RESERVED]
        self._settled = set(settled)
        self._by_key: dict[str, str] = {}
        for label in (*settled, *map(str.strip, seen)):
            self._by_key.setdefault(name_key(label), label)

    def read(self, written: str) -> tuple[str, int | None]:
        """The label, and the object's number if it carried one. `grade-1` needs a `grade`."""
        label = written if written in self._settled else written.strip()
        if label in self._settled:
            return label, None
        numbered = _NUMBERED.fullmatch(label)
        if numbered and name_key(numbered[1]) in self._by_key:
            return self._by_key[name_key(numbered[1])], int(numbered[2])
        return self._by_key.get(name_key(label), label), None

    def label(self, written: str) -> str:
        return self.read(written)[0]
