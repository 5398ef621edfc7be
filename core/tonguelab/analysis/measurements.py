"""Sizes of cracks. A crack is one connected piece of the mask, with its branches."""

import math
from dataclasses import dataclass
from typing import Literal

import cv2
import numpy as np

from tonguelab.analysis.thinning import thin
from tonguelab.arrays import Mask, Point
from tonguelab.models.geometry import resized_mask

Direction = Literal["vertical", "horizontal", "diagonal"]

COLUMNS = (
    "crack_count", "crack_length", "crack_longest", "crack_width", "crack_area_share",
    "crack_length_px", "relative_to", "reference_width_px",
)  # fmt: skip

_SHORTEST = 0.02  # of the reference width; a shorter piece is a speck
_THINNING_SIDE = 512  # larger pieces are thinned at this size, which bounds the time


@dataclass(frozen=True, kw_only=True)
class Crack:
    length: float  # as a share of the reference width, like `width`
    width: float
    length_px: float
    width_px: float
    angle: float  # degrees anticlockwise from the photo's horizontal, from 0 to 180
    centre: Point

    @property
    def direction(self) -> Direction:
        slope = min(self.angle, 180 - self.angle)
        return "horizontal" if slope < 30 else "vertical" if slope > 60 else "diagonal"


@dataclass(frozen=True, kw_only=True)
class Measurements:
    cracks: tuple[Crack, ...]  # longest first
    area_share: float
    relative_to: Literal["tongue", "photo"]
    reference_width_px: int

    @property
    def count(self) -> int:
        return len(self.cracks)

    @property
    def total_length(self) -> float:
        return sum(crack.length for crack in self.cracks)

    @property
    def mean_width(self) -> float:
        """Weighted by length."""
        return sum(crack.width * crack.length for crack in self.cracks) / (self.total_length or 1)

    def row(self) -> dict[str, float | str]:
        values: tuple[float | str, ...] = (
            self.count,
            self.total_length,
            self.cracks[0].length if self.cracks else 0.0,
            self.mean_width,
            self.area_share,
            self.total_length * self.reference_width_px,
            self.relative_to,
            self.reference_width_px,
        )
        return dict(zip(COLUMNS, values, strict=True))


def measure(cracks: Mask, tongue: Mask | None = None) -> Measurements:
    """With a tongue, only what lies on it counts, relative to its width and area."""
    surface = tongue if tongue is not None and tongue.any() else np.ones_like(cracks)
    left, top, width, height = cv2.boundingRect(surface.view(np.uint8))
    box = slice(top, top + height), slice(left, left + width)
    cracks = cracks[box] & surface[box]
    _, pieces, stats, centres = cv2.connectedComponentsWithStats(cracks.view(np.uint8))
    found = []
    for index, (x, y, across, down, _area) in enumerate(stats[1:], 1):
        if math.hypot(across, down) < _SHORTEST * width:
            continue
        piece = pieces[y : y + down, x : x + across] == index
        length, thickness = _length_and_width(piece)
        centre = centres[index] + (left + 0.5, top + 0.5)
        found.append(
            Crack(
                length=length / width,
                width=thickness / width,
                length_px=length,
                width_px=thickness,
                angle=_angle(piece),
                centre=(float(centre[0]), float(centre[1])),
            )
        )
    return Measurements(
        cracks=tuple(sorted(found, key=lambda crack: -crack.length)),
        area_share=float(np.count_nonzero(cracks) / np.count_nonzero(surface[box])),
        relative_to="tongue" if surface is tongue else "photo",
        reference_width_px=width,
    )


def _length_and_width(piece: Mask) -> tuple[float, float]:
    area, scale = int(np.count_nonzero(piece)), max(1, max(piece.shape) / _THINNING_SIDE)
    if scale > 1:
        piece = resized_mask(
            piece, (math.ceil(len(piece) / scale), math.ceil(piece.shape[1] / scale))
        )
    contours, _ = cv2.findContours(thin(piece).view(np.uint8), cv2.RETR_LIST, cv2.CHAIN_APPROX_NONE)
    # A line's contour runs along it twice. Simplifying it takes out the pixels' staircase.
    line = scale * sum(cv2.arcLength(cv2.approxPolyDP(c, 1, True), True) for c in contours) / 2
    # Thinning takes half a width off each end, so area = width * (line + width).
    width = (math.sqrt(line**2 + 4 * area) - line) / 2
    return line + width, width


def _angle(piece: Mask) -> float:
    moments = cv2.moments(piece.view(np.uint8), binaryImage=True)
    doubled = math.atan2(-2 * moments["mu11"], moments["mu20"] - moments["mu02"])
    return math.degrees(doubled / 2) % 180
