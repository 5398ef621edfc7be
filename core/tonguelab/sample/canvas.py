"""A picture to paint on in the tongue's own coordinates.

`u` runs across the tongue, from -1 to 1, and `v` along it, from the root (negative) to the tip.
Every length is in these units, so the painting code knows nothing of pixels, framing or tilt.
"""

from typing import TypeAlias

import cv2
import numpy as np

from tonguelab.arrays import Size

Field: TypeAlias = np.ndarray  # float32 (height, width)
Colour: TypeAlias = tuple[float, float, float] | np.ndarray  # RGB, 0 to 255

_SUBPIXEL_BITS = 4


class Canvas:
    def __init__(
        self, size: Size, *, centre: np.ndarray, scale: float, tilt: float, rng: np.random.Generator
    ) -> None:
        """`centre` is (x, y) in pixels, `scale` is pixels per unit, and `tilt` is in radians."""
        self.size, self.scale, self.rng = size, scale, rng
        self._centre = centre
        cos, sin = float(np.cos(tilt)), float(np.sin(tilt))
        self._axes = scale * np.array([[cos, sin], [-sin, cos]])
        x = ((np.arange(size[1]) + 0.5 - centre[0]) / scale).astype(np.float32)
        y = ((np.arange(size[0]) + 0.5 - centre[1]) / scale).astype(np.float32)[:, None]
        self.u, self.v = x * cos + y * sin, y * cos - x * sin
        self.planes = np.zeros((3, *size), np.float32)  # channels first is faster to blend

    def to_pixels(self, points: np.ndarray) -> np.ndarray:
        return points @ self._axes + self._centre

    def paint(self, colour: Colour, opacity: Field | float = 1.0) -> None:
        for plane, value in zip(self.planes, colour, strict=True):
            plane += (float(value) - plane) * opacity

    def shade(self, light: Field, *, warmth: float = 0.3) -> None:
        """Multiply by `light`. Flesh scatters red light, so its shadows are redder by `warmth`."""
        light = np.maximum(light, 0.02)
        self.planes[0] *= light
        self.planes[1:] *= light * (1 + warmth * (light - 1))

    def noise(self, across: float, along: float | None = None) -> Field:
        """Smooth noise with a spread of about 1, whose features have the given size."""
        cell = np.array([along or across, across]) * self.scale
        grid = self.rng.standard_normal(np.ceil(self.size / cell).astype(int) + 1, np.float32)
        return cv2.resize(grid, self.size[::-1], interpolation=cv2.INTER_CUBIC)

    def blur(self, field: Field, sigma: float) -> Field:
        # A wide blur loses nothing at a lower resolution, where it is far cheaper.
        shrink = max(1, int(sigma * self.scale / 2))
        size = (max(1, self.size[1] // shrink), max(1, self.size[0] // shrink))
        small = cv2.resize(field, size, interpolation=cv2.INTER_AREA)
        return cv2.resize(
            cv2.GaussianBlur(small, (0, 0), sigma * self.scale / shrink), self.size[::-1]
        )

    def fill(self, *polygons: np.ndarray) -> Field:
        """1 inside the polygons and 0 outside, with smooth edges."""
        cover = np.zeros(self.size, np.uint8)
        for polygon in polygons:
            corners = ((self.to_pixels(polygon) - 0.5) * 2**_SUBPIXEL_BITS).astype(np.int32)
            cv2.fillPoly(cover, [corners], (255,), cv2.LINE_AA, _SUBPIXEL_BITS)
        return cover.astype(np.float32) / 255


def bell(offset: np.ndarray, width: float) -> np.ndarray:
    # The cap keeps clear of denormal numbers, which are very slow.
    return np.exp(-np.minimum(np.square(offset / width), 12))


def ramp(values: np.ndarray, start: float, end: float) -> np.ndarray:
    """0 at `start`, easing to 1 at `end`, which may be the smaller of the two."""
    share = ((values - start) / (end - start)).clip(0, 1)
    return share * share * (3 - 2 * share)


def blend(colours: tuple[Colour, ...], position: float) -> np.ndarray:
    """The colour at `position`, from 0 to 1, along a row of colours."""
    stops = np.linspace(0, 1, len(colours))
    return np.array([np.interp(position, stops, channel) for channel in np.array(colours).T])


def superellipse(count: int, squareness: float | np.ndarray) -> np.ndarray:
    """`count` points round a unit shape, from (1, 0) by way of (0, 1). Squareness 2 is a circle."""
    angles = np.linspace(0, 2 * np.pi, count, endpoint=False)
    cos, sin = np.cos(angles), np.sin(angles)
    radii = (abs(cos) ** squareness + abs(sin) ** squareness) ** (-1 / squareness)
    return np.column_stack([radii * cos, radii * sin])
