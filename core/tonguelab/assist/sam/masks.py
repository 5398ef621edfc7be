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
_SLACK = 2
_DENT_RADIUS = 2.5
_SPECK_SHARE = 0.2  # of the piece that was clicked on, or else of the largest
_PINHOLE_SHARE = 0.02  # of the whole mask


@dataclass(frozen=True)
class Candidates:
    """SAM's several readings of one prompt."""

    logits: np.ndarray  # (n, height, width) float32, above zero inside
    scores: np.ndarray  # (n,) SAM's own estimate of each mask's IoU


def choose(candidates: Candidates, prompts: Prompts) -> np.ndarray:
    """The logits of the best of the candidates that contradict the fewest clicks."""
    logits = candidates.logits
    # SAM's own score also rates a hazy blend of tongue and face highly; a crisp edge tells more.
    crispness = (logits > 1).sum(axis=(1, 2)) / (logits > -1).sum(axis=(1, 2)).clip(1)
    empty = logits.max(axis=(1, 2)) <= 0
    ranking = np.lexsort((-candidates.scores * crispness, _contradictions(logits, prompts), empty))
    return logits[ranking[0]]


def tidy(logits: np.ndarray, prompts: Prompts) -> np.ndarray:
    """Without specks and pinholes that no click asked for, and clear of negative clicks."""
    rows, columns = _cells(prompts.points, logits)
    clicked = np.zeros(logits.shape, dtype=bool)
    clicked[rows[prompts.positive], columns[prompts.positive]] = True
    refused = rows[~prompts.positive], columns[~prompts.positive]

    inside = logits > 0
    # Whether a piece is thin is judged where the user clicked, not on a blob elsewhere.
    thin = _radius(_without_specks(inside, inside, clicked, share=math.inf)) <= _THIN_RADIUS
    groups = _grown(inside, _GAP) if thin else inside
    wanted = _without_specks(inside, groups, clicked, share=_SPECK_SHARE)
    if not thin:  # a loop in a crack is no pinhole
        wanted |= _pinholes(wanted, refused)
    logits = np.where(wanted == inside, logits, np.where(wanted, 1, -1) * (np.abs(logits) + 1))
    return _dented(logits.astype(np.float32), prompts)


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


def _contradictions(logits: np.ndarray, prompts: Prompts) -> np.ndarray:
    """A click that a mask's edge just misses does not count, or it would favour a wilder mask."""
    counts = np.zeros(len(logits), dtype=int)
    for y, x, positive in zip(*_cells(prompts.points, logits[0]), prompts.positive, strict=True):
        around = logits[:, max(0, y - _SLACK) : y + _SLACK + 1, max(0, x - _SLACK) : x + _SLACK + 1]
        counts += ((around > 0) != positive).all(axis=(1, 2))
    return counts


def _dented(logits: np.ndarray, prompts: Prompts) -> np.ndarray:
    """Cuts a small disc round each negative click that SAM overruled."""
    rows, columns = np.indices(logits.shape)
    for x, y in prompts.points[~prompts.positive] * logits.shape[::-1] - 0.5:
        if cv2.getRectSubPix(logits, (1, 1), (x, y)).item() > 0:
            disc = np.hypot(columns - x, rows - y) - _DENT_RADIUS
            logits = np.where(disc < 1, np.minimum(logits, 4 * disc), logits).astype(np.float32)
    return logits


def _grown(mask: Mask, side: int) -> Mask:
    return cv2.dilate(mask.view(np.uint8), np.ones((side, side), np.uint8)) > 0


def _radius(mask: Mask) -> float:
    return float(cv2.distanceTransform(mask.view(np.uint8), cv2.DIST_L2, 3).max())


def _without_specks(inside: Mask, groups: Mask, clicked: Mask, *, share: float) -> Mask:
    """Keeps the groups beside a click, or else the largest, and any with `share` of their area."""
    # Cells that touch only at a corner come apart when they are enlarged.
    count, labels = cv2.connectedComponents(groups.view(np.uint8), connectivity=4)
    areas = np.bincount(labels[inside], minlength=count)
    near_click = np.setdiff1d(labels[_grown(clicked, 3)], [0])
    anchors = near_click if near_click.size else np.array([areas.argmax()])
    kept = areas >= share * max(1, areas[anchors].max())
    kept[anchors] = True
    return inside & kept[labels.astype(int)]


def _pinholes(mask: Mask, refused: tuple[np.ndarray, np.ndarray]) -> Mask:
    outside = np.pad(~mask, 1, constant_values=True)
    _, labels = cv2.connectedComponents(outside.view(np.uint8), connectivity=4)
    small = np.bincount(labels.ravel()) < _PINHOLE_SHARE * mask.sum()
    small[labels[0, 0]] = False
    holes = labels[1:-1, 1:-1].astype(int)
    small[holes[refused]] = False
    return small[holes]
