"""The one place that turns shapes into masks."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np
from PIL import Image, ImageDraw

from tonguelab.arrays import Mask, Size
from tonguelab.labels import BACKGROUND, IGNORE, TONGUE
from tonguelab.shapes import LABELME_LINE_WIDTH, Shape

_LABELME_POINT_RADIUS = 5
# Just short of the pixel's centre, so that a stroke n pixels wide never covers n + 1 rows.
_SAMPLE_OFFSET = 0.5 - 1e-4


@dataclass(frozen=True)
class Patch:
    """A shape's pixels within a box of the photo, which spares a full-size array per shape."""

    top: int
    left: int
    pixels: Mask

    @property
    def window(self) -> tuple[slice, slice]:
        height, width = self.pixels.shape
        return slice(self.top, self.top + height), slice(self.left, self.left + width)

    def paint(self, canvas: np.ndarray, value: int | bool) -> None:
        np.copyto(canvas[self.window], canvas.dtype.type(value), where=self.pixels)


_NOTHING = Patch(0, 0, np.zeros((0, 0), dtype=bool))


def shape_patch(shape: Shape, size: Size) -> Patch:
    """The shape's pixels, clipped to the photo. Labelme's shapes come out as in Labelme."""
    if not shape.points:
        return _NOTHING
    if shape.shape_type == "mask":
        return _stored_patch(shape, size)
    if widths := shape.vertex_widths():
        return _stroke_patch(np.array(shape.points), np.array(widths), size)
    return _labelme_patch(shape, size)


def shape_mask(shape: Shape, size: Size) -> Mask:
    mask = np.zeros(size, dtype=bool)
    shape_patch(shape, size).paint(mask, True)
    return mask


def label_mask(shapes: Iterable[Shape], label: str, size: Size) -> Mask:
    """All of one label, whatever other labels overlap it. `_background_` shapes cut holes."""
    mask = np.zeros(size, dtype=bool)
    for shape in shapes:
        if shape.label in (label, BACKGROUND):
            shape_patch(shape, size).paint(mask, shape.label == label)
    return mask


def ignore_mask(shapes: Iterable[Shape], size: Size) -> Mask:
    """Pixels that count neither way in training and scores."""
    return label_mask(shapes, IGNORE, size)


def painting_order(shapes: Sequence[Shape]) -> list[Shape]:
    """The order for a single-layer picture: as in the file, with the tongue underneath."""
    return sorted(shapes, key=lambda shape: shape.label != TONGUE)


def _clipped_box(low: np.ndarray, high: np.ndarray, size: Size) -> tuple[int, int, int, int]:
    """(left, top, right, bottom) of the photo's pixels from `low` to `high`, both as (x, y)."""
    left, top = max(0, math.floor(low[0])), max(0, math.floor(low[1]))
    right, bottom = min(size[1], math.floor(high[0]) + 1), min(size[0], math.floor(high[1]) + 1)
    return left, top, max(left, right), max(top, bottom)


def _stored_patch(shape: Shape, size: Size) -> Patch:
    pixels = shape.pixels()
    corner = np.round(shape.points[0]).astype(int)
    left, top, right, bottom = _clipped_box(corner, corner + pixels.shape[::-1] - 1, size)
    if left == right or top == bottom:
        return _NOTHING
    x, y = corner
    return Patch(top, left, pixels[top - y : bottom - y, left - x : right - x])


def _stroke_patch(points: np.ndarray, widths: np.ndarray, size: Size) -> Patch:
    """Pixels whose centre is within half the width of the line; the width varies linearly."""
    radii = np.maximum(widths, 1) / 2
    reach = radii.max()
    left, top, right, bottom = _clipped_box(points.min(0) - reach, points.max(0) + reach, size)
    pixels = np.zeros((bottom - top, right - left), dtype=bool)
    discs = np.column_stack([points - (left, top), radii])
    for start, end in pairwise(discs if len(discs) > 1 else [discs[0], discs[0]]):
        _paint_segment(pixels, start, end)
    # A thin stroke can slip between pixel centres at its ends.
    columns, rows = np.floor(discs[:, :2]).astype(int).T
    inside = (columns >= 0) & (columns < right - left) & (rows >= 0) & (rows < bottom - top)
    pixels[rows[inside], columns[inside]] = True
    return Patch(top, left, pixels) if pixels.size else _NOTHING


def _paint_segment(pixels: Mask, start: np.ndarray, end: np.ndarray) -> None:
    """`start` and `end` are (x, y, radius)."""
    reach = max(start[2], end[2])
    low, high = np.minimum(start, end)[:2] - reach, np.maximum(start, end)[:2] + reach
    left, top, right, bottom = _clipped_box(low, high, (pixels.shape[0], pixels.shape[1]))
    if left == right or top == bottom:
        return
    dx, dy, growth = end - start
    if min(abs(dx), abs(dy)) > 64 + 4 * reach:  # a long diagonal's box is mostly empty
        middle = (start + end) / 2
        _paint_segment(pixels, start, middle)
        _paint_segment(pixels, middle, end)
        return
    x = np.arange(left, right) + (_SAMPLE_OFFSET - start[0])
    y = np.arange(top, bottom)[:, None] + (_SAMPLE_OFFSET - start[1])
    along = ((x * dx + y * dy) / max(dx * dx + dy * dy, 1e-12)).clip(0, 1)
    distance_squared = (x - along * dx) ** 2 + (y - along * dy) ** 2
    pixels[top:bottom, left:right] |= distance_squared <= (start[2] + along * growth) ** 2


def _labelme_patch(shape: Shape, size: Size) -> Patch:
    """Drawn by Pillow, as Labelme does: coordinates are truncated and the outline is included."""
    points = np.array(shape.points)
    if shape.shape_type == "circle":
        radius = math.dist(*shape.points)
        points = np.array([points[0] - radius, points[0] + radius])
    margin = LABELME_LINE_WIDTH + 1
    left, top, right, bottom = _clipped_box(points.min(0) - margin, points.max(0) + margin, size)
    if left == right or top == bottom:
        return _NOTHING

    # Only rows are shifted: Pillow rounds x in single precision, so a shift would move edges.
    def placed(xy: np.ndarray) -> list[float]:
        return (np.trunc(xy) - (0, top)).ravel().tolist()

    canvas = Image.new("L", (right, bottom - top))
    draw = ImageDraw.Draw(canvas)
    if shape.shape_type == "circle":
        draw.ellipse(placed(points), fill=1, outline=1)
    elif shape.shape_type == "rectangle":
        draw.rectangle(placed(np.sort(points, axis=0)), fill=1, outline=1)
    elif shape.shape_type in ("point", "points"):
        for point in points:
            corners = np.array([point - _LABELME_POINT_RADIUS, point + _LABELME_POINT_RADIUS])
            draw.ellipse(placed(corners), fill=1, outline=1)
    elif shape.shape_type in ("line", "linestrip"):
        # Pillow places the round joints from the fractions, so these stay.
        line = [(x, y - top) for x, y in shape.points]
        draw.line(line, fill=1, width=LABELME_LINE_WIDTH, joint="curve")
    elif len(points) >= 3:  # fewer points enclose nothing
        draw.polygon(placed(points), fill=1, outline=1)
    return Patch(top, left, np.asarray(canvas)[:, left:] > 0)
