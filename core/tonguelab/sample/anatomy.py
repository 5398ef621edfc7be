"""What sets one rendered tongue apart from the next, and the outline that follows from it."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from tonguelab.sample.canvas import bell, ramp, superellipse

_OUTLINE_POINTS = 240
_TOOTH_MARK_SPACING = 0.3


@dataclass(frozen=True, kw_only=True)
class Anatomy:
    """Lengths are in half widths of the tongue. Strengths run from 0 to 1."""

    reach: float  # from the tongue's middle to its root, and to its tip
    taper: float
    bluntness: float
    bend: float
    gape: float  # from the root to the upper lip
    teeth: float  # how far they show below the lip
    coating: float
    midline_dip: float
    root_fold: float
    tooth_marks: float
    wetness: float

    @classmethod
    def random(cls, rng: np.random.Generator) -> Self:
        return cls(
            reach=rng.uniform(0.92, 1.25),
            taper=rng.uniform(0.04, 0.26),
            bluntness=rng.uniform(2.0, 2.6),
            bend=rng.uniform(-0.07, 0.07),
            gape=rng.uniform(-0.03, 0.2),
            teeth=rng.uniform(0.1, 0.2) * (rng.random() < 0.6),
            coating=rng.uniform(0.45, 0.95),
            midline_dip=rng.uniform(0.1, 0.7),
            root_fold=rng.uniform(0.3, 0.7) * (rng.random() < 0.2),
            tooth_marks=rng.uniform(0.3, 0.8) * (rng.random() < 0.35),
            wetness=rng.uniform(0.4, 0.9),
        )

    def midline(self, v: np.ndarray) -> np.ndarray:
        return self.bend * (v / self.reach + 1) ** 2 / 2

    def lip_line(self, u: np.ndarray) -> np.ndarray:
        """The `v` of the upper lip's lower edge."""
        return -self.reach - self.gape + (0.34 + self.gape) * abs(u) ** 2.6

    def dents(self, v: np.ndarray) -> np.ndarray:
        """How deeply the teeth have marked the sides at each `v`, from 0 to 1."""
        scallops = abs(np.sin(np.pi * v / _TOOTH_MARK_SPACING + 40 * self.bend)) ** 3
        along = v / self.reach
        return self.tooth_marks * scallops * ramp(along, -0.4, -0.1) * ramp(along, 0.98, 0.8)

    def outline(self, rng: np.random.Generator) -> np.ndarray:
        """The edge of what shows of the tongue, as many (u, v) points."""
        angles = np.linspace(0, 2 * np.pi, _OUTLINE_POINTS, endpoint=False)
        points = superellipse(_OUTLINE_POINTS, np.where(angles < np.pi, self.bluntness, 3.4))
        for waves in (2, 3, 5, 8):
            points *= 1 + rng.normal(0, 0.045 / waves) * np.sin(
                waves * angles[:, None] + rng.uniform(0, 2 * np.pi)
            )
        u, v = points[:, 0] * (1 - self.taper * ramp(points[:, 1], -0.5, 1.2)), points[:, 1]
        v = self.reach * v + bell(u, 0.3) * np.where(v < 0, 0.25 * abs(self.gape), -0.02)
        u = u - 0.04 * np.sign(u) * self.dents(v) + self.midline(v)
        hidden_above = self.lip_line(u) + self.teeth * ramp(abs(u), 0.75, 0.35)
        return np.column_stack([u, np.maximum(v, hidden_above)])
