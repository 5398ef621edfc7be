"""Applying an attribute model with ONNX Runtime."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import accumulate

import cv2
import numpy as np

from tonguelab.arrays import Mask, Rgb
from tonguelab.attributes.fissures import FISSURE, GRADES, agree_with_mask
from tonguelab.attributes.view import on_grey, tongue_square
from tonguelab.errors import TongueLabError
from tonguelab.models.geometry import crop_window, resized
from tonguelab.models.segmenter import open_session
from tonguelab.runs import Run
from tonguelab.runs.starters import model_name


@dataclass(frozen=True)
class Answer:
    probabilities: dict[str, float]  # they add up to 1

    @property
    def value(self) -> str:
        return max(self.probabilities, key=self.probabilities.__getitem__)


def output_spans(classes: Mapping[str, Sequence[str]]) -> dict[str, slice]:
    """Which of a network's outputs belong to each attribute."""
    ends = accumulate(map(len, classes.values()))
    return {
        name: slice(end - len(classes[name]), end) for name, end in zip(classes, ends, strict=True)
    }


class AttributeModel:
    """Several threads may use it at once."""

    def __init__(self, run: Run) -> None:
        self.run, self.name, self.settings = run, model_name(run), run.settings
        self.classes = self.settings.classes
        if not self.classes:
            raise TongueLabError(f"{self.name} is not an attribute model.")
        self._session = open_session(run)

    def predict(
        self, rgb: Rgb, tongue_mask: Mask, crack_mask: Mask | None = None
    ) -> dict[str, Answer]:
        """With `crack_mask`, the fissure grade never contradicts it."""
        answers = {}
        for name, maps in self._evidence(rgb, tongue_mask).items():
            logits = maps.mean((1, 2), dtype=float)
            chances = np.exp(logits - np.logaddexp.reduce(logits))
            if crack_mask is not None and (name, self.classes[name]) == (FISSURE, GRADES):
                chances = agree_with_mask(chances, crack_mask, tongue_mask)
            answers[name] = Answer(dict(zip(self.classes[name], chances.tolist(), strict=True)))
        return answers

    def heatmap(
        self, rgb: Rgb, tongue_mask: Mask, attribute: str, value: str | None = None
    ) -> np.ndarray:
        """Grad-CAM of the class `value`, or of the network's choice: float32 (H, W), 0 to 1.

        A logit is the mean of its map, so the map is Grad-CAM already and needs no gradient.
        """
        if attribute not in self.classes or value not in (None, *self.classes[attribute]):
            raise TongueLabError(f"{self.name} does not know {value or attribute!r}.")
        maps = self._evidence(rgb, tongue_mask)[attribute]
        chosen = self.classes[attribute].index(value) if value else maps.mean((1, 2)).argmax()
        # What all classes have in common speaks for none of them.
        lead = cv2.resize(maps[chosen] - maps.mean(0), None, None, 8, 8, cv2.INTER_CUBIC)
        heat, window = np.zeros(tongue_mask.shape, np.float32), crop_window(tongue_mask)
        view = heat[window]
        view[:] = resized(lead.clip(0), view.shape) * tongue_mask[window]
        view /= max(view.max(), 1e-6)
        return heat

    def _evidence(self, rgb: Rgb, tongue: Mask) -> dict[str, np.ndarray]:
        """For each attribute, one coarse map for each class."""
        if tongue.shape != rgb.shape[:2] or not tongue.any():
            raise TongueLabError("Attributes need a tongue's mask, of the photo's size.")
        square = on_grey(*tongue_square(rgb, tongue, self.settings.size))
        planes = np.ascontiguousarray(square.transpose(2, 0, 1)[None], dtype=np.float32)
        opinions = self._session.run(None, {"rgb": planes})[0][0]
        return {
            name: np.einsum("o,ochw->chw", self.settings.blend[name], opinions[:, span])
            for name, span in output_spans(self.classes).items()
        }
