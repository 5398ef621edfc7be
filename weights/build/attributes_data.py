"""TonguExpert's tables, and the photos that the starter attribute model learns from."""

import csv
import hashlib
from pathlib import Path

import numpy as np
from tongue_data import read

from tonguelab.analysis.measurements import measure
from tonguelab.annotation import Annotation
from tonguelab.labels import CRACK, TONGUE
from tonguelab.photos import encode_image
from tonguelab.project import Project, Split
from tonguelab.raster import label_mask
from tonguelab.sample import render_tongue
from tonguelab.sample.anatomy import Anatomy
from tonguelab.shapes import Shape

Answers = dict[str, dict[str, str]]  # by photo, then by attribute

# Each attribute's column in the manual table, and in that of the authors' model.
_COLUMNS = {
    "fissure": ("labels_fissure", "fissure_label"),
    "tooth_marks": ("labels_tooth_mk", "tooth_mk_label"),
    "body_color": ("labels_zhi", "zhi_label"),
    "coating_color": ("labels_tai", "tai_label"),
}
_VALIDATION_SHARE = 0.15
_RENDERED_SEEDS = range(2_000_000, 2_000_040)  # far from those of the sample project and the tests
_SEVERE_LENGTH = 1.5  # of a rendered tongue's cracks, in its widths


def manual_answers(data: Path) -> Answers:
    """`NA` means that nobody graded it, so no manual answer is `none`."""
    return {
        row["SID"]: {name: row[key] for name, (key, _) in _COLUMNS.items() if row[key] != "NA"}
        for row in _table(data, "manual_labels.tsv")
    }


def weak_answers(data: Path) -> Answers:
    """The output of the authors' model, where `NaN` means that it found none."""
    return {
        row["SID"]: {name: row[key].replace("NaN", "none") for name, (_, key) in _COLUMNS.items()}
        for row in _table(data, "predicted_labels.tsv")
    }


def held_out(data: Path) -> dict[str, Split]:
    """The test photos, which include all that the crack model is graded on, and validation."""
    test = Path(__file__).with_name("attributes_test.txt").read_text(encoding="utf-8").split()
    valid: dict[str, Split] = {
        stem: "valid"
        for stem, given in manual_answers(data).items()
        if given and hashlib.sha256(stem.encode()).digest()[1] < 256 * _VALIDATION_SHARE
    }
    return valid | dict.fromkeys(test, "test")


def photo_path(data: Path, stem: str) -> Path:
    return data / "tonguexpert" / "photos" / f"{stem}.jpg"


def make_project(folder: Path, data: Path) -> Project:
    """Without the test photos. Only training photos get weak answers."""
    project, manual, held = Project(folder, create=True), manual_answers(data), held_out(data)
    for stem, weak in sorted(weak_answers(data).items()):
        if (split := held.get(stem, "train")) == "test":
            continue
        path, given = photo_path(data, stem), manual.get(stem, {})
        photo, _ = project.catalog.add(path.read_bytes(), source=path.name, split=split)
        chosen = weak | given if split == "train" else given
        answers = {name: (value,) for name, value in chosen.items()}
        outline = Shape.from_pixels(read(path)[1], label=TONGUE)
        project.save(photo, Annotation(shapes=(outline,), attributes=answers), author="build")
    add_rendered(project)
    return project


def add_rendered(project: Project) -> None:
    """So that the sample project's pictures get answers that fit how they were drawn."""
    for seed in _RENDERED_SEEDS:
        tongue = render_tongue(seed, cracks=seed % 2 == 0)
        masks = (label_mask(tongue.shapes, each, tongue.rgb.shape[:2]) for each in (CRACK, TONGUE))
        length = measure(*masks).total_length
        dents = Anatomy.random(np.random.default_rng(seed)).tooth_marks
        answers = {
            "fissure": ("severe" if length > _SEVERE_LENGTH else "light" if length else "none",),
            "tooth_marks": ("light" if dents else "none",),
        }
        content = encode_image(tongue.rgb, "JPEG")
        photo, _ = project.catalog.add(content, source=f"rendered-{seed}.jpg", split="train")
        project.save(
            photo, Annotation(shapes=(tongue.outline,), attributes=answers), author="build"
        )


def _table(data: Path, name: str) -> list[dict[str, str]]:
    with (data / "tonguexpert" / name).open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file, delimiter="\t"))
