"""Sizes of cracks. A crack is one connected piece of the mask, with its branches."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal, get_args

import cv2
import numpy as np

from tonguelab.analysis.thinning import count_ends, thin
from tonguelab.arrays import Mask, Point
from tonguelab.models.geometry import resized_mask

Direction = Literal["vertical", "horizontal", "diagonal"]
Region = Literal["tip", "centre", "root", "sides"]
Row = dict[str, float | str]

REGIONS: tuple[Region, ...] = get_args(Region)
COLUMNS = (
    "crack_count", "crack_branches", "crack_length", "crack_longest", "crack_width",
    "crack_area_share", "crack_length_px", "relative_to", "reference_width_px",
)  # fmt: skip
CRACK_COLUMNS = (
    "length", "width", "length_px", "width_px", "angle", "direction", "region", "branches",
)  # fmt: skip

_SHORTEST = 0.02  # of the reference width; a shorter piece is a speck
_THINNING_SIDE = 512  # larger pieces are thinned at this size, which bounds the time
_ROOT, _TIP = 0.25, 0.8  # where they end and begin, down the tongue's length
_SIDE = 0.2  # of the tongue's width at that height, on either side


@dataclass(frozen=True, kw_only=True)
class Crack:
    length: float  # as a share of the reference width, like `width`
    width: float
    length_px: float
    width_px: float
    angle: float  # degrees anticlockwise from the photo's horizontal, from 0 to 180
    centre: Point
    region: Region | None  # where most of it lies; None without a tongue
    branches: int  # forks along its centre line; a crossing is two

    @property
    def direction(self) -> Direction:
        slope = min(self.angle, 180 - self.angle)
        return "horizontal" if slope < 30 else "vertical" if slope > 60 else "diagonal"

    def row(self, mm_per_px: float | None = None) -> Row:
        row = {column: getattr(self, column) for column in CRACK_COLUMNS}
        if mm_per_px:
            row |= {"length_mm": self.length_px * mm_per_px, "width_mm": self.width_px * mm_per_px}
        return row | {"region": self.region or ""}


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

    def row(self, mm_per_px: float | None = None) -> Row:
        longest = self.cracks[0].length if self.cracks else 0.0
        values: tuple[float | str, ...] = (
            self.count,
            sum(crack.branches for crack in self.cracks),
            self.total_length,
            longest,
            self.mean_width,
            self.area_share,
            self.total_length * self.reference_width_px,
            self.relative_to,
            self.reference_width_px,
        )
        row = dict(zip(COLUMNS, values, strict=True))
        if mm_per_px:
            reference = self.reference_width_px * mm_per_px
            row["crack_length_mm"] = self.total_length * reference
            row["crack_longest_mm"] = longest * reference
            row["crack_width_mm"] = self.mean_width * reference
            row["reference_width_mm"] = reference
        return row


def measure(cracks: Mask, tongue: Mask | None = None) -> Measurements:
    """With a tongue, only what lies on it counts, relative to its width and area."""
    surface = tongue if tongue is not None and tongue.any() else np.ones_like(cracks)
    left, top, width, height = cv2.boundingRect(surface.view(np.uint8))
    box = slice(top, top + height), slice(left, left + width)
    on_surface = cracks[box] & surface[box]
    found = []
    for corner, piece in _pieces(on_surface, _SHORTEST * width):
        length, thickness, branches = _trace(piece)
        moments = cv2.moments(piece.view(np.uint8), binaryImage=True)
        x, y = (moments[axis] / moments["m00"] + 0.5 for axis in ("m10", "m01"))
        doubled_angle = math.atan2(-2 * moments["mu11"], moments["mu20"] - moments["mu02"])
        found.append(
            Crack(
                length=length / width,
                width=thickness / width,
                length_px=length,
                width_px=thickness,
                angle=math.degrees(doubled_angle / 2) % 180,
                centre=(left + corner[0] + x, top + corner[1] + y),
                region=_region(piece, corner, surface[box]) if surface is tongue else None,
                branches=branches,
            )
        )
    return Measurements(
        cracks=tuple(sorted(found, key=lambda crack: -crack.length)),
        area_share=float(np.count_nonzero(on_surface) / np.count_nonzero(surface[box])),
        relative_to="tongue" if surface is tongue else "photo",
        reference_width_px=width,
    )


def _pieces(mask: Mask, shortest: float) -> Iterator[tuple[tuple[int, int], Mask]]:
    """Each connected piece in its own box, with the box's left and top."""
    # Labelling every pixel of a large photo would take much longer than following the edges.
    edges, family = cv2.findContours(mask.view(np.uint8), cv2.RETR_CCOMP, cv2.CHAIN_APPROX_SIMPLE)
    for index, edge in enumerate(edges):
        x, y, across, down = cv2.boundingRect(edge)
        is_hole = family[0, index, 3] >= 0
        if not is_hole and math.hypot(across, down) >= shortest:
            part = mask[y : y + down, x : x + across].astype(np.uint8)
            cv2.floodFill(part, None, (edge[0, 0] - (x, y)).tolist(), (2,), flags=8)
            yield (x, y), part == 2


def _trace(piece: Mask) -> tuple[float, float, int]:
    """Its length, width and number of forks."""
    area, scale = int(np.count_nonzero(piece)), max(1, max(piece.shape) / _THINNING_SIDE)
    if scale > 1:
        piece = resized_mask(
            piece, (math.ceil(len(piece) / scale), math.ceil(piece.shape[1] / scale))
        )
    skeleton = thin(piece)
    contours, _ = cv2.findContours(skeleton.view(np.uint8), cv2.RETR_LIST, cv2.CHAIN_APPROX_NONE)
    # A line's contour runs along it twice. Simplifying it takes out the pixels' staircase.
    line = scale * sum(cv2.arcLength(cv2.approxPolyDP(c, 1, True), True) for c in contours) / 2
    # Thinning takes half a width off each end, so area = width * (line + width).
    width = (math.sqrt(line**2 + 4 * area) - line) / 2
    # A spur or a loop no larger than the crack's width comes from a rough edge or a pinhole.
    reach = math.ceil(width / scale)
    loops = sum(cv2.contourArea(c, oriented=True) > (2 * reach) ** 2 for c in contours)
    return line + width, width, max(0, count_ends(skeleton, reach) + 2 * loops - 2)


def _region(piece: Mask, corner: tuple[int, int], tongue: Mask) -> Region:
    """`tongue` fills its box, tip down."""
    step = max(1, len(piece) // 100)
    rows = slice(corner[1], corner[1] + len(piece), step)
    y, x = np.nonzero(piece[::step])
    first, end = tongue[rows].argmax(1), tongue.shape[1] - tongue[rows, ::-1].argmax(1)
    across = (x + corner[0] + 0.5 - first[y]) / (end - first)[y]
    down = (y * step + corner[1] + 0.5) / len(tongue)
    places = np.select(
        [down > _TIP, down < _ROOT, np.minimum(across, 1 - across) < _SIDE],
        [REGIONS.index(name) for name in ("tip", "root", "sides")],
        REGIONS.index("centre"),
    )
    return REGIONS[np.bincount(places).argmax()]
