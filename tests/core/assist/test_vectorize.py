import cv2
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays

from tonguelab.assist.polylines import nearest_point
from tonguelab.assist.vectorize import mask_to_shapes, mask_to_strokes
from tonguelab.raster import label_mask
from tonguelab.shapes import Stroke

SIZE = (200, 260)
RADIUS = np.hypot(*(np.indices(SIZE) - np.array([100, 130])[:, None, None]))


def line(*points, width=5):
    return Stroke(points, np.broadcast_to(width, len(points))).mask(SIZE)


def drawn(strokes, size=SIZE):
    return label_mask([stroke.to_shape() for stroke in strokes], "crack", size)


def iou(a, b):
    return (a & b).sum() / (a | b).sum()


TRUNK = line((20, 100), (130, 90), (240, 110), width=7)
RING = abs(RADIUS - 60) < 3


@pytest.mark.parametrize(
    ("mask", "count"),
    [
        (line((20, 30.5), (200, 30.5), width=1), 1),
        (line((20, 30), (200, 150), width=[3, 20]), 1),
        (line((-10, 3), (300, 3), width=6), 1),
        (TRUNK | line((100, 93), (100, 87), width=3), 1),
        (TRUNK | line((130, 90), (170, 20)), 2),
        (TRUNK | line((60, 20), (200, 20)), 2),
        (RING, 1),
        (RING | line((190, 100), (250, 100)), 2),
        (RING | line((70, 100), (190, 100)), 2),
    ],
    ids=["hairline", "taper", "edge", "spur", "branch", "apart", "ring", "lasso", "barred ring"],
)
def test_lines_become_few_strokes_with_the_same_pixels(mask, count):
    strokes = mask_to_strokes(mask)
    assert len(strokes) == count
    assert iou(drawn(strokes), mask) > 0.85
    assert sum(len(stroke.points) for stroke in strokes) < 40


def test_a_branch_ends_on_its_parent():
    parent, branch = mask_to_strokes(TRUNK | line((130, 90), (170, 20)))
    gaps = [np.hypot(*(nearest_point(parent.points, end) - end)) for end in branch.points[[0, -1]]]
    assert np.ptp(parent.points[:, 0]) > 210
    assert min(gaps) < 1e-6


def test_an_empty_mask_gives_nothing():
    empty = np.zeros(SIZE, dtype=bool)
    assert mask_to_strokes(empty) == mask_to_shapes(empty, label="crack") == []


@pytest.mark.parametrize(
    ("mask", "kinds", "least_iou"),
    [
        (RADIUS < 80, ["polygon"], 0.985),
        (np.ones(SIZE, dtype=bool), ["polygon"], 1),
        (TRUNK, ["linestrip"], 0.9),
        ((RADIUS < 80) & (RADIUS > 5), ["mask"], 1),
        (np.random.default_rng(0).random(SIZE) < 0.05, ["mask"], 1),
        (
            (RADIUS < 40) | line((10, 10), (250, 10)) | line((5, 190), width=1),
            ["polygon", "linestrip", "mask"],
            0.95,
        ),
    ],
    ids=["blob", "everything", "thin", "hole", "specks", "mixed"],
)
def test_each_part_gets_the_kind_of_shape_that_fits_it(mask, kinds, least_iou):
    shapes = mask_to_shapes(mask, label="tongue", left=30, top=7, author="model:a")
    placed = np.pad(mask, ((7, 0), (30, 0)))
    assert [shape.shape_type for shape in shapes] == kinds
    assert all(shape.author == "model:a" and len(shape.points) < 60 for shape in shapes)
    assert iou(label_mask(shapes, "tongue", placed.shape), placed) >= least_iou


def test_a_blob_keeps_a_thin_tail():
    tail = line((130, 100.5), (255, 100.5), width=1)
    shapes = mask_to_shapes((RADIUS < 70) | tail, label="crack")
    assert label_mask(shapes, "crack", SIZE)[tail].mean() > 0.95


@given(arrays(bool, (9, 12)), st.sampled_from([1, 2, 5]))
def test_no_part_is_dropped_or_fattened(cells, zoom):
    mask = cells.repeat(zoom, axis=0).repeat(zoom, axis=1)
    shapes = label_mask(mask_to_shapes(mask, label="crack"), "crack", mask.shape)
    strokes = drawn(mask_to_strokes(mask), mask.shape)
    count, parts = cv2.connectedComponents(mask.view(np.uint8))
    assert abs(shapes.sum() - mask.sum()) <= 0.1 * mask.sum()
    for number in range(1, count):
        assert shapes[parts == number].mean() >= 0.8
        assert strokes[parts == number].any()


@pytest.mark.parametrize(
    ("mask", "kind"),
    [
        (RADIUS < 80, "polygon"),
        (line((20, 30), (200, 150)), "linestrip"),
        ((RADIUS < 80) & (RADIUS > 9), "mask"),
    ],
)
def test_a_coarse_mask_is_placed_and_enlarged(mask, kind):
    shapes = mask_to_shapes(mask, label="crack", left=7, top=11, scale=3)
    expected = np.pad(mask.repeat(3, 0).repeat(3, 1), ((11, 0), (7, 0)))
    found = label_mask(shapes, "crack", expected.shape)
    assert [shape.shape_type for shape in shapes] == [kind]
    assert (found & expected).sum() / (found | expected).sum() > 0.85
