"""All that was found in one photo."""

import math
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from tonguelab.analysis import tables
from tonguelab.analysis.coating import Coating
from tonguelab.analysis.measurements import Measurements, Row
from tonguelab.analysis.photo_check import PhotoCheck, Topic
from tonguelab.analysis.pictures import overlay
from tonguelab.arrays import Mask, Rgb
from tonguelab.attributes import Answer
from tonguelab.labels import CRACK, TONGUE
from tonguelab.models.geometry import WHOLE, Window, crop_window
from tonguelab.models.segmenter import Prediction

OK, NO_TONGUE, RETAKE = "ok", "no tongue found", "retake"


@dataclass(frozen=True, kw_only=True, eq=False)
class Analysis:
    status: str  # OK, NO_TONGUE, or such as "retake: blurred" when the cracks are withheld
    rgb: Rgb
    models: dict[str, str]  # their names, by label
    masks: dict[str, Mask]  # one for each model's label, at the photo's size, never withheld
    predictions: dict[str, Prediction]  # lacks the models that need a tongue if none was found
    # What follows is missing without a tongue, without its model, or when it is withheld.
    check: PhotoCheck | None = None
    withheld: tuple[Topic, ...] = ()
    measurements: Measurements | None = None
    coating: Coating | None = None
    attributes: dict[str, Answer] = field(default_factory=dict)

    @property
    def shown_masks(self) -> dict[str, Mask]:
        """Without cracks that are withheld."""
        return {
            label: mask for label, mask in self.masks.items() if label != CRACK or self.measurements
        }

    @property
    def window(self) -> Window:
        """The part of the photo worth looking at: the tongue, unless something may lie outside."""
        on_tongue = all(
            each.within is not None for label, each in self.predictions.items() if label != TONGUE
        )
        return crop_window(self.masks[TONGUE]) if self.check and on_tongue else WHOLE

    def overlay(self, opacity: float = 0.6) -> Rgb:
        return overlay(self.rgb, self.shown_masks, opacity=opacity)

    def doubt(self, label: str = CRACK) -> np.ndarray | None:
        """float32 at the photo's size: 0 where that model is sure, 1 where it is undecided."""
        if not (prediction := self.predictions.get(label)):
            return None
        cut = math.log(prediction.threshold / (1 - prediction.threshold))
        doubt = prediction.placed(1 - np.tanh((prediction.logits - cut) / 2) ** 2)
        return doubt if prediction.within is None else doubt * prediction.within

    def record(self, mm_per_px: float | None = None) -> dict[str, Any]:
        """The photo's row of results.csv, with its `cracks` and `models`. It is plain JSON."""
        row: Row = {
            "status": self.status,
            "photo_faults": " ".join(self.check.faults if self.check else ()),
            "withheld": " ".join(self.withheld),
        }
        if self.measurements:
            row |= self.measurements.row(mm_per_px)
        if self.coating:
            row |= self.coating.row()
        for attribute, answer in self.attributes.items():
            columns = tables.attribute_columns(attribute, answer.probabilities)
            row |= zip(columns, (answer.value, *answer.probabilities.values()), strict=True)
        cracks = self.measurements.cracks if self.measurements else ()
        return row | {"cracks": [crack.row(mm_per_px) for crack in cracks], "models": self.models}
