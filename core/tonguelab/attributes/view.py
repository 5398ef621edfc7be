"""What an attribute network sees: the tongue alone, on grey."""

import cv2
import numpy as np

from tonguelab.arrays import Mask, Rgb
from tonguelab.models.geometry import crop_window, resized

GREY = 128
# Of the side. Tooth marks lie on the very edge, which an outline often smooths away.
_RIM = 0.02


def tongue_square(rgb: Rgb, tongue: Mask, size: int) -> tuple[Rgb, np.ndarray]:
    """The tongue's crop, and how much of each of its pixels is tongue, from 0 to 255."""
    window = crop_window(tongue)
    cover = tongue[window].view(np.uint8) * np.uint8(255)
    return resized(rgb[window], (size, size)), resized(cover, (size, size))


def on_grey(square: Rgb, cover: np.ndarray) -> Rgb:
    """Without the face, whose colour and lines say nothing about the tongue."""
    reach = 2 * round(_RIM * len(square)) + 1
    near = cv2.blur(cover, (reach, reach))
    return np.asarray(cv2.copyTo(square, near, np.full_like(square, GREY)), np.uint8)
