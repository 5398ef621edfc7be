import gc
import weakref
from concurrent.futures import ThreadPoolExecutor

import cv2
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import tonguelab
from tonguelab import TongueLabError
from tonguelab.assist.crack_view import crack_view
from tonguelab.assist.polylines import nearest_point, resample
from tonguelab.assist.tracer import MAX_CLICKS, Tracer
from tonguelab.photos import load_photo
from tonguelab.shapes import Stroke

SIZE = (240, 320)
SKIN, GROOVE = (215, 140, 150), (200, 105, 120)


def arc(width, bulge=40, zoom=1):
    along = np.linspace(0, 1, 40)
    points = np.column_stack([40 + 240 * along, 120 - bulge * np.sin(np.pi * along)])
    return Stroke(points * zoom, np.broadcast_to(width, 40))


def photo(*cracks, size=SIZE, groove=GROOVE):
    rgb = np.full((*size, 3), SKIN, dtype=np.uint8)
    for crack in cracks:
        rgb[crack.mask(size)] = groove
    noise = np.random.default_rng(0).integers(0, 14, (*size, 1), dtype=np.uint8)
    return cv2.GaussianBlur(rgb, (0, 0), 0.8) + noise


def ends(stroke):
    return stroke.points[[0, -1]]


def straying(stroke, crack):
    """The greatest distance from the stroke's centre line to the crack's."""
    places = resample(stroke.points, 2)
    return max(np.hypot(*(nearest_point(crack.points, place) - place)) for place in places)


def iou(stroke, crack, size=SIZE):
    found, truth = stroke.mask(size), crack.mask(size)
    return (found & truth).sum() / (found | truth).sum()


@pytest.mark.parametrize("width", [3, 6, 12, 28])
def test_two_clicks_give_the_crack_and_its_width_in_few_vertices(width):
    crack = arc(width)
    stroke = tonguelab.trace(photo(crack), ends(crack).tolist())
    assert iou(stroke, crack) > 0.75
    assert np.median(stroke.widths) == pytest.approx(width, rel=0.15)
    assert len(stroke.points) <= 16


def test_the_width_follows_a_tapering_crack():
    crack = arc(np.linspace(4, 14, 40))
    stroke = tonguelab.trace(photo(crack), ends(crack))
    assert np.interp([70, 250], stroke.points[:, 0], stroke.widths) == pytest.approx(
        [5.3, 12.8], rel=0.25
    )


def test_the_line_runs_through_pixel_centres():
    crack = Stroke([(40, 100.5), (280, 100.5)], [3, 3])
    stroke = tonguelab.trace(photo(crack), ends(crack))
    assert stroke.points[:, 1] == pytest.approx(100.5, abs=0.4)


def test_a_crack_that_is_redder_but_no_darker_is_followed():
    crack = arc(8)
    assert straying(tonguelab.trace(photo(crack, groove=(255, 120, 150)), ends(crack)), crack) < 4


@pytest.mark.parametrize("error", [(0, 4), (0, -4), (3, 3)])
def test_clicks_beside_the_crack_are_forgiven(error):
    crack = arc(4)
    clicks = crack.points[[3, 20, -4]] + error
    assert straying(tonguelab.trace(photo(crack), clicks), crack) < 2


def test_a_gap_in_glare_is_not_taken_for_a_shortcut():
    crack = arc(5)
    rgb = photo(crack)
    rgb[110:118, 70:250] = rgb[123:131, 70:250] = 255
    assert straying(tonguelab.trace(rgb, ends(crack)), crack) < 3


@pytest.mark.parametrize("bulge", [40, -40])
def test_a_further_click_or_a_model_chooses_between_two_cracks(bulge):
    rgb, wanted = photo(arc(5, 40), arc(5, -40)), arc(5, bulge)
    probability = wanted.mask(SIZE).astype(np.float32)
    assert straying(tonguelab.trace(rgb, wanted.points[[0, 20, -1]]), wanted) < 5
    assert straying(tonguelab.trace(rgb, ends(wanted), probability=probability), wanted) < 5


def test_a_model_leads_along_a_crack_that_hardly_shows():
    crack = arc(5)
    stroke = tonguelab.trace(photo(), ends(crack), probability=crack.mask(SIZE).astype(np.float32))
    assert straying(stroke, crack) < 6


@pytest.mark.parametrize(
    "probability",
    [np.zeros(SIZE), np.ones(SIZE), np.full(SIZE, np.nan), arc(5, bulge=0).mask(SIZE) * 1.0],
    ids=["blind", "everywhere", "nan", "false shortcut"],
)
def test_a_wrong_model_does_not_trap_the_path(probability):
    crack = arc(5)
    assert straying(tonguelab.trace(photo(crack), ends(crack), probability=probability), crack) < 3


@pytest.mark.parametrize("order", [1, -1])
def test_a_branch_ends_on_its_parent(order):
    parent, branch = Stroke([(40, 60), (280, 60)], [8, 8]), Stroke([(150, 60), (190, 200)], [4, 4])
    tracer = Tracer(photo(parent, branch))
    far = Stroke([(10, 230), (300, 230)], [3, 3])
    stroke = tracer.trace([(152, 67), (190, 200)][::order], parents=[far, parent])
    root, tip = ends(stroke)[::order]
    assert root == pytest.approx((152, 60))
    assert tip == pytest.approx((190, 200), abs=4)


