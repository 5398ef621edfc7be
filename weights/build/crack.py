"""Rebuild the starter crack model. Each stage replaces weights/crack, and the next goes on from it.

python weights/build/crack.py DATA
"""

import argparse
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory

from crack_augmentation import other_cameras
from crack_data import add_checked, add_rendered, add_ridges

from tonguelab.project import Project
from tonguelab.runs import TrainRequest, make_starter
from tonguelab.training.recipes import RECIPES
from tonguelab.training.trainer import train

RECIPE = replace(RECIPES["fast"], patch=192, gpu_batch=4, augmentation=other_cameras)
STAGES = (
    (add_ridges, replace(RECIPE, size=320, steps=350)),
    (add_checked, replace(RECIPE, learning_rate=3e-3, steps=700)),
    (add_checked, replace(RECIPE, learning_rate=2e-3, steps=1019, seed=1)),
    (
        add_checked,
        replace(RECIPE, patch=256, batch=16, gpu_batch=16, learning_rate=2e-3, steps=3909, seed=2),
    ),
)
# Chosen on the validation photos by centre-line F1 and width, which the trainer does not measure.
THRESHOLD, SHORTEST = 0.7, 0.03


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    data = parser.parse_args().data
    for stage, (add_photos, recipe) in enumerate(STAGES):
        with TemporaryDirectory(ignore_cleanup_errors=True) as folder:
            project = Project(folder, create=True)
            add_photos(project, data)
            add_rendered(project)
            model = make_starter(train(project, TrainRequest(use_starter=stage > 0), recipe=recipe))
    model.change_settings(threshold=THRESHOLD, shortest=SHORTEST)


if __name__ == "__main__":
    main()
