"""Things that are not tongues: public-domain pictures, patterns, drawn faces, lips and hands."""

from functools import cache

import cv2
import numpy as np
import skimage.data
from numpy.random import Generator

SIDE = 384

# All CC0 or public domain. scikit-image's other pictures are left for testing.
_PICTURES = ("camera", "chelsea", "coffee", "brick", "grass", "retina", "immunohistochemistry")
_BACKDROPS = 600
_LIGHTEST_SKIN, _DARKEST_SKIN = np.array([250, 210, 190]), np.array([70, 42, 32])


@cache
def backdrops() -> list[np.ndarray]:
    pictures = [np.atleast_3d(getattr(skimage.data, name)()) for name in _PICTURES]
    rng = np.random.default_rng(0)
    return [_backdrop(pictures, rng) for _ in range(_BACKDROPS)]


def clouds(rng: Generator, cells: int, side: int) -> np.ndarray:
    """Smooth float32 noise from about 0 to 1."""
    return cv2.resize(rng.random((cells, cells), np.float32), (side, side), interpolation=2)


def draw_head(
    canvas: np.ndarray, mouth: np.ndarray, unit: float, skin: np.ndarray, rng: Generator
) -> None:
    """A head without a mouth, around the place of one that is `unit` wide."""

    def oval(x: float, y: float, width: float, height: float, colour: np.ndarray) -> None:
        centre = mouth + unit * np.array([x, y])
        box = (centre.tolist(), (unit * width, unit * height), rng.uniform(-6, 6))
        cv2.ellipse(canvas, box, colour.tolist(), -1, cv2.LINE_AA)

    hair = rng.uniform(5, 170) * np.array([1, 0.8, 0.6])
    oval(0, 4, 7, 4.5, rng.uniform(0, 255, 3))
    oval(0, 1.2, 1.9, 2.6, skin * rng.uniform(0.65, 0.95))
    oval(0, -1.7, 3.4, 4, hair)
    oval(0, -0.9, rng.uniform(2.6, 3.2), 4.2, skin)
    oval(0, -0.85, 0.8, 0.5, skin * (0.95, 0.85, 0.85))
    for side in (-1, 1):
        oval(1.5 * side, -1.4, 0.35, 0.9, skin * (0.95, 0.8, 0.8))
        oval(0.2 * side, -0.75, 0.22, 0.12, skin * 0.3)
        oval(0.65 * side, -2.1, 0.7, 0.1, hair)
        oval(0.62 * side, -1.75, 0.55, 0.22, np.full(3, rng.uniform(120, 240)))
        oval(0.62 * side, -1.75, 0.22, 0.22, hair * 0.5)


def draw_lips(
    canvas: np.ndarray, centre: np.ndarray, width: float, skin: np.ndarray, rng: Generator
) -> None:
    """Closed, smiling or open, with no tongue in view."""
    x = np.linspace(-1, 1, 25)
    bulge, line = (1 - x**2) ** rng.uniform(0.5, 1), rng.uniform(-0.3, 0.08) * x**2
    gap = bulge * rng.choice([0.02, 0.04, rng.uniform(0.1, 0.4), rng.uniform(0.3, 1)])
    colour = skin * (rng.uniform(0.8, 1.05), *rng.uniform(0.4, 0.8) * np.array([1, 1.15]))

    def band(top: np.ndarray, bottom: np.ndarray, shade: np.ndarray) -> None:
        edge = np.vstack(
            [np.column_stack([x, line + top]), np.column_stack([x, line + bottom])[::-1]]
        )
        points = (centre + edge * width / 2).astype(np.int32)
        cv2.fillPoly(canvas, [points], shade.tolist(), cv2.LINE_AA)

    bow = 1 - 0.3 * np.exp(-30 * x**2)
    band(-rng.uniform(0.15, 0.4) * bulge * bow, 0 * x, colour * 0.88)
    band(gap, gap + rng.uniform(0.2, 0.5) * bulge, colour)
    band(0 * x, gap, colour * 0.2)
    if rng.random() < 0.6:
        band(0 * x, np.minimum(0.8 * gap, 0.22), np.array([235, 225, 205]) * rng.uniform(0.7, 1))


