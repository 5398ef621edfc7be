"""What an import or an export did, and what it could not do."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import NamedTuple

from tonguelab.errors import TongueLabError

Progress = Callable[[int, int], None]  # (steps done, steps in all)


class Problem(NamedTuple):
    file: str
    cause: str


@dataclass(kw_only=True)
class Report:
    problems: list[Problem] = field(default_factory=list)  # files that were left out
    # What was assumed or changed on the way, each with the files that it concerns.
    notes: dict[str, list[str]] = field(default_factory=dict)

    def problem(self, file: object, cause: object) -> None:
        self.problems.append(Problem(_printable(file), _printable(cause)))

    def note(self, file: object, remark: str) -> None:
        self.notes.setdefault(remark, []).append(_printable(file))

    @contextmanager
    def going_on_without(self, file: object) -> Iterator[None]:
        """Record what is wrong with one file, so that the others can go on."""
        try:
            yield
        except TongueLabError as error:
            self.problem(file, error)


@dataclass(kw_only=True)
class ImportReport(Report):
    added: int = 0
    already_there: int = 0
    labelled: int = 0  # photos whose labels changed
    replaced: int = 0  # those among them that had other shapes for a label before


@dataclass(kw_only=True)
class ExportReport(Report):
    exported: int = 0


def _printable(value: object) -> str:
    return str(value).encode(errors="replace").decode()  # a file name need not be Unicode
