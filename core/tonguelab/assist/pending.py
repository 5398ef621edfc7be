"""Proposals that wait for an annotator: those sent from the demo, and which still matter."""

from collections.abc import Sequence

from tonguelab.annotation import Annotation
from tonguelab.arrays import Size
from tonguelab.project import Photo, Project
from tonguelab.raster import label_mask, shape_patch
from tonguelab.shapes import Shape

_COVERED = 0.4  # two labellings of one thin crack overlap only in part


def queue_for_labelling(
    project: Project, content: bytes, *, name: str, prediction: Sequence[Shape], author: str
) -> Photo:
    """Add a photo at the front of the queue. `prediction` is offered there as proposals."""
    photo, _ = project.catalog.add(content, source=name)
    project.database.execute(
        "INSERT OR REPLACE INTO corrections VALUES (?, ?, ?)",
        *(photo.id, author, Annotation(shapes=tuple(prediction)).model_dump_json()),
    )
    return photo


def disputed_prediction(project: Project, photo: Photo) -> tuple[Shape, ...] | None:
    """What the demo showed for a photo that was sent from there."""
    row = project.database.execute(
        "SELECT prediction FROM corrections WHERE photo = ?", photo.id
    ).fetchone()
    return Annotation.model_validate_json(row[0]).shapes if row else None


def still_open(proposals: Sequence[Shape], annotation: Annotation, size: Size) -> list[Shape]:
    """Leaves out proposals for labels that are done, and those that a shape covers already."""
    drawn = {
        label: label_mask(annotation.shapes, label, size)
        for label in {shape.label for shape in proposals} & annotation.shape_counts.keys()
    }

    def is_covered(proposal: Shape) -> bool:
        if proposal.label not in drawn:
            return False
        patch = shape_patch(proposal, size)
        overlap = drawn[proposal.label][patch.window] & patch.pixels
        return bool(overlap.sum() >= _COVERED * patch.pixels.sum())

    return [
        shape for shape in proposals if shape.label not in annotation.done and not is_covered(shape)
    ]
