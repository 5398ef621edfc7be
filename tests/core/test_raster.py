import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays
from PIL import Image, ImageDraw
from scipy import ndimage

from tonguelab.raster import label_mask, painting_order, shape_mask
from tonguelab.shapes import Shape, Stroke

SIZE = (60, 80)
coordinates = st.integers(-300, 1100).map(lambda tenths: tenths / 10)
points = st.tuples(coordinates, coordinates)
inner_points = st.tuples(st.floats(2, 78), st.floats(2, 58))


def box(label, left, top, right, bottom):
    return Shape(label=label, shape_type="rectangle", points=[(left, top), (right, bottom)])


@given(st.lists(points, min_size=3, max_size=9))
def test_polygon_matches_pillow_on_the_whole_photo(corners):
    expected = Image.new("L", SIZE[::-1])
    ImageDraw.Draw(expected).polygon(corners, fill=1, outline=1)
    assert (shape_mask(Shape(label="a", points=corners), SIZE) == np.array(expected, bool)).all()


@given(st.lists(points, min_size=2, max_size=6))
def test_line_without_a_width_is_drawn_as_labelme_draws_it(vertices):
    expected = Image.new("L", SIZE[::-1])
    ImageDraw.Draw(expected).line(vertices, fill=1, width=10, joint="curve")
    line = Shape(label="a", shape_type="linestrip", points=vertices)
    assert (shape_mask(line, SIZE) == np.array(expected, bool)).all()


@pytest.mark.parametrize("width", [1, 2, 3, 4, 7])
@pytest.mark.parametrize("y", [30, 30.25, 30.5])
def test_stroke_is_as_wide_as_it_says(width, y):
    assert Stroke([(10, y), (70, y)], [width, width]).mask(SIZE)[:, 40].sum() == width


def test_width_tapers_between_vertices():
    columns = Stroke([(10, 30), (70, 30)], [2, 14]).mask(SIZE).sum(axis=0)
    assert [columns[10], columns[40], columns[69]] == [2, 8, 14]


@given(inner_points, inner_points)
def test_one_pixel_stroke_has_no_gaps(start, end):
    mask = Stroke([start, end], [1, 1]).mask(SIZE)
    assert ndimage.label(mask, np.ones((3, 3)))[1] == 1


def test_width_holds_when_widths_is_out_of_step():
    edited = Shape(
        label="a",
        shape_type="linestrip",
        points=[(5, 9), (20, 9), (50, 9)],
        width=3,
        widths=[9, 9],
    )
    assert shape_mask(edited, SIZE)[:, 30].sum() == 3


@given(arrays(bool, (9, 13)).filter(np.any), st.integers(-15, 85), st.integers(-15, 65))
def test_mask_shape_keeps_its_pixels_and_is_clipped(pixels, left, top):
    padded = np.zeros((SIZE[0] + 60, SIZE[1] + 60), bool)
    padded[30 + top : 39 + top, 30 + left : 43 + left] = pixels
    shape = Shape.from_pixels(pixels, label="a", left=left, top=top)
    assert (shape_mask(shape, SIZE) == padded[30:-30, 30:-30]).all()


def test_labels_overlap_and_background_cuts_a_hole():
    shapes = [box("tongue", 0, 0, 9, 9), box("crack", 0, 0, 4, 4), box("_background_", 0, 0, 1, 1)]
    assert label_mask(shapes, "tongue", SIZE).sum() == 96
    assert label_mask(shapes, "crack", SIZE).sum() == 21


def test_tongue_is_painted_first():
    shapes = [box(label, 0, 0, 1, 1) for label in ("spot", "crack", "tongue")]
    assert [shape.label for shape in painting_order(shapes)] == ["tongue", "spot", "crack"]
