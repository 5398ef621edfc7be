"""What a project's current models say about a photo. A proposal is no label until accepted."""

from functools import cached_property

import numpy as np

from tonguelab.analysis.analyzer import load_attribute_model, load_segmenter
from tonguelab.arrays import Mask, Rgb
from tonguelab.assist.vectorize import mask_to_shapes, mask_to_strokes
from tonguelab.labels import ATTRIBUTES, CRACK, TONGUE
from tonguelab.models.segmenter import Prediction
from tonguelab.project import Project
from tonguelab.runs import current_model
from tonguelab.shapes import Shape, Stroke


class Prelabels:
    """Each model runs when it is first needed, and once."""

    def __init__(self, project: Project, rgb: Rgb) -> None:
        self._project, self._rgb = project, rgb
        self._found: dict[str, tuple[str, Prediction] | None] = {}
        self._masks: dict[str, Mask] = {}

    @cached_property
    def shapes(self) -> list[Shape]:
        """The outline, the cracks as strokes, and shapes for any other label that has a model."""
        shapes = []
        for label in sorted(self._project.settings.labels, key=lambda label: label != TONGUE):
            if (found := self._predict(label)) and (mask := self._mask(label)) is not None:
                shapes += _editable(found[1], mask, author=f"model:{found[0]}")
        return shapes

    @cached_property
    def attributes(self) -> dict[str, str]:
        """The likeliest value of each attribute that both the model and the project know."""
        run, tongue = current_model(self._project, ATTRIBUTES), self._mask(TONGUE)
        if run is None or tongue is None or not tongue.any():
            return {}
        answers = load_attribute_model(run).predict(self._rgb, tongue, self._mask(CRACK))
        return {
            name: answers[name].value
            for name, attribute in self._project.settings.attributes.items()
            if name in answers and answers[name].value in attribute.values
        }

    def crack_probability(self) -> np.ndarray | None:
        """float32 (height, width). None without a crack model, or without a tongue for it."""
        found = self._predict(CRACK)
        return found[1].probability() if found else None

    def uncertainty(self, label: str) -> float | None:
        """From 0 to 1. None where no model looks for `label` in this photo."""
        found = self._predict(label)
        return found[1].doubt() if found else None

    def _mask(self, label: str) -> Mask | None:
        if label not in self._masks and (found := self._predict(label)):
            self._masks[label] = found[1].mask()
        return self._masks.get(label)

    def _predict(self, label: str) -> tuple[str, Prediction] | None:
        """The model's name and its prediction."""
        if label not in self._found:
            found = None
            if run := current_model(self._project, label):
                model = load_segmenter(run)
                tongue = self._mask(TONGUE) if model.sees_crop else None
                if prediction := model.predict(self._rgb, tongue):
                    found = model.name, prediction
            self._found[label] = found
        return self._found[label]


def _editable(prediction: Prediction, mask: Mask, *, author: str) -> list[Shape]:
    # Twice the network's own resolution holds all that it saw, and spares a large photo's pixels.
    scale = max(1, min(mask[prediction.window].shape) // (2 * len(prediction.logits)))
    mask = mask[scale // 2 :: scale, scale // 2 :: scale]
    return proposed_shapes(mask, prediction.label, author=author, scale=scale)


def proposed_shapes(mask: Mask, label: str, *, author: str, scale: int = 1) -> list[Shape]:
    """A model's mask as the editor offers it: cracks are always strokes."""
    if label != CRACK:
        return mask_to_shapes(mask, label=label, scale=scale, author=author)
    return [
        Stroke(stroke.points * scale, stroke.widths * scale).to_shape(author=author)
        for stroke in mask_to_strokes(mask)
    ]
