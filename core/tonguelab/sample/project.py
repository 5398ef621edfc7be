"""The sample project: rendered photos, most of them labelled."""

from pathlib import Path

import cv2
import numpy as np

from tonguelab.annotation import Annotation
from tonguelab.arrays import Rgb
from tonguelab.errors import TongueLabError
from tonguelab.labels import CRACK, TONGUE
from tonguelab.photos import encode_image
from tonguelab.project import Project
from tonguelab.sample.render import AUTHOR, render_tongue

TAG = "rendered"

_SOURCE_FOLDER = "tonguelab-sample"  # tells our photos from others of the same name
_LEFT_TO_LABEL = 4
_SMOOTH_EVERY = 5


def create_sample_project(path: str | Path, *, count: int = 24) -> Project:
    """Create the sample project, or open it and add only the photos that it lacks."""
    project = Project(path, create=True)
    photos = {photo.source: photo for photo in project.photos()}
    for source, other in photos.items():
        if not source.startswith(f"{_SOURCE_FOLDER}/"):
            raise TongueLabError(
                f"{path} already holds other photos, such as {other.name}. "
                "Choose a new folder for the sample, so that rendered photos stay apart from them."
            )
    for number in range(1, count + 1):
        source = f"{_SOURCE_FOLDER}/rendered-{number:02}.jpg"
        photo = photos.get(source)
        if photo and photo.revision:
            continue
        tongue = render_tongue(number, cracks=number % _SMOOTH_EVERY != 0)
        if not photo:
            content = encode_image(mark_as_rendered(tongue.rgb), "JPEG", quality=92)
            photo, _ = project.catalog.add(content, source=source)
        annotation = Annotation(tags=(TAG,))
        if number > _LEFT_TO_LABEL:
            annotation = annotation.changed(shapes=tongue.shapes, done=(TONGUE, CRACK))
        project.save(photo, annotation, author=AUTHOR, base=photo.revision)
    return project


def mark_as_rendered(rgb: Rgb) -> Rgb:
    """A copy with the word in its lower left corner, so that nobody takes it for a patient's."""
    marked = np.array(rgb)
    marked[-20:, :80] //= 3
    corner, font = (6, len(rgb) - 6), cv2.FONT_HERSHEY_SIMPLEX
    cv2.putText(marked, "RENDERED", corner, font, 0.4, (240, 240, 240), 1, cv2.LINE_AA)
    return marked
