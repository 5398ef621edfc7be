"""What the adapters that write a format have in common."""

import io
import zlib
from collections.abc import Sequence
from pathlib import Path

from PIL import Image

from tonguelab.annotation import Annotation
from tonguelab.files import safe_name
from tonguelab.formats.report import Report
from tonguelab.project import Photo, Project

Files = dict[str, bytes]  # content by path within the export


class Writer:
    def __init__(self, project: Project, report: Report) -> None:
        self.project = project
        self.labels = project.settings.labels
        self.report = report

    def photo_files(self, photo: Photo, annotation: Annotation) -> Files:
        """One photo's files, or none if it is left out. Called on several threads at once."""
        raise NotImplementedError

    def shared_files(self) -> Files:
        """The files that describe the whole export. Called after the last photo."""
        return {}

    def finish(self, destination: Path) -> None:
        """Called once every file is in its place."""

    def has_usable_labels(self, photo: Photo, annotation: Annotation) -> bool:
        if annotation.unusable:
            self.report.note(photo.name, "left out: marked unusable")
        elif not annotation.shapes and not annotation.done:
            self.report.note(photo.name, "left out: not labelled yet")
        else:
            return True
        return False


def label_file_names(labels: Sequence[str]) -> dict[str, str]:
    """For each label a file name of its own, also on disks that ignore case."""
    names: dict[str, str] = {}
    for label in labels:
        name = safe_name(label)
        while name.casefold() in map(str.casefold, names.values()):
            name += "_"
        names[label] = name
    return names


def mask_png(image: Image.Image) -> bytes:
    buffer = io.BytesIO()
    # Masks are long runs of one value, which this packs well at several times the speed.
    image.save(buffer, "PNG", compress_level=1, compress_type=zlib.Z_RLE)
    return buffer.getvalue()
