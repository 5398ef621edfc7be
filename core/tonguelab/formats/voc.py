"""Reading Pascal VOC folders, and LabelImg's boxes."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import partial
from pathlib import PurePosixPath
from typing import Any

import cv2
import numpy as np
from defusedxml import ElementTree
from PIL import ImageOps

from tonguelab.arrays import Mask
from tonguelab.errors import UnreadableFile
from tonguelab.formats.claims import Claim, LabelFile, checked_annotation
from tonguelab.formats.mask_pixels import (
    VOID,
    describe_misfit,
    fit_to_photo,
    mask_shapes,
    packed_colours,
)
from tonguelab.formats.matching import PhotoIndex
from tonguelab.formats.report import Report
from tonguelab.formats.source import SPLIT_NAMES, Entry, name_key
from tonguelab.formats.spelling import Spelling
from tonguelab.formats.text import decode_text
from tonguelab.formats.voc_writer import OBJECT_KEY, PALETTE
from tonguelab.formats.writer import label_file_names
from tonguelab.labels import BACKGROUND, CRACK, IGNORE, TONGUE
from tonguelab.photos import open_image
from tonguelab.project import Photo, Split
from tonguelab.shapes import Shape

CLASS_FOLDERS = ("segmentationclass", "segmentationclasspng")
OBJECT_FOLDERS = ("segmentationobject", "segmentationobjectpng")
CLASS_LISTS = ("class_names.txt", "labels.txt", "classes.txt")

_BACKGROUNDS = (BACKGROUND, "background", "__background__", "bg", "unlabeled", "背景")


def read_class_list(file: Entry, encoding: str | None) -> list[str]:
    """The names of class 1, class 2 and so on."""
    names = [name for name in _lines(file, encoding) if name != IGNORE]
    names = names[1:] if names and names[0].lower() in _BACKGROUNDS else names
    checked_annotation((), names)
    if len(names) >= VOID:
        raise UnreadableFile(f"names more than the limit of {VOID - 1} classes")
    return names


@dataclass
class ImageSets:
    """A VOC folder's lists. Stems are as `name_key` gives them."""

    splits: dict[str, Split] = field(default_factory=dict)
    listed: set[str] = field(default_factory=set)
    # For the name of each class with lists of its own, the photos that they leave undecided.
    undecided: dict[str, set[str]] = field(default_factory=dict)

    def read(self, file: Entry, encoding: str | None) -> None:
        label, _, part = file.name.stem.rpartition("_")
        lines = [name_key(line) for line in _lines(file, encoding)]
        if label:
            marked = (line.rpartition(" ") for line in lines)
            stems = {stem.rstrip() for stem, _, mark in marked if mark == "0"}
            self.undecided.setdefault(label, set()).update(stems)
            return
        self.listed.update(lines)
        if split := SPLIT_NAMES.get(part.lower()):
            is_for_masks = file.name.parent.name.lower() == "segmentation"
            stated = dict.fromkeys(lines, split)
            self.splits = self.splits | stated if is_for_masks else stated | self.splits

    def done(self, stem: str, labels: Sequence[str]) -> list[str]:
        if self.undecided and name_key(stem) not in self.listed:
            return []
        names = label_file_names(labels).items()
        return [
            label for label, name in names if name_key(stem) not in self.undecided.get(name, ())
        ]


def read_image_sets(
    files: Sequence[Entry], encoding: str | None, report: Report
) -> dict[PurePosixPath, ImageSets]:
    """The lists of each VOC folder, by that folder's path."""
    sets: dict[PurePosixPath, ImageSets] = defaultdict(ImageSets)
    for file in files:
        folder = next((f for f in file.name.parents if f.name.lower() == "imagesets"), None)
        kind = file.name.parent.name.lower()
        if folder and file.suffix == ".txt" and kind in ("imagesets", "main", "segmentation"):
            with report.going_on_without(file):
                sets[folder.parent].read(file, encoding)
    return sets


