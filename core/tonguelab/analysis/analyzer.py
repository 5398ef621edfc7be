"""A photo in, masks and measurements out. Only heatmaps import torch."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path
from typing import TYPE_CHECKING, Literal, TypeAlias

import numpy as np

from tonguelab.analysis.measurements import Measurements, measure
from tonguelab.analysis.pictures import overlay
from tonguelab.arrays import Mask, Rgb
from tonguelab.errors import TongueLabError
from tonguelab.files import content_hash
from tonguelab.labels import CRACK, TONGUE
from tonguelab.models.segmenter import Prediction, Segmenter
from tonguelab.photos import load_photo
from tonguelab.runs import Run, starter

if TYPE_CHECKING:
    from tonguelab.analysis.gradcam import GradCam

PhotoSource: TypeAlias = str | Path | bytes | np.ndarray
ModelSource: TypeAlias = str | Path | Run


@dataclass(frozen=True, kw_only=True, eq=False)
class Analysis:
    status: Literal["ok", "no tongue found"]
    rgb: Rgb
    masks: dict[str, Mask]  # one for each model's label, at the photo's size
    predictions: dict[str, Prediction]  # lacks the models that need a tongue if none was found
    measurements: Measurements | None  # None without a tongue or without a crack model

    def overlay(self, opacity: float = 0.6) -> Rgb:
        return overlay(self.rgb, self.masks, opacity=opacity)


class Analyzer:
    """Loads its models once. Several threads may call it at once."""

    def __init__(self, models: ModelSource | Iterable[ModelSource] = ()) -> None:
        """Each of `models` replaces the starter for its label, or adds that label."""
        self.models = {label: load_segmenter(run) for label, run in _choose(models).items()}

    def __call__(self, photo: PhotoSource) -> Analysis:
        rgb = _pixels(photo)
        masks: dict[str, Mask] = {}
        predictions = {}
        for label, model in self.models.items():  # the tongue comes first
            if prediction := model.predict(rgb, masks.get(TONGUE)):
                predictions[label] = prediction
            masks[label] = prediction.mask() if prediction else np.zeros(rgb.shape[:2], bool)
        tongue = masks.get(TONGUE)
        # A whole-photo crack model needs no tongue, and is measured against the photo.
        found = tongue is None or tongue.any() or CRACK in predictions
        return Analysis(
            status="ok" if found else "no tongue found",
            rgb=rgb,
            masks=masks,
            predictions=predictions,
            measurements=self._measure(masks) if CRACK in predictions else None,
        )

    def heatmap(self, analysis: Analysis, label: str = CRACK) -> np.ndarray | None:
        """Grad-CAM as float32 from 0 to 1 at the photo's size; None if that model did not run."""
        if label not in analysis.predictions:
            return None
        model, prediction = self.models[label], analysis.predictions[label]
        heat = _grad_cam(model)(model.network_input(analysis.rgb, prediction.window))
        return prediction.placed(heat)

    def _measure(self, masks: dict[str, Mask]) -> Measurements:
        return measure(masks[CRACK], masks[TONGUE] if self.models[CRACK].sees_crop else None)


def analyze(photo: PhotoSource, models: ModelSource | Iterable[ModelSource] = ()) -> Analysis:
    """Analyse a path, a file's bytes or an RGB array. Models stay loaded between calls."""
    return Analyzer(models)(photo)


def load_segmenter(run: Run) -> Segmenter:
    """Shared, and loaded anew when another model has taken the folder's place."""
    return _segmenter(run, content_hash(run.settings.model_dump_json().encode()))


@lru_cache(maxsize=8)
def _segmenter(run: Run, _version: str) -> Segmenter:
    return Segmenter(run)


@lru_cache(maxsize=4)
def _grad_cam(model: Segmenter) -> "GradCam":
    from tonguelab.analysis.gradcam import GradCam

    return GradCam(model.run)


def _choose(models: ModelSource | Iterable[ModelSource]) -> dict[str, Run]:
    given: dict[str, Run] = {}
    for source in [models] if isinstance(models, str | Path | Run) else models:
        run = Run.finished(source)
        if given.setdefault(run.label, run) != run:
            raise TongueLabError(f"Two models are for {run.label!r}. Give one for each label.")
    crack = given.get(CRACK) or starter(CRACK)
    tongue = given.get(TONGUE) or (crack and crack.outline) or starter(TONGUE)
    if crack and crack.settings.request.sees_crop and not tongue:
        raise TongueLabError(
            f"{crack.name} sees the tongue's crop, and there is no outline model. "
            "Add a model for 'tongue' with --model."
        )
    chosen = {label: run for label, run in ((TONGUE, tongue), (CRACK, crack)) if run} | given
    if not chosen:
        raise TongueLabError("No starter model is installed. Give a trained run with --model.")
    return chosen


def _pixels(photo: PhotoSource) -> Rgb:
    if not isinstance(photo, np.ndarray):
        return load_photo(photo if isinstance(photo, bytes) else Path(photo))
    if photo.dtype != np.uint8 or photo.ndim != 3 or photo.shape[2] != 3 or not photo.size:
        raise TongueLabError(
            f"A photo's array must be uint8 (height, width, 3), not {photo.dtype} {photo.shape}."
        )
    return np.ascontiguousarray(photo)
