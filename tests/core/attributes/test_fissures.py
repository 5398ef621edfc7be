import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from tonguelab.attributes.fissures import GRADES, agree_with_mask

TONGUE = np.ones((200, 200), bool)


def cracks(lines, length=100):
    mask = np.zeros_like(TONGUE)
    for line in range(lines):
        mask[20 : 20 + length, 10 + 9 * line : 13 + 9 * line] = True
    return mask


@pytest.mark.parametrize(
    ("mask", "possible"),
    [
        (cracks(0), {"none"}),
        (cracks(1, length=1), {"none"}),
        (cracks(2), {"light", "severe"}),
        (cracks(20), {"severe"}),
    ],
    ids=["empty", "speck", "one crack", "many cracks"],
)
@given(logits=st.lists(st.floats(-800, 0), min_size=3, max_size=3))
def test_the_grade_never_contradicts_the_mask(mask, possible, logits):
    chances = agree_with_mask(np.exp(logits - np.logaddexp.reduce(logits)), mask, TONGUE)
    assert GRADES[chances.argmax()] in possible
    assert chances.sum() == pytest.approx(1)


@pytest.mark.parametrize(("chances", "grade"), [((0.8, 0.1, 0.1), 0), ((0.1, 0.8, 0.1), 1)])
def test_the_network_decides_about_a_faint_mark(chances, grade):
    assert agree_with_mask(np.array(chances), cracks(1, length=16), TONGUE).argmax() == grade


@pytest.mark.parametrize(("mask", "grade"), [(cracks(1, length=70), 1), (cracks(2), 2)])
def test_the_length_settles_a_doubt_between_light_and_severe(mask, grade):
    assert agree_with_mask(np.array([0.1, 0.45, 0.45]), mask, TONGUE).argmax() == grade


def test_cracks_beside_the_tongue_do_not_count():
    tongue = TONGUE.copy()
    tongue[:, :100] = False
    assert agree_with_mask(np.array([0.1, 0.8, 0.1]), cracks(5), tongue).argmax() == 0
