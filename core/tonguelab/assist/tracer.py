"""Follow a crack from click to click, or fit a rough line to the crack under it."""

import math
from collections.abc import Iterable, Sequence
from functools import lru_cache, partial
from itertools import pairwise

import numpy as np

from tonguelab.arrays import Point, Rgb
from tonguelab.assist import polylines
from tonguelab.assist.crack_maps import CrackMaps, Window
from tonguelab.assist.routes import quickest_route
from tonguelab.assist.widths import fit_widths
from tonguelab.errors import TongueLabError
from tonguelab.shapes import Stroke

MAX_CLICKS = 500
MAX_SNAP_LENGTH = 20  # times the photo's longer side

# Lengths are pixels at the photo's working scale, so they grow with a large photo.
_CLICK_REACH = 5
_PARENT_REACH = 5  # beyond the parent's edge
_SNAP_REACH = 10
_MIN_MARGIN = 20
_TOLERANCE = 0.8  # by which dropping vertices may move the outline

_RESOLVED = 3  # pixels of a reduced window; a narrower crack is measured in the photo itself
_DIRECTNESS = 0.6  # speed added everywhere, times the clicks' distance
_MARGIN = 0.7  # how far a route may stray from the clicks' box, as a share of their distance


def trace(rgb: Rgb, clicks: Sequence[Point], *, probability: np.ndarray | None = None) -> Stroke:
    """The crack that passes these (x, y) in an (height, width, 3) uint8 photo, with its widths.

    `probability` is a crack model's (height, width) output, which then guides the path.
    """
    return Tracer(rgb, probability).trace(clicks)


class Tracer:
    """Keeps one photo's maps and finished segments, for a call on every move of the mouse.

    Threads may share it. The arrays are not copied, so leave them unchanged.
    """

    def __init__(self, rgb: Rgb, probability: np.ndarray | None = None):
        rgb = np.asarray(rgb)
        if rgb.ndim != 3 or rgb.shape[2] != 3 or rgb.dtype != np.uint8 or not rgb.size:
            raise TongueLabError(
                "The tracer needs an RGB photo as a (height, width, 3) array of uint8, "
                f"not {rgb.shape} of {rgb.dtype}."
            )
        if probability is not None:
            probability = np.asarray(probability)
            if probability.shape != rgb.shape[:2] or probability.dtype.kind not in "fb":
                raise TongueLabError(
                    f"The probability must be floats from 0 to 1 in the photo's size "
                    f"{rgb.shape[:2]}, not {probability.shape} of {probability.dtype}."
                )
        self._maps = CrackMaps(rgb, probability)
        self._segment = lru_cache(2 * MAX_CLICKS)(partial(_segment, self._maps))

    def trace(self, clicks: Sequence[Point], *, parents: Iterable[Stroke] = ()) -> Stroke:
        """The crack through the clicks, which may be a few pixels off it.

        A first or last click near one of `parents` ends exactly on its centre line. Clicks
        outside the photo count as on its edge. A single place gives a dot.
        """
        points = self._checked(clicks)
        if len(points) > MAX_CLICKS:
            raise TongueLabError(f"A crack takes {MAX_CLICKS} clicks at most, not {len(points)}.")
        lines = [np.column_stack([p.points, p.widths]) for p in parents if len(p.points)]
        landings = {end: self._landing(points[end], lines) for end in (0, -1)}
        for end, landing in landings.items():
            if landing is not None:
                points[end] = landing
        pinned = [False] * len(points)
        pinned[0], pinned[-1] = (landing is not None for landing in landings.values())
        stops = zip(map(tuple, points.tolist()), pinned, strict=True)
        return _joined([self._segment(*start, *end) for start, end in pairwise(stops)])

    def snap(self, points: Sequence[Point]) -> Stroke:
        """The crack along a rough line: within 10 pixels of it, and more in a large photo."""
        rough = self._checked(points)
        if polylines.distances_along(rough)[-1] > MAX_SNAP_LENGTH * self._maps.extent.max():
            raise TongueLabError("This line is too long to snap. Split it first.")
        window = self._maps.around(rough, 2 * _MIN_MARGIN * self._maps.working_scale)
        return _fitted(self._maps, window, _route_beside(window, window.from_photo(rough)))

    def _checked(self, points: Sequence[Point]) -> np.ndarray:
        """Two or more (x, y) within the photo, without repeats unless there is only one."""
        try:
            array = np.array(points, dtype=float)
        except (TypeError, ValueError, OverflowError):
            array = np.empty(0)
        if array.shape[1:] != (2,) or not array.size or not np.isfinite(array).all():
            raise TongueLabError("The tracer needs a list of (x, y) points with finite numbers.")
        array = array.clip(0.5, self._maps.extent - 0.5)
        array = array[np.diff(array, axis=0, prepend=np.inf).any(axis=1)]
        return array if len(array) > 1 else array.repeat(2, axis=0)

    def _landing(self, click: np.ndarray, parents: list[np.ndarray]) -> np.ndarray | None:
        """The nearest place on a parent's centre line, if the click is on or beside a parent."""
        reach = _PARENT_REACH * self._maps.working_scale
        feet = (polylines.nearest_point(parent, click) for parent in parents)
        near = [foot[:2] for foot in feet if math.dist(foot[:2], click) <= foot[2] / 2 + reach]
        return min(near, key=partial(math.dist, click), default=None)


