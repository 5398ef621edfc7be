"""Writing a Pascal VOC folder."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from xml.etree.ElementTree import Element, SubElement, indent, tostring

import cv2
import numpy as np
from PIL import Image

from tonguelab.annotation import Annotation
from tonguelab.arrays import Size
from tonguelab.errors import UnreadableFile
from tonguelab.formats.clean_photo import clean_photo
from tonguelab.formats.mask_pixels import VOID
from tonguelab.formats.report import Report
from tonguelab.formats.writer import Files, Writer, label_file_names, mask_png
from tonguelab.labels import BACKGROUND, IGNORE, RESERVED
from tonguelab.project import Photo, Project
from tonguelab.project.splits import place_photos
from tonguelab.raster import painting_order, shape_patch
from tonguelab.shapes import Shape

OBJECT_KEY = "voc_object"  # on an imported shape: its value in SegmentationObject

# VOC deals an index's bits out to red, green and blue in turn, from their highest bit down.
_BITS = np.arange(256)[:, None, None] >> np.arange(9).reshape(3, 3) & 1
PALETTE = (_BITS * np.array([[128], [64], [32]])).sum(axis=1).astype(np.uint8)

_FOLDERS = ("JPEGImages", "SegmentationClass", "SegmentationObject", "Annotations", "ImageSets")
_TORCHVISION_ROOT = Path("VOCdevkit", "VOC2012")
_SETS = {"train": ["train"], "val": ["valid"], "trainval": ["train", "valid"], "test": ["test"]}
_NOT_IN_XML = re.compile("[\x00-\x1f\x85\u2028\u2029\ud800-\udfff\ufffe\uffff]")


@dataclass
class _Object:
    label: str
    number: int
    corners: list[tuple[int, int]]  # of its shapes' boxes, as (x, y)


class VocWriter(Writer):
    def __init__(self, project: Project, report: Report) -> None:
        super().__init__(project, report)
        self._classes = _class_indices(self.labels)
        self._listed: list[Photo] = []

    def photo_files(self, photo: Photo, annotation: Annotation) -> Files:
        if not self.has_usable_labels(photo, annotation):
            return {}
        shapes = painting_order(annotation.shapes)
        if unknown := {shape.label for shape in shapes} - self._classes.keys():
            raise UnreadableFile(f"its label {min(unknown)!r} is not among the project's labels")
        classes, numbers = np.zeros((2, *photo.size), dtype=np.uint8)
        owners = self._objects(shapes, photo)
        for shape, owner in zip(shapes, owners, strict=True):
            patch = shape_patch(shape, photo.size)
            if patch.pixels.any():
                patch.paint(classes, self._classes[shape.label])
                patch.paint(numbers, owner.number)
                x, y, width, height = cv2.boundingRect(patch.pixels.view(np.uint8))
                x, y = x + patch.left, y + patch.top
                owner.corners += [(x, y), (x + width - 1, y + height - 1)]
        stem = _stem(photo)
        files = {
            f"JPEGImages/{stem}.jpg": clean_photo(photo.path, jpeg_only=True)[0],
            f"SegmentationClass/{stem}.png": _palette_png(classes),
            f"SegmentationObject/{stem}.png": _palette_png(numbers),
            f"Annotations/{stem}.xml": _xml(photo, list({id(o): o for o in owners}.values())),
        }
        photo = replace(photo, done=annotation.done, unsure=annotation.unsure)
        if any(map(photo.ready_for, self.labels)):
            self._listed.append(photo)
        else:
            self.report.note(photo.name, "in no ImageSets list: not done, unsure or sent back")
        return files

    def shared_files(self) -> Files:
        photos = sorted(place_photos(self.project.database, self._listed), key=_stem)
        files = {"class_names.txt": _lines([BACKGROUND, *self.labels])}
        for name, splits in _SETS.items():
            members = [photo for photo in photos if photo.split in splits]
            for task in ("Segmentation", "Main"):
                files[f"ImageSets/{task}/{name}.txt"] = _lines([*map(_stem, members)])
            for label, file_name in label_file_names(self.labels).items():
                marks = [f"{_stem(photo)} {_mark(photo, label):2}" for photo in members]
                files[f"ImageSets/Main/{file_name}_{name}.txt"] = _lines(marks)
        in_use = {label for photo in photos for label in (*photo.done, *photo.shape_counts)}
        for label in filter(in_use.__contains__, self.labels):
            remark = (
                f"not done for {label}, so the masks may lack it (0 in its ImageSets/Main lists)"
            )
            for photo in photos:
                if not photo.ready_for(label):
                    self.report.note(photo.name, remark)
        return files

    def finish(self, destination: Path) -> None:
        """Add the links through which torchvision, with its fixed folder names, finds the files."""
        if destination.match(_TORCHVISION_ROOT.as_posix()):
            return
        links = destination / _TORCHVISION_ROOT
        try:
            links.mkdir(parents=True, exist_ok=True)
            for name in _FOLDERS:
                if (destination / name).is_dir() and not (links / name).is_symlink():
                    (links / name).symlink_to(Path("..", "..", name), target_is_directory=True)
        except OSError:
            remark = (
                f"links not made; for torchvision, export to ROOT/{_TORCHVISION_ROOT.as_posix()}"
            )
            self.report.note(links, remark)

    def _objects(self, shapes: Sequence[Shape], photo: Photo) -> list[_Object]:
        """Each shape's object. As in Labelme, an ignore region uses up a number and shows 0."""
        imported = [_imported_number(shape) for shape in shapes]
        free = (number for number in range(1, VOID) if number not in imported)
        objects: dict[object, _Object] = {}
        owners = []
        for place, (shape, number) in enumerate(zip(shapes, imported, strict=True)):
            is_alone = shape.group_id is None and number is None
            key = place if is_alone else (shape.label, shape.group_id, number)
            if key not in objects:
                if number is None:
                    number = next(free, VOID)
                    number = 0 if shape.label in RESERVED else number
                objects[key] = _Object(shape.label, number, [])
            owners.append(objects[key])
        if len(objects) >= VOID:
            self.report.note(photo.name, f"objects past the {VOID - 1}th show as {VOID}")
        return owners


