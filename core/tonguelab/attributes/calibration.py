"""Weighing a network's two opinions so that its probabilities can be taken at their word."""

import numpy as np
from scipy.optimize import minimize
from scipy.special import log_softmax

Blend = tuple[float, float]

EVEN: Blend = (0.5, 0.5)

_PULL = 4  # towards the starting blend, so that a handful of answers moves it little
_LEAST = 0.05  # an opinion is never reversed


def fit_blend(opinions: np.ndarray, answers: np.ndarray, start: Blend) -> Blend:
    """From logits (photos, 2, classes) on unseen photos, and weights (photos, classes)."""

    def cost(blend: np.ndarray) -> float:
        logits = np.einsum("o,poc->pc", blend, opinions)
        return _PULL * ((blend - start) ** 2).sum() - (answers * log_softmax(logits, 1)).sum()

    encoder, colour = minimize(cost, np.array(start), bounds=[(_LEAST, None)] * 2).x.round(3)
    return float(encoder), float(colour)
