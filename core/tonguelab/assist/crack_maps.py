"""What the tracer sees of a photo: windows of it at halved scales, made on demand and kept."""

import math
from dataclasses import dataclass
from functools import lru_cache, partial

import cv2
import numpy as np

from tonguelab.arrays import Rgb
from tonguelab.assist.polylines import cross_sections
from tonguelab.assist.ridges import (
    darkness,
    reduced,
    ridge_strength,
    section_darkness,
    working_scale,
)

_SHORT_SPAN = 200  # pixels; a longer span is traced at a coarser scale, if the photo is large
_GRID = 128  # windows end on this grid, so that a moving cursor keeps finding the same one
_KEPT_WINDOWS = 6
_TEXTURE = 3  # a ridge this many times the surroundings' 80th percentile counts as half a crack
_SLOWEST = 0.003
_MODEL_GAIN, _MODEL_SPEED = 2.0, 0.03


@dataclass(frozen=True)
class Window:
    """Float32 maps of part of the photo. One of their pixels is `scale` photo pixels wide."""

    corner: np.ndarray  # (x, y) in the photo
    scale: int
    zoom: int  # how many times finer than the photo's working scale
    dark: np.ndarray
    strength: np.ndarray
    probability: np.ndarray | None

    def from_photo(self, points: np.ndarray) -> np.ndarray:
        return (points - self.corner) / self.scale

    def to_photo(self, line: np.ndarray) -> np.ndarray:
        """Of (x, y, width) vertices."""
        return line * self.scale + (*self.corner, 0)

    def sections(self, line: np.ndarray, across: np.ndarray, offsets: np.ndarray) -> np.ndarray:
        return cross_sections(self.dark, line, across, offsets)

    def speed(self, low: np.ndarray, high: np.ndarray) -> np.ndarray:
        """How fast a route may run in the box between two (x, y): fast in cracks, never zero."""
        box = np.s_[low[1] : high[1], low[0] : high[0]]
        strength = self.strength[box]
        # Measured against the texture around, so that faint cracks in smooth skin count too.
        texture = _TEXTURE * float(np.percentile(strength[::4, ::4], 80)) + 1e-3
        speed = cv2.pow(strength / (strength + texture), 3) + _SLOWEST
        if self.probability is None:
            return speed
        # The model only ever adds a bounded share, so a crack that it missed is still followed.
        return speed + self.probability[box] * (_MODEL_GAIN * speed + _MODEL_SPEED)


class CrackMaps:
    """Safe to share between threads: windows never change, and at worst one is made twice."""

    def __init__(self, rgb: Rgb, probability: np.ndarray | None):
        self._rgb = rgb
        self.extent = np.array([rgb.shape[1], rgb.shape[0]])
        self.working_scale = working_scale(rgb)
        # Not a bound method: that cycle would keep the photo in memory after its last use.
        self._window = lru_cache(_KEPT_WINDOWS)(partial(_window, rgb, probability))

    def full_size_sections(
        self, line: np.ndarray, across: np.ndarray, offsets: np.ndarray
    ) -> np.ndarray:
        """Like `Window.sections`, but read from the photo itself, so a long line stays cheap."""
        return section_darkness(cross_sections(self._rgb, line, across, offsets)[..., 1])

    def around(self, points: np.ndarray, margin: float) -> Window:
        """A window that holds the points and a margin, at a scale that suits their span."""
        low, high = points.min(axis=0), points.max(axis=0)
        scale = 2 ** math.ceil(math.log2(max(math.dist(low, high) / _SHORT_SPAN, 1)))
        if scale >= self.working_scale:
            return self._window(self.working_scale, 0, 0, *self.extent.tolist())
        grid = _GRID * scale
        low = (np.floor((low - margin) / grid) * grid).clip(0)
        high = np.minimum(np.ceil((high + margin) / grid) * grid, self.extent)
        return self._window(scale, *map(int, low), *map(int, high))


def _window(
    rgb: Rgb,
    probability: np.ndarray | None,
    scale: int,
    left: int,
    top: int,
    right: int,
    bottom: int,
) -> Window:
    box = np.s_[top:bottom, left:right]
    zoom = working_scale(rgb) // scale
    dark = darkness(reduced(cv2.extractChannel(rgb[box], 1), scale), zoom)
    if probability is not None:
        probability = np.nan_to_num(
            reduced(probability[box].astype(np.float32, copy=False), scale)
        ).clip(0, 1)
    strength = ridge_strength(dark, zoom)
    return Window(np.array([left, top]), scale, zoom, dark, strength, probability)