@pytest.mark.parametrize("width", [4, 30])
def test_a_twelve_megapixel_photo_is_traced_over_long_and_short_spans(width):
    size, crack = (3000, 4000), arc(width, zoom=12)
    tracer = Tracer(photo(crack, size=size))
    for last in (2, 5, 39):
        stroke = tracer.trace(crack.points[[0, last]])
        assert straying(stroke, crack) < 2 + width / 3
        assert np.median(stroke.widths) == pytest.approx(width, rel=0.2)


def test_snap_moves_a_rough_line_onto_the_crack():
    crack = arc(6)
    assert iou(Tracer(photo(crack)).snap(crack.points[[0, 10, 20, 30, 39]] + (0, 5)), crack) > 0.75


def test_snap_goes_all_round_a_ring():
    angles = np.linspace(0, 2 * np.pi, 61)
    ring = Stroke((160, 120) + 70 * np.column_stack([np.cos(angles), np.sin(angles)]), [6] * 61)
    assert iou(Tracer(photo(ring)).snap(ring.points[::5]), ring) > 0.75


def test_results_do_not_depend_on_earlier_calls_or_other_threads():
    crack = arc(5)
    rgb, calls = photo(crack), [crack.points[[0, 15, last]] for last in (25, 30, 39)] * 3
    shared = Tracer(rgb)
    shared.trace(calls[0][:2]).points[:] = 0
    with ThreadPoolExecutor(4) as pool:
        for clicks, stroke in zip(calls, pool.map(shared.trace, calls), strict=True):
            np.testing.assert_array_equal(stroke.points, tonguelab.trace(rgb, clicks).points)


def test_a_dropped_tracer_frees_its_photo_at_once():
    rgb = photo()
    alive = weakref.ref(rgb)
    gc.disable()
    try:
        tonguelab.trace(rgb, [(10, 10), (90, 90)])
        del rgb
        assert alive() is None
    finally:
        gc.enable()


@pytest.mark.parametrize("clicks", [[(50, 60)], [(50, 60)] * 3])
def test_clicks_in_one_place_give_a_dot(clicks):
    stroke = tonguelab.trace(photo(), clicks)
    assert abs(stroke.points - (50, 60)).max() < 6
    assert 0 < stroke.mask(SIZE).sum() < 100


@given(
    st.sampled_from([(1, 1), (2, 90), (70, 50), (3, 2500)]),
    st.lists(st.tuples(*[st.floats(-50, 150)] * 2), min_size=1, max_size=4),
    st.sampled_from([0, 255]),
)
def test_any_clicks_give_a_valid_stroke_within_the_photo(size, clicks, noise):
    rgb = np.random.default_rng(0).integers(0, noise + 1, (*size, 3), dtype=np.uint8)
    tracer = Tracer(rgb[:, :, ::-1])
    for stroke in (tracer.trace(clicks), tracer.snap(clicks)):
        assert len(stroke.points) == len(stroke.widths) >= 2
        assert ((stroke.points >= 0) & (stroke.points < size[::-1])).all()
        assert stroke.mask(size).any()


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"rgb": np.zeros(SIZE, np.uint8)}, "RGB photo"),
        ({"rgb": np.zeros((*SIZE, 3))}, "float64"),
        ({"probability": np.zeros((5, 5))}, "photo's size"),
        ({"probability": np.zeros(SIZE, np.uint8)}, "from 0 to 1"),
        ({"clicks": []}, "list of"),
        ({"clicks": (3, 4)}, "list of"),
        ({"clicks": [(1, 2), (3,)]}, "list of"),
        ({"clicks": [(1, 2), (np.nan, 4)]}, "finite"),
        ({"clicks": [(1, 2), (3, 4)] * MAX_CLICKS}, "at most"),
    ],
)
def test_bad_input_is_named(change, message):
    with pytest.raises(TongueLabError, match=message):
        tonguelab.trace(**{"rgb": photo(), "clicks": [(1, 2), (30, 40)]} | change)


def test_an_endless_line_is_not_snapped():
    with pytest.raises(TongueLabError, match="too long"):
        Tracer(photo()).snap([(0, 0), (320, 240)] * 20)


@pytest.mark.parametrize("zoom", [1, 4])
def test_the_crack_view_deepens_cracks_and_levels_glare(zoom):
    size, crack = (240 * zoom + 1, 320 * zoom + 1), arc(5 * zoom, zoom=zoom)
    rgb = photo(crack, size=size)
    glare = np.s_[200 * zoom : 210 * zoom, 100 * zoom : 120 * zoom]
    rgb[glare] = 255
    view = crack_view(rgb)
    assert (view.shape, view.dtype) == (rgb.shape, np.uint8)
    assert np.median(view) - view[crack.mask(size)].mean() > 2 * (SKIN[1] - GROOVE[1])
    assert view[glare].mean() < 250


def test_a_real_road_crack_is_followed_from_its_ends(real_data):
    rgb = load_photo(real_data / "crackforest/photos/007.jpg")
    labelled = load_photo(real_data / "crackforest/crack_masks/007.png").any(axis=2)
    places = np.argwhere(labelled.T) + 0.5
    found = tonguelab.trace(rgb, places[[0, -1]]).mask(labelled.shape)
    near = cv2.dilate(labelled.view(np.uint8), np.ones((5, 5), np.uint8))
    assert near[found].mean() > 0.95
