import cv2
import numpy as np
import pytest

from tonguelab.analysis.closeup import CloseUp
from tonguelab.analysis.photo_check import check_photo
from tonguelab.raster import label_mask

BOTH = ("detail", "colour")


def faults(rgb, tongue):
    mask = label_mask([tongue.outline], "tongue", tongue.rgb.shape[:2]).view(np.uint8)
    mask = cv2.resize(mask, rgb.shape[1::-1], interpolation=cv2.INTER_NEAREST).view(bool)
    return check_photo(CloseUp.of(rgb, mask)).faults


def lit(*gain):
    return lambda rgb: (rgb * np.array(gain)).clip(0, 255).astype(np.uint8)


def scaled(factor):
    return lambda rgb: cv2.resize(rgb, None, None, factor, factor, cv2.INTER_AREA)


@pytest.mark.parametrize(
    ("spoil", "expected"),
    [
        (lit(1), {}),
        (lit(0.7), {}),
        (scaled(4), {}),
        (scaled(0.45), {"too_small": ()}),
        (scaled(0.15), {"too_small": BOTH}),
        (lit(0.25), {"too_dark": BOTH}),
        (lit(2), {"too_bright": BOTH}),
        (lambda rgb: cv2.GaussianBlur(rgb, (0, 0), 4), {"blurred": ("detail",)}),
        (lambda rgb: cv2.circle(rgb.copy(), (320, 260), 70, (255,) * 3, -1), {"glare": BOTH}),
        (lit(0.7, 1, 1.25), {"colour_cast": ("colour",)}),
        (lit(1, 0.9, 0.55), {"colour_cast": ("colour",)}),
        (lambda rgb: rgb[..., [1, 1, 1]], {"colour_cast": ("colour",)}),
    ],
)
def test_each_fault_is_named_alone_with_what_it_withholds(rendered, spoil, expected):
    assert faults(spoil(rendered.rgb), rendered) == expected


@pytest.mark.parametrize("box", [np.s_[5, :], np.s_[:, 5], np.s_[5, 5], np.s_[:, :]])
def test_any_outline_on_a_blank_photo_is_refused(box):
    tongue = np.zeros((200, 300), bool)
    tongue[box] = True
    assert check_photo(CloseUp.of(np.zeros((200, 300, 3), np.uint8), tongue)).against("detail")


@pytest.mark.parametrize("source", ["tonguexpert", "biohit"])
def test_ordinary_photos_keep_their_cracks(real_data, analyzer, source):
    photos = sorted((real_data / source / "photos").iterdir())[:8]
    assert {analyzer(photo).status for photo in photos} == {"ok"}
