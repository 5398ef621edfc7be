import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from skimage.color import rgb2lab

from tonguelab.analysis.closeup import CloseUp
from tonguelab.analysis.coating import separate_coating

BODY, WHITE, YELLOW = (200, 110, 120), (215, 195, 190), (205, 180, 110)


def coated(share, colour=WHITE, gain=1):
    y, x = np.indices((500, 400))
    area = ((x - 200) / 150) ** 2 + ((y - 250) / 200) ** 2  # of the ellipse through each pixel
    rgb = np.where((area < share)[..., None], colour, BODY) * gain
    return separate_coating(CloseUp.of(rgb.astype(np.uint8), area < 1))


@given(st.floats(0.05, 0.7), st.sampled_from([WHITE, YELLOW]))
def test_a_patch_of_known_size_and_colour_is_recovered(share, colour):
    found = coated(share, colour)
    assert found.share == pytest.approx(share, abs=0.035)
    assert found.body_colour == pytest.approx(rgb2lab(np.uint8(BODY)), abs=0.5)
    assert found.coating_colour == pytest.approx(rgb2lab(np.uint8(colour)), abs=0.5)


def test_a_bare_tongue_has_no_coating_colour():
    assert coated(0).share == 0
    assert list(coated(0).row()) == ["coating_share", "body_l", "body_a", "body_b"]


@pytest.mark.parametrize("gain", [0.5, (1.1, 0.9, 0.7), (0.8, 1, 1.1)])
def test_the_share_does_not_depend_on_the_light(gain):
    assert coated(0.4, gain=gain).share == pytest.approx(coated(0.4).share, abs=0.01)
