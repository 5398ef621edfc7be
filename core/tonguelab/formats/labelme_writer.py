"""Writing Labelme files that Labelme itself rasterises to our masks, and that we can take back."""

from contextlib import suppress
from pathlib import Path

import numpy as np
from pydantic import BaseModel, ValidationError

from tonguelab.annotation import OUR_KEY, Annotation, dump_json
from tonguelab.arrays import Size
from tonguelab.formats.claims import Claim, remember
from tonguelab.formats.clean_photo import clean_photo
from tonguelab.formats.report import Report
from tonguelab.formats.writer import Files, Writer
from tonguelab.project import Photo, Project, Split
from tonguelab.raster import painting_order, shape_mask, shape_patch
from tonguelab.shapes import Label, Shape

_DRAWN_KEY = "stroke"
_GEOMETRY = {"shape_type", "points", "width", "widths"}


class Origin(BaseModel):
    """What an exported file records so that it finds its way back."""

    sha256: str = ""  # of the project's photo, from which the exported one differs
    stem: str = ""
    split: Split | None = None
    drawn: tuple[Label, ...] = ()  # so that deleting a label's last shape is noticed


class LabelmeWriter(Writer):
    def __init__(self, project: Project, report: Report) -> None:
        super().__init__(project, report)
        self._digests: list[tuple[Photo, list[str]]] = []

    def photo_files(self, photo: Photo, annotation: Annotation) -> Files:
        content, suffix = clean_photo(photo.path, jpeg_only=False)
        files = {photo.stem + suffix: content}
        if annotation == Annotation():  # to other tools an empty file says "nothing here"
            self.report.note(photo.name, "written without a Labelme file: not labelled yet")
            return files
        portable = [_portable(shape, photo.size) for shape in painting_order(annotation.shapes)]
        annotation = annotation.changed(shapes=list(filter(None, portable)))
        drawn = tuple(dict.fromkeys(shape.label for shape in annotation.shapes))
        origin = Origin(sha256=photo.sha256, stem=photo.stem, split=photo.split, drawn=drawn)
        document = annotation.to_labelme(photo_name=photo.stem + suffix, size=photo.size)
        document[OUR_KEY] |= origin.model_dump()
        unedited = annotation.changed(
            shapes=[restore_drawn(shape, photo.size) for shape in annotation.shapes]
        )
        claim = Claim(file=photo.name, annotation=unedited, empty=annotation.done)
        self._digests.append((photo, claim.digests()))
        return files | {f"{photo.stem}.json": dump_json(document)}

    def finish(self, destination: Path) -> None:
        # Importing the export then brings only what was edited there, and undoes nothing here.
        with self.project.database.transaction():
            for photo, digests in self._digests:
                remember(self.project, photo, digests)


def restore_drawn(shape: Shape, size: Size) -> Shape:
    """The stroke that an exported mask stands for, unless the mask has been edited since."""
    geometry = (shape.model_extra or {}).get(_DRAWN_KEY)
    if shape.shape_type != "mask" or not isinstance(geometry, dict):
        return shape
    keys = shape.model_dump(exclude={_DRAWN_KEY})
    with suppress(ValidationError):
        stroke = Shape.model_validate(keys | geometry | {"mask": None})
        if np.array_equal(shape_mask(stroke, size), shape_mask(shape, size)):
            return stroke
    return Shape.model_validate(keys)


def _portable(shape: Shape, size: Size) -> Shape | None:
    """`shape` in a form that Labelme draws as we do. None if it has no such form and no pixels."""
    if shape.vertex_widths() is None and shape.shape_type != "points":
        fewest = 3 if shape.shape_type == "polygon" else 1
        return shape if len(shape.points) >= fewest else None
    patch = shape_patch(shape, size)
    if not patch.pixels.any():
        return None
    mask = Shape.from_pixels(patch.pixels, label=shape.label, left=patch.left, top=patch.top)
    return Shape.model_validate(
        shape.model_dump(exclude=_GEOMETRY)
        | mask.model_dump(include={"shape_type", "points", "mask"})
        | {_DRAWN_KEY: shape.model_dump(mode="json", include=_GEOMETRY)}
    )
