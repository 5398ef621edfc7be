"""The runs of a project."""

import os
import re
import time
from contextlib import suppress
from itertools import count
from typing import TYPE_CHECKING

from tonguelab.errors import NotFound, TongueLabError
from tonguelab.runs.records import RunSettings, TrainRequest
from tonguelab.runs.run import Run
from tonguelab.runs.starters import starter

if TYPE_CHECKING:
    from tonguelab.project import Project

STARTER = ":starter"  # in `current_models`; no run can have this name

_NAME = re.compile(r"\w([\w .+=,()-]{0,58}[\w+)-])?")


def list_runs(project: "Project") -> list[Run]:
    """Newest first. A folder that cannot be read does not hide the others."""
    created: dict[Run, float] = {}
    for path in project.runs_folder.glob("*/settings.json"):
        with suppress(TongueLabError):
            created[Run(path.parent)] = Run(path.parent).settings.created_at
    return sorted(created, key=created.__getitem__, reverse=True)


def get_run(project: "Project", name: str) -> Run:
    for run in list_runs(project):
        if run.name == name:
            return run
    raise NotFound(f"The project has no run {name!r}.")


def current_model(project: "Project", label: str) -> Run | None:
    """The chosen run, else the newest that finished and lost no comparison, else the starter."""
    chosen = project.settings.current_models.get(label)
    if chosen == STARTER:
        return starter(label)
    finished = [
        run for run in list_runs(project) if run.label == label and run.status.state == "done"
    ]
    for run in sorted(finished, key=lambda run: run.name != chosen):
        comparison = run.results.comparison
        if run.name == chosen or comparison is None or comparison.promoted:
            return run
    return starter(label)


def create_run(project: "Project", request: TrainRequest) -> Run:
    """A new folder, owned by this process. Making it claims the name, so no two runs share one."""
    if request.name and not _NAME.fullmatch(request.name):
        raise TongueLabError(
            f"{request.name!r} cannot name a run. Use up to 60 letters, digits, spaces, "
            "dots and hyphens, beginning and ending with a letter or digit."
        )
    stem = re.sub(r"\W", "_", request.label)[:30]
    for number in count(1):
        run = Run(project.runs_folder / (request.name or f"{stem}-{request.model}-{number}"))
        with suppress(FileExistsError):
            run.path.mkdir(parents=True)
            break
        if request.name:
            raise TongueLabError(f"There is already a run {request.name!r}. Choose another name.")
    run.hand_to(os.getpid(), dedicated=False)
    run.write("settings", RunSettings(request=request, created_at=time.time()))
    return run
