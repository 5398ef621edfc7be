"""Keeping the fissure grade in step with the crack mask."""

import numpy as np

from tonguelab.analysis.measurements import measure
from tonguelab.arrays import Mask

FISSURE = "fissure"
GRADES = ("none", "light", "severe")

# Total lengths of the cracks, in widths of the tongue.
_CLEAR = 0.2
_HEAVY = 3.0

_OVERRULED = 0.25  # the probability left to the grades that the mask speaks against


def agree_with_mask(chances: np.ndarray, cracks: Mask, tongue: Mask) -> np.ndarray:
    """The probabilities of `GRADES`, changed no more than the mask demands."""
    length = measure(cracks, tongue).total_length
    allowed = np.array([length < _CLEAR, 0 < length < _HEAVY, length > 0])
    if allowed[chances.argmax()]:
        return chances
    shares = np.where(allowed, 1 - _OVERRULED, _OVERRULED)
    return chances * shares / np.where(allowed, chances[allowed].sum(), chances[~allowed].sum())
