"""Score an attribute model, through `analyze`, on photos that the starter never trained on.

python benchmarks/starter_attributes.py [DATA] [--model FOLDER]... [--part valid]
"""

import argparse
import sys
from collections import Counter
from collections.abc import Iterable
from pathlib import Path

import cv2
import numpy as np

from tonguelab.analysis.analyzer import Analyzer, PhotoSource
from tonguelab.attributes import Answer
from tonguelab.attributes.scoring import answer_scores
from tonguelab.photos import load_photo
from tonguelab.project.settings import STARTER_ATTRIBUTES
from tonguelab.sample import render_tongue

sys.path.append(str(Path(__file__).parents[1] / "weights" / "build"))
from attributes_data import held_out, manual_answers, photo_path, weak_answers
from crack_data import reserved

Answers = dict[str, Answer]

METRICS = ("auc", "accuracy", "calibration_error")
RESAMPLES = 500
SAMPLE = 40  # photos from each other source, and for each change of light
LIGHTS = {"warmer": (1.05, 1, 0.95), "cooler": (0.95, 1, 1.05), "15% darker": (0.85, 0.85, 0.85)}


def with_intervals(truth: np.ndarray, chances: np.ndarray) -> str:
    draws = np.random.default_rng(0).integers(len(truth), size=(RESAMPLES, len(truth)))
    resampled = [answer_scores(truth[draw], chances[draw]) for draw in draws]
    cells = []
    for metric in METRICS:
        low, high = np.percentile([each[metric] or 0 for each in resampled], (2.5, 97.5))
        cells.append(f"{answer_scores(truth, chances)[metric]:.3f} ({low:.3f} to {high:.3f})")
    return " | ".join(cells)


def show_scores(found: dict[str, Answers], data: Path) -> None:
    """No manual answer is `none`, so a grade is scored given that it is light or severe."""
    manual = manual_answers(data)
    print("| attribute | photos | AUC | accuracy | calibration error | called `none` |")
    for name, attribute in STARTER_ATTRIBUTES.items():
        classes = [value for value in attribute.values if value != "none"]
        stems = [stem for stem in found if name in manual.get(stem, {})]
        if name == "fissure":  # on test photos, only those that the crack model never saw either
            stems = sorted({*stems} & {*reserved()}) or stems
        answers = [found[stem][name] for stem in stems]
        truth = np.array([classes.index(manual[stem][name]) for stem in stems])
        chances = np.array([[each.probabilities[value] for value in classes] for each in answers])
        scores = with_intervals(truth, chances / chances.sum(1, keepdims=True))
        missed = sum(each.value == "none" for each in answers)
        print(f"| {name} | {len(stems)} | {scores} | {missed} |")


def show_values(title: str, found: Iterable[Answers], names: Iterable[str]) -> None:
    answered = list(found)
    for name in names:
        values = Counter(each[name].value if each else "no tongue" for each in answered)
        print(f"{title}, {name}: {dict(values.most_common())}")


def show_other_light(analyzer: Analyzer, found: dict[str, Answers], data: Path) -> None:
    for light, gains in LIGHTS.items():
        changed: Counter[str] = Counter()
        for stem in list(found)[:SAMPLE]:
            relit = cv2.transform(load_photo(photo_path(data, stem)), np.diag(gains))
            now = analyzer(relit).attributes
            changed.update(name for name in now if now[name].value != found[stem][name].value)
        print(f"{light}, answers changed of {SAMPLE}: {dict(changed)}")


def other_sources(data: Path) -> dict[str, Iterable[PhotoSource]]:
    sources: dict[str, Iterable[PhotoSource]] = {}
    for name, pattern in (("biohit", "photos/*.jpg"), ("diabetes", "**/*.jpg")):
        photos = sorted((data / name).glob(pattern))
        sources[name] = photos[:: len(photos) // SAMPLE][:SAMPLE]
    for name, cracks in (("rendered smooth", False), ("rendered cracked", True)):
        sources[name] = [render_tongue(seed, cracks=cracks).rgb for seed in range(SAMPLE // 2)]
    return sources


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", nargs="?", type=Path, default=Path("../shared/data"))
    parser.add_argument("--model", action="append", type=Path, default=[])
    parser.add_argument("--part", choices=("valid", "test"), default="test")
    options = parser.parse_args()
    data, analyzer = options.data, Analyzer(options.model, withhold=False)

    stems = sorted(stem for stem, part in held_out(data).items() if part == options.part)
    found = {stem: each for stem in stems if (each := analyzer(photo_path(data, stem)).attributes)}
    print(f"A tongue was found in {len(found)} of {len(stems)} photos.")
    show_scores(found, data)
    weak = weak_answers(data)
    for name in ("fissure", "tooth_marks"):
        clear = (answers for stem, answers in found.items() if weak[stem][name] == "none")
        show_values("where the authors' model found none", clear, [name])
    show_other_light(analyzer, found, data)
    for source, photos in other_sources(data).items():
        show_values(source, (analyzer(photo).attributes for photo in photos), STARTER_ATTRIBUTES)


if __name__ == "__main__":
    main()
