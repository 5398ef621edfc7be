"""Where a rendered tongue's cracks run, in the tongue's own coordinates."""

import numpy as np

from tonguelab.sample.anatomy import Anatomy
from tonguelab.shapes import Stroke

_STEP = 0.06  # between vertices
_THINNEST = 0.02


def grow_cracks(anatomy: Anatomy, rng: np.random.Generator) -> list[Stroke]:
    """A crack down the midline first, then its side branches, then short ones apart from it."""
    start, end = rng.uniform(-0.62, -0.38), rng.uniform(0.2, 0.6)
    v = np.arange(start * anatomy.reach, end * anatomy.reach, _STEP)
    drift = rng.normal(0, 0.009, len(v)).cumsum()
    u = anatomy.midline(v) + drift - drift.mean() + rng.normal(0, 0.007, len(v))
    width = rng.uniform(0.032, 0.048)
    midline = Stroke(np.column_stack([u, v]), _widths(len(v), width, rng, thickest_at=0.5))

    cracks = [midline]
    side = rng.choice([-1, 1])
    slant = rng.uniform(1.7, 2.4)  # shared, as in the veins of a leaf
    for fork in np.sort(rng.permutation(np.arange(2, len(v) - 2, 2))[: rng.integers(0, 7)]):
        side = -side
        path = _wander(midline.points[fork], side * slant, rng)
        cracks.append(Stroke(path, _widths(len(path), 0.75 * width, rng, thickest_at=0)))
    for _ in range(rng.integers(0, 3)):
        side = -side
        origin = np.array([side * rng.uniform(0.4, 0.5), rng.uniform(-0.35, 0.1)])
        path = _wander(origin, -side * rng.uniform(0, 0.3), rng)
        cracks.append(Stroke(path, _widths(len(path), 0.7 * width, rng, thickest_at=0.5)))
    return cracks


def _wander(origin: np.ndarray, heading: float, rng: np.random.Generator) -> np.ndarray:
    """A short crooked path. Heading 0 is toward the tip."""
    headings = heading + rng.normal(0, 0.28, rng.integers(3, 6))
    steps = _STEP * np.column_stack([np.sin(headings), np.cos(headings)])
    return np.vstack([origin, origin + steps.cumsum(axis=0)])


def _widths(
    count: int, widest: float, rng: np.random.Generator, *, thickest_at: float
) -> np.ndarray:
    offset = np.linspace(0, 1, count) - thickest_at
    swell = (1 - (offset / abs(offset).max()) ** 2) * rng.uniform(0.55, 1.1, count)
    return _THINNEST + (widest - _THINNEST) * swell
