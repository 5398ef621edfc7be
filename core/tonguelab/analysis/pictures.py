"""Masks and heatmaps drawn over a photo."""

from collections.abc import Mapping

import cv2
import numpy as np

from tonguelab.analysis.closeup import sampled
from tonguelab.arrays import Mask, Rgb, Size
from tonguelab.labels import CRACK, TONGUE
from tonguelab.models.geometry import resized, resized_mask

LONGEST_SIDE = 1600

# Colours that a tongue does not have.
_COLOURS = {TONGUE: (255, 221, 0), CRACK: (0, 229, 255)}
_OTHER_COLOUR = (0, 200, 83)


def colour_of(label: str) -> tuple[int, int, int]:
    return _COLOURS.get(label, _OTHER_COLOUR)


def overlay(
    rgb: Rgb, masks: Mapping[str, Mask], *, opacity: float = 0.6, longest_side: int = LONGEST_SIDE
) -> Rgb:
    """The tongue as an outline and other labels filled. A large photo is reduced."""
    size = _shown_size(rgb, longest_side)
    photo = resized(rgb, size)
    painted = photo.copy()
    for label, mask in masks.items():
        colour = colour_of(label)
        if label == TONGUE:
            contours, _ = cv2.findContours(
                sampled(mask, size).view(np.uint8), cv2.RETR_LIST, cv2.CHAIN_APPROX_SIMPLE
            )
            cv2.drawContours(painted, contours, -1, colour, max(2, max(size) // 300))
        else:
            painted[mask if mask.shape == size else resized_mask(mask, size)] = colour
    return np.asarray(cv2.addWeighted(painted, opacity, photo, 1 - opacity, 0), np.uint8)


def heatmap_picture(rgb: Rgb, heat: np.ndarray, *, longest_side: int = LONGEST_SIDE) -> Rgb:
    """`heat` runs from 0 to 1. Where it is 0, the photo shows as it is."""
    layer = heat_layer(heat, longest_side=longest_side)
    cover = layer[..., 3] * np.float32(0.7 / 255)
    photo = reduced(rgb, longest_side)
    return np.asarray(cv2.blendLinear(layer[..., :3], photo, cover, 1 - cover), np.uint8)


def heat_layer(heat: np.ndarray, *, longest_side: int) -> np.ndarray:
    """RGBA to lay over a photo, from clear through blue to red."""
    heat = reduced(heat.astype(np.float32), longest_side).clip(0, 1)
    colours = cv2.applyColorMap((heat * 255).astype(np.uint8), cv2.COLORMAP_TURBO)
    return np.dstack([colours[..., ::-1], (255 * np.sqrt(heat)).astype(np.uint8)])


def reduced(pixels: np.ndarray, longest_side: int) -> np.ndarray:
    return resized(pixels, _shown_size(pixels, longest_side))


def _shown_size(rgb: np.ndarray, longest_side: int) -> Size:
    scale = min(1, longest_side / max(rgb.shape[:2]))
    return max(1, round(rgb.shape[0] * scale)), max(1, round(rgb.shape[1] * scale))
