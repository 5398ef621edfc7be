"""Photos from two studio cameras, changed to look as if any camera had taken them."""

import cv2
import numpy as np

from tonguelab.arrays import Rgb
from tonguelab.training.augmentation import Augmentation

_UPRIGHT = Augmentation(zoom=(0.85, 1.25), stretch=0.15, shift=0.06, blur=0)
_ANYHOW = Augmentation(
    rotation=180,
    zoom=(0.75, 1.5),
    stretch=0.25,
    brightness=0.4,
    contrast=0.4,
    saturation=0.45,
    colour_cast=0.18,
    blur=0,
)


def other_cameras(rgb: Rgb, truth: np.ndarray, rng: np.random.Generator) -> tuple[Rgb, np.ndarray]:
    """Most photos change little, because how faint a crack may be is part of its definition."""
    rgb, truth = (_ANYHOW if rng.random() < 0.35 else _UPRIGHT)(rgb, truth, rng)
    for share, change in (
        (0.25, _shaded),
        (0.1, _shadowed),
        (0.3, _toned),
        (0.2, _clarified),
        (0.25, _softened),
        (0.15, _sharpened),
        (0.15, _noisy),
        (0.25, _compressed),
    ):
        if rng.random() < share:
            rgb = change(rgb, rng)
    return rgb, truth


def _shaded(rgb: Rgb, rng: np.random.Generator) -> np.ndarray:
    light = rng.uniform(0.65, 1.2, (3, 3, 1)) * rng.uniform(0.96, 1.04, (3, 3, 3))
    return cv2.multiply(rgb, cv2.resize(light.astype(np.float32), rgb.shape[:2]), dtype=cv2.CV_8U)


def _shadowed(rgb: Rgb, rng: np.random.Generator) -> np.ndarray:
    """The edge of a shadow, as a lip or a phone casts it."""
    field = cv2.resize(rng.normal(size=(3, 3)), (96, 96), interpolation=cv2.INTER_CUBIC)
    shadow = (field * rng.uniform(4, 30)).clip(0, 1)[..., None]
    light = 1 - shadow * rng.uniform(0.2, 0.5) * rng.uniform(0.8, 1.2, 3)
    return cv2.multiply(rgb, cv2.resize(light.astype(np.float32), rgb.shape[:2]), dtype=cv2.CV_8U)


def _clarified(rgb: Rgb, rng: np.random.Generator) -> np.ndarray:
    """Phones raise local contrast, and so does light from the side."""
    amount, side = rng.uniform(0.3, 1.3), int(rng.integers(15, 60))
    return cv2.addWeighted(rgb, 1 + amount, cv2.blur(rgb, (side, side)), -amount, 0)


def _toned(rgb: Rgb, rng: np.random.Generator) -> np.ndarray:
    curve = 255 * np.linspace(0, 1, 256) ** np.exp(rng.uniform(-0.4, 0.4))
    return cv2.LUT(rgb, curve.round().astype(np.uint8))


def _softened(rgb: Rgb, rng: np.random.Generator) -> np.ndarray:
    """Out of focus, or a tongue of few pixels."""
    if rng.random() < 0.4:
        return cv2.GaussianBlur(rgb, (0, 0), rng.uniform(0.5, 1.8))
    scale = rng.uniform(0.3, 0.8)
    small = cv2.resize(rgb, None, fx=scale, fy=scale, interpolation=cv2.INTER_AREA)
    return cv2.resize(_compressed(np.asarray(small, np.uint8), rng), rgb.shape[:2])


def _sharpened(rgb: Rgb, rng: np.random.Generator) -> np.ndarray:
    amount, blurred = rng.uniform(0.3, 1.5), cv2.GaussianBlur(rgb, (0, 0), rng.uniform(0.8, 2))
    return cv2.addWeighted(rgb, 1 + amount, blurred, -amount, 0)


def _noisy(rgb: Rgb, rng: np.random.Generator) -> np.ndarray:
    strength = rng.integers(3, 12)
    noise = rng.integers(-strength, strength + 1, rgb.shape, np.int16)
    return cv2.add(rgb, noise, dtype=cv2.CV_8U)


def _compressed(rgb: Rgb, rng: np.random.Generator) -> np.ndarray:
    quality = (cv2.IMWRITE_JPEG_QUALITY, int(rng.integers(35, 95)))
    _, jpeg = cv2.imencode(".jpg", cv2.cvtColor(rgb, cv2.COLOR_RGB2BGR), quality)
    return np.asarray(cv2.imdecode(jpeg, cv2.IMREAD_COLOR_RGB))
