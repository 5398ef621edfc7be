import cv2
import numpy as np
import pytest

from tonguelab.evaluation.metrics import Confusion
from tonguelab.models.geometry import WHOLE, resized
from tonguelab.models.search import find_tongue

SIZE = (900, 1200)


def disc(centre, radius):
    return cv2.circle(np.zeros(SIZE, np.float32), centre, radius, 1, -1)


def search(truth, *, logit=8, blind_below=0.0, least_strength=0):
    """With a network of 64 px, which overlooks what covers too little of its view."""
    windows = []

    def look(window):
        windows.append(window)
        cover = resized(truth[window], (64, 64))
        return np.where((cover > 0.5) & (cover.mean() >= blind_below), logit, -8).astype(np.float32)

    return find_tongue(look, look(WHOLE), SIZE, 0.8, least_strength), len(windows)


@pytest.mark.parametrize(
    ("centre", "radius", "blind_below", "most_looks"),
    [
        ((600, 450), 420, 0, 1),  # fills the frame
        ((600, 450), 150, 0, 2),
        ((30, 860), 60, 0, 3),  # cut by the photo's corner
        ((1000, 200), 40, 0.01, 12),  # shows only in a tile
        ((880, 450), 70, 0.02, 5),  # across the edge of the first tile
    ],
)
def test_a_tongue_of_any_size_is_outlined_closely(centre, radius, blind_below, most_looks):
    truth = disc(centre, radius)
    found, looks = search(truth, blind_below=blind_below)
    mask = np.zeros(SIZE, bool)
    mask[found.window] = resized(found.logits, mask[found.window].shape) > 0
    assert Confusion.of(truth > 0, mask).iou > 0.95
    assert looks <= most_looks


@pytest.mark.parametrize(("radius", "logit"), [(0, 8), (12, 8), (200, 1), (900, 8)])
def test_nothing_a_speck_a_doubtful_patch_or_an_edgeless_surface_is_no_tongue(radius, logit):
    assert search(disc((600, 450), radius), logit=logit)[0] is None


@pytest.mark.parametrize(
    ("radius", "logit", "kept"), [(100, 7, False), (100, 9, True), (420, 7, True)]
)
def test_only_a_small_find_must_be_strong(radius, logit, kept):
    found, _ = search(disc((600, 450), radius), logit=logit, least_strength=8)
    assert (found is not None) == kept