def read_segmentation(
    entry: Entry,
    photo: Photo,
    *,
    objects: Entry | None,
    labels: Sequence[str],
    done: Sequence[str],
    report: Report,
) -> Claim:
    classes = fit_to_photo(_indices(entry), photo, entry, report)
    numbers = fit_to_photo(_indices(objects), photo, objects, report) if objects else None
    names = dict(enumerate(labels, start=1)) | {VOID: IGNORE}
    present = (np.flatnonzero(np.bincount(classes.ravel())[1:]) + 1).tolist()
    if unnamed := [index for index in present if index not in names]:
        raise UnreadableFile(f"has class {unnamed[0]}, but its list names only {len(labels)}")
    cracks = classes == labels.index(CRACK) + 1 if CRACK in labels else None
    shapes = []
    for index in present:
        label, pixels = names[index], classes == index
        whole = partial(_with_cracks, cracks=cracks if label == TONGUE else None)
        if numbers is None:
            shapes += mask_shapes(whole(pixels), label)
            continue
        for number in np.flatnonzero(np.bincount(numbers[pixels])).tolist():
            keys: dict[str, Any] = {OBJECT_KEY: number}
            shapes.append(
                Shape.from_pixels(whole(pixels & (numbers == number)), label=label, **keys)
            )
    annotation = checked_annotation(shapes, done)
    return Claim(
        file=str(entry), annotation=annotation, empty=tuple(done), from_pixels=True, one_layer=True
    )


def box_file(
    entry: Entry, photos: PhotoIndex, spelling: Spelling, encoding: str | None, report: Report
) -> LabelFile:
    stem = entry.name.stem
    read = partial(_read_boxes, entry, spelling, encoding, report)
    return LabelFile(entry=entry, photo=photos.nearest(entry, stem), stem=stem, read=read)


def _read_boxes(
    entry: Entry, spelling: Spelling, encoding: str | None, report: Report, photo: Photo
) -> Claim:
    try:
        root = ElementTree.fromstring(decode_text(entry.read(), encoding))
        size = tuple(int(float(root.findtext(f"size/{s}") or 0)) for s in ("height", "width"))
        shapes = []
        for box in root.iterfind("object"):
            left, top, right, bottom = (
                float(box.findtext(f"bndbox/{edge}", "")) - 1  # VOC counts pixels from 1
                for edge in ("xmin", "ymin", "xmax", "ymax")
            )
            label = spelling.label(box.findtext("name", ""))
            corners = ((left, top), (right, bottom))
            shapes.append(Shape(label=label, shape_type="rectangle", points=corners))
    except (ElementTree.ParseError, ValueError, OverflowError) as error:
        raise UnreadableFile(f"not a VOC annotation ({str(error).splitlines()[0]})") from error
    if all(size) and size != photo.size:
        raise UnreadableFile(describe_misfit(size, photo))
    if shapes:
        report.note(entry, "boxes are not outlines, so their photo is not marked done")
    return Claim(file=str(entry), annotation=checked_annotation(shapes, ()))


def _with_cracks(tongue: Mask, cracks: Mask | None) -> Mask:
    """One layer cannot show that the tongue goes on beneath its cracks."""
    if cracks is None:
        return tongue
    count, numbered = cv2.connectedComponents((tongue | cracks).view(np.uint8))
    pieces = np.asarray(numbered, dtype=np.int32)
    is_tongue = np.zeros(count, dtype=bool)
    is_tongue[pieces[tongue]] = True
    return is_tongue[pieces]


def _indices(entry: Entry) -> np.ndarray:
    with open_image(entry.read()) as image:
        if image.format in ("JPEG", "MPO"):
            raise UnreadableFile("JPEG does not keep class numbers; save VOC masks as PNG")
        ImageOps.exif_transpose(image, in_place=True)
        values = np.asarray(image if len(image.getbands()) == 1 else image.convert("RGB"))
    if values.ndim == 2:
        if values.max() > VOID:
            raise UnreadableFile(f"has the value {values.max()}, and VOC classes end at {VOID}")
        return values.astype(np.uint8)
    colours, places = np.unique(packed_colours(values), return_inverse=True)
    index_of = {colour: index for index, colour in enumerate(packed_colours(PALETTE).tolist())}
    if all(colour in index_of for colour in colours.tolist()):
        return np.array([index_of[colour] for colour in colours.tolist()], np.uint8)[places]
    if (values == values[..., :1]).all():  # class numbers, saved as grey
        return np.ascontiguousarray(values[..., 0])
    raise UnreadableFile("its colours are not those of the VOC palette")


def _lines(file: Entry, encoding: str | None) -> list[str]:
    return list(filter(None, map(str.strip, decode_text(file.read(), encoding).splitlines())))
