"""The quickest route over a map of speeds."""

import math

import numpy as np
from scipy.sparse import csr_array
from scipy.sparse.csgraph import dijkstra

from tonguelab.arrays import Mask
from tonguelab.assist.ridges import reduced

_COARSE_CELLS, _FINE_PIXELS = 6000, 16_000  # about how many each of the two searches visits
_STEPS = np.array([(dx, dy) for dx in (-1, 0, 1) for dy in (-1, 0, 1) if dx or dy])


def quickest_route(speed: np.ndarray, start: np.ndarray, end: np.ndarray) -> np.ndarray:
    """(x, y) of the pixel centres on the way. Speeds are positive float32."""
    ends = np.array([start, end]).astype(int)
    allowed = _promising(speed, ends)
    graph, nodes = _graph(speed, allowed)
    first, last = nodes[ends[:, 1], ends[:, 0]]
    _, previous = dijkstra(graph, indices=last, return_predecessors=True)
    route = [first]
    while route[-1] != last:
        route.append(previous[route[-1]])
    rows, columns = np.divmod(np.flatnonzero(allowed)[route], speed.shape[1])
    return np.column_stack([columns, rows]) + 0.5


def _promising(speed: np.ndarray, ends: np.ndarray) -> Mask:
    """The pixels that the best routes over a coarse map pass, which bounds the work."""
    if speed.size <= _FINE_PIXELS:
        return np.ones(speed.shape, dtype=bool)
    height, width = speed.shape
    cell = math.ceil(math.sqrt(speed.size / _COARSE_CELLS))
    coarse = reduced(speed, cell)
    graph, nodes = _graph(coarse, np.ones(coarse.shape, dtype=bool))
    time_via = dijkstra(graph, indices=nodes[ends[:, 1] // cell, ends[:, 0] // cell]).sum(axis=0)
    # The best route's own cells tie, but for rounding, and all of them are needed.
    limit = np.quantile(time_via, _FINE_PIXELS / (coarse.size * cell**2)) * (1 + 1e-6)
    cells = (time_via <= limit).reshape(coarse.shape)
    return cells.repeat(cell, axis=0).repeat(cell, axis=1)[:height, :width]


def _graph(speed: np.ndarray, allowed: Mask) -> tuple[csr_array, np.ndarray]:
    """Travel times between neighbouring allowed pixels, and each pixel's node."""
    framed = np.pad(allowed, 1)
    places = np.flatnonzero(framed)
    own = np.arange(len(places), dtype=np.int32)
    nodes = np.full_like(framed, -1, dtype=np.int32)
    nodes.ravel()[places] = own
    others = nodes.take(places[:, None] + _STEPS @ np.array([1, allowed.shape[1] + 2]))
    others = np.where(others < 0, own[:, None], others)  # a harmless loop keeps eight edges a row
    pace = 1 / speed[allowed]
    times = (pace[:, None] + pace.take(others)) * np.hypot(*_STEPS.T)
    row_starts = np.arange(0, others.size + 1, len(_STEPS), dtype=np.int32)
    graph = csr_array((times.ravel(), others.ravel(), row_starts), shape=(len(own), len(own)))
    return graph, nodes[1:-1, 1:-1]
