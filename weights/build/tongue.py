"""Rebuild the starter outline model.

python weights/build/tongue.py DATA [--minutes N] [--go-on] [--only SOURCE --out FOLDER]
"""

import argparse
import tempfile
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np
from tongue_backdrops import backdrops
from tongue_data import SOURCES, add_rendered, add_source, split
from tongue_scenes import scene

from tonguelab.files import content_hash
from tonguelab.labels import TONGUE
from tonguelab.models.search import Sighting
from tonguelab.models.segmenter import Segmenter
from tonguelab.photos import load_photo
from tonguelab.project import Project
from tonguelab.runs import Run, TrainRequest, make_starter
from tonguelab.training.recipes import RECIPES
from tonguelab.training.trainer import train

RECIPE = replace(
    RECIPES["fast"],
    size=224,
    patch=None,
    batch=48,
    gpu_batch=48,
    steps=7814,
    augmentation=scene,
    seed=1,
)

_LEAST_STRENGTH = 8  # about 95% of the third camera's development photos reach it
_OTHER_CAMERAS_ALLOWANCE = 0.9  # the model is less sure of their tongues than of these


def choose_confidence(model: Run, data: Path, sources: Sequence[str]) -> None:
    """Somewhat below the confidence that 95% of the validation tongues reach."""
    model.change_settings(least_confidence=0)
    segmenter = Segmenter(model)
    photos = (photo for source in sources for photo in split(data, source)["valid"])
    found = filter(None, (segmenter.predict(load_photo(photo)) for photo in photos))
    low = np.percentile([Sighting(each.window, each.logits).confidence() for each in found], 5)
    model.change_settings(least_confidence=round(_OTHER_CAMERAS_ALLOWANCE * float(low), 2))


def record_originals(model: Run, data: Path, sources: Sequence[str]) -> None:
    """It learned from shrunken copies, and must never be scored on their originals."""
    parts = [split(data, source) for source in sources]
    photos = [photo for part in parts for photo in (*part["train"], *part["valid"])]
    model.write("trained_on", sorted(content_hash(photo.read_bytes()) for photo in photos))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--minutes", type=float, help=f"instead of {RECIPE.steps} steps")
    parser.add_argument("--go-on", action="store_true", help="from the starter, not from ImageNet")
    parser.add_argument("--only", choices=SOURCES, help="to score on the other, unseen camera")
    parser.add_argument("--out", type=Path, help="instead of weights/tongue")
    arguments = parser.parse_args()
    if arguments.only and (arguments.go_on or not arguments.out):
        parser.error(
            "--only needs --out, and cannot go on from the starter, which saw both sources"
        )
    request = TrainRequest(label=TONGUE, minutes=arguments.minutes, use_starter=arguments.go_on)
    sources = [arguments.only] if arguments.only else SOURCES
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        project = Project(folder, create=True)
        for source in sources:
            add_source(project, arguments.data, source)
        add_rendered(project)
        backdrops()  # once, before the loader's workers are forked
        model = make_starter(train(project, request, recipe=RECIPE), arguments.out)
    choose_confidence(model, arguments.data, sources)
    if not arguments.only:
        model.change_settings(least_strength=_LEAST_STRENGTH)
    record_originals(model, arguments.data, sources)


if __name__ == "__main__":
    main()
