"""What files say about a photo's labels, and how that is merged into what the project has."""

import json
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from typing import Any, Literal

import numpy as np
from pydantic import ValidationError

from tonguelab.annotation import Annotation
from tonguelab.arrays import Mask, Size
from tonguelab.errors import UnreadableFile, describe_invalid
from tonguelab.files import content_hash
from tonguelab.formats.report import Report
from tonguelab.formats.source import Entry
from tonguelab.labels import BACKGROUND, RESERVED
from tonguelab.project import Photo, Project
from tonguelab.raster import label_mask, painting_order, shape_patch
from tonguelab.shapes import Shape

Outcome = Literal["unchanged", "labelled", "replaced"]


@dataclass(frozen=True, kw_only=True)
class Claim:
    """One file's account of one photo."""

    file: str
    annotation: Annotation
    # Labels that it speaks for although it has no shape of them: "there is none".
    empty: tuple[str, ...] = ()
    # Labels that it merely lacks, while other files of the import have them.
    lacking: tuple[str, ...] = ()
    from_pixels: bool = False
    one_layer: bool = False  # then it cannot show where labels overlap

    @property
    def labels(self) -> list[str]:
        drawn = (shape.label for shape in self.annotation.shapes)
        return list(dict.fromkeys([*drawn, *self.empty]))

    @property
    def details(self) -> dict[str, Any]:
        """What it says about the photo as a whole, such as attributes and flags."""
        return self.annotation.model_dump(exclude={"shapes", "done"}, exclude_defaults=True)

    def digest(self, label: str) -> str:
        shapes = _essence(self.annotation.of_label(label))
        return _digest(label, shapes, label in self.annotation.done)

    def digests(self) -> list[str]:
        return [*map(self.digest, self.labels), *(_digest(*d) for d in self.details.items())]


@dataclass(frozen=True, kw_only=True)
class LabelFile:
    """A file with labels, found but not yet read."""

    entry: Entry
    photo: Entry | None  # None when the source does not hold it
    stem: str  # of the photo that it describes
    read: Callable[[Photo], Claim] = field(repr=False)


def checked_annotation(shapes: Iterable[Shape], done: Iterable[str]) -> Annotation:
    try:
        finished = tuple(label for label in done if label not in RESERVED)
        return Annotation(shapes=tuple(shapes), done=finished)
    except ValidationError as error:
        raise UnreadableFile(describe_invalid(error.errors())) from error


def remember(project: Project, photo: Photo, digests: Iterable[str]) -> None:
    for digest in digests:
        project.database.execute("INSERT OR IGNORE INTO imported VALUES (?, ?)", photo.id, digest)


def apply_claims(
    project: Project, photo: Photo, claims: Sequence[Claim], *, author: str, report: Report
) -> Outcome:
    """Save, as one revision, whatever `claims` say that no earlier import has said."""
    speakers = _speakers(claims, photo, report)
    digests = {label: claim.digest(label) for label, claim in speakers.items()}
    with project.database.transaction():
        rows = project.database.execute("SELECT digest FROM imported WHERE photo = ?", photo.id)
        known = {digest for (digest,) in rows}
        before = project.annotation(photo)
        done, changed = dict.fromkeys(before.done), []
        for label, claim in speakers.items():
            if digests[label] in known:
                continue
            if label in claim.lacking and before.of_label(label):
                # Only a file that once had these shapes can mean that they were deleted.
                if _drawn_mark(label) not in known:
                    continue
            elif label in claim.lacking:
                report.note(claim.file, f"taken as done with no {label}, which other files have")
            if not _says_the_same(claim, before, label, photo):
                changed.append(label)
                done.pop(label, None)
            if label in claim.annotation.done:
                done[label] = None
        incoming = [
            shape if shape.author else shape.model_copy(update={"author": author})
            for claim in claims
            for shape in claim.annotation.shapes
            if shape.label in changed and speakers[shape.label] is claim
        ]
        kept = [shape for shape in before.shapes if shape.label not in changed]
        # A hole cuts all that comes before it, and must cut only its own file's shapes.
        shapes = incoming + kept if BACKGROUND in changed else kept + incoming
        after = checked_annotation(shapes, done)
        after = before.changed(shapes=after.shapes, done=after.done)
        for claim in reversed(claims):
            after = _with_details(after, claim, known)
        project.save(photo, after, author=author)
        remember(project, photo, digests.values())
        for claim in claims:
            remember(project, photo, (_digest(*detail) for detail in claim.details.items()))
            if not claim.from_pixels:
                remember(project, photo, map(_drawn_mark, claim.labels))
    if any(before.of_label(label) or label in before.done for label in changed):
        return "replaced"
    return "unchanged" if after == before else "labelled"


def _speakers(claims: Sequence[Claim], photo: Photo, report: Report) -> dict[str, Claim]:
    """For each label, the first claim that speaks for it. Those that contradict it are reported."""
    speakers: dict[str, Claim] = {}
    for claim in claims:
        disputed: dict[str, list[str]] = {}
        for label in claim.labels:
            first = speakers.setdefault(label, claim)
            if first is not claim and not _same_pixels(first.annotation, claim, label, photo):
                disputed.setdefault(first.file, []).append(label)
        for file, labels in disputed.items():
            about = f"{', '.join(labels)} in {photo.name}"
            report.problem(claim.file, f"disagrees about {about} with {file}, which was used")
    for claim in claims:
        for label in claim.lacking:
            speakers.setdefault(label, claim)
    return speakers


def _says_the_same(claim: Claim, annotation: Annotation, label: str, photo: Photo) -> bool:
    present, claimed = annotation.of_label(label), claim.annotation.of_label(label)
    if claim.from_pixels and present and claimed:  # then editable strokes are worth keeping
        return _same_pixels(annotation, claim, label, photo)
    return len(present) == len(claimed) and _essence(present) == _essence(claimed)


def _same_pixels(annotation: Annotation, claim: Claim, label: str, photo: Photo) -> bool:
    draw = _visible_mask if claim.one_layer else label_mask
    first, second = (draw(a.shapes, label, photo.size) for a in (annotation, claim.annotation))
    return np.array_equal(first, second)


def _visible_mask(shapes: Sequence[Shape], label: str, size: Size) -> Mask:
    mask = np.zeros(size, dtype=bool)
    for shape in painting_order(shapes):
        shape_patch(shape, size).paint(mask, shape.label == label)
    return mask


def _with_details(annotation: Annotation, claim: Claim, known: set[str]) -> Annotation:
    news = {
        name: getattr(annotation, name) | value if isinstance(value, dict) else value
        for name, value in claim.details.items()
        if _digest(name, value) not in known
    }
    return annotation.changed(**news) if news else annotation


def _essence(shapes: Sequence[Shape]) -> list[dict[str, Any]]:
    """Shapes without what changes when Labelme merely saves them again."""
    return [
        shape.model_dump(exclude={"author"})
        | {"description": shape.description or ""}
        | {"mask": content_hash(shape.pixels().tobytes()) if shape.shape_type == "mask" else None}
        for shape in shapes
    ]


def _drawn_mark(label: str) -> str:
    return _digest("drawn", label)


def _digest(*parts: object) -> str:
    return content_hash(json.dumps(parts, sort_keys=True).encode())
