"""A picture in which cracks are easier to see."""

import cv2
import numpy as np

from tonguelab.arrays import Rgb
from tonguelab.assist.ridges import darkness, reduced, ridge_strength, working_scale

_SKIN = 205  # the grey of skin without grooves
_BRIGHTEST = 0.12  # how much brighter than that anything may come out
_TEXTURE_GAIN, _RIDGE_GAIN = 0.06, 0.05


def crack_view(rgb: Rgb) -> Rgb:
    """Grey, of the same size: shade and glare are levelled out, and grooves are deepened."""
    scale = working_scale(rgb)
    green = cv2.extractChannel(rgb, 1)
    dark = darkness(reduced(green, scale))
    relief = cv2.GaussianBlur(dark, (0, 0), 0.8) - cv2.GaussianBlur(dark, (0, 0), 14)
    strength = ridge_strength(dark)
    # In units of the photo's own texture, so that flat and harsh light give the same picture.
    depth = sum(
        gain * values / (float(np.median(abs(values[::4, ::4]))) + 0.002)
        for gain, values in ((_TEXTURE_GAIN, relief), (_RIDGE_GAIN, strength))
    )
    grey = (_SKIN * np.exp(-np.clip(depth, -_BRIGHTEST, 10))).astype(np.uint8)
    enlarged = cv2.resize(grey, None, fx=scale, fy=scale, interpolation=cv2.INTER_CUBIC)
    return np.dstack([enlarged[: rgb.shape[0], : rgb.shape[1]]] * 3)
