"""A project's photo with its truth, as training and scoring read it."""

from dataclasses import dataclass

from tonguelab.arrays import Mask, Rgb
from tonguelab.errors import TongueLabError, UnreadableFile
from tonguelab.labels import TONGUE
from tonguelab.models.segmenter import Segmenter
from tonguelab.photos import load_photo
from tonguelab.project import Photo, Project
from tonguelab.raster import ignore_mask, label_mask
from tonguelab.shapes import Shape


@dataclass(frozen=True)
class Labelled:
    """Holds the shapes of one revision, so that labelling can go on while a run lasts."""

    photo: Photo
    revision: int
    shapes: tuple[Shape, ...]

    def rgb(self) -> Rgb:
        rgb = load_photo(self.photo.path)
        if rgb.shape[:2] != self.photo.size:
            raise UnreadableFile("its size has changed since it was labelled")
        return rgb

    def mask(self, label: str) -> Mask:
        return label_mask(self.shapes, label, self.photo.size)

    def ignore(self) -> Mask:
        return ignore_mask(self.shapes, self.photo.size)

    def tongue(self, rgb: Rgb, outline: Segmenter | None) -> Mask:
        """The outline that `outline` predicts, or without a model the labelled one."""
        return outline.mask(rgb) if outline else self.mask(TONGUE)


def read_labels(project: Project, photo: Photo) -> Labelled:
    revision = project.revisions.latest(photo)
    return Labelled(photo, revision.number, revision.annotation.shapes)


def left_out(photo: Photo, error: TongueLabError) -> str:
    return f"{photo.name} is left out: {error}."
