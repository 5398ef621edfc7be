import cv2
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from tonguelab.assist.sam.geometry import Prompts
from tonguelab.assist.sam.masks import Candidates, choose, tidy, to_patch


def logits(*windows, holes=(), strength=5):
    values = np.full((100, 100), -5, dtype=np.float32)
    for window in windows:
        values[window] = strength
    for window in holes:
        values[window] = -5
    return values


def clicks(*positive, negative=()):
    points = np.add([*positive, *negative], 0.5).tolist()
    signs = [True] * len(positive) + [False] * len(negative)
    return Prompts.checked(points, signs, None).within((0, 0, 100, 100))


BLOB, FACE = np.s_[30:70, 30:70], np.s_[5:95, 5:95]
SPECK, PINHOLE = np.s_[5:7, 5:7], np.s_[40:42, 40:42]
DASHES = [np.s_[50, 10:60], np.s_[50, 63:66], np.s_[51, 69:71]]
LOOP = logits(np.s_[50, 0:100], np.s_[0:100, 20], np.s_[49:52, 60:63], holes=[np.s_[50, 61]])


@pytest.mark.parametrize(
    ("face", "prompts", "winner"),
    [
        (logits(FACE), clicks((50, 50)), 0),
        (logits(FACE, strength=0.5), clicks((50, 50)), 1),  # hazy
        (logits(), clicks((2, 2)), 1),
        (logits(FACE), clicks((50, 50), negative=[(15, 15)]), 1),
    ],
)
def test_the_best_crisp_mask_that_agrees_with_the_clicks_wins(face, prompts, winner):
    candidates = Candidates(np.stack([face, logits(BLOB)]), np.array([0.9, 0.8]))
    assert np.array_equal(choose(candidates, prompts), candidates.logits[winner])


def test_a_click_on_the_rim_does_not_swap_the_object():
    candidates = Candidates(np.stack([logits(FACE), logits(BLOB)]), np.array([0.3, 0.9]))
    assert np.array_equal(choose(candidates, clicks((50, 50), (71, 50))), logits(BLOB))


@pytest.mark.parametrize(
    ("raw", "prompts", "expected"),
    [
        (logits(BLOB, SPECK, holes=[PINHOLE]), clicks((50, 50)), logits(BLOB)),
        (logits(BLOB, SPECK), Prompts.checked([], [], (0, 0, 1, 1)), logits(BLOB)),
        (logits(*DASHES, SPECK), clicks((20, 51)), logits(*DASHES)),
        (logits(BLOB, SPECK), clicks((50, 50), (5, 5)), None),
        (logits(BLOB, holes=[PINHOLE]), clicks((50, 50), negative=[(40, 40)]), None),
        (logits(BLOB, holes=[np.s_[35:48, 35:48]]), clicks((60, 60)), None),
        (LOOP, clicks((30, 50)), None),
        (logits(), clicks((50, 50)), None),
    ],
)
def test_only_stray_specks_and_pinholes_go(raw, prompts, expected):
    assert np.array_equal(tidy(raw, prompts) > 0, (raw if expected is None else expected) > 0)


def test_a_negative_click_that_sam_overrules_is_cut_out():
    inside = tidy(logits(BLOB), clicks((60, 60), negative=[(40, 45)])) > 0
    assert not inside[45, 40] and inside.sum() > 1550


@given(st.integers(0, 999), st.integers(20, 400), st.integers(20, 400))
def test_a_patch_equals_the_whole_upsampled_mask(seed, width, height):
    random = np.random.default_rng(seed)
    values = np.full((28, 28), -1, dtype=np.float32)
    y, x = random.integers(0, 24, 2)
    values[y : y + 4, x : x + 4] = random.normal(1, 3, (4, 4))
    canvas = np.zeros((height + 7, width + 9), dtype=bool)
    to_patch(values, (9, 7, width + 9, height + 7)).paint(canvas, True)
    whole = cv2.resize(values, (width, height))
    decided = np.abs(whole) > 0.3  # OpenCV 4 warps at 1/32 of a cell
    assert np.array_equal(canvas[7:, 9:][decided], whole[decided] > 0)


def test_no_mask_is_an_empty_patch():
    assert to_patch(logits(), (0, 0, 4000, 3000)).pixels.size == 0
