import cv2
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tonguelab.raster import label_mask, shape_mask
from tonguelab.sample import render_tongue
from tonguelab.sample.anatomy import Anatomy
from tonguelab.sample.cracks import grow_cracks

seeds = st.integers(0, 2**32)


def test_a_seed_always_gives_the_same_tongue_and_another_seed_does_not():
    first, again, other = render_tongue(1), render_tongue(1), render_tongue(2)
    assert np.array_equal(first.rgb, again.rgb)
    assert first.shapes == again.shapes
    assert first.outline != other.outline


def test_left_to_the_seed_some_tongues_are_cracked_and_some_smooth():
    assert {bool(render_tongue(seed).cracks) for seed in range(8)} == {True, False}


@settings(max_examples=12)
@given(seeds, st.tuples(st.integers(16, 1200), st.integers(16, 1200)))
def test_the_whole_tongue_is_in_view_at_any_size(seed, size):
    tongue = render_tongue(seed, size=size)
    assert (tongue.rgb.shape, tongue.rgb.dtype) == ((*size, 3), np.uint8)
    corners = np.array(tongue.outline.points)
    assert 24 <= len(corners) <= 100
    assert (corners >= 0).all()
    assert (corners <= size[::-1]).all()


@settings(max_examples=200)
@given(seeds)
def test_cracks_stay_on_the_tongue(seed):
    rng = np.random.default_rng(seed)
    anatomy = Anatomy.random(rng)
    edge = anatomy.outline(rng).astype(np.float32)
    for crack in grow_cracks(anatomy, rng):
        for point, width in zip(crack.points, crack.widths, strict=True):
            assert cv2.pointPolygonTest(edge, tuple(point), measureDist=True) > width / 2


@pytest.mark.parametrize(("seed", "size"), [(0, (480, 640)), (1, (400, 300)), (2, (900, 1200))])
def test_strokes_cover_what_the_cracks_visibly_darken(seed, size):
    cracked, smooth = (render_tongue(seed, size=size, cracks=has) for has in (True, False))
    assert not smooth.cracks
    assert smooth.outline == cracked.outline
    labelled = label_mask(cracked.shapes, "crack", size)
    darkening = 1 - cracked.rgb[..., 1] / smooth.rgb[..., 1].clip(1)
    visible = darkening > np.percentile(darkening[labelled], 90) / 2
    assert np.median(darkening[labelled]) > 0.2
    assert (visible & labelled).sum() / (visible | labelled).sum() > 0.75


@pytest.mark.parametrize("seed", range(3))
def test_the_outline_follows_the_edge_in_the_picture(seed):
    tongue = render_tongue(seed)
    inside = shape_mask(tongue.outline, (480, 640)).astype(np.uint8)
    rim = cv2.morphologyEx(inside, cv2.MORPH_GRADIENT, np.ones((3, 3), np.uint8)) > 0
    steepness = np.hypot(*np.gradient(tongue.rgb.mean(axis=2)))
    for shift in [(5, 0), (-5, 0), (0, 5), (0, -5)]:
        assert steepness[rim].mean() > steepness[np.roll(rim, shift, axis=(0, 1))].mean()
