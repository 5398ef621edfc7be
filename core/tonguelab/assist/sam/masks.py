"""From SAM's coarse candidate masks to one clean mask in the photo's pixels."""

import math
from dataclasses import dataclass

import cv2
import numpy as np

from tonguelab.arrays import Mask
from tonguelab.assist.sam.geometry import Crop, Prompts
from tonguelab.raster import Patch

# Lengths are in cells of the logits.
_THIN_RADIUS = 3
_GAP = 7  # a thin result's pieces belong together across gaps shorter than this
_DENT_RADIUS = 4
_SPECK_SHARE = 0.2  # of the largest piece
_PINHOLE_SHARE = 0.02  # of the whole mask


@dataclass(frozen=True)
class Candidates:
    """SAM's single answer first, then its three readings of an ambiguous prompt."""

    logits: np.ndarray  # (4, height, width) float32, above zero inside
    scores: np.ndarray  # (4,) SAM's own estimate of each mask's IoU


def choose(candidates: Candidates, prompts: Prompts) -> np.ndarray:
    """The logits of the best of the candidates that contradict the fewest clicks."""
    inside = candidates.logits > 0
    rows, columns = _cells(prompts.points, inside[0])
    contradictions = (inside[:, rows, columns] != prompts.positive).sum(axis=1)
    empty = ~inside.any(axis=(1, 2))
    return candidates.logits[np.lexsort((-candidates.scores, contradictions, empty))[0]]


def tidy(logits: np.ndarray, prompts: Prompts) -> np.ndarray:
    """Without specks and pinholes that no click asked for, and clear of negative clicks."""
    rows, columns = _cells(prompts.points, logits)
    clicked = np.zeros(logits.shape, dtype=bool)
    clicked[rows[prompts.positive], columns[prompts.positive]] = True
    refused = rows[~prompts.positive], columns[~prompts.positive]

    inside = logits > 0
    # Whether a piece is thin is judged where the user clicked, not on a blob elsewhere.
    thin = _radius(_without_specks(inside, inside, clicked, share=2)) <= _THIN_RADIUS
    groups = _grown(inside, _GAP) if thin else inside
    wanted = _without_specks(inside, groups, clicked, share=_SPECK_SHARE)
    if not thin:  # a loop in a crack is no pinhole
        wanted |= _pinholes(wanted, refused)
    logits = np.where(wanted == inside, logits, np.where(wanted, 1, -1) * (np.abs(logits) + 1))

    # SAM often overrules a negative click deep inside an object.
    y, x = np.indices(logits.shape)
    for row, column in zip(*refused, strict=True):
        if logits[row, column] > 0:
            logits = np.minimum(logits, 4 * (np.hypot(y - row, x - column) - _DENT_RADIUS))
    return logits.astype(np.float32)


def to_patch(logits: np.ndarray, crop: Crop) -> Patch:
    """Interpolates only around the mask, which keeps a click on a large photo quick."""
    x, y, width, height = cv2.boundingRect((logits > 0).view(np.uint8))
    crop_width, crop_height = crop[2] - crop[0], crop[3] - crop[1]
    step_x, step_y = logits.shape[1] / crop_width, logits.shape[0] / crop_height
    left, right = _pixel_span(x, width, step_x, crop_width)
    top, bottom = _pixel_span(y, height, step_y, crop_height)
    pixel_to_cell = np.array(
        [[step_x, 0, (left + 0.5) * step_x - 0.5], [0, step_y, (top + 0.5) * step_y - 0.5]]
    )
    fine = cv2.warpAffine(
        logits,
        pixel_to_cell,
        (right - left, bottom - top),
        flags=cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP,
        borderMode=cv2.BORDER_REPLICATE,
    )
    pixels = fine > 0
    x, y, width, height = cv2.boundingRect(pixels.view(np.uint8))
    return Patch(crop[1] + top + y, crop[0] + left + x, pixels[y : y + height, x : x + width])


def _pixel_span(first_cell: int, cells: int, step: float, limit: int) -> tuple[int, int]:
    start, stop = (first_cell - 0.5) / step, (first_cell + cells + 0.5) / step
    return max(0, math.floor(start)), min(limit, math.ceil(stop))


def _cells(fractions: np.ndarray, grid: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    cells = np.minimum(fractions[:, ::-1] * grid.shape, np.subtract(grid.shape, 1)).astype(int)
    return cells[:, 0], cells[:, 1]


def _grown(mask: Mask, side: int) -> Mask:
    return cv2.dilate(mask.view(np.uint8), np.ones((side, side), np.uint8)) > 0


def _radius(mask: Mask) -> float:
    return float(cv2.distanceTransform(mask.view(np.uint8), cv2.DIST_L2, 3).max())


def _without_specks(inside: Mask, groups: Mask, clicked: Mask, *, share: float) -> Mask:
    """Keeps the groups beside a click, or else the largest, and any with `share` of their area."""
    count, labels = cv2.connectedComponents(groups.view(np.uint8))
    areas = np.bincount(labels[inside], minlength=count)
    near_click = np.setdiff1d(labels[_grown(clicked, 3)], [0])
    anchors = near_click if near_click.size else np.array([areas.argmax()])
    kept = areas >= share * areas[anchors].max()
    kept[anchors] = True
    return inside & kept[labels]


def _pinholes(mask: Mask, refused: tuple[np.ndarray, np.ndarray]) -> Mask:
    outside = np.pad(~mask, 1, constant_values=True)
    _, labels = cv2.connectedComponents(outside.view(np.uint8), connectivity=4)
    small = np.bincount(labels.ravel()) < _PINHOLE_SHARE * mask.sum()
    small[labels[0, 0]] = False
    labels = labels[1:-1, 1:-1]
    small[labels[refused]] = False
    return small[labels]
