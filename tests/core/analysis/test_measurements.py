import math

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays
from skimage import morphology

from tonguelab.analysis.measurements import measure
from tonguelab.analysis.thinning import thin
from tonguelab.shapes import Stroke

SIZE = (400, 400)


def line(*points, width=5, size=SIZE):
    return Stroke(points, [width] * len(points)).mask(size)


@given(arrays(bool, (14, 14)))
def test_thinning_agrees_with_scikit_image(mask):
    assert (thin(mask) == morphology.thin(mask)).all()


@given(st.integers(0, 179), st.integers(3, 12), st.integers(100, 180))
def test_a_straight_crack_measures_as_drawn(angle, width, length):
    end = 200 + length * math.cos(math.radians(angle)), 200 - length * math.sin(math.radians(angle))
    (crack,) = measure(line((200, 200), end, width=width)).cracks
    assert crack.length_px == pytest.approx(length + width, rel=0.04)
    assert crack.width_px == pytest.approx(width, abs=0.8)
    assert abs((crack.angle - angle + 90) % 180 - 90) < 1


@pytest.mark.parametrize(
    ("mask", "length"),
    [
        (line((200, 50), (200, 350)) | line((200, 200), (300, 200)), 405),
        (
            line(*[(200 + 100 * math.cos(t), 200 + 100 * math.sin(t)) for t in np.r_[0:6.3:0.05]]),
            630,
        ),
        (line((100, 100), (1700, 1300), width=30, size=(1400, 1800)), 2030),
    ],
    ids=["branched", "ring", "large"],
)
def test_length_follows_the_whole_centre_line(mask, length):
    (crack,) = measure(mask).cracks
    assert crack.length_px == pytest.approx(length, rel=0.03)


def test_sizes_are_relative_to_the_tongue_and_specks_are_not_counted():
    tongue, cracks = np.zeros((2, *SIZE), bool)
    tongue[50:350, 100:300] = True
    cracks[100:200, 150:154] = cracks[250:252, 150:200] = cracks[300, 200] = cracks[5, :] = True
    found = measure(cracks, tongue)
    assert [crack.direction for crack in found.cracks] == ["vertical", "horizontal"]
    assert found.total_length == pytest.approx(0.75, abs=0.01)
    assert found.cracks[0].width == pytest.approx(0.02, abs=0.001)
    assert found.area_share == pytest.approx(501 / 60_000)


def test_a_smooth_tongue_measures_zero():
    row = measure(np.zeros(SIZE, bool), np.ones(SIZE, bool)).row()
    assert row["crack_count"] == row["crack_length"] == row["crack_width"] == 0


TRUNK = line((200, 50), (200, 350), width=7)
PINHOLED = TRUNK.copy()
PINHOLED[100:300:20, 200] = False


@pytest.mark.parametrize(
    ("mask", "branches"),
    [
        (TRUNK, 0),
        (PINHOLED, 0),
        (TRUNK | line((200, 200), (204, 200), width=3), 0),
        (TRUNK | line((200, 200), (260, 170)), 1),
        (TRUNK | line((140, 200), (260, 200)), 2),
        (TRUNK | line((200, 100), (260, 150), (200, 200)), 2),
        (TRUNK | line((200, 100), (260, 80)) | line((140, 200), (260, 200)), 3),
    ],
    ids=["plain", "pinholes", "rough edge", "fork", "crossing", "loop", "fishbone"],
)
def test_branches_are_counted(mask, branches):
    assert [crack.branches for crack in measure(mask).cracks] == [branches]


@pytest.mark.parametrize(
    ("points", "region"),
    [
        ([(200, 140), (200, 270)], "centre"),
        ([(200, 80), (200, 250)], "centre"),
        ([(170, 80), (230, 80)], "root"),
        ([(200, 310), (200, 340)], "tip"),
        ([(115, 180), (115, 220)], "sides"),
        ([(262, 260), (258, 280)], "sides"),
    ],
)
def test_a_crack_is_in_the_region_that_holds_most_of_it(points, region):
    y, x = np.indices(SIZE)
    tongue = ((x - 200) / 100) ** 2 + ((y - 200) / 150) ** 2 < 1
    assert [crack.region for crack in measure(line(*points), tongue).cracks] == [region]


def test_a_crack_inside_a_ring_is_a_crack_of_its_own():
    ring = line((100, 100), (300, 100), (300, 300), (100, 300), (100, 100))
    _, inner = measure(ring | line((150, 200), (250, 200))).cracks
    assert inner.centre == pytest.approx((200, 200), abs=1)
    assert inner.length_px == pytest.approx(105, abs=3)


def test_a_scale_gives_millimetres():
    tongue, cracks = np.zeros((2, *SIZE), bool)
    tongue[50:350, 100:300] = cracks[100:200, 150:154] = True
    found = measure(cracks, tongue)
    row, its_row = found.row(mm_per_px=0.2), found.cracks[0].row(mm_per_px=0.2)
    assert row["reference_width_mm"] == pytest.approx(40)
    assert [row["crack_length_mm"], its_row["length_mm"]] == pytest.approx([20, 20], rel=0.03)
    assert [row["crack_width_mm"], its_row["width_mm"]] == pytest.approx([0.8, 0.8], rel=0.03)
