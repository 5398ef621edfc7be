"""Between a photo and a network's square input. Training and prediction share all of it."""

from typing import TypeAlias

import cv2
import numpy as np

from tonguelab.arrays import Mask, Size

Window: TypeAlias = tuple[slice, slice]  # rows, columns

WHOLE: Window = (slice(None), slice(None))

_CROP_MARGIN = 0.05
_SMALLEST_TONGUE = 0.002  # of the photo's area


def crop_window(tongue: Mask, margin: float = _CROP_MARGIN) -> Window:
    """The box around a mask that is not empty. `margin` is a share of its longer side."""
    left, top, width, height = cv2.boundingRect(tongue.view(np.uint8))
    spare = round(margin * max(width, height))
    rows = slice(max(0, top - spare), top + height + spare)
    return rows, slice(max(0, left - spare), left + width + spare)


def resized(pixels: np.ndarray, size: Size) -> np.ndarray:
    """Shrinking averages, so that a thin line fades and is never skipped."""
    # One axis at a time where they differ: OpenCV averages only if neither grows.
    smaller = (min(size[1], pixels.shape[1]), min(size[0], pixels.shape[0]))
    if smaller != pixels.shape[1::-1]:
        pixels = cv2.resize(pixels, smaller, interpolation=cv2.INTER_AREA)
    return cv2.resize(pixels, size[::-1], interpolation=cv2.INTER_LINEAR)


def resized_mask(mask: Mask, size: Size) -> Mask:
    """Wide shapes keep their area, and a line thinner than the new pixels stays a line."""
    cover = resized(mask.astype(np.float32), size)
    if size[0] >= mask.shape[0] and size[1] >= mask.shape[1]:
        return cover >= 0.5
    best_nearby = cv2.dilate(cover, np.ones((3, 3), np.uint8))
    return (cover > 1e-3) & (cover >= 0.499 * best_nearby)


def without_specks(logits: np.ndarray, level: float, shortest: float) -> np.ndarray:
    """Pieces above `level` sink below it unless they span that share of the square's side."""
    _, pieces, boxes, _ = cv2.connectedComponentsWithStats((logits > level).view(np.uint8))
    spans = np.hypot(boxes[:, cv2.CC_STAT_WIDTH], boxes[:, cv2.CC_STAT_HEIGHT])
    is_speck = np.take(spans < shortest * len(logits), pieces.astype(np.intp)) & (pieces > 0)
    return np.where(is_speck, level - 1, logits)


def one_tongue(mask: Mask) -> Mask:
    """The largest piece with its holes filled, or nothing if it is too small to be a tongue."""
    contours, _ = cv2.findContours(mask.view(np.uint8), cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)
    filled = np.zeros(mask.shape, np.uint8)
    largest = max(contours, key=cv2.contourArea, default=None)
    if largest is not None and cv2.contourArea(largest) >= _SMALLEST_TONGUE * mask.size:
        cv2.drawContours(filled, [largest], 0, 1, cv2.FILLED)
    return filled.view(bool)
