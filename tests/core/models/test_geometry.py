import cv2
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from tonguelab.models.geometry import one_tongue, resized_mask


@given(st.integers(0, 899), st.integers(0, 899), st.sampled_from([64, 256, 384]))
def test_a_one_pixel_line_survives_shrinking_in_one_piece(top, bottom, size):
    mask = cv2.line(np.zeros((1200, 900), np.uint8), (top, 0), (bottom, 1199), 1).view(bool)
    small = resized_mask(mask, (size, size))
    assert small.any(axis=1).all()
    assert cv2.connectedComponents(small.view(np.uint8))[0] == 2


@pytest.mark.parametrize("size", [(64, 64), (128, 900), (900, 900)])
def test_a_wide_shape_keeps_its_area(size):
    mask = cv2.circle(np.zeros((600, 800), np.uint8), (400, 300), 200, 1, -1).view(bool)
    assert resized_mask(mask, size).mean() == pytest.approx(mask.mean(), rel=0.02)


def test_a_tongue_is_one_piece_without_holes_and_never_a_speck():
    body, speck, hole = np.zeros((3, 200, 200), bool)
    body[50:150, 50:150] = speck[:5, :5] = hole[90:99, 90:99] = True
    assert (one_tongue(body & ~hole | speck) == body).all()
    assert not one_tongue(speck).any()
