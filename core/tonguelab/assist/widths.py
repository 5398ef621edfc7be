"""A crack's middle and width, measured across a route that runs somewhere within it."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cache

import cv2
import numpy as np
from scipy.ndimage import gaussian_filter1d

from tonguelab.assist import polylines

# The darkness at (vertices, offsets), given a line, its normals and the offsets along them.
SectionReader = Callable[[np.ndarray, np.ndarray, np.ndarray], np.ndarray]

_NARROWEST, _WIDEST = 1.5, 32  # pixels at the working scale
_SHIFTS = np.linspace(-0.5, 0.5, 7)  # of the crack's middle from the route, in widths
_FLANK = 0.7  # how much skin on each side a band is compared with, in widths
_WIDTH_BONUS = 0.15  # without it, the darkest streak within a wide crack would win
_SHARPNESS = 5  # how much more a better band counts in the average
_STRAIGHTEN = 0.4  # widths over which the first fit is smoothed
_ALONG = 4  # cross-sections over which texture is averaged out
_NEARBY = 30  # cross-sections
_SPACING = 1.5  # pixels between cross-sections


@dataclass(frozen=True)
class _Bands:
    """Every width at every shift, as filters over a cross-section."""

    offsets: np.ndarray
    widths: np.ndarray  # (shifts, widths), like `centres` and `prior`
    centres: np.ndarray
    prior: np.ndarray
    contrasts: np.ndarray  # (2, offsets, bands): the band's mean less one flank's


def fit_widths(read: SectionReader, route: np.ndarray, zoom: int) -> np.ndarray:
    """Closely spaced (x, y, width) along the route, from the bands that stand out most."""
    stretch = zoom**0.5  # a finer scale shows both finer and wider cracks
    spacing = _SPACING * stretch
    line = polylines.resample(polylines.smooth(route, 1.5 * stretch), spacing)
    # A route wanders about within a wide crack, so the first fit only serves to straighten it.
    first = _fit(read, line, _bands(zoom))
    sigma = _STRAIGHTEN * float(np.median(first[:, 2])) / spacing
    line = polylines.resample(polylines.smooth(first[:, :2], sigma), spacing)
    return _fit(read, line, _bands(zoom))


def _fit(read: SectionReader, line: np.ndarray, bands: _Bands) -> np.ndarray:
    across = polylines.normals(polylines.smooth(line, 4))
    sections = read(line, across, bands.offsets)
    left, right = cv2.GaussianBlur(sections, (1, 6 * _ALONG + 1), _ALONG) @ bands.contrasts
    # The weaker side counts more, because an edge stands out on one side only.
    contrast = (left + right - abs(left - right) / 2).clip(0).reshape(-1, *bands.prior.shape)
    # The small term decides where nothing stands out: narrow, and on the route.
    scores = (contrast + 1e-3 / bands.widths) * bands.prior

    # Where the crack fades, it keeps the width that it has nearby.
    usual = gaussian_filter1d(scores.max(axis=1, keepdims=True), _NEARBY, axis=0)
    scores = (scores + 0.3 * usual * (1 - (2 * _SHIFTS[:, None]) ** 2)) * usual
    weights = (scores / scores.max(axis=(1, 2), keepdims=True)) ** _SHARPNESS
    weights /= weights.sum(axis=(1, 2), keepdims=True)
    log_width, shift = (
        gaussian_filter1d(np.tensordot(weights, values), 2)
        for values in (np.log(bands.widths), bands.centres)
    )
    return np.column_stack([line + across * shift[:, None], np.exp(log_width)])


@cache
def _bands(zoom: int) -> _Bands:
    count = 14 + 3 * int(np.log2(zoom))
    widths, shifts = np.meshgrid(np.geomspace(_NARROWEST, _WIDEST * zoom, count), _SHIFTS)
    centres, flanks = shifts * widths, _FLANK * widths + 1.5
    low, high = centres - widths / 2, centres + widths / 2
    reach = int((high + flanks).max()) + 1
    offsets = np.arange(-reach, reach + 1.0)

    def mean_between(start: np.ndarray, stop: np.ndarray) -> np.ndarray:
        covered = np.diff(
            np.r_[offsets - 0.5, reach + 0.5][:, None, None].clip(start, stop), axis=0
        )
        return (covered / (stop - start)).reshape(len(offsets), -1)

    sides = np.stack([mean_between(low - flanks, low), mean_between(high, high + flanks)])
    contrasts = (mean_between(low, high) - sides).astype(np.float32)
    return _Bands(offsets, widths, centres, widths**_WIDTH_BONUS * (1 - 1.2 * shifts**2), contrasts)
