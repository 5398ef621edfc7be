"""Prompts, and the part of a photo that SAM is shown for them."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import TypeAlias

import numpy as np

from tonguelab.arrays import Point, Size
from tonguelab.errors import TongueLabError

Box: TypeAlias = tuple[float, float, float, float]  # (left, top, right, bottom)
Crop: TypeAlias = tuple[int, int, int, int]  # a box of whole pixels within the photo

_MARGIN = 0.08  # of the view on each side, so that a small pan needs no new encoding
_MIN_SIDE = 64
_MIN_COVERAGE = 0.95
_MAX_AREA_RATIO = 2.25  # zooming in 1.5 times earns a sharper encoding


@dataclass(frozen=True)
class Prompts:
    points: np.ndarray  # (n, 2) as (x, y)
    positive: np.ndarray  # (n,) bool
    corners: np.ndarray  # a box's top left and bottom right, (2, 2), or (0, 2) for no box

    @classmethod
    def checked(
        cls, points: Sequence[Point], positive: Sequence[bool], box: Box | None
    ) -> "Prompts":
        if len(points) != len(positive):
            raise TongueLabError("Each click must be marked as positive or negative.")
        if box is None and not any(positive):
            raise TongueLabError("Click on the object or draw a box around it first.")
        return cls(_coordinates(points), np.array(positive, dtype=bool), corners_of(box))

    @property
    def positions(self) -> np.ndarray:
        return np.concatenate([self.points, self.corners])

    def within(self, crop: Crop) -> "Prompts":
        """As fractions of the crop. What lies beyond the photo's edge moves onto it."""
        low, high = corners_of(crop)
        points, corners = ((xy - low) / (high - low) for xy in (self.points, self.corners))
        return Prompts(points.clip(0, 1), self.positive, corners.clip(0, 1))


@dataclass(frozen=True)
class Framing:
    """What an encoding has to show: the view (no corners for the whole photo) and the prompts."""

    view: np.ndarray
    positions: np.ndarray

    @classmethod
    def of(cls, view: Box | None, prompts: Prompts | None = None) -> "Framing":
        return cls(corners_of(view), prompts.positions if prompts else _coordinates([]))

    def crop(self, size: Size) -> Crop:
        low, high = self._wanted(size)
        margin = (high - low) * _MARGIN
        left, top = map(math.floor, np.maximum(low - margin, 0))
        right, bottom = map(math.ceil, np.minimum(high + margin, size[::-1]))
        return left, top, right, bottom

    def is_served_by(self, crop: Crop, size: Size) -> bool:
        low, high = corners_of(crop)
        positions = self.positions.clip(0, size[::-1])
        wanted_low, wanted_high = self._wanted(size)
        wanted_area = (wanted_high - wanted_low).prod()
        shared_area = (np.minimum(high, wanted_high) - np.maximum(low, wanted_low)).clip(0).prod()
        return bool(
            ((low <= positions) & (positions <= high)).all()
            and shared_area >= _MIN_COVERAGE * wanted_area
            and (high - low).prod() <= _MAX_AREA_RATIO * wanted_area
        )

    def _wanted(self, size: Size) -> tuple[np.ndarray, np.ndarray]:
        extent = np.array(size[::-1], dtype=float)
        if not len(self.view):
            return np.zeros(2), extent
        shown = np.concatenate([self.view, self.positions]).clip(0, extent)
        side = np.minimum(np.maximum(np.ptp(shown, axis=0), _MIN_SIDE), extent)
        low = ((shown.min(0) + shown.max(0) - side) / 2).clip(0, extent - side)
        return low, low + side


def corners_of(box: Box | None) -> np.ndarray:
    """Top left and bottom right, whichever way the box was dragged."""
    return np.sort(_coordinates([] if box is None else box), axis=0)


def _coordinates(values: Sequence[Point] | Sequence[float]) -> np.ndarray:
    xy = np.array(values, dtype=float).reshape(-1, 2)
    if not np.isfinite(xy).all():
        raise TongueLabError("Coordinates must be finite numbers.")
    return xy
