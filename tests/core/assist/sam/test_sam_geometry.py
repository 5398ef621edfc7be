import math

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tonguelab import TongueLabError
from tonguelab.assist.sam.geometry import Framing, Prompts

SIZE = (3000, 4000)
VIEW = (1000, 1000, 1800, 1600)
coordinate = st.floats(-500, 2500)


def framing(view, *points):
    return Framing.of(view, Prompts.checked(points, [True] * len(points), None))


@given(
    st.tuples(st.integers(1, 2000), st.integers(1, 2000)),
    st.none() | st.tuples(coordinate, coordinate, coordinate, coordinate),
    st.tuples(coordinate, coordinate),
)
def test_a_crop_lies_in_the_photo_and_serves_its_own_request(size, view, point):
    request = framing(view, point)
    left, top, right, bottom = crop = request.crop(size)
    assert 0 <= left < right <= size[1] and 0 <= top < bottom <= size[0]
    assert request.is_served_by(crop, size)


@pytest.mark.parametrize(
    ("view", "point", "reused"),
    [
        ((1050, 1030, 1850, 1630), (1400, 1300), True),  # a small pan
        ((1050, 1040, 1750, 1560), (1400, 1300), True),  # a small zoom
        ((1400, 1000, 2200, 1600), (1500, 1300), False),
        ((1200, 1150, 1600, 1450), (1400, 1300), False),
        (VIEW, (1870, 1300), False),  # a click just beyond the crop
        (None, (1400, 1300), False),
    ],
)
def test_an_encoding_is_reused_while_the_view_stays_close(view, point, reused):
    assert framing(view, point).is_served_by(Framing.of(VIEW).crop(SIZE), SIZE) == reused


def test_prompts_outside_the_view_widen_it():
    left, top, right, bottom = framing(VIEW, (300, 2500)).crop(SIZE)
    assert left < 300 and top < 1000 and 1800 < right < 4000 and bottom > 2500


def test_a_box_may_be_dragged_backwards_and_beyond_the_photo():
    prompts = Prompts.checked([], [], (150, 80, 50, -20)).within((0, 0, 100, 100))
    assert prompts.corners.tolist() == [[0.5, 0], [1, 0.8]]


@pytest.mark.parametrize(
    ("points", "positive", "message"),
    [
        ([], [], "Click on the object"),
        ([(1, 1)], [False], "Click on the object"),
        ([(1, 1)], [], "positive or negative"),
        ([(math.nan, 1)], [True], "finite"),
    ],
)
def test_useless_prompts_are_refused(points, positive, message):
    with pytest.raises(TongueLabError, match=message):
        Prompts.checked(points, positive, None)
