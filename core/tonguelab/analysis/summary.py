"""Results in words, the same on the page and in the PDF. `text` is the caller's catalogue."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import TypeAlias

import cv2
import numpy as np

from tonguelab.analysis.comparison import Change
from tonguelab.analysis.measurements import Measurements
from tonguelab.analysis.result import NO_TONGUE, Analysis
from tonguelab.attributes import Answer
from tonguelab.project.settings import STARTER_ATTRIBUTES

Text: TypeAlias = Callable[..., str]  # a key and values in, wording out

_SURE = 0.6  # a grade of lower probability is given together with the next one
_CRACK_HEADINGS = ("number", "length", "width", "direction", "region", "crack_branches")


@dataclass(frozen=True)
class Line:
    key: str
    label: str
    value: str
    detail: str = ""
    swatch: str | None = None  # such as "#c87080"


@dataclass(frozen=True)
class Section:
    title: str
    lines: list[Line]
    note: str = ""


@dataclass(frozen=True)
class Summary:
    advice: list[str]  # empty for a good photo
    withheld: list[str]
    sections: list[Section] = field(default_factory=list)
    cracks: list[list[str]] = field(default_factory=list)  # headings, then a row for each


def summarise(analysis: Analysis, text: Text, mm_per_px: float | None = None) -> Summary:
    def say(key: str) -> str:
        return text(f"report.{key}")

    faults = ["no_tongue"] if analysis.status == NO_TONGUE else []
    faults += analysis.check.faults if analysis.check else []
    summary = Summary(list(map(say, faults)), [say(f"withheld_{t}") for t in analysis.withheld])
    if analysis.attributes:
        lines = [
            Line(attribute, attribute_name(attribute, text), *_grade(answer, text))
            for attribute, answer in analysis.attributes.items()
        ]
        summary.sections.append(Section(say("grades"), lines))
    if analysis.measurements:
        _add_cracks(summary, analysis.measurements, text, mm_per_px)
    if coating := analysis.coating:
        lines = [Line("coating_share", say("coating_share"), f"{coating.share:.0%}")]
        colours = {"body": coating.body_colour, "coating": coating.coating_colour}
        lines += [
            Line(
                f"{part}_colour_lab",
                say(f"{part}_colour_lab"),
                _lab(lab, text),
                swatch=_swatch(lab),
            )
            for part, lab in colours.items()
            if lab
        ]
        summary.sections.append(Section(say("coating"), lines, say("colour_note")))
    return summary


def describe_change(
    change: Change, classes: Mapping[str, Sequence[str]], text: Text
) -> dict[str, str]:
    measure = change.measure

    def show(values: Sequence[float]) -> str:
        if measure.kind == "grade":
            return _grade(Answer(dict(zip(classes[measure.name], values, strict=True))), text)[0]
        if measure.kind == "colour":
            return _lab(values, text)
        return f"{round(values[0], 1):g}" if measure.name == "crack_count" else _percent(values[0])

    band = ""
    if change.before is not None and change.distance is not None and change.spread is not None:
        if measure.kind == "colour":
            band = text("report.colour_band", distance=change.distance, spread=change.spread)
        elif measure.kind != "grade":
            low, high = measure.band(change.before[0], change.spread)
            if measure.name == "crack_count":
                low, high = np.ceil(low), np.floor(high)
            band = text("report.band", low=show([low]), high=show([high]))
    is_grade = measure.kind == "grade"
    return {
        "key": measure.name,
        "label": attribute_name(measure.name, text) if is_grade else text(f"report.{measure.name}"),
        "before": "–" if change.before is None else show(change.before.tolist()),
        "after": "–" if change.after is None else show(change.after.tolist()),
        "band": band,
        "verdict": change.verdict,
    }


def attribute_name(attribute: str, text: Text) -> str:
    known = attribute in STARTER_ATTRIBUTES
    return text(f"report.attribute_{attribute}") if known else _plain(attribute)


def _add_cracks(summary: Summary, found: Measurements, text: Text, mm_per_px: float | None) -> None:
    def size(share: float) -> str:
        if not mm_per_px:
            return _percent(share)
        value = f"{share * found.reference_width_px * mm_per_px:.1f}"
        return text("report.millimetres", value=value)

    def line(key: str, value: str, detail: str = "") -> Line:
        return Line(key, text(f"report.{key}"), value, detail)

    lines = [line("crack_count", str(found.count))]
    if found.cracks:
        row = found.row()
        lines.append(line("crack_branches", str(row["crack_branches"])))
        for key in ("crack_length", "crack_longest", "crack_width"):
            share = float(row[key])
            lines.append(line(key, size(share), _percent(share) if mm_per_px else ""))
        lines.append(line("crack_area_share", _percent(found.area_share)))
        summary.cracks.append([text(f"report.{key}") for key in _CRACK_HEADINGS])
    if mm_per_px:
        lines.append(line(f"{found.relative_to}_width", size(1)))
    note = text(f"report.relative_to_{found.relative_to}") if found.cracks else ""
    summary.sections.append(Section(text("report.cracks"), lines, note))
    for number, crack in enumerate(found.cracks, 1):
        words = [text(f"report.{key}") if key else "–" for key in (crack.direction, crack.region)]
        cells = [str(number), size(crack.length), size(crack.width), *words, str(crack.branches)]
        summary.cracks.append(cells)


def _grade(answer: Answer, text: Text) -> tuple[str, str]:
    """The grade, and how sure the model is of it."""
    first, *others = sorted(answer.probabilities, key=lambda name: -answer.probabilities[name])
    chances = {name: f"{min(chance, 0.99):.0%}" for name, chance in answer.probabilities.items()}
    if answer.probabilities[first] >= _SURE:
        return _plain(first), text("report.chance", chance=chances[first])
    return (
        text("report.either", first=_plain(first), second=others[0].replace("_", " ")),
        text("report.chances", first=chances[first], second=chances[others[0]]),
    )


def _plain(name: str) -> str:
    return (name[:1].upper() + name[1:]).replace("_", " ")


def _percent(share: float) -> str:
    return f"{share:.1%}" if 0 < share < 0.1 else f"{share:.0%}"


def _lab(lab: Sequence[float], text: Text) -> str:
    return text("report.lab", **dict(zip("lab", lab, strict=True)))


def _swatch(lab: Sequence[float]) -> str:
    rgb = cv2.cvtColor(np.array([[lab]], np.float32), cv2.COLOR_Lab2RGB)
    return "#" + np.rint(255 * rgb).astype(np.uint8).tobytes().hex()
