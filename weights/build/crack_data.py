"""The photos that the starter crack model learns from, put into a project."""

import csv
from collections.abc import Iterator
from pathlib import Path

from crack_ridges import ridge_mask
from tongue_data import read

from tonguelab.annotation import Annotation, parse_json
from tonguelab.labels import CRACK, TONGUE
from tonguelab.photos import encode_image
from tonguelab.project import Project, Split
from tonguelab.sample import render_tongue
from tonguelab.shapes import Shape

ANNOTATIONS = Path(__file__).parents[2] / "annotations"

_RENDERED = range(1_000_000, 1_000_016)  # far from the seeds of the sample project and the tests


def annotated(data: Path, part: Split) -> Iterator[tuple[Path, tuple[Shape, ...]]]:
    """Each checked photo of that part, with its cracks and ignore regions."""
    for file in sorted(ANNOTATIONS.glob("test/*/*.json" if part == "test" else "train/*/*.json")):
        annotation = Annotation.from_labelme(parse_json(file.read_bytes()))
        if ("validation" in annotation.tags) == (part == "valid"):
            yield data / file.parent.name / "photos" / f"{file.stem}.jpg", annotation.shapes


def reserved() -> list[str]:
    return (ANNOTATIONS / "reserved.txt").read_text(encoding="utf-8").split()


def fissure_grades(data: Path) -> dict[str, str]:
    """TonguExpert's manual grades, light or severe, by stem."""
    with (data / "tonguexpert" / "manual_labels.tsv").open(encoding="utf-8", newline="") as file:
        grades = {row["SID"]: row["labels_fissure"] for row in csv.DictReader(file, delimiter="\t")}
    return {stem: grade for stem, grade in grades.items() if grade != "NA"}


def add_ridges(project: Project, data: Path) -> None:
    """Ridge masks on the training photos that are graded as fissured; none on smooth ones."""
    graded = fissure_grades(data)
    for photo, checked in annotated(data, "train"):
        rgb, tongue = read(photo)
        outline = Shape.from_pixels(tongue, label=TONGUE)
        if photo.stem in graded and (ridges := ridge_mask(rgb, tongue)).any():
            shapes = (outline, Shape.from_pixels(ridges, label=CRACK))
            _add(project, photo.read_bytes(), photo.name, shapes, "train")
        elif not checked:
            _add(project, photo.read_bytes(), photo.name, (outline,), "train")


def add_checked(project: Project, data: Path) -> None:
    for part in ("train", "valid"):
        for photo, cracks in annotated(data, part):
            outline = Shape.from_pixels(read(photo)[1], label=TONGUE)
            _add(project, photo.read_bytes(), photo.name, (outline, *cracks), part)


def add_rendered(project: Project) -> None:
    for seed in _RENDERED:
        tongue = render_tongue(seed)
        content = encode_image(tongue.rgb, "JPEG")
        _add(project, content, f"rendered-{seed}.jpg", tongue.shapes, "train")


def _add(
    project: Project, content: bytes, name: str, shapes: tuple[Shape, ...], split: Split
) -> None:
    photo, _ = project.catalog.add(content, source=name, split=split)
    project.save(photo, Annotation(shapes=shapes, done=(CRACK,)), author="build")
