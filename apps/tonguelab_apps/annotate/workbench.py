"""What the editor's tools keep in memory between requests."""

import threading
import time
from collections.abc import Hashable
from contextlib import suppress
from functools import lru_cache
from pathlib import Path
from typing import Annotated

from fastapi import Depends, Request

from tonguelab.arrays import Rgb
from tonguelab.assist.prelabels import Prelabels
from tonguelab.assist.sam import SamAssistant
from tonguelab.assist.tracer import Tracer
from tonguelab.errors import TongueLabError
from tonguelab.labels import ATTRIBUTES
from tonguelab.photos import load_photo
from tonguelab.project import Photo, Project
from tonguelab.runs import current_model
from tonguelab_apps.annotate.ranker import Ranker

PHOTOS_KEPT = 8  # each of a few annotators has one open and one coming


class Workbench:
    def __init__(self) -> None:
        self.ranker = Ranker()
        self._sam: SamAssistant | None = None
        self._choosing_sam = threading.Lock()
        self._pixels = lru_cache(PHOTOS_KEPT)(load_photo)
        self._tracer = lru_cache(PHOTOS_KEPT)(self._new_tracer)
        self._prelabels = lru_cache(PHOTOS_KEPT)(self._new_prelabels)

    def pixels(self, photo: Photo) -> Rgb:
        return self._pixels(photo.path)

    def tracer(self, project: Project, photo: Photo, *, guided: bool) -> Tracer:
        return self._tracer(project, photo.path, current_models(project) if guided else None)

    def prelabels(self, project: Project, photo: Photo) -> Prelabels:
        return self._prelabels(project, photo.path, current_models(project))

    def sam(self, project: Project) -> SamAssistant:
        with self._choosing_sam:
            if self._sam is None or self._sam.model != project.settings.sam:
                self._sam = SamAssistant(project.settings.sam)
            return self._sam

    def _new_tracer(self, project: Project, path: Path, models: Hashable) -> Tracer:
        guide = None
        if models:
            with suppress(TongueLabError):  # the tracer works without; the proposals say why
                guide = self._prelabels(project, path, models).crack_probability()
        return Tracer(self._pixels(path), guide)

    def _new_prelabels(self, project: Project, path: Path, _models: Hashable) -> Prelabels:
        return Prelabels(project, self._pixels(path))


def current_models(project: Project) -> Hashable:
    """Changes when another model takes over. Looked up once a second, not on every mouse move."""
    return _current_models(project, int(time.monotonic()))


@lru_cache(maxsize=2)
def _current_models(project: Project, _second: int) -> Hashable:
    try:
        labels = (*project.settings.labels, ATTRIBUTES)
        return tuple(current_model(project, label) for label in labels)
    except TongueLabError:  # a chosen run that is gone must not stop the labelling
        return None


async def _workbench(request: Request) -> Workbench:
    workbench = request.app.state.workbench
    workbench.ranker.note_use()
    return workbench


CurrentWorkbench = Annotated[Workbench, Depends(_workbench)]
