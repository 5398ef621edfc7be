"""The photo-level answers in a project that a model can learn from."""

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, replace

from tonguelab.annotation import Annotation
from tonguelab.errors import TongueLabError, UnreadableFile
from tonguelab.evaluation.labelled import Labelled
from tonguelab.labels import ATTRIBUTES
from tonguelab.project import Photo, Project
from tonguelab.project.settings import Attribute
from tonguelab.project.splits import place_photos


@dataclass(frozen=True)
class Answered(Labelled):
    answers: dict[str, str]  # lacks the attributes that nobody has answered


def read_answers(project: Project, photo: Photo) -> Answered:
    revision = project.revisions.latest(photo)
    answers = _single_answers(revision.annotation, project.settings.attributes)
    return Answered(photo, revision.number, revision.annotation.shapes, answers)


def answered_photos(project: Project) -> list[Photo]:
    """The photos with an answer that nobody doubts, each with its lasting split."""
    found = []
    for photo in project.photos():
        # Answers need no "done": one that is missing says nothing.
        if replace(photo, done=(ATTRIBUTES,)).ready_for(ATTRIBUTES):
            with suppress(UnreadableFile):
                if read_answers(project, photo).answers:
                    found.append(photo)
    if not found:
        raise TongueLabError(
            "There is nothing to train on: no photo has an answer for an attribute that takes "
            "one value. Answer some in the editor first."
        )
    return place_photos(project.database, found)


def _single_answers(annotation: Annotation, asked: Mapping[str, Attribute]) -> dict[str, str]:
    return {
        name: given[0]
        for name, attribute in asked.items()
        if len(given := annotation.attributes.get(name, ())) == 1
        and given[0] in attribute.values
        and not attribute.multiple
    }