def class_png(shapes: Sequence[Shape], labels: Sequence[str], size: Size) -> bytes:
    """The SegmentationClass picture alone, as the editor previews it."""
    indices, classes = _class_indices(labels), np.zeros(size, dtype=np.uint8)
    for shape in painting_order(shapes):
        shape_patch(shape, size).paint(classes, indices.get(shape.label, 0))
    return _palette_png(classes)


def _class_indices(labels: Sequence[str]) -> dict[str, int]:
    indices = {label: index for index, label in enumerate(labels, start=1)}
    return indices | {BACKGROUND: 0, IGNORE: VOID}


def _imported_number(shape: Shape) -> int | None:
    number = (shape.model_extra or {}).get(OBJECT_KEY)
    return number if isinstance(number, int) and 0 <= number <= VOID else None


def _stem(photo: Photo) -> str:
    """Readers strip the lines of a list, so a stem cannot keep spaces at its ends."""
    stem = _NOT_IN_XML.sub("_", photo.stem).strip()
    return stem if stem == photo.stem else f"{stem}-{photo.id}-{photo.sha256[:8]}"


def _mark(photo: Photo, label: str) -> int:
    """VOC's marks: present, absent, or to be left out when this class is scored."""
    if not photo.ready_for(label):
        return 0
    return 1 if photo.shape_counts.get(label) else -1


def _lines(lines: Sequence[str]) -> bytes:
    return "".join(f"{_NOT_IN_XML.sub(' ', line)}\n" for line in lines).encode()


def _palette_png(indices: np.ndarray) -> bytes:
    image = Image.fromarray(indices)
    image.putpalette(PALETTE.tobytes())
    return mask_png(image)


def _xml(photo: Photo, objects: Sequence[_Object]) -> bytes:
    root = Element("annotation")
    _add(root, folder="VOC2012", filename=f"{_stem(photo)}.jpg")
    _add(SubElement(root, "size"), width=photo.size[1], height=photo.size[0], depth=3)
    _add(root, segmented=1)
    for found in objects:
        if found.corners and found.label not in RESERVED:
            element = SubElement(root, "object")
            _add(element, name=found.label, pose="Unspecified", truncated=0, difficult=0)
            xs, ys = zip(*((x + 1, y + 1) for x, y in found.corners), strict=True)  # counted from 1
            box = SubElement(element, "bndbox")
            _add(box, xmin=min(xs), ymin=min(ys), xmax=max(xs), ymax=max(ys))
    indent(root)
    return tostring(root, encoding="unicode").encode()


def _add(parent: Element, **children: object) -> None:
    for tag, value in children.items():
        SubElement(parent, tag).text = _NOT_IN_XML.sub(" ", str(value))
