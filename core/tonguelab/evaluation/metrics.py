"""How well a predicted mask matches the truth.

Empty masks: a ratio with nothing to count is 1 if both masks are empty and 0 otherwise, and the
Hausdorff distance is None unless both hold something.
"""

from collections.abc import Sequence
from dataclasses import astuple, dataclass
from statistics import fmean
from typing import Self

import cv2
import numpy as np

from tonguelab.arrays import Mask
from tonguelab.labels import TONGUE

METRICS = ("iou", "miou", "dice", "precision", "recall", "accuracy", "hausdorff")

Scores = dict[str, float | None]  # by the names in METRICS


@dataclass(frozen=True)
class Confusion:
    """Pixel counts. Adding them up pools photos."""

    hits: int = 0
    false_alarms: int = 0
    misses: int = 0
    background: int = 0

    @classmethod
    def of(cls, truth: Mask, prediction: Mask) -> Self:
        hits = int(np.count_nonzero(truth & prediction))
        false_alarms = int(np.count_nonzero(prediction)) - hits
        misses = int(np.count_nonzero(truth)) - hits
        return cls(hits, false_alarms, misses, truth.size - hits - false_alarms - misses)

    def __add__(self, other: "Confusion") -> "Confusion":
        return Confusion(*map(sum, zip(astuple(self), astuple(other), strict=True)))

    @property
    def iou(self) -> float:
        return self._ratio(self.hits, self.hits + self.false_alarms + self.misses)

    def ratios(self) -> Scores:
        hits, wrong = self.hits, self.false_alarms + self.misses
        return {
            "iou": self.iou,
            "miou": (self.iou + self._ratio(self.background, self.background + wrong)) / 2,
            "dice": self._ratio(2 * hits, 2 * hits + wrong),
            "precision": self._ratio(hits, hits + self.false_alarms),
            "recall": self._ratio(hits, hits + self.misses),
            "accuracy": self._ratio(hits + self.background, hits + self.background + wrong),
        }

    def _ratio(self, part: int, whole: int) -> float:
        return part / whole if whole else float(self.false_alarms + self.misses == 0)


@dataclass(frozen=True)
class Match:
    """One photo's prediction against its truth."""

    confusion: Confusion
    hausdorff: float | None

    def scores(self) -> Scores:
        return self.confusion.ratios() | {"hausdorff": self.hausdorff}


def match(truth: Mask, prediction: Mask, ignore: Mask | None = None) -> Match:
    """Pixels in `ignore` count neither way."""
    if ignore is None or not ignore.any():
        return Match(Confusion.of(truth, prediction), hausdorff(truth, prediction))
    keep = ~ignore
    confusion = Confusion.of(truth[keep], prediction[keep])
    return Match(confusion, hausdorff(truth & keep, prediction & keep))


def pooled(matches: Sequence[Match]) -> Scores:
    """Ratios over all pixels together, and the mean Hausdorff distance where there is one."""
    distances = [each.hausdorff for each in matches if each.hausdorff is not None]
    total = sum((each.confusion for each in matches), Confusion())
    return Match(total, fmean(distances) if distances else None).scores()


def selection_iou(label: str, photos: Sequence[Confusion]) -> float:
    """The figure by which weights and thresholds are chosen.

    Outlines are averaged by photo, so that one inverted mask cannot favour a bloated model.
    Other labels are pooled, because a photo may hold a few pixels of them or none.
    """
    return fmean(each.iou for each in photos) if label == TONGUE else sum(photos, Confusion()).iou


def hausdorff(truth: Mask, prediction: Mask) -> float | None:
    """The furthest that a pixel of either mask lies from the other mask, in pixels."""
    if not (truth.any() and prediction.any()):
        return None
    return float(max(distances.max() for distances in _distances(truth, prediction)))


def tolerant_f1(truth: Mask, prediction: Mask, tolerance: float) -> float:
    """F1 in which a pixel is right if the other mask is at most `tolerance` pixels away."""
    if not (truth.any() and prediction.any()):
        return float(truth.any() == prediction.any())
    recall, precision = (float(np.mean(d <= tolerance)) for d in _distances(truth, prediction))
    return 2 * precision * recall / (precision + recall) if precision + recall else 0.0


def centre_line_f1(truth: Mask, prediction: Mask, tolerance: float) -> float:
    """`tolerant_f1` of the two masks' centre lines, so that width plays no part."""
    from skimage.morphology import skeletonize

    return tolerant_f1(skeletonize(truth), skeletonize(prediction), tolerance)


def _distances(first: Mask, second: Mask) -> tuple[np.ndarray, np.ndarray]:
    """From each pixel of `first` to `second`, and the other way round."""
    left, top, width, height = cv2.boundingRect((first | second).astype(np.uint8))
    first, second = (mask[top : top + height, left : left + width] for mask in (first, second))
    to_first, to_second = (
        cv2.distanceTransform((~mask).astype(np.uint8), cv2.DIST_L2, cv2.DIST_MASK_PRECISE)
        for mask in (first, second)
    )
    return to_second[first], to_first[second]
