"""Random changes to a training photo that leave its labels true."""

from dataclasses import dataclass

import cv2
import numpy as np

from tonguelab.arrays import Rgb

_LUMA = np.array([0.299, 0.587, 0.114])


@dataclass(frozen=True, kw_only=True)
class Augmentation:
    """Each amount is the largest change either way; 0 switches that change off."""

    flip: bool = True  # left to right
    rotation: float = 15  # degrees
    zoom: tuple[float, float] = (0.85, 1.2)
    stretch: float = 0.1  # of width against height
    shift: float = 0.08  # of the side
    brightness: float = 0.25
    contrast: float = 0.25
    saturation: float = 0.25
    colour_cast: float = 0.08
    blur: float = 1.0  # sigma in pixels, on a quarter of the photos

    def __call__(
        self, rgb: Rgb, truth: np.ndarray, rng: np.random.Generator
    ) -> tuple[Rgb, np.ndarray]:
        """`truth` is uint8 (size, size, 2): the label and the ignore regions, from 0 to 255."""
        matrix, size = self._movement(len(rgb), rng), rgb.shape[:2]
        backdrop = rng.integers(0, 256, 3).tolist()
        moved = cv2.warpAffine(self._relit(rgb, rng), matrix, size, borderValue=backdrop)
        if self.blur and rng.random() < 0.25:
            moved = cv2.GaussianBlur(moved, (0, 0), rng.uniform(0.3, 1) * self.blur)
        return np.asarray(moved, np.uint8), cv2.warpAffine(truth, matrix, size)

    def _movement(self, side: int, rng: np.random.Generator) -> np.ndarray:
        angle = rng.uniform(-self.rotation, self.rotation)
        turn = cv2.getRotationMatrix2D((0, 0), angle, np.exp(rng.uniform(*np.log(self.zoom))))
        mirror = -1 if self.flip and rng.random() < 0.5 else 1
        linear = turn[:, :2] * (mirror * _factor(self.stretch, rng), 1)
        centre = np.full(2, (side - 1) / 2)
        shift = rng.uniform(-self.shift, self.shift, 2) * side
        return np.column_stack([linear, centre + shift - linear @ centre])

    def _relit(self, rgb: Rgb, rng: np.random.Generator) -> np.ndarray:
        """All four changes of colour are linear, so one pass over the pixels makes them."""
        saturation, contrast = _factor(self.saturation, rng), _factor(self.contrast, rng)
        cast = 1 + rng.uniform(-self.colour_cast, self.colour_cast, (3, 1))
        mix = contrast * (saturation * np.eye(3) + (1 - saturation) * _LUMA)
        offset = np.full(3, (1 - contrast) * (_LUMA @ cv2.mean(rgb)[:3]))
        matrix = _factor(self.brightness, rng) * cast * np.column_stack([mix, offset])
        return cv2.transform(rgb, matrix)


def _factor(amount: float, rng: np.random.Generator) -> float:
    return 1 + rng.uniform(-amount, amount)