def _segment(
    maps: CrackMaps, start: Point, start_pinned: bool, end: Point, end_pinned: bool
) -> Stroke:
    """From one click to the next. A pinned end stays exactly where it is."""
    clicks, pinned = np.array([start, end]), (start_pinned, end_pinned)
    margin = _MARGIN * math.dist(start, end) + _MIN_MARGIN * maps.working_scale
    inside = clicks.clip(0.5, maps.extent - 0.5)  # a parent may leave the photo
    window = maps.around(inside, margin)
    ends = window.from_photo(inside)
    low = (ends.min(axis=0) - margin / window.scale).clip(0).astype(int)
    speed = window.speed(low, (ends.max(axis=0) + margin / window.scale).astype(int))
    # The closer the clicks, the less a detour is worth.
    speed += _DIRECTNESS * window.zoom / max(math.dist(*ends), _MIN_MARGIN * window.zoom)
    first, last = (
        place if stays else _best_nearby(speed, place, _CLICK_REACH * window.zoom)
        for place, stays in zip(ends - low, pinned, strict=True)
    )
    stroke = _fitted(maps, window, quickest_route(speed, first, last) + low)
    for index, neighbour in ((0, 1), (-1, -2)):
        if pinned[index]:
            stroke.points[index] = clicks[index]
            stroke.widths[index] = min(stroke.widths[[index, neighbour]])
    return stroke


def _best_nearby(speed: np.ndarray, click: np.ndarray, reach: float) -> np.ndarray:
    """The pixel that the click meant: like a crack, and near."""
    left, top = (click - 2 * reach).clip(0).astype(int)
    right, bottom = (click + 2 * reach).astype(int) + 1
    patch = speed[top:bottom, left:right]
    y, x = np.indices(patch.shape) + np.array([top, left])[:, None, None] + 0.5
    nearness = np.exp(-((x - click[0]) ** 2 + (y - click[1]) ** 2) / reach**2)
    best = (patch * nearness).argmax()
    return np.array([x.flat[best], y.flat[best]])


def _route_beside(window: Window, rough: np.ndarray) -> np.ndarray:
    """The quickest route down a band around the line.

    The band is straightened first, so the route cannot cut a hairpin or a ring short.
    """
    reach = _SNAP_REACH * window.zoom
    line = polylines.smooth(polylines.resample(rough, 1), reach / 2)
    across, offsets = polylines.normals(line), np.arange(-reach, reach + 1)
    low = (line.min(axis=0) - 2 * reach).clip(0).astype(int)
    speed = window.speed(low, (line.max(axis=0) + 2 * reach).astype(int))
    band = polylines.cross_sections(speed, line - low, across, offsets)
    band *= 1 - 0.5 * (offsets / reach) ** 2  # of two cracks, the nearer one
    # A fast row before and after lets the route start and end anywhere across the band.
    band = np.pad(band, ((2, 2), (0, 0)), constant_values=1000)
    route = quickest_route(band, np.array([reach, 0]), np.array([reach, len(band) - 1]))
    columns, rows = route[(route[:, 1] > 2) & (route[:, 1] < len(band) - 2)].astype(int).T
    return line[rows - 2] + across[rows - 2] * offsets[columns, None]


def _fitted(maps: CrackMaps, window: Window, route: np.ndarray) -> Stroke:
    line = window.to_photo(fit_widths(window.sections, route, window.zoom))
    width = float(np.median(line[:, 2]))
    if window.scale > 1 and width < _RESOLVED * window.scale:
        line = fit_widths(maps.full_size_sections, line[:, :2], zoom=1)
    line[:, :2] = line[:, :2].clip(0.5, maps.extent - 0.5)
    pixel = np.clip(width / _RESOLVED, 1, window.scale)
    return polylines.simplified_stroke(line, _TOLERANCE * (pixel + line[:, 2] / 12))


def _joined(segments: list[Stroke]) -> Stroke:
    """One stroke, with a single vertex where two segments meet. The segments stay untouched."""
    lines = [np.column_stack([segment.points, segment.widths]) for segment in segments]
    for before, after in pairwise(lines):
        before[-1] = (before[-1] + after[0]) / 2
    line = np.vstack([lines[0], *(line[1:] for line in lines[1:])])
    return Stroke(line[:, :2], line[:, 2])
