"""Two visits, judged against how much repeated shots of one tongue differ."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import combinations
from pathlib import Path
from typing import Literal

import numpy as np

from tonguelab.analysis.photo_check import COLOUR, topic_of
from tonguelab.analysis.tables import Record, attribute_columns

# "light": a colour differs by more than the spread, which another lamp or camera can do too.
Verdict = Literal["within", "beyond", "light", "unknown"]

SPREAD_FILE = Path(__file__).with_name("spread.json")  # written by benchmarks/repeats.py

_CRACKS = ("crack_count", "crack_length", "crack_longest", "crack_area_share")


@dataclass(frozen=True)
class Measure:
    name: str
    columns: tuple[str, ...]
    kind: Literal["cracks", "share", "colour", "grade"]

    def values(self, records: Sequence[Record]) -> list[np.ndarray]:
        """Of the records that have it."""
        return [
            np.array([record[column] for column in self.columns], float)
            for record in records
            if all(isinstance(record.get(column), int | float) for column in self.columns)
        ]

    def distance(self, first: np.ndarray, second: np.ndarray) -> float:
        if self.kind == "grade":  # the probability that has moved to other classes
            return float(np.abs(first - second).sum() / 2)
        if self.kind == "cracks":  # many cracks vary more than few; their square roots do not
            first, second = np.sqrt(first), np.sqrt(second)
        return float(np.linalg.norm(first - second))

    def band(self, value: float, spread: float) -> tuple[float, float]:
        """The single numbers that lie within `spread` of `value`."""
        if self.kind == "cracks":
            return max(0, value**0.5 - spread) ** 2, (value**0.5 + spread) ** 2
        return max(0, value - spread), min(1, value + spread)


@dataclass(frozen=True, kw_only=True, eq=False)
class Change:
    measure: Measure
    before: np.ndarray | None  # the mean of the visit's shots; None if none of them has it
    after: np.ndarray | None
    distance: float | None
    spread: float | None  # None for an attribute that was never measured on repeated shots

    @property
    def verdict(self) -> Verdict:
        if self.before is None or self.after is None:
            return "unknown"
        if self.measure.kind == "grade" and self.before.argmax() == self.after.argmax():
            return "within"
        if self.distance is None or self.spread is None:
            return "unknown"
        if self.distance <= self.spread:
            return "within"
        return "light" if topic_of(self.measure.name) == COLOUR else "beyond"


def measures(classes: Mapping[str, Sequence[str]]) -> list[Measure]:
    return [
        *(Measure(column, (column,), "cracks") for column in _CRACKS),
        Measure("coating_share", ("coating_share",), "share"),
        *(
            Measure(f"{part}_colour_lab", tuple(f"{part}_{axis}" for axis in "lab"), "colour")
            for part in ("body", "coating")
        ),
        *(
            Measure(attribute, tuple(attribute_columns(attribute, each)[1:]), "grade")
            for attribute, each in classes.items()
        ),
    ]


def compare(
    before: Sequence[Record], after: Sequence[Record], classes: Mapping[str, Sequence[str]]
) -> list[Change]:
    """Each visit is the records of one or more shots. Shots that disagree widen the spread."""
    shipped = json.loads(SPREAD_FILE.read_bytes())
    changes = []
    for measure in measures(classes):
        visits = measure.values(before), measure.values(after)
        first, second = (np.mean(shots, axis=0) if shots else None for shots in visits)
        spreads = [measure.distance(*pair) for shots in visits for pair in combinations(shots, 2)]
        spreads += [shipped[measure.name]] if measure.name in shipped else []
        distance = None if first is None or second is None else measure.distance(first, second)
        changes.append(
            Change(
                measure=measure,
                before=first,
                after=second,
                distance=distance,
                spread=max(spreads, default=None),
            )
        )
    return changes
