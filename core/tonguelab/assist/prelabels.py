"""What a project's current models say about a photo. A proposal is no label until accepted."""

import numpy as np

from tonguelab.analysis.analyzer import load_segmenter
from tonguelab.arrays import Rgb
from tonguelab.assist.vectorize import mask_to_shapes, mask_to_strokes
from tonguelab.labels import CRACK, TONGUE
from tonguelab.models.segmenter import Prediction, Segmenter
from tonguelab.project import Project
from tonguelab.runs import current_model
from tonguelab.shapes import Shape


def propose(project: Project, rgb: Rgb) -> list[Shape]:
    """The outline, the cracks as strokes, and shapes for any other label that has a model."""
    shapes = []
    for label, (model, prediction) in _predict(project, rgb, project.settings.labels).items():
        author, mask = f"model:{model.name}", prediction.mask()
        if label == CRACK:
            shapes += [stroke.to_shape(author=author) for stroke in mask_to_strokes(mask)]
        else:
            shapes += mask_to_shapes(mask, label=label, author=author)
    return shapes


def crack_probability(project: Project, rgb: Rgb) -> np.ndarray | None:
    """float32 (height, width). None without a crack model, or if it finds no tongue to look at."""
    found = _predict(project, rgb, (CRACK,))
    return found[CRACK][1].probability() if CRACK in found else None


def uncertainty(project: Project, rgb: Rgb) -> float | None:
    """From 0 to 1, of the crack model, or else of the outline model. None without either."""
    found = _predict(project, rgb, (TONGUE, CRACK))
    best = found.get(CRACK) or found.get(TONGUE)
    return best[1].doubt() if best else None


def _predict(
    project: Project, rgb: Rgb, labels: tuple[str, ...]
) -> dict[str, tuple[Segmenter, Prediction]]:
    """The tongue comes first, and is included whenever the crack model needs it."""
    runs = {label: run for label in labels if (run := current_model(project, label))}
    cropping = CRACK in runs and TONGUE not in runs and runs[CRACK].settings.request.sees_crop
    if cropping and (outline := current_model(project, TONGUE)):
        runs[TONGUE] = outline
    found: dict[str, tuple[Segmenter, Prediction]] = {}
    for label in sorted(runs, key=lambda label: label != TONGUE):
        model = load_segmenter(runs[label])
        tongue = found[TONGUE][1].mask() if model.sees_crop and TONGUE in found else None
        if prediction := model.predict(rgb, tongue):
            found[label] = model, prediction
    return found
