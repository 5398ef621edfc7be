import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from tonguelab.assist.brush import brush, erase
from tonguelab.raster import label_mask, shape_mask
from tonguelab.shapes import Shape, Stroke

SIZE = (30, 40)
OUTLINE = Shape(label="tongue", points=[(0, 0), (39, 0), (20, 29)])

points = st.tuples(st.integers(-15, 55), st.integers(-15, 45))
strokes = st.builds(
    lambda path, width: Stroke(path, [width] * len(path)).to_shape(),
    st.lists(points, min_size=1, max_size=3),
    st.integers(1, 12),
)


def applied(tool, shapes, stroke):
    gone, added = tool(shapes, stroke, SIZE)
    return [shape for index, shape in enumerate(shapes) if index not in gone] + added


@given(st.lists(st.tuples(st.booleans(), strokes), max_size=6))
def test_painting_and_erasing_change_exactly_the_pixels_of_the_stroke(moves):
    shapes = [OUTLINE, Stroke([(5, 15), (35, 15)], [3, 3]).to_shape()]
    expected = label_mask(shapes, "crack", SIZE)
    for paints, stroke in moves:
        shapes = applied(brush if paints else erase, shapes, stroke)
        expected[shape_mask(stroke, SIZE)] = paints
        assert np.array_equal(label_mask(shapes, "crack", SIZE), expected)
        assert OUTLINE in shapes


def test_paint_merges_only_with_pixels_that_it_touches():
    shapes = []
    for path in [[(5, 5), (30, 5)], [(5, 20), (30, 20)], [(10, 2), (10, 9)]]:
        shapes = applied(brush, shapes, Stroke(path, [3, 3]).to_shape())
    assert len(shapes) == 2
