"""What is wrong with a photo, and which results it therefore cannot support."""

import math
from dataclasses import dataclass
from typing import Literal

import cv2
import numpy as np

from tonguelab.analysis.closeup import CloseUp, to_lab

Fault = Literal["too_small", "too_dark", "too_bright", "blurred", "glare", "colour_cast"]
Topic = Literal["detail", "colour"]  # detail is cracks and every grade that is not a colour

DETAIL: Topic = "detail"
COLOUR: Topic = "colour"

# The colours of tongues under white light, as an ellipse in log(red / green), log(blue / green).
_USUAL_COLOUR, _COLOUR_RANGE = np.array([0.39, 0.01]), np.array([0.28, 0.21])
_CLIPPED = 253


@dataclass(frozen=True)
class Limit:
    fault: Fault
    reading: str
    withholds: tuple[Topic, ...]  # with none, the photo only gets advice
    low: float = -math.inf
    high: float = math.inf


# Each fault's strictest limit comes first. benchmarks/photo_check.py shows what they let through.
LIMITS = (
    Limit("too_small", "width_px", (DETAIL, COLOUR), low=80),
    Limit("too_small", "width_px", (), low=160),
    Limit("too_dark", "lightness", (DETAIL, COLOUR), low=27),
    Limit("too_dark", "lightness", (), low=34),
    Limit("too_bright", "lightness", (DETAIL, COLOUR), high=90),
    Limit("too_bright", "clipped_red", (COLOUR,), high=0.6),
    Limit("too_bright", "clipped_red", (), high=0.3),
    Limit("blurred", "sharpness", (DETAIL,), low=0.52),
    Limit("blurred", "sharpness", (), low=0.62),
    Limit("glare", "white", (DETAIL, COLOUR), high=0.1),
    Limit("glare", "white", (), high=0.02),
    Limit("colour_cast", "colour_distance", (COLOUR,), high=1),
    Limit("colour_cast", "colour_distance", (), high=0.8),
)
# Advice on these would lead astray when the other fault withholds as much and is their cause.
_CAUSES: dict[Fault, tuple[Fault, ...]] = {
    "blurred": ("too_small", "too_dark", "too_bright"),
    "glare": ("too_bright",),
    "colour_cast": ("too_dark", "too_bright"),
}


@dataclass(frozen=True)
class PhotoCheck:
    readings: dict[str, float]
    faults: dict[Fault, tuple[Topic, ...]]  # each with what it withholds

    def against(self, topic: Topic) -> list[Fault]:
        return [fault for fault, withheld in self.faults.items() if topic in withheld]


def check_photo(view: CloseUp) -> PhotoCheck:
    readings = _read(view)
    faults: dict[Fault, tuple[Topic, ...]] = {}
    for limit in LIMITS:
        explained = any(
            faults.get(cause) and set(limit.withholds) <= set(faults[cause])
            for cause in _CAUSES.get(limit.fault, ())
        )
        if not explained and not limit.low <= readings[limit.reading] <= limit.high:
            faults.setdefault(limit.fault, limit.withholds)
    return PhotoCheck(readings, faults)


def topic_of(attribute: str) -> Topic:
    return COLOUR if "color" in attribute.lower() or "colour" in attribute.lower() else DETAIL


def _read(view: CloseUp) -> dict[str, float]:
    colour, area = view.typical_colour(view.surface), np.count_nonzero(view.surface)
    tint = np.log((colour[[0, 2]] + 1) / (colour[1] + 1))
    return {
        "width_px": view.window[1].stop - view.window[1].start,
        "lightness": to_lab(colour).l,
        "sharpness": _sharpness(view),
        "clipped_red": np.count_nonzero((view.rgb[..., 0] >= _CLIPPED) & view.surface) / area,
        "white": np.count_nonzero(view.white() & view.surface) / area,
        "colour_distance": math.hypot(*(tint - _USUAL_COLOUR) / _COLOUR_RANGE),
    }


def _sharpness(view: CloseUp) -> float:
    """Fine texture against coarse, which depends on neither exposure nor contrast."""
    green, where = view.rgb[..., 1].astype(np.float32), view.surface.view(np.uint8)
    fine, middle, coarse = (cv2.GaussianBlur(green, (0, 0), sigma) for sigma in (1, 2, 4))
    coarse_texture = cv2.norm(middle, coarse, cv2.NORM_L1, where)
    return cv2.norm(fine, middle, cv2.NORM_L1, where) / (coarse_texture + 1)
