"""Masks become shapes that people can edit."""

from collections import Counter
from collections.abc import Iterator
from typing import Any

import cv2
import numpy as np
from scipy.ndimage import gaussian_filter1d

from tonguelab.arrays import Mask
from tonguelab.assist import polylines
from tonguelab.assist.skeleton import centre_lines
from tonguelab.raster import label_mask
from tonguelab.shapes import Shape, Stroke

_MARGIN = 4  # background around a part, so that measuring and drawing never meet the box's edge
_STEP = 0.25  # pixels between samples across a stroke
_STROKE_TOLERANCES = (0.6, 0.3)  # pixels; the finer one is tried where the first fits badly
_STROKE_IOU, _POLYGON_IOU = 0.8, 0.985
_AREA_CHANGE = 0.1
_SPECK_AREA = 12
_THIN = 12  # a thin part's area is this many squares of its greatest half-width, or more
_RAGGED = 100  # a part with fewer pixels than this for each branch is better kept as pixels
_MAX_PARTS = 300  # the largest; the others share one mask shape
_MAX_HOLES, _MAX_STROKES, _MAX_POLYGON_VERTICES = 30, 60, 200  # per part; more is not editable


def mask_to_strokes(mask: Mask) -> list[Stroke]:
    """Few, long strokes that cover the mask. A branch ends on its parent's centre line."""
    strokes = []
    for corner, part in _parts(mask):
        depth = _depth(part)
        for stroke in _strokes(centre_lines(part, depth), part, depth, _STROKE_TOLERANCES[0]):
            strokes.append(Stroke(stroke.points + corner, stroke.widths))
    return strokes


def mask_to_shapes(
    mask: Mask, *, label: str, left: int = 0, top: int = 0, scale: int = 1, **shape_keys: Any
) -> list[Shape]:
    """Polygons for blobs, strokes for thin parts, and one mask shape for what neither fits.

    `left` and `top` place the mask in the photo, where each of its pixels is `scale` wide.
    """
    shapes = []
    remainder = np.array(mask, dtype=bool)
    for corner, part in _parts(mask, min_area=_SPECK_AREA, limit=_MAX_PARTS):
        drawn = _editable_shapes(part, label)
        for shape in drawn:
            points = ((np.array(shape.points) + corner) * scale + (left, top)).round(2).tolist()
            if shape.widths:
                shape = Stroke(points, np.multiply(shape.widths, scale)).to_shape(label)
            shapes.append(Shape.model_validate(dict(shape) | shape_keys | {"points": points}))
        if drawn:
            inner = part[_MARGIN:-_MARGIN, _MARGIN:-_MARGIN]
            x, y = corner + _MARGIN
            remainder[y : y + inner.shape[0], x : x + inner.shape[1]] &= ~inner
    if remainder.any():
        x, y, width, height = cv2.boundingRect(remainder.view(np.uint8))
        pixels = remainder[y : y + height, x : x + width].repeat(scale, 0).repeat(scale, 1)
        left, top = left + x * scale, top + y * scale
        shapes.append(Shape.from_pixels(pixels, label=label, left=left, top=top, **shape_keys))
    return shapes


def _parts(
    mask: Mask, *, min_area: int = 1, limit: int | None = None
) -> Iterator[tuple[np.ndarray, Mask]]:
    """Each connected part in a box of its own, with the box's (x, y), largest first."""
    pixels = np.ascontiguousarray(mask, dtype=bool).view(np.uint8)
    if not pixels.any():
        return
    left, top, width, height = cv2.boundingRect(pixels)
    _, numbers, boxes, _ = cv2.connectedComponentsWithStats(
        pixels[top : top + height, left : left + width]
    )
    for number in 1 + np.argsort(-boxes[1:, cv2.CC_STAT_AREA], kind="stable")[:limit]:
        x, y, width, height, area = boxes[number]
        if area >= min_area:
            part = np.pad(numbers[y : y + height, x : x + width] == number, _MARGIN)
            yield np.array([left + x, top + y]) - _MARGIN, part


def _depth(part: Mask) -> np.ndarray:
    return cv2.distanceTransform(part.view(np.uint8), cv2.DIST_L2, cv2.DIST_MASK_5)


