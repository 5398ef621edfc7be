"""Working out what each file of an import is, and which photo it belongs to."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial
from pathlib import PurePosixPath

from tonguelab.formats import labelme, masks, voc
from tonguelab.formats.claims import LabelFile
from tonguelab.formats.masks import MaskFile
from tonguelab.formats.matching import PhotoIndex
from tonguelab.formats.report import Report
from tonguelab.formats.source import Entry, name_key
from tonguelab.formats.spelling import Spelling
from tonguelab.photos import PHOTO_SUFFIXES
from tonguelab.project import Split

_PREVIEW_FOLDER = re.compile(r".*visuali[sz]ations?|overlays", re.IGNORECASE)
_LABELME_OUTPUT = ("img.png", "label.png", "label_viz.png")
_PICTURE_START = re.compile(rb"\xff\xd8\xff|\x89PNG|RIFF....WEBP|....ftyphei", re.DOTALL)
_OTHER_PICTURES = (".gif", ".avif", ".jxl", ".dng", ".cr2", ".cr3", ".nef", ".arw", ".dcm", ".psd")
_ARCHIVES = (".zip", ".rar", ".7z", ".tar", ".gz", ".tgz")


@dataclass(frozen=True, kw_only=True)
class Options:
    label: str | None
    encoding: str | None
    line_width: float | None


class Survey:
    """The plan of an import. It holds paths and names, never pixels or shapes."""

    def __init__(
        self,
        entries: Sequence[Entry],
        given_masks: Sequence[Entry],
        *,
        project_labels: Sequence[str],
        options: Options,
        report: Report,
    ) -> None:
        self._options, self._report = options, report
        given = {entry.path.resolve() for entry in given_masks}
        if given:
            entries = [entry for entry in entries if entry.path.resolve() not in given]
        pictures, others = self._pictures_and_others(entries)
        class_masks = [p for p in pictures if _folder(p) in voc.CLASS_FOLDERS]
        self._object_masks = {_voc_key(p): p for p in pictures if _folder(p) in voc.OBJECT_FOLDERS}
        pictures = [p for p in pictures if _folder(p) not in voc.CLASS_FOLDERS + voc.OBJECT_FOLDERS]
        self._class_lists = {
            name_key(file.name): file for file in others if file.name.name in voc.CLASS_LISTS
        }
        self._classes: dict[Entry, list[str]] = {}
        self._image_sets = voc.read_image_sets(others, options.encoding, report)

        self.summaries = self._labelme_summaries(others)
        # A picture with a Labelme or LabelImg file beside it is a photo, whatever it looks like.
        described = {f.name.with_suffix("") for f in others if f.suffix in (".json", ".xml")}
        sure = {p for p in pictures if _folder(p) == "jpegimages"}
        sure |= {p for p in pictures if p.name.with_suffix("") in described and p.suffix != ".png"}
        sure |= self._named_by_labelme(pictures)
        self.photos, found = masks.separate_masks(pictures, sure, others, project_labels, report)
        self._index = PhotoIndex(self.photos)

        # Beside Labelme files, a `labels.txt` that names none of their labels is something else.
        listed = [s.entry for s in self.summaries if {*s.labels} & {*self._list(s.entry)}]
        classes = list(dict.fromkeys(c for f in (*class_masks, *listed) for c in self._list(f)))
        drawn = [label for summary in self.summaries for label in summary.labels]
        finished = [label for summary in self.summaries for label in summary.done]
        self._spelling = _spelling([*project_labels, *finished], classes, drawn)
        self.class_order = [*map(self._spelling.label, classes)]
        self._drawn = list(dict.fromkeys(map(self._spelling.label, drawn)))

        found += [MaskFile(mask, None) for mask in class_masks if not self._list(mask)]
        chosen = [self._given_mask(m) for m in given_masks if m.suffix in PHOTO_SUFFIXES]
        found = chosen + (found if chosen else masks.with_label(found, options.label))
        # Where files disagree the first holds, so the most exact kind leads.
        self.label_files = [
            *self._labelme_files(),
            *self._voc_files([mask for mask in class_masks if self._list(mask)]),
            *masks.label_files(found, self._index, self._spelling, report),
        ]
        self.label_files += self._box_files(others)
        mask_labels = [self._spelling.label(mask.label) for mask in found if mask.label]
        self.labels = list(dict.fromkeys([*self.class_order, *self._drawn, *mask_labels]))

    def split(self, photo: Entry) -> Split | None:
        lists = self._image_sets.get(photo.name.parent.parent)
        return (lists.splits.get(name_key(photo.name.stem)) if lists else None) or photo.split

    def _pictures_and_others(self, entries: Sequence[Entry]) -> tuple[list[Entry], list[Entry]]:
        outputs = {entry.name.parent for entry in entries if entry.name.name == "label.png"}
        pictures, others = [], []
        for entry in entries:
            with self._report.going_on_without(entry):
                if entry.suffix in _ARCHIVES:
                    self._report.problem(entry, "only zips at the top are opened; unpack this one")
                elif entry.suffix in _OTHER_PICTURES:
                    self._report.problem(entry, "not a JPEG, PNG, BMP, TIFF, WebP or HEIC picture")
                elif not _is_picture(entry):
                    others.append(entry)
                elif entry.name.parent in outputs and entry.name.name in _LABELME_OUTPUT:
                    self._report.note(entry, "skipped: made from a Labelme file, which is enough")
                elif _PREVIEW_FOLDER.fullmatch(_folder(entry)):
                    self._report.note(entry, "skipped: a visualisation, not a photo")
                else:
                    pictures.append(entry)
        return pictures, others

    def _labelme_summaries(self, files: Sequence[Entry]) -> list[labelme.Summary]:
        summaries = []
        for file in files:
            if file.suffix == ".json":
                with self._report.going_on_without(file):
                    summaries.append(labelme.summarise(file, self._options.encoding))
        return summaries

    def _named_by_labelme(self, pictures: Sequence[Entry]) -> set[Entry]:
        named = {name_key(s.entry.name.parent / s.image_path.name) for s in self.summaries}
        return {picture for picture in pictures if name_key(picture.name) in named}

    def _labelme_files(self) -> list[LabelFile]:
        reader = labelme.Reader(
            spelling=self._spelling,
            labels=self._drawn,
            encoding=self._options.encoding,
            line_width=self._options.line_width,
            report=self._report,
        )
        described = {summary.entry.name.with_suffix("") for summary in self.summaries}
        files = []
        for summary in self.summaries:
            entry = summary.entry
            with self._report.going_on_without(entry):
                photo = labelme.find_photo(summary, self._index, described, self._options.encoding)
                read = partial(reader.read, entry)
                files.append(LabelFile(entry=entry, photo=photo, stem=summary.stem, read=read))
        return files

    def _voc_files(self, class_masks: Sequence[Entry]) -> list[LabelFile]:
        files = []
        for mask in class_masks:
            labels, stem = [*map(self._spelling.label, self._list(mask))], mask.name.stem
            lists = self._image_sets.get(mask.name.parent.parent)
            read = partial(
                voc.read_segmentation,
                mask,
                objects=self._object_masks.get(_voc_key(mask)),
                labels=labels,
                done=lists.done(stem, labels) if lists else labels,
                report=self._report,
            )
            with self._report.going_on_without(mask):
                photo = self._index.nearest(mask, stem)
                files.append(LabelFile(entry=mask, photo=photo, stem=stem, read=read))
        return files

    def _box_files(self, files: Sequence[Entry]) -> list[LabelFile]:
        """Boxes for the photos that have nothing better."""
        outlined = {file.photo or name_key(file.stem) for file in self.label_files}
        boxes = []
        for file in files:
            if file.suffix == ".xml":
                with self._report.going_on_without(file):
                    encoding = self._options.encoding
                    found = voc.box_file(file, self._index, self._spelling, encoding, self._report)
                    if (found.photo or name_key(found.stem)) not in outlined:
                        boxes.append(found)
        return boxes

    def _given_mask(self, entry: Entry) -> MaskFile:
        label = self._options.label or masks.folder_label(entry)[1]
        # Under a folder of its own, so that it is near to no photo in particular.
        return MaskFile(replace(entry, name=PurePosixPath(*entry.above[-1:], entry.name)), label)

    def _list(self, file: Entry) -> list[str]:
        """The class names in the nearest list in or above the folder of `file`."""
        paths = (folder / name for folder in file.name.parents for name in voc.CLASS_LISTS)
        found = next(filter(None, (self._class_lists.get(name_key(p)) for p in paths)), None)
        if found and found not in self._classes:
            self._classes[found] = []
            with self._report.going_on_without(found):
                self._classes[found] = voc.read_class_list(found, self._options.encoding)
        return self._classes[found] if found else []


def _spelling(settled: list[str], classes: list[str], drawn: list[str]) -> Spelling:
    """Classes that a list keeps apart stay apart, whatever their names."""
    spelling = Spelling(settled, [*classes, *drawn])
    if len({*map(spelling.label, classes)}) < len(classes):
        return Spelling([*settled, *classes], drawn)
    return spelling


def _is_picture(entry: Entry) -> bool:
    return entry.suffix in PHOTO_SUFFIXES or bool(_PICTURE_START.match(entry.read(12)))


def _folder(entry: Entry) -> str:
    return entry.folders[-1].lower() if entry.folders else ""


def _voc_key(mask: Entry) -> tuple[PurePosixPath, str]:
    return mask.name.parent.parent, mask.name.stem
