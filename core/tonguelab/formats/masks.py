"""Folders of one-label masks: finding them beside photos, and writing them."""

import re
from collections import Counter
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial
from pathlib import PurePosixPath

from PIL import Image

from tonguelab.annotation import Annotation, dump_json, parse_json
from tonguelab.errors import UnreadableFile
from tonguelab.formats.claims import Claim, LabelFile, checked_annotation
from tonguelab.formats.mask_pixels import (
    VOID,
    fit_to_photo,
    looks_like_mask,
    mask_shapes,
    read_binary,
)
from tonguelab.formats.matching import PhotoIndex
from tonguelab.formats.report import Report
from tonguelab.formats.source import LABEL_FOLDERS_FILE, SPLIT_NAMES, Entry, name_key
from tonguelab.formats.spelling import Spelling
from tonguelab.formats.threads import thread_map
from tonguelab.formats.writer import Files, Writer, label_file_names, mask_png
from tonguelab.labels import IGNORE
from tonguelab.project import Photo
from tonguelab.raster import label_mask

_WORD = r"(?:masks?|labels?|lab|gt|ground[ _-]?truths?|annotations?|seg|segmentations?)"
_MASK_FOLDER = re.compile(rf"(?:(.+)[ _-])?{_WORD}|masks?[ _-](.+)", re.IGNORECASE)
_MASK_STEM = re.compile(rf"(.+)[ _.-]{_WORD}|masks?[ _-](.+)", re.IGNORECASE)
# Words that stand before "masks" without naming a label.
_NO_LABEL = re.compile(
    rf"{_WORD}|{'|'.join(SPLIT_NAMES)}|binary|png|all|my|new|final|true|images?|photos?|v?\d+"
    r"|.*[ _-](?:and|with)",
    re.IGNORECASE,
)
_LOSSY = (".jpg", ".jpeg", ".jfif", ".heic", ".heif")


@dataclass(frozen=True)
class MaskFile:
    entry: Entry
    label: str | None


def separate_masks(
    pictures: Sequence[Entry],
    sure: set[Entry],
    others: Sequence[Entry],
    labels: Sequence[str],
    report: Report,
) -> tuple[list[Entry], list[MaskFile]]:
    """The photos and the masks among `pictures`, by their names and, in doubt, their pixels.

    Those in `sure` are known to be photos.
    """
    label_folders = _exported_folders(others, report)
    known = {name_key(label): label for label in (*labels, IGNORE)}
    stems = Counter(name_key(picture.name.stem) for picture in pictures)
    stems_elsewhere = {name_key(p.name.stem) for p in pictures if not folder_label(p)[0]}

    def as_mask(picture: Entry) -> MaskFile | None:
        if picture in sure:
            return None
        if label := label_folders.get(picture.name.parent):
            return MaskFile(picture, label)
        is_mask_folder, label = folder_label(picture)
        label = label or known.get(name_key(_folder(picture)))
        expected = bool(is_mask_folder or label or _MASK_STEM.fullmatch(picture.name.stem))
        if is_mask_folder and name_key(picture.name.stem) in stems_elsewhere:
            return MaskFile(picture, label)
        has_twin = stems[name_key(picture.name.stem)] > 1
        if picture.suffix in _LOSSY and not expected and not has_twin:
            return None
        with suppress(UnreadableFile):  # a damaged one is reported when it is read
            if looks_like_mask(picture.read(), expected=expected):
                return MaskFile(picture, label)
        return None

    with thread_map() as each:
        masks = list(each(as_mask, pictures))
    photos = [picture for picture, mask in zip(pictures, masks, strict=True) if not mask]
    # A folder that also holds photos is named after them, and says nothing about its masks.
    mixed = {photo.name.parent for photo in photos}
    return photos, [
        replace(mask, label=None) if mask.entry.name.parent in mixed else mask
        for mask in filter(None, masks)
    ]


