from dataclasses import replace
from types import SimpleNamespace

import cv2
import numpy as np
import pytest

from tonguelab import Project
from tonguelab.annotation import Annotation
from tonguelab.photos import encode_image
from tonguelab.runs import TrainRequest, starters
from tonguelab.shapes import Shape, Stroke
from tonguelab.training.recipes import RECIPES
from tonguelab.training.trainer import train

SIZE = (120, 160)


def draw(seed):
    """A pink ellipse with a dark line: the picture, the tongue's mask and the crack."""
    rng = np.random.default_rng(seed)
    x, y = int(rng.integers(55, 105)), int(rng.integers(52, 68))
    tongue = cv2.ellipse(np.zeros(SIZE, np.uint8), (x, y), (36, 44), 0, 0, 360, 1, -1).view(bool)
    crack = Stroke([(x + rng.uniform(-12, 12), y - 25), (x + rng.uniform(-12, 12), y + 25)], [5, 5])
    rgb = rng.integers(30, 70, (*SIZE, 3), np.uint8)
    rgb[tongue], rgb[crack.mask(SIZE)] = (220, 130, 140), (140, 40, 50)
    return rgb, tongue, crack


def fill(project, seeds, *, split=None, labels=("tongue", "crack")):
    for seed in seeds:
        rgb, tongue, crack = draw(seed)
        photo, _ = project.catalog.add(encode_image(rgb, "PNG"), source=f"{seed}.png", split=split)
        shapes = [
            Shape.from_pixels(tongue, label="tongue"),
            crack.to_shape(),
            crack.to_shape("line"),
        ]
        kept = [shape for shape in shapes if shape.label in labels]
        project.save(photo, Annotation(shapes=kept, done=labels), author="test")
    return project


def quick(project, steps=1, watcher=None, **request):
    recipe = replace(RECIPES["fast"], size=64, steps=steps)
    return train(project, TrainRequest(**request), recipe=recipe, watcher=watcher)


@pytest.fixture(scope="session")
def toy():
    return SimpleNamespace(draw=draw, fill=fill, train=quick)


@pytest.fixture(autouse=True)
def always_without_starters(no_starters):
    """These tests make their own."""


@pytest.fixture(scope="session")
def trained(tmp_path_factory):
    """A project with an outline model and a crack model that work. Tests leave it as it is."""
    folder = tmp_path_factory.mktemp("trained")
    project = fill(Project(folder / "project", create=True), range(14))
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(starters, "FOLDER", folder / "weights")
        tongue, crack = quick(project, 50, label="tongue"), quick(project, 60, label="crack")
    return SimpleNamespace(project=project, tongue=tongue, crack=crack)