def _backdrop(pictures: list[np.ndarray], rng: Generator) -> np.ndarray:
    canvas = _texture(pictures, rng)
    for _ in range(rng.choice([0, 0, 2, 5, 12])):
        _add_object(canvas, _flesh(rng) if rng.random() < 0.5 else _texture(pictures, rng), rng)
    if rng.random() < 0.3:
        skin, unit = _skin(rng), SIDE * np.exp(rng.uniform(-2.8, -0.5))
        mouth = SIDE * rng.uniform(0.35, 0.65, 2)
        draw_head(canvas, mouth, unit, skin, rng)
        draw_lips(canvas, mouth, unit * rng.uniform(0.9, 1.3), skin, rng)
        canvas = _roughened(cv2.GaussianBlur(canvas, (0, 0), 0.5 + unit / 80), rng)
    return canvas


def _texture(pictures: list[np.ndarray], rng: Generator) -> np.ndarray:
    kind, (first, second) = rng.random(), rng.uniform(0, 255, (2, 3)).astype(np.float32)
    if kind < 0.15:
        return _flesh(rng)
    if kind < 0.55:
        picture = pictures[rng.integers(len(pictures))]
        side = int(min(picture.shape[:2]) * rng.uniform(0.3, 1))
        top, left = rng.integers(0, np.subtract(picture.shape[:2], side - 1))
        part = cv2.resize(picture[top : top + side, left : left + side], (SIDE, SIDE))
        if part.ndim == 3:
            return part
        pattern = part.astype(np.float32) / 255
    elif kind < 0.7:
        y, x = np.ogrid[:SIDE, :SIDE]
        across, down = rng.uniform(0, 0.5, 2)
        pattern = (np.sin(x * across + 6 * clouds(rng, 4, SIDE)) * np.cos(y * down) > 0) * 1.0
    else:
        pattern = clouds(rng, int(np.exp(rng.uniform(0.7, 5.5))), SIDE)
        if rng.random() < 0.3:
            pattern = pattern.round()
    return (first + pattern[..., None] * (second - first)).clip(0, 255).astype(np.uint8)


def _skin(rng: Generator) -> np.ndarray:
    return _LIGHTEST_SKIN + rng.random() ** 1.5 * (_DARKEST_SKIN - _LIGHTEST_SKIN)


def _flesh(rng: Generator) -> np.ndarray:
    pink = rng.uniform(150, 255) * np.array([1, *rng.uniform(0.3, 0.75) + rng.uniform(0, 0.1, 2)])
    colour = _skin(rng) if rng.random() < 0.5 else pink
    return _roughened(np.full((SIDE, SIDE, 3), colour, np.uint8), rng)


def _roughened(rgb: np.ndarray, rng: Generator) -> np.ndarray:
    light = np.ones((SIDE, SIDE), np.float32)
    for cells, most in ((4, 0.6), (14, 0.2), (int(rng.integers(60, SIDE)), 0.2)):
        light += rng.uniform(0, most) * (clouds(rng, cells, SIDE) - 0.6)
    return cv2.multiply(rgb, cv2.merge([light] * 3), dtype=cv2.CV_8U)


def _add_object(canvas: np.ndarray, texture: np.ndarray, rng: Generator) -> None:
    """A box, a ball or a row of fingers."""
    shape = np.zeros((SIDE, SIDE), np.uint8)
    centre, size = rng.uniform(0, SIDE, 2), SIDE * np.exp(rng.uniform(-2.8, -0.3))
    box = (centre.tolist(), (size, size * rng.uniform(0.4, 1)), rng.uniform(0, 180))
    if (kind := rng.random()) < 0.35:
        cv2.fillPoly(shape, [cv2.boxPoints(box).astype(np.int32)], 255, cv2.LINE_AA)
    elif kind < 0.8:
        cv2.ellipse(shape, box, 255, -1, cv2.LINE_AA)
    else:
        for angle in rng.uniform(0, 7) + 0.35 * np.arange(rng.integers(1, 6)):
            tip = centre + size * np.array([np.cos(angle), np.sin(angle)])
            finger = np.array([centre, tip], np.int32)
            cv2.polylines(shape, [finger], False, 255, int(size / 4), cv2.LINE_AA)
    cover = shape.astype(np.float32) / 255
    rounded = 1 - rng.uniform(0, 0.9) * (1 - cv2.blur(cover, (int(size / 3),) * 2))
    shaded = cv2.multiply(texture, cv2.merge([rounded] * 3), dtype=cv2.CV_8U)
    canvas[:] = cv2.blendLinear(shaded, canvas, cover, 1 - cover)
