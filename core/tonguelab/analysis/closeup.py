"""The tongue at one size, so that what is read from it does not depend on the camera's pixels."""

import math
from dataclasses import dataclass
from typing import NamedTuple

import cv2
import numpy as np

from tonguelab.arrays import Mask, Rgb, Size
from tonguelab.models.geometry import Window, resized

_SIDE = 256  # of a square with the area of the tongue's box
_WHITE = 235
_RIM = np.ones((11, 11), np.uint8)


class Lab(NamedTuple):
    l: float  # noqa: E741
    a: float
    b: float


@dataclass(frozen=True, kw_only=True, eq=False)
class CloseUp:
    window: Window  # the tongue's box in the photo
    rgb: Rgb
    tongue: Mask
    surface: Mask  # the tongue without its rim, where lips and shadow mix in

    @classmethod
    def of(cls, rgb: Rgb, tongue: Mask) -> "CloseUp":
        left, top, width, height = cv2.boundingRect(tongue.view(np.uint8))
        window = slice(top, top + height), slice(left, left + width)
        scale = _SIDE / math.sqrt(width * height)
        size = math.ceil(height * scale), math.ceil(width * scale)
        shape = sampled(tongue[window], size)
        inner = cv2.erode(shape.view(np.uint8), _RIM, borderValue=(0,)).view(bool)
        surface = inner if inner.any() else np.ones(size, bool)  # a sliver is all rim
        return cls(window=window, rgb=resized(rgb[window], size), tongue=shape, surface=surface)

    def cut(self, mask: Mask) -> Mask:
        """The same view of a mask over the whole photo."""
        return sampled(mask[self.window], self.tongue.shape)

    def white(self) -> Mask:
        """Where the camera saw nothing but light."""
        return cv2.inRange(self.rgb, np.full(3, _WHITE), np.full(3, 255)) > 0

    def typical_colour(self, where: Mask) -> np.ndarray:
        """The median red, green and blue."""
        counts = (
            cv2.calcHist([self.rgb], [channel], where.view(np.uint8), [256], [0, 256]).cumsum()
            for channel in range(3)
        )
        return np.array([np.searchsorted(each, each[-1] / 2) for each in counts])


def sampled(mask: Mask, size: Size) -> Mask:
    picked = cv2.resize(mask.view(np.uint8), size[::-1], interpolation=cv2.INTER_NEAREST_EXACT)
    return picked.view(bool)


def to_lab(colour: np.ndarray) -> Lab:
    """One sRGB colour from 0 to 255 in CIELAB under D65."""
    lightness, a, b = cv2.cvtColor(colour.astype(np.float32)[None, None] / 255, cv2.COLOR_RGB2Lab)[
        0, 0
    ]
    return Lab(float(lightness), float(a), float(b))
