"""How each model is trained. A script passes its own with `dataclasses.replace`."""

from collections.abc import Callable
from dataclasses import asdict, dataclass, field, replace
from typing import Any

import numpy as np

from tonguelab.errors import TongueLabError
from tonguelab.labels import ATTRIBUTES, TONGUE
from tonguelab.runs import TrainRequest
from tonguelab.training.augmentation import Augmentation

Augment = Callable[[np.ndarray, np.ndarray, np.random.Generator], tuple[np.ndarray, np.ndarray]]

STRIDE = 32  # the encoders halve their input five times

_FEWEST_STEPS = 300


@dataclass(frozen=True, kw_only=True)
class Recipe:
    size: int  # the photo, or the tongue's crop, is resized to this square
    patch: int | None = None  # train on squares of this side cut from it
    batch: int = 4
    gpu_batch: int = 32
    learning_rate: float
    encoder_rate: float = 1.0  # the pretrained encoder's share of the learning rate
    weight_decay: float = 0.0
    warmup: float = 0.0  # the share of the schedule before the cosine
    epochs: int
    steps: int | None = None  # replaces `epochs`; a time budget replaces both
    augmentation: Augment | None = field(default_factory=Augmentation)
    frozen_norms: bool = False  # keep the starting weights' normalisation statistics
    balanced: bool = False  # for attributes: learn as if all classes were equally common
    seed: int = 0

    def __post_init__(self) -> None:
        if self.size % STRIDE or self.training_side % STRIDE:
            raise TongueLabError(f"A recipe's size and patch must be multiples of {STRIDE}.")

    @property
    def training_side(self) -> int:
        return min(self.patch or self.size, self.size)

    def total_steps(self, photos: int) -> int:
        return self.steps or max(_FEWEST_STEPS, self.epochs * photos // self.batch)

    def described(self) -> dict[str, Any]:
        fields = asdict(self)
        if callable(self.augmentation) and not isinstance(self.augmentation, Augmentation):
            fields["augmentation"] = getattr(self.augmentation, "__name__", "custom")
        return fields


RECIPES = {
    "fast": Recipe(
        size=384,
        patch=256,
        learning_rate=4e-3,
        encoder_rate=0.25,
        weight_decay=0.01,
        warmup=0.05,
        epochs=40,
    ),
    "hau-net": Recipe(
        size=512,
        gpu_batch=4,
        learning_rate=1e-4,
        epochs=300,
        augmentation=Augmentation(zoom=(1, 1), stretch=0, shift=0, blur=0),
    ),
}

ATTRIBUTE_RECIPE = Recipe(
    size=224,
    batch=16,
    learning_rate=4e-3,
    encoder_rate=0.25,
    weight_decay=0.05,
    warmup=0.08,
    epochs=24,
    # Colour is among the answers, so it hardly changes.
    augmentation=Augmentation(
        zoom=(0.88, 1.12),
        shift=0.03,
        brightness=0.03,
        contrast=0.03,
        saturation=0.03,
        colour_cast=0.008,
    ),
)


def default_recipe(request: TrainRequest) -> Recipe:
    if request.label == ATTRIBUTES:
        return ATTRIBUTE_RECIPE
    recipe = RECIPES[request.model]
    if request.model == "fast" and request.label == TONGUE:
        return replace(recipe, size=256, patch=None)  # an outline needs context more than detail
    return recipe
