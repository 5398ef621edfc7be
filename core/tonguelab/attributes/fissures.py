"""Keeping the fissure grade in step with the crack mask."""

import numpy as np

from tonguelab.analysis.measurements import measure
from tonguelab.arrays import Mask

FISSURE = "fissure"
GRADES = ("none", "light", "severe")

# Total lengths of the cracks, in widths of the tongue.
_CLEAR = 0.3
_PIVOT = 0.5  # as likely light as severe
_HEAVY = 1.5
_SLACK = 0.2  # added to both sides of a ratio of lengths, so that a speck matters little

_LENGTH_POWER = 2.5  # 6 would fit the length alone, but the network has seen the same cracks

_AGAINST = 0.2  # what is left of the odds of the grades that the mask speaks against
_MOST_ODDS = 1 / 3  # against the others; below a half, so none of them can be the likeliest


def agree_with_mask(chances: np.ndarray, cracks: Mask, tongue: Mask) -> np.ndarray:
    """The probabilities of `GRADES` in the light of the mask."""
    length = measure(cracks, tongue).total_length
    allowed = np.array([length < _CLEAR, 0 < length < _HEAVY, length > 0])
    chances = chances.clip(1e-9)
    graded = chances[1:] * (1, ((length + _SLACK) / (_PIVOT + _SLACK)) ** _LENGTH_POWER)
    chances[1:] = graded * chances[1:].sum() / graded.sum()
    if not allowed.all():
        odds = chances[~allowed].sum() / chances[allowed].sum()
        chances = np.where(allowed, chances, chances * min(_AGAINST, _MOST_ODDS / odds))
    return chances / chances.sum()
