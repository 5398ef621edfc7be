"""Photos and labels as the network sees them."""

from dataclasses import dataclass

import numpy as np
from torch.utils.data import Dataset

from tonguelab.arrays import Rgb
from tonguelab.errors import TongueLabError
from tonguelab.evaluation.labelled import Labelled
from tonguelab.labels import TONGUE
from tonguelab.models.geometry import WHOLE, crop_window, resized, resized_mask
from tonguelab.models.segmenter import Segmenter
from tonguelab.runs import TrainRequest
from tonguelab.training.recipes import Recipe

_LABEL_CENTRED_SHARE = 0.5


@dataclass(frozen=True)
class Sample:
    rgb: Rgb  # (size, size, 3)
    truth: np.ndarray  # uint8 (size, size, 2): the label and the ignore regions, 0 or 255
    answers: np.ndarray | None = None  # for attributes, where `truth` is the tongue alone


def make_sample(
    labelled: Labelled, request: TrainRequest, size: int, outline: Segmenter | None
) -> Sample:
    rgb, window = labelled.rgb(), WHOLE
    if request.sees_crop:
        tongue = labelled.mask(TONGUE)
        if not tongue.any() and not (tongue := labelled.tongue(rgb, outline)).any():
            raise TongueLabError("no tongue is labelled or found in it")
        window = crop_window(tongue)
    masks = (labelled.mask(request.label), labelled.ignore())
    truth = np.dstack([resized_mask(mask[window], (size, size)) for mask in masks])
    return Sample(resized(rgb[window], (size, size)), truth.astype(np.uint8) * np.uint8(255))


class TrainingStream(Dataset):
    """Endless shuffled epochs. An item depends only on its index, whichever worker makes it."""

    def __init__(self, samples: list[Sample], recipe: Recipe) -> None:
        self._samples, self._recipe = samples, recipe

    def __len__(self) -> int:
        return 2**31 - 1

    def __getitem__(self, index: int) -> tuple[np.ndarray, np.ndarray]:
        recipe, (sample, rng) = self._recipe, self._draw(index)
        rgb, truth = sample.rgb, sample.truth
        if recipe.augmentation:
            rgb, truth = recipe.augmentation(rgb, truth, rng)
        if (side := recipe.training_side) < len(rgb):
            top, left = _patch_corner(truth[..., 0], side, rng)
            rgb, truth = (each[top : top + side, left : left + side] for each in (rgb, truth))
        return np.ascontiguousarray(rgb), np.ascontiguousarray(truth)

    def _draw(self, index: int) -> tuple[Sample, np.random.Generator]:
        seed, count = self._recipe.seed, len(self._samples)
        order = np.random.default_rng([seed, 0, index // count]).permutation(count)
        return self._samples[order[index % count]], np.random.default_rng([seed, 1, index])


def _patch_corner(label: np.ndarray, side: int, rng: np.random.Generator) -> np.ndarray:
    spare = len(label) - side
    if rng.random() < _LABEL_CENTRED_SHARE and len(marked := np.argwhere(label)):
        return (rng.choice(marked) - rng.integers(side // 4, 3 * side // 4, 2)).clip(0, spare)
    return rng.integers(0, spare + 1, 2)
