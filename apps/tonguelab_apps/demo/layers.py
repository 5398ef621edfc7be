"""What the page draws over a photo: masks as SVG paths, and maps as pictures."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Any

import cv2
import numpy as np

from tonguelab.analysis.analyzer import Analyzer
from tonguelab.analysis.pictures import colour_of
from tonguelab.analysis.result import Analysis
from tonguelab.analysis.summary import attribute_name
from tonguelab.arrays import Mask
from tonguelab.labels import CRACK, TONGUE
from tonguelab.models.geometry import Window
from tonguelab_apps.text import text


@dataclass(frozen=True)
class Map:
    kind: str
    title: str
    make: Callable[[], Any]  # float32 from 0 to 1 at the photo's size


def maps(analyzer: Analyzer, analysis: Analysis) -> list[Map]:
    """The first explains the cracks, where there are any to explain."""
    labels = [label for label in analysis.shown_masks if label in analysis.predictions]
    labels.sort(key=lambda label: (label != CRACK, label == TONGUE))
    titles = {CRACK: text("report.cracks"), TONGUE: text("demo.outline")}
    found = [
        Map("heatmap", titles.get(label, label), partial(analyzer.heatmap, analysis, label))
        for label in labels
    ]
    for name in analysis.attributes:
        make = partial(analyzer.attribute_heatmap, analysis, name)
        found.append(Map("heatmap", attribute_name(name, text), make))

    def attention(label: str, block: int) -> np.ndarray:
        return analyzer.attention(analysis, label)[block]

    for label in labels:
        for block in range(analyzer.attention_blocks(label)):
            title = text("demo.attention_block", label=titles.get(label, label), number=block + 1)
            found.append(Map("attention", title, partial(attention, label, block)))
        found.append(Map("doubt", titles.get(label, label), partial(analysis.doubt, label)))
    return found


def drawing(analysis: Analysis) -> dict[str, Any]:
    coating, found = analysis.coating, analysis.measurements
    return {
        "size": analysis.rgb.shape[1::-1],
        "box": _box(analysis.window, analysis),
        "masks": [
            {"label": label, "colour": colour_of(label), "path": _path(mask)}
            for label, mask in analysis.shown_masks.items()
        ],
        "coating": coating
        and {
            "box": _box(coating.window, analysis),
            "size": coating.mask.shape[::-1],
            "path": _path(coating.mask),
        },
        "centres": [crack.centre for crack in found.cracks] if found else [],
    }


def _box(window: Window, analysis: Analysis) -> tuple[int, int, int, int]:
    rows, columns = (
        range(side)[cut] for cut, side in zip(window, analysis.rgb.shape, strict=False)
    )
    return columns.start, rows.start, len(columns), len(rows)


def _path(mask: Mask) -> str:
    """Through the edge's pixels; to be filled even-odd and stroked one pixel wide."""
    edges, _ = cv2.findContours(mask.view(np.uint8), cv2.RETR_LIST, cv2.CHAIN_APPROX_SIMPLE)
    corners = (cv2.approxPolyDP(edge, 0.6, True).ravel() + 0.5 for edge in edges)
    return "".join(f"M{' '.join(map(str, each.tolist()))}Z" for each in corners)