def folder_label(picture: Entry) -> tuple[bool, str | None]:
    """Whether its folder's name says "masks", and the label that the name gives, if any."""
    named = _MASK_FOLDER.fullmatch(_folder(picture))
    label = named and (named[1] or named[2])
    return bool(named), None if not label or _NO_LABEL.fullmatch(label) else label


def with_label(masks: list[MaskFile], label: str | None) -> list[MaskFile]:
    """`label` goes to the masks that have none, or else to the only set of masks there is."""
    told = {mask.label for mask in masks} - {IGNORE}
    renamed = told if label and len(told) == 1 else {None}
    return [replace(mask, label=label) if mask.label in renamed else mask for mask in masks]


def label_files(
    masks: Sequence[MaskFile], photos: PhotoIndex, spelling: Spelling, report: Report
) -> list[LabelFile]:
    files = []
    unlabelled = Counter(mask.entry.name.parent for mask in masks if not mask.label)
    for folder, count in unlabelled.items():
        report.problem(
            folder,
            f"holds {count} mask(s) of an unknown label: name it with --label, "
            "or put them in a folder named like crack_masks",
        )
    for mask in masks:
        if mask.label:
            with report.going_on_without(mask.entry):
                stem = mask.entry.name.stem
                photo = photos.nearest(mask.entry, stem)
                if not photo:
                    stem = _photo_stem(stem, mask.label)
                    photo = photos.nearest(mask.entry, stem)
                read = partial(_read, mask.entry, spelling.label(mask.label), report)
                files.append(LabelFile(entry=mask.entry, photo=photo, stem=stem, read=read))
    return files


def _read(entry: Entry, label: str, report: Report, photo: Photo) -> Claim:
    values = fit_to_photo(read_binary(entry.read()), photo, entry, report)
    shapes = mask_shapes(values == 1, label) + mask_shapes(values == VOID, IGNORE)
    annotation = checked_annotation(shapes, [label])
    return Claim(file=str(entry), annotation=annotation, empty=(label,), from_pixels=True)


def _photo_stem(stem: str, label: str) -> str:
    """`x` for `x_mask`, `x_crack_mask` and `x.jpg`."""
    if named := _MASK_STEM.fullmatch(stem):
        stem = named[1] or named[2]
    return re.sub(rf"(?<=.)([ _-]{re.escape(label)}|\.(jpe?g|png|bmp))$", "", stem, flags=re.I)


def _folder(picture: Entry) -> str:
    """The name of its folder, looking past the `train` of `masks/train`."""
    names = [name for name in picture.folders if name.lower() not in SPLIT_NAMES]
    return names[-1].removesuffix(".zip") if names else ""


def _exported_folders(files: Sequence[Entry], report: Report) -> dict[PurePosixPath, str]:
    folders: dict[PurePosixPath, str] = {}
    for file in files:
        if file.name.name == LABEL_FOLDERS_FILE:
            with report.going_on_without(file):
                labels = parse_json(file.read())
                if isinstance(labels, dict):
                    folders |= {file.name.parent / name: str(labels[name]) for name in labels}
    return folders


class MasksWriter(Writer):
    """`<label>/<stem>.png`, for each label that a photo is done for."""

    def photo_files(self, photo: Photo, annotation: Annotation) -> Files:
        if not self.has_usable_labels(photo, annotation):
            return {}
        files = {}
        for label, folder in label_file_names((*self.labels, IGNORE)).items():
            is_done = label in annotation.done
            if is_done or (label == IGNORE and annotation.of_label(label)):
                mask = Image.fromarray(label_mask(annotation.shapes, label, photo.size))
                files[f"{folder}/{photo.stem}.png"] = mask_png(mask.convert("L"))
            elif annotation.of_label(label):
                self.report.note(photo.name, f"no {label} mask written: not marked done for it")
        return files

    def shared_files(self) -> Files:
        names = label_file_names((*self.labels, IGNORE))
        return {LABEL_FOLDERS_FILE: dump_json({name: label for label, name in names.items()})}
