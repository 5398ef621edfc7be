"""Starting, following and cancelling training, and choosing the model that gives pre-labels."""

import threading
from typing import Annotated, Any

from fastapi import APIRouter, Body

from tonguelab.errors import TongueLabError
from tonguelab.labels import ATTRIBUTES
from tonguelab.models.registry import ARCHITECTURES
from tonguelab.project import Project
from tonguelab.runs import Run, TrainRequest, current_model, get_run, list_runs
from tonguelab.runs.starters import model_name, starter
from tonguelab.runs.store import STARTER
from tonguelab.training import jobs
from tonguelab_apps.server.run_summary import RunSummary, summarise
from tonguelab_apps.server.studio import CurrentVisit, needs
from tonguelab_apps.text import text

router = APIRouter(prefix="/api", dependencies=[needs("reviewer")])

_starting = threading.Lock()


@router.get("/training")
def overview(visit: CurrentVisit) -> dict[str, Any]:
    project = visit.project
    photos = project.photos()
    return {
        "models": list(ARCHITECTURES),
        "labels": [
            {"name": label, "ready": sum(photo.ready_for(label) for photo in photos)}
            for label in project.settings.labels
        ],
        "prelabels": [
            {"name": label, "starter": starter(label) and STARTER} | _prelabel_model(project, label)
            for label in (*project.settings.labels, ATTRIBUTES)
        ],
        "runs": [summarise(run) for run in list_runs(project)],
    }


@router.post("/runs")
def start_run(visit: CurrentVisit, request: TrainRequest) -> RunSummary:
    """One at a time: two runs would halve each other's minutes, and a double click means one."""
    with _starting:
        for run in list_runs(visit.project):
            if summarise(run).active:
                raise TongueLabError(text("train.one_at_a_time", run=run.name))
        return follow_run(visit, jobs.start(visit.project, request))


@router.get("/runs/{name}")
def follow_run(visit: CurrentVisit, name: str) -> RunSummary:
    return summarise(get_run(visit.project, name), with_curves=True)


@router.post("/runs/{name}/cancel")
def cancel_run(visit: CurrentVisit, name: str) -> None:
    get_run(visit.project, name).cancel()


@router.post("/current-model")
def choose_model(
    visit: CurrentVisit, label: Annotated[str, Body()], run: Annotated[str | None, Body()] = None
) -> None:
    """Without `run`, the label goes back to its newest model."""
    project = visit.project
    if run and run != STARTER and Run.finished(get_run(project, run)).label != label:
        raise TongueLabError(text("train.other_label", run=run, label=label))
    with project.database.transaction():
        chosen = project.settings.current_models | {label: run}
        project.change_settings(current_models={key: name for key, name in chosen.items() if name})


def _prelabel_model(project: Project, label: str) -> dict[str, str | None]:
    chosen = project.settings.current_models.get(label)
    try:
        model = current_model(project, label)
    except TongueLabError as error:
        return {"chosen": chosen, "current": None, "problem": str(error)}
    return {"chosen": chosen, "current": model_name(model) if model else None, "problem": None}
