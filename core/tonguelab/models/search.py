"""Finding a tongue of any size with a network that sees a small square."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import product

import cv2
import numpy as np

from tonguelab.arrays import Size
from tonguelab.models.geometry import Window

Look = Callable[[Window], np.ndarray]  # the network's logits for a part of the photo

_MARGIN = 0.2  # around the tongue in a closer look, as a share of its longer side
_CLOSE_ENOUGH = 0.6  # of a window's area, taken up by the tongue and its margin
_MOST_CLOSER_LOOKS = 3
_FEWEST_PIXELS = 32  # across a tongue; anything may pass for a smaller one
_SMALLEST_TILED_SIDE = 512  # tiles of a smaller photo show the network nothing new
_FULLEST_VIEW = 0.98  # without an edge in view, any cracked surface may pass for a tongue
_SMALL_VIEW = 0.4  # of the photo's area
_CLEAR_LEAD = 1.2  # over the least strength, at which the search need not go on
_HINT, _SURE = -2, 2  # logits


@dataclass(frozen=True)
class Sighting:
    window: Window
    logits: np.ndarray

    def confidence(self) -> float:
        """Of the pixels that might be tongue, the share of which the network is sure."""
        sure, hinted = (int(np.count_nonzero(self.logits > cut)) for cut in (_SURE, _HINT))
        return sure / max(1, hinted)

    def strength(self) -> float:
        """The median logit inside the outline."""
        return float(np.median(self.logits[self.logits > 0]))

    def shows_an_edge(self) -> bool:
        return float(np.mean(self.logits > 0)) < _FULLEST_VIEW

    def box(self, cut: float) -> np.ndarray | None:
        """The largest piece above `cut`, as [[top, left], [bottom, right]] in the photo."""
        _, _, pieces, _ = cv2.connectedComponentsWithStats((self.logits > cut).view(np.uint8))
        if len(pieces) == 1:
            return None
        left, top, width, height, _ = max(pieces[1:], key=lambda piece: piece[cv2.CC_STAT_AREA])
        first, last = _corners(self.window)
        corners = np.array([[top, left], [top + height, left + width]])
        return first + corners * (last - first) / self.logits.shape


def find_tongue(
    look: Look, whole: np.ndarray, size: Size, least: float, least_strength: float = 0
) -> Sighting | None:
    """The best sighting with a confidence of `least`. `whole` holds the whole photo's logits.

    A photo has many small things that might pass for a tongue, so those need `least_strength` too.
    """
    doubtful = []
    for each in sightings(look, whole, size):
        if each.shows_an_edge() and each.confidence() >= least:
            is_small = np.ptp(_corners(each.window), axis=0).prod() < _SMALL_VIEW * np.prod(size)
            if not is_small or each.strength() >= _CLEAR_LEAD * least_strength:
                return each
            if each.strength() >= least_strength:
                doubtful.append(each)
    return max(doubtful, key=Sighting.strength, default=None)


def sightings(look: Look, whole: np.ndarray, size: Size) -> Iterator[Sighting]:
    """Close views of what might be a tongue: from the whole photo, and then from its tiles."""
    if found := _approach(look, Sighting(_window(np.array([(0, 0), size])), whole), size):
        yield found
    if max(size) < _SMALLEST_TILED_SIDE:
        return
    for corner in product((0.25, 0, 0.5), repeat=2):
        tile = _window(np.array([corner, np.add(corner, 0.5)]) * size)
        if found := _approach(look, Sighting(tile, look(tile)), size):
            yield found


def _approach(look: Look, sighting: Sighting, size: Size) -> Sighting | None:
    """Move the window until it holds the whole tongue and little else."""
    for looks in range(_MOST_CLOSER_LOOKS + 1):
        if (box := sighting.box(0 if looks else _HINT)) is None:
            return None
        seen, wanted = _corners(sighting.window), _grown(box, _MARGIN, size)
        rim = _grown(box, 0.02, size)
        cut_off = (rim[0] < seen[0]).any() or (rim[1] > seen[1]).any()
        far = np.prod(wanted[1] - wanted[0]) < _CLOSE_ENOUGH * np.prod(seen[1] - seen[0])
        if not (cut_off or far) or looks == _MOST_CLOSER_LOOKS:
            break
        sighting = Sighting(_window(wanted), look(_window(wanted)))
    return None if cut_off or box is None or max(box[1] - box[0]) < _FEWEST_PIXELS else sighting


def _grown(box: np.ndarray, margin: float, size: Size) -> np.ndarray:
    return (box + margin * max(box[1] - box[0]) * np.array([[-1], [1]])).clip(0, size)


def _corners(window: Window) -> np.ndarray:
    return np.array([[axis.start for axis in window], [axis.stop for axis in window]])


def _window(box: np.ndarray) -> Window:
    (top, left), (bottom, right) = np.floor(box[0]), np.ceil(box[1])
    return slice(int(top), int(bottom)), slice(int(left), int(right))
