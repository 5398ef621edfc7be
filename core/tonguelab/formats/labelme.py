"""Reading Labelme files, from version 3 on."""

import base64
import posixpath
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import PurePosixPath, PureWindowsPath
from typing import Any

import cv2
from pydantic import ValidationError

from tonguelab.annotation import OUR_KEY, Annotation, parse_json
from tonguelab.arrays import Size
from tonguelab.errors import UnreadableFile, describe_invalid
from tonguelab.formats.claims import Claim
from tonguelab.formats.labelme_writer import Origin, restore_drawn
from tonguelab.formats.mask_pixels import describe_misfit
from tonguelab.formats.matching import PhotoIndex
from tonguelab.formats.report import Report
from tonguelab.formats.source import Entry
from tonguelab.formats.spelling import Spelling
from tonguelab.formats.text import decode_text
from tonguelab.formats.turning import stored_size, turn_of, turn_shape
from tonguelab.labels import CRACK, RESERVED, TONGUE
from tonguelab.photos import load_photo, open_image, photo_size
from tonguelab.project import Photo
from tonguelab.shapes import Shape

_COMPRESSION_ERROR = 16  # grey levels, in a small copy of a photo


@dataclass(frozen=True, kw_only=True)
class Summary:
    """The little that is kept of each file while an import is planned."""

    entry: Entry
    image_path: PureWindowsPath  # which takes both kinds of slash
    labels: tuple[str, ...]
    done: tuple[str, ...]
    embeds_photo: bool
    origin: Origin

    @property
    def stem(self) -> str:
        return self.image_path.stem or self.entry.name.stem


def summarise(entry: Entry, encoding: str | None) -> Summary:
    document, annotation, origin = _parse(entry, encoding)
    image_path = document.get("imagePath")
    return Summary(
        entry=entry,
        image_path=PureWindowsPath(image_path if isinstance(image_path, str) else ""),
        labels=tuple(dict.fromkeys(shape.label for shape in annotation.shapes if _is_drawn(shape))),
        done=annotation.done,
        embeds_photo=bool(document.get("imageData")),
        origin=origin,
    )


def find_photo(
    file: Summary, pictures: PhotoIndex, described: set[PurePosixPath], encoding: str | None
) -> Entry | None:
    """Only files of the source are considered, wherever `imagePath` points.

    `described` holds the paths of all Labelme files, without their suffix.
    """
    folder, own_stem = file.entry.name.parent, file.entry.name.stem
    named = pictures.at(PurePosixPath(posixpath.normpath(folder / file.image_path.as_posix())))
    named = named or pictures.at(folder / file.image_path.name)
    if named and (named.name.stem == own_stem or named.name.with_suffix("") not in described):
        return named
    # Renaming a photo with its Labelme file leaves the old name inside.
    beside = pictures.beside(file.entry, own_stem) or named
    if beside:
        return beside
    distant = pictures.nearest(file.entry, file.stem)
    if distant and file.embeds_photo:
        with suppress(UnreadableFile):  # a namesake elsewhere may be another photo
            if not _look_alike(distant.read(), embedded_photo(file.entry, encoding)):
                return None
    return distant


def embedded_photo(entry: Entry, encoding: str | None) -> bytes:
    try:
        return _embedded(_parse(entry, encoding)[0])
    except UnreadableFile as error:
        raise UnreadableFile(f"its photo is missing, and its imageData is {error}") from error


@dataclass(frozen=True, kw_only=True)
class Reader:
    spelling: Spelling
    labels: Sequence[str]  # those that occur in this import
    encoding: str | None
    line_width: float | None
    report: Report

    def read(self, entry: Entry, photo: Photo) -> Claim:
        document, annotation, origin = _parse(entry, self.encoding)
        shapes = [self._shape(s, entry, photo) for s in annotation.shapes if _is_drawn(s)]
        if len(shapes) < len(annotation.shapes):
            self.report.note(entry, "shapes with too few points to cover anything were dropped")
        if turn := _turn_needed(document, photo):
            self.report.note(entry, "turned upright with its photo")
            shapes = [turn_shape(shape, turn, photo.size) for shape in shapes]
        annotation = annotation.changed(shapes=shapes)
        if OUR_KEY in document:
            empty = (*annotation.done, *origin.drawn)
            return Claim(file=str(entry), annotation=annotation, empty=empty)
        drawn = {shape.label for shape in shapes}
        # Cracks lie on a tongue, so there a missing outline cannot mean "no tongue".
        undecided = {*RESERVED, *({TONGUE} - drawn if CRACK in drawn else ())}
        done = [label for label in self.labels if label not in undecided]
        lacking = tuple(label for label in done if label not in drawn)
        return Claim(file=str(entry), annotation=annotation.changed(done=done), lacking=lacking)

    def _shape(self, shape: Shape, entry: Entry, photo: Photo) -> Shape:
        shape = restore_drawn(shape, photo.size)
        label, number = self.spelling.read(shape.label)
        changes: dict[str, Any] = {"label": label}
        if label != shape.label:
            self.report.note(entry, f"label {shape.label!r} read as {label!r}")
        if shape.group_id is None:
            changes["group_id"] = number
        if shape.shape_type in ("line", "linestrip") and not shape.vertex_widths():
            changes["width"] = self.line_width
        return shape.model_copy(update=changes)


def _parse(entry: Entry, encoding: str | None) -> tuple[dict[str, Any], Annotation, Origin]:
    document = parse_json(decode_text(entry.read(), encoding))
    annotation = Annotation.from_labelme(document)
    if any(not shape.label.strip() for shape in annotation.shapes):
        raise UnreadableFile("a shape's label is blank")
    try:
        return document, annotation, Origin.model_validate(document.get(OUR_KEY) or {})
    except ValidationError as error:
        raise UnreadableFile(f"{OUR_KEY}: {describe_invalid(error.errors())}") from error


def _is_drawn(shape: Shape) -> bool:
    return len(shape.points) >= (3 if shape.shape_type == "polygon" else 1)


def _embedded(document: dict[str, Any]) -> bytes:
    try:
        content = base64.b64decode(document["imageData"])
    except (KeyError, TypeError, ValueError) as error:
        raise UnreadableFile("damaged") from error
    photo_size(content)
    return content


def _look_alike(*photos: bytes) -> bool:
    """Labelme compresses a photo again as it embeds it, so bytes cannot be compared."""
    first, second = (
        cv2.resize(load_photo(photo), (32, 32), interpolation=cv2.INTER_AREA) for photo in photos
    )
    return bool(cv2.absdiff(first, second).max() <= _COMPRESSION_ERROR)


def _turn_needed(document: dict[str, Any], photo: Photo) -> int | None:
    """The EXIF turn that the shapes lack. Raises if they were drawn on a photo of another size."""
    turn, size, shown_as_stored = turn_of(photo), _declared_size(document), False
    with suppress(UnreadableFile):  # damaged `imageData` does no harm beside a good photo
        embedded = _embedded(document)
        with open_image(embedded) as image:  # Labelme applies no EXIF to an embedded photo
            size = size or (image.height, image.width)
        shown_as_stored = turn_of(embedded) == turn
    if turn and size == stored_size(photo.size, turn) and (shown_as_stored or size != photo.size):
        return turn
    if size and size != photo.size:
        raise UnreadableFile(describe_misfit(size, photo))
    return None


def _declared_size(document: dict[str, Any]) -> Size | None:
    try:
        size = int(document["imageHeight"]), int(document["imageWidth"])
    except (KeyError, TypeError, ValueError, OverflowError):
        return None
    return size if min(size) > 0 else None
