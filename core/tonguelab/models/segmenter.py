"""Applying a trained model with ONNX Runtime. Scores, pages and commands all predict here."""

import math
from dataclasses import dataclass, replace
from functools import partial

import numpy as np
import onnxruntime

from tonguelab.arrays import Mask, Rgb, Size
from tonguelab.errors import TongueLabError
from tonguelab.labels import TONGUE
from tonguelab.models.geometry import (
    WHOLE,
    Window,
    crop_window,
    one_tongue,
    resized,
    without_specks,
)
from tonguelab.models.search import find_tongue
from tonguelab.runs.run import GRAPH, Run
from tonguelab.runs.starters import model_name

onnxruntime.disable_telemetry_events()


@dataclass(frozen=True, kw_only=True)
class Prediction:
    label: str
    size: Size  # the photo's
    window: Window  # the part of the photo that the network saw
    logits: np.ndarray  # float32, square, covering `window`
    within: Mask | None  # the tongue for a model that sees its crop; empty after a failed search
    threshold: float
    shortest: float = 0.0  # of the window's side

    def mask(self, threshold: float | None = None) -> Mask:
        cut = self.threshold if threshold is None else threshold
        mask = np.zeros(self.size, bool)
        view = mask[self.window]
        level = math.log(cut / (1 - cut))
        logits = without_specks(self.logits, level, self.shortest) if self.shortest else self.logits
        np.greater(resized(logits, view.shape), level, out=view)
        if self.within is not None:
            view &= self.within[self.window]
        if self.label == TONGUE:
            view[:] = one_tongue(np.ascontiguousarray(view))
        return mask

    def probability(self) -> np.ndarray:
        """float32 at the photo's size; 0 outside the tongue for a model that sees its crop."""
        probability = self.placed(self._sigmoid())
        return probability if self.within is None else probability * self.within

    def doubt(self) -> float:
        """From 0 to 1: how undecided the model is about the pixels that might be the label."""
        probability = self._sigmoid()
        undecided = np.minimum(probability, 1 - probability)[probability > 0.05]
        # The constant keeps a few faint pixels on an otherwise clear photo from counting much.
        return float(2 * undecided.sum() / (undecided.size + 0.001 * probability.size))

    def placed(self, values: np.ndarray) -> np.ndarray:
        """A map over the network's input as one over the photo."""
        full = np.zeros(self.size, np.float32)
        full[self.window] = resized(values, full[self.window].shape)
        return full

    def _sigmoid(self) -> np.ndarray:
        return (1 + np.tanh(self.logits / 2)) / 2


def open_session(run: Run) -> onnxruntime.InferenceSession:
    options = onnxruntime.SessionOptions()
    # Idle threads of one model would otherwise spin on the cores that the next one needs.
    options.add_session_config_entry("session.force_spinning_stop", "1")
    options.log_severity_level = 4
    try:
        return onnxruntime.InferenceSession(
            run.path / GRAPH, options, providers=["CPUExecutionProvider"]
        )
    except Exception as error:  # ONNX Runtime's errors share no narrower base
        raise TongueLabError(f"The model in {run.path} cannot be loaded: {error}") from error


class Segmenter:
    """One label's model. Several threads may use it at once."""

    def __init__(self, run: Run) -> None:
        self.run, self.name, self.settings = run, model_name(run), run.settings
        self.label = self.settings.request.label
        self.sees_crop = self.settings.request.sees_crop
        self._session = open_session(run)

    def predict(self, rgb: Rgb, tongue: Mask | None = None) -> Prediction | None:
        """None if the model needs a tongue and there is none."""
        window, within = WHOLE, None
        if self.sees_crop:
            if tongue is None or not tongue.any():
                return None
            window, within = crop_window(tongue), tongue
        prediction = Prediction(
            label=self.label,
            size=(rgb.shape[0], rgb.shape[1]),
            window=window,
            logits=self.logits(rgb, window),
            within=within,
            threshold=self.settings.threshold,
            shortest=self.settings.shortest,
        )
        if (least := self.settings.least_confidence) is None:
            return prediction
        look = partial(self.logits, rgb)
        strength = self.settings.least_strength
        if found := find_tongue(look, prediction.logits, prediction.size, least, strength):
            return replace(prediction, window=found.window, logits=found.logits)
        return replace(prediction, within=np.zeros(prediction.size, bool))

    def mask(self, rgb: Rgb, tongue: Mask | None = None) -> Mask:
        prediction = self.predict(rgb, tongue)
        return prediction.mask() if prediction else np.zeros(rgb.shape[:2], bool)

    def logits(self, rgb: Rgb, window: Window) -> np.ndarray:
        """One pass of the network: float32 (size, size)."""
        return self._session.run(None, {"rgb": self.network_input(rgb, window)})[0][0, 0]

    def network_input(self, rgb: Rgb, window: Window) -> np.ndarray:
        """float32 (1, 3, size, size), from 0 to 255."""
        square = resized(rgb[window], (self.settings.size, self.settings.size))
        return np.ascontiguousarray(square.transpose(2, 0, 1)[None], dtype=np.float32)