def _editable_shapes(part: Mask, label: str) -> list[Shape]:
    """None at all where the part is better kept as pixels."""
    outlines, _ = cv2.findContours(part.view(np.uint8), cv2.RETR_LIST, cv2.CHAIN_APPROX_SIMPLE)
    holes = len(outlines) - 1
    if holes > _MAX_HOLES:
        return []
    depth = _depth(part)
    radius, area = float(depth.max()), np.count_nonzero(part)
    # A blob with a few holes in it is shallow everywhere, yet it is no net of lines.
    filled = cv2.fillPoly(part.astype(np.uint8), [max(outlines, key=cv2.contourArea)], 1) > 0
    thickness = _depth(filled).max() if holes and 2 * area > filled.sum() else radius
    most_strokes = min(_MAX_STROKES, 3 + area / _RAGGED)
    if area >= _THIN * thickness**2 and len(lines := centre_lines(part, depth)) <= most_strokes:
        for tolerance in _STROKE_TOLERANCES:
            shapes = [stroke.to_shape(label) for stroke in _strokes(lines, part, depth, tolerance)]
            if _reproduces(shapes, part, iou=_STROKE_IOU, slack=2 + radius / 4):
                return shapes
    if holes:
        return []
    for tolerance in np.geomspace(max(radius / 60, 1), 0.5, 4):
        corners = cv2.approxPolyDP(outlines[0], tolerance, closed=True)[:, 0] + 0.5
        if len(corners) > _MAX_POLYGON_VERTICES:
            break
        shapes = [Shape(label=label, points=corners.tolist())]
        if _reproduces(shapes, part, iou=_POLYGON_IOU, slack=2 + tolerance):
            return shapes
    return []


def _reproduces(shapes: list[Shape], part: Mask, *, iou: float, slack: float) -> bool:
    """Nearly the same pixels and area as the part, differing nowhere by more than `slack`."""
    drawn = label_mask(shapes, shapes[0].label, (part.shape[0], part.shape[1]))
    area, drawn_area, shared = (np.count_nonzero(m) for m in (part, drawn, part & drawn))
    return bool(
        shared >= iou * (area + drawn_area - shared)
        and abs(drawn_area - area) <= _AREA_CHANGE * area
        and _depth(~drawn)[part].max() <= slack
        and _depth(~part)[drawn].max() <= slack
    )


def _strokes(
    lines: list[np.ndarray], part: Mask, depth: np.ndarray, tolerance: float
) -> list[Stroke]:
    visits = Counter(pixel for line in lines for pixel in map(tuple, line.tolist()))
    cover = part.astype(np.float32)
    strokes = []
    for line in lines:
        measured = _measured(line, cover, depth)
        for view in (measured, measured[::-1]):
            view[0, :2] = _tip(view, cover)
        strokes.append(polylines.simplified_stroke(measured, tolerance * (1 + measured[:, 2] / 12)))

    # Fitting moved the lines, so ends that met another line are put back onto it.
    passing = {
        pixel: stroke
        for line, stroke in zip(lines, strokes, strict=True)
        for pixel in map(tuple, line[1:-1].tolist())
        if visits[pixel] > 1
    }
    for line, stroke in zip(lines, strokes, strict=True):
        for end, rest in ((0, slice(2, None)), (-1, slice(None, -2))):
            if parent := passing.get(tuple(line[end])):
                others = parent.points[rest] if parent is stroke else parent.points
                if len(others):
                    stroke.points[end] = polylines.nearest_point(others, line[end])
                stroke.widths[end] = min(stroke.widths[end], stroke.widths[1 if end == 0 else -2])
        if (line[0] == line[-1]).all():
            stroke.points[-1] = stroke.points[0]
    return strokes


def _measured(line: np.ndarray, cover: np.ndarray, depth: np.ndarray) -> np.ndarray:
    """(x, y, width) along a skeleton line, centred between the mask's edges."""
    columns, rows = line.astype(int).T
    depths = depth[rows, columns]
    if len(line) == 1:
        return np.tile([*line[0], 2 * np.sqrt(cover.sum() / np.pi)], (2, 1))
    radius = float(np.median(depths))
    spacing = max(1, radius / 4)
    even = polylines.resample(np.column_stack([polylines.smooth(line, 1), depths]), spacing)
    line, reach = even[:, :2], even[:, 2:] + 1.5
    across = polylines.normals(polylines.smooth(line, 2))
    offsets = np.arange(-int(reach.max() / _STEP), int(reach.max() / _STEP) + 1) * _STEP
    # The reach keeps a junction's other arms out of this one's width.
    inside = polylines.cross_sections(cover, line, across, offsets) * (abs(offsets) <= reach)
    total = inside.sum(1).clip(1e-6)
    centred = line + across * (inside @ offsets / total)[:, None]
    widths = gaussian_filter1d(total * _STEP, 1.5, mode="nearest").clip(1)
    return np.column_stack([polylines.smooth(centred, 0.7), widths])


def _tip(line: np.ndarray, cover: np.ndarray) -> np.ndarray:
    """Where the line should start for its round cap to reach the mask's end, which thinning ate."""
    outward = line[0, :2] - line[:4][-1, :2]
    outward /= max(np.hypot(*outward), 1e-9)
    offsets = np.arange(0, 1.5 * line[0, 2] + 2, _STEP)
    ahead = polylines.cross_sections(cover, line[:1, :2], outward[None], offsets)[0]
    return line[0, :2] + outward * max(0, offsets[(ahead < 0.5).argmax()] - line[0, 2] / 2)
