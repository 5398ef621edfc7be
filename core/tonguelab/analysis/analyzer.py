"""A photo in; masks, measurements and grades out. Only Grad-CAM and attention import torch."""

from collections.abc import Callable, Iterable
from functools import lru_cache
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeAlias, TypeVar

import numpy as np
from safetensors import safe_open

from tonguelab.analysis.closeup import CloseUp
from tonguelab.analysis.coating import separate_coating
from tonguelab.analysis.measurements import measure
from tonguelab.analysis.photo_check import COLOUR, DETAIL, check_photo, topic_of
from tonguelab.analysis.result import NO_TONGUE, OK, RETAKE, Analysis
from tonguelab.arrays import Mask, Rgb
from tonguelab.attributes import AttributeModel
from tonguelab.errors import TongueLabError
from tonguelab.files import content_hash
from tonguelab.labels import ATTRIBUTES, CRACK, TONGUE
from tonguelab.models.segmenter import Segmenter
from tonguelab.photos import load_photo
from tonguelab.runs import Run, starter
from tonguelab.runs.run import WEIGHTS

if TYPE_CHECKING:
    from tonguelab.analysis.gradcam import GradCam

PhotoSource: TypeAlias = str | Path | bytes | np.ndarray
ModelSource: TypeAlias = str | Path | Run
Model = TypeVar("Model")


class Analyzer:
    """Loads its models once. Several threads may call it at once."""

    def __init__(
        self, models: ModelSource | Iterable[ModelSource] = (), *, withhold: bool = True
    ) -> None:
        """Each of `models` replaces the starter for its label, or adds that label.

        Without `withhold`, a bad photo's faults are named and all its results are given anyway.
        """
        runs = _choose(models)
        grading = runs.pop(ATTRIBUTES, None)
        self.models = {label: load_segmenter(run) for label, run in runs.items()}
        self.grader = load_attribute_model(grading) if grading else None
        self.classes = self.grader.classes if self.grader else {}
        self._withhold = withhold

    def __call__(self, photo: PhotoSource) -> Analysis:
        rgb = _pixels(photo)
        masks: dict[str, Mask] = {}
        predictions = {}
        for label, model in self.models.items():  # the tongue comes first
            if prediction := model.predict(rgb, masks.get(TONGUE)):
                predictions[label] = prediction
            masks[label] = prediction.mask() if prediction else np.zeros(rgb.shape[:2], bool)
        names = {label: model.name for label, model in self.models.items()}
        names |= {ATTRIBUTES: self.grader.name} if self.grader else {}
        found: dict[str, Any] = {"status": NO_TONGUE if TONGUE in masks else OK}
        if TONGUE in masks and masks[TONGUE].any():
            found = self._read_tongue(rgb, masks)
        # A whole-photo crack model needs no tongue, and is measured against the photo.
        if CRACK in predictions and not self.models[CRACK].sees_crop:
            found |= {"status": OK, "measurements": measure(masks[CRACK])}
        return Analysis(rgb=rgb, masks=masks, predictions=predictions, models=names, **found)

    def heatmap(self, analysis: Analysis, label: str = CRACK) -> np.ndarray | None:
        """Grad-CAM as float32 from 0 to 1 at the photo's size; None if that model did not run."""
        if label not in analysis.predictions:
            return None
        heat = _grad_cam(self.models[label])(self._network_input(analysis, label))
        return analysis.predictions[label].placed(heat)

    def attribute_heatmap(self, analysis: Analysis, attribute: str) -> np.ndarray | None:
        """Like `heatmap`, for the class that was given; None if none was."""
        if not self.grader or attribute not in analysis.attributes:
            return None
        value = analysis.attributes[attribute].value
        return self.grader.heatmap(analysis.rgb, analysis.masks[TONGUE], attribute, value)

    def attention_blocks(self, label: str) -> int:
        """How many maps `attention` gives, told without loading torch."""
        with safe_open(self.models[label].run.path / WEIGHTS, "np") as weights:
            names = weights.keys()
        return len({name.partition(".branches.")[0] for name in names if ".branches." in name})

    def attention(self, analysis: Analysis, label: str = CRACK) -> list[np.ndarray]:
        """Like `heatmap`, one for each of the model's attention blocks, coarsest first."""
        if label not in analysis.predictions:
            return []
        maps = _grad_cam(self.models[label]).attention(self._network_input(analysis, label))
        return [analysis.predictions[label].placed(each) for each in maps]

    def _network_input(self, analysis: Analysis, label: str) -> np.ndarray:
        return self.models[label].network_input(analysis.rgb, analysis.predictions[label].window)

    def _read_tongue(self, rgb: Rgb, masks: dict[str, Mask]) -> dict[str, Any]:
        tongue, cracks = masks[TONGUE], masks.get(CRACK)
        view = CloseUp.of(rgb, tongue)
        check = check_photo(view)
        withheld = tuple(
            topic for topic in (DETAIL, COLOUR) if self._withhold and check.against(topic)
        )
        found: dict[str, Any] = {"status": OK, "check": check, "withheld": withheld}
        if DETAIL in withheld:
            found["status"] = f"{RETAKE}: {' '.join(check.against(DETAIL))}"
        elif cracks is not None and self.models[CRACK].sees_crop:
            found["measurements"] = measure(cracks, tongue)
        if COLOUR not in withheld:
            found["coating"] = separate_coating(view, cracks)
        if self.grader:
            found["attributes"] = {
                attribute: answer
                for attribute, answer in self.grader.predict(rgb, tongue, cracks).items()
                if topic_of(attribute) not in withheld
            }
        return found


def analyze(photo: PhotoSource, models: ModelSource | Iterable[ModelSource] = ()) -> Analysis:
    """Analyse a path, a file's bytes or an RGB array. Models stay loaded between calls."""
    return Analyzer(models)(photo)


def load_segmenter(run: Run) -> Segmenter:
    return _load(Segmenter, run)


def load_attribute_model(run: Run) -> AttributeModel:
    return _load(AttributeModel, run)


def _load(kind: Callable[[Run], Model], run: Run) -> Model:
    """Shared, and loaded anew when another model has taken the folder's place."""
    return _loaded(kind, run, content_hash(run.settings.model_dump_json().encode()))


@lru_cache(maxsize=8)
def _loaded(kind: Callable[[Run], Any], run: Run, _version: str) -> Any:
    return kind(run)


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
    if ATTRIBUTES in given and not tongue:
        raise TongueLabError("Attributes need an outline. Add a model for 'tongue' with --model.")
    defaults = {TONGUE: tongue, CRACK: crack, ATTRIBUTES: tongue and starter(ATTRIBUTES)}
    chosen = {label: run for label, run in defaults.items() if run} | given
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
