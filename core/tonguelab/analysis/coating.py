"""The coating apart from the tongue's body: it is what is clearly less red than bare tongue."""

from dataclasses import dataclass

import cv2
import numpy as np

from tonguelab.analysis.closeup import CloseUp, Lab, to_lab
from tonguelab.analysis.measurements import Row
from tonguelab.arrays import Mask
from tonguelab.models.geometry import Window

COLUMNS = ("coating_share", *(f"{part}_{axis}" for part in ("body", "coating") for axis in "lab"))

_LOG_STEPS = 128  # redness is log(red / green) in these steps, so that it fits a byte
_LOG = np.rint(_LOG_STEPS * np.log1p(np.arange(256))).astype(np.int16)
_NEUTRAL = 64
_BARE = 90  # the percentile of redness that stands for bare tongue
_PALER = 0.13 * _LOG_STEPS
_PATCH = 9  # pixels of the close-up; single papillae and sparkles are smaller
_LEAST_SHARE = 0.02  # less coating than this has no colour worth giving


@dataclass(frozen=True, kw_only=True, eq=False)
class Coating:
    share: float  # of the tongue's area
    body_colour: Lab
    coating_colour: Lab | None
    window: Window  # the part of the photo that `mask` covers
    mask: Mask

    def row(self) -> Row:
        values = (self.share, *self.body_colour, *(self.coating_colour or ()))
        return dict(zip(COLUMNS, values, strict=False))


def separate_coating(view: CloseUp, cracks: Mask | None = None) -> Coating:
    """A change of exposure or white balance adds a constant to redness, and so moves nothing."""
    ratio = cv2.LUT(view.rgb[..., 0], _LOG) - cv2.LUT(view.rgb[..., 1], _LOG)
    redness = cv2.medianBlur((ratio + _NEUTRAL).clip(0, 255).astype(np.uint8), 3)
    # A wet tongue's sparkles are pale too, but red shows between them.
    redness = cv2.morphologyEx(redness, cv2.MORPH_CLOSE, np.ones((_PATCH, _PATCH), np.uint8))
    redness = cv2.blur(redness, (_PATCH, _PATCH))
    clear = view.surface & ~view.white()
    if cracks is not None:
        clear &= ~view.cut(cracks)
    clear = clear if clear.any() else view.surface
    coated = view.tongue & (redness < np.percentile(redness[clear], _BARE) - _PALER)
    share = np.count_nonzero(coated) / np.count_nonzero(view.tongue)
    enough = np.count_nonzero(clear & coated) >= _LEAST_SHARE * np.count_nonzero(clear)
    return Coating(
        share=float(share),
        body_colour=to_lab(view.typical_colour(clear & ~coated)),
        coating_colour=to_lab(view.typical_colour(clear & coated)) if enough else None,
        window=view.window,
        mask=coated,
    )
