"""How much each pixel looks like the floor of a groove."""

import math

import cv2
import numpy as np

_WORKING_SIDE = 1100  # pixels; a larger photo is halved until it fits
_LOG_LEVELS = -np.log(np.arange(256, dtype=np.float32) + 16)  # the offset quiets noise in black
_GLARE = 0.05  # anything brighter than its surroundings by this share counts as no brighter
_SIGMA = 1.3
_OCTAVES = 3  # at the working scale: lines from 2 to about 16 pixels wide
_EDGE_WEIGHT = 0.3


def working_scale(photo: np.ndarray) -> int:
    """The power of two by which to reduce a photo for its cracks to be a few pixels wide."""
    return 2 ** math.ceil(math.log2(max(*photo.shape[:2], _WORKING_SIDE) / _WORKING_SIDE))


def reduced(picture: np.ndarray, scale: int) -> np.ndarray:
    """The mean of each `scale` x `scale` block; the last row and column fill the last blocks."""
    below, beside = -picture.shape[0] % scale, -picture.shape[1] % scale
    if below or beside:
        picture = cv2.copyMakeBorder(picture, 0, below, 0, beside, cv2.BORDER_REPLICATE)
    return cv2.resize(picture, None, fx=1 / scale, fy=1 / scale, interpolation=cv2.INTER_AREA)


def darkness(green: np.ndarray, zoom: int = 1) -> np.ndarray:
    """Float32 from a photo's green channel, which falls where a tongue is darker or redder.

    Logarithmic, so that shade does not weaken a crack. Glare is cut down to its surroundings,
    or the gaps in it would look like cracks. `zoom` is how many times finer than the working
    scale the pixels are.
    """
    usual = cv2.LUT(cv2.medianBlur(reduced(green, 6 * zoom), 15), _LOG_LEVELS)
    brightest = cv2.resize(usual - _GLARE, (green.shape[1], green.shape[0]))
    return np.maximum(cv2.LUT(green, _LOG_LEVELS), brightest)


def section_darkness(green: np.ndarray) -> np.ndarray:
    """`darkness` for rows that are cross-sections of a line: each is its own surroundings."""
    dark = _LOG_LEVELS[green]
    return np.maximum(dark, np.median(dark, axis=1, keepdims=True) - _GLARE)


def ridge_strength(dark: np.ndarray, zoom: int = 1) -> np.ndarray:
    """The strongest response to dark lines of any width that a crack may have."""
    pyramid = [dark]
    for _ in range(_OCTAVES + int(math.log2(zoom)) - 1):
        pyramid.append(cv2.pyrDown(pyramid[-1]))
    strength = _response(pyramid.pop())
    for finer in reversed(pyramid):
        wider = cv2.pyrUp(strength, dstsize=finer.shape[::-1])
        strength = np.maximum(_response(finer), wider)
    return strength


def _response(dark: np.ndarray) -> np.ndarray:
    """The curvature across a line, less the slope, which tells an edge from a line."""
    blurred = cv2.GaussianBlur(dark, (7, 7), _SIGMA)

    def derivative(dx: int, dy: int, scale: float) -> np.ndarray:
        return cv2.Sobel(blurred, cv2.CV_32F, dx, dy, ksize=1, scale=scale)

    xx, yy = derivative(2, 0, _SIGMA**2 / 2), derivative(0, 2, _SIGMA**2 / 2)
    curvature = cv2.magnitude(xx - yy, derivative(1, 1, _SIGMA**2 / 4)) - xx - yy
    slope = cv2.magnitude(derivative(1, 0, _SIGMA / 2), derivative(0, 1, _SIGMA / 2))
    return np.maximum(curvature - _EDGE_WEIGHT * slope, 0)
