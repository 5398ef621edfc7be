"""Our VOC export beside Labelme's own reader and rasteriser on the same job.

    python benchmarks/export.py [DATA] --labelme-python PYTHON

PYTHON is an interpreter with Labelme 7.9, which needs Python 3.12 and so an environment of its own.
The photos are TonguExpert's. Each gets its tongue mask as a polygon and eight random lines.
Both sides read the same Labelme files and write photos, class and object masks, and boxes as XML.
Labelme's side copies the photos, which its own example script would encode again.
"""

import argparse
import json
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from xml.etree.ElementTree import Element, ElementTree, SubElement

import numpy as np
from PIL import Image

CLASSES = {"_background_": 0, "crack": 1, "tongue": 2}
REPEATS = 3


def build_project(data: Path, folder: Path, count: int) -> None:
    import cv2

    from tonguelab import Project
    from tonguelab.annotation import Annotation
    from tonguelab.shapes import Shape

    project, rng = Project(folder, create=True), np.random.default_rng(0)
    for path in sorted(data.glob("tonguexpert/photos/*.jpg"))[:count]:
        photo, _ = project.catalog.add(path.read_bytes(), source=path.name)
        mask = np.asarray(Image.open(data / f"tonguexpert/tongue_masks/{path.stem}.png"), np.uint8)
        contours, _ = cv2.findContours(mask, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)
        outline = cv2.approxPolyDP(max(contours, key=len), 1.5, closed=True)[:, 0]
        shapes = [Shape(label="tongue", points=outline.tolist())]
        for _ in range(8):
            start = rng.uniform(0.3, 0.7, 2) * photo.size[::-1]
            points = (start + rng.normal(0, 12, (8, 2)).cumsum(axis=0)).round(1).tolist()
            shapes.append(Shape(label="crack", shape_type="linestrip", points=points))
        annotation = Annotation(shapes=tuple(shapes), done=("crack", "tongue"))
        project.save(photo, annotation, author="benchmark")


def our_job(project: Path, out: Path) -> Callable[[], object]:
    from tonguelab import Project
    from tonguelab.formats.exporter import export_project

    return lambda: export_project(Project(project), out, "voc")


def labelme_job(project: Path, out: Path) -> Callable[[], object]:
    from labelme._label_file import read_label_file
    from labelme._utils import shapes_to_label

    def convert(path: Path) -> None:
        read = read_label_file(filename=str(path))
        (out / f"JPEGImages/{path.stem}.jpg").write_bytes(read.image_data)
        with Image.open(path.with_suffix(".jpg")) as photo:
            size = photo.size[::-1]
        masks = shapes_to_label(img_shape=size, shapes=read.shapes, label_name_to_value=CLASSES)
        for folder, values in zip(("SegmentationClass", "SegmentationObject"), masks, strict=True):
            image = Image.fromarray(values.astype(np.uint8))
            image.putpalette(bytes(range(256)) * 3)
            image.save(out / folder / f"{path.stem}.png")
        root = Element("annotation")
        for shape in read.shapes:
            found = SubElement(root, "object")
            SubElement(found, "name").text = shape["label"]
            box = (*np.min(shape["points"], axis=0), *np.max(shape["points"], axis=0))
            for edge, value in zip(("xmin", "ymin", "xmax", "ymax"), box, strict=True):
                SubElement(found, edge).text = str(value)
        ElementTree(root).write(out / f"Annotations/{path.stem}.xml")

    for folder in ("JPEGImages", "SegmentationClass", "SegmentationObject", "Annotations"):
        (out / folder).mkdir(parents=True)
    return lambda: [convert(path) for path in sorted(project.glob("photos/*.json"))]


def timed(python: str, side: str, project: Path, out: Path) -> list[float]:
    """Wall and CPU seconds of one side's job in a fresh process, without its start-up."""
    command = [python, __file__, "--worker", side, str(project), str(out)]
    return json.loads(subprocess.run(command, check=True, capture_output=True).stdout)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", nargs="?", type=Path, default=Path("../shared/data"))
    parser.add_argument("--labelme-python", default=sys.executable)
    parser.add_argument("--photos", type=int, default=300)
    parser.add_argument("--worker", nargs=3, help=argparse.SUPPRESS)
    arguments = parser.parse_args()
    if arguments.worker:
        side, project, out = arguments.worker
        job = (our_job if side == "TongueLab" else labelme_job)(Path(project), Path(out))
        wall, cpu = time.perf_counter(), time.process_time()
        job()
        print(json.dumps([time.perf_counter() - wall, time.process_time() - cpu]))
        return
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        build_project(arguments.data, folder / "project", arguments.photos)
        print(f"{arguments.photos} photos, median of {REPEATS}\n{'':10} {'wall s':>8} {'CPU s':>8}")
        medians = []
        for side, python in (("TongueLab", sys.executable), ("Labelme", arguments.labelme_python)):
            outs = (folder / f"{side}{run}" for run in range(REPEATS))
            medians.append(np.median([timed(python, side, folder / "project", o) for o in outs], 0))
            print(f"{side:10} {medians[-1][0]:8.2f} {medians[-1][1]:8.2f}")
        print("{:10} {:8.2f} {:8.2f}".format("ratio", *(medians[1] / medians[0])))
        differing = sum(
            np.not_equal(Image.open(path), Image.open(folder / "TongueLab0" / name)).sum()
            for path in folder.glob("Labelme0/Segmentation*/*.png")
            for name in [path.relative_to(folder / "Labelme0")]
        )
        print(f"Pixels that differ between the two sides' masks: {differing}")


if __name__ == "__main__":
    main()
