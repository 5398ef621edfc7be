"""Bringing files into a project from the page, and downloading exports."""

import shutil
import zipfile
from collections.abc import Callable
from pathlib import Path
from typing import Annotated, Any
from uuid import UUID

import anyio
from fastapi import APIRouter, Body, Request
from fastapi.responses import FileResponse
from starlette.background import BackgroundTask

from tonguelab.errors import NotFound
from tonguelab.files import safe_name
from tonguelab.formats.exporter import export_project
from tonguelab.formats.importer import import_into
from tonguelab.project import Project
from tonguelab_apps.server.studio import CurrentVisit, needs
from tonguelab_apps.server.tasks import Task
from tonguelab_apps.text import text

router = APIRouter(prefix="/api", dependencies=[needs("reviewer")])


def transfers_folder(project: Project) -> Path:
    return project.cache_folder / "transfers"


@router.put("/uploads/{batch}")
async def upload(request: Request, visit: CurrentVisit, batch: UUID, path: str) -> None:
    """One file of a batch. `path` is its place within what was dropped."""
    # `safe_name` would unhide `._x.jpg` and the like, which an import passes over.
    if any(part.startswith(".") for part in path.split("/")):
        return
    parts = [safe_name(part) for part in path.split("/")]
    target = anyio.Path(transfers_folder(visit.project), batch.hex, *parts)
    await target.parent.mkdir(parents=True, exist_ok=True)
    async with await target.open("wb") as file:
        async for chunk in request.stream():
            await file.write(chunk)


@router.post("/imports/{batch}")
def start_import(
    request: Request, visit: CurrentVisit, batch: UUID, label: Annotated[str, Body(embed=True)] = ""
) -> Task:
    folder = transfers_folder(visit.project) / batch.hex
    folder.mkdir(parents=True, exist_ok=True)

    def work(task: Task) -> Any:
        try:
            return import_into(
                visit.project,
                folder,
                label=label.strip() or None,
                author=visit.person.name,
                progress=task.report_progress,
            )
        finally:
            shutil.rmtree(folder, ignore_errors=True)

    return _started(request, work)


@router.post("/exports")
def start_export(
    request: Request, visit: CurrentVisit, format: Annotated[str, Body(embed=True)]
) -> Task:
    def work(task: Task) -> Any:
        folder = transfers_folder(visit.project) / task.id
        try:
            report = export_project(visit.project, folder, format, progress=task.report_progress)
            with zipfile.ZipFile(folder.with_suffix(".zip"), "w") as archive:
                for path in sorted(folder.rglob("*")):
                    if path.is_file():
                        archive.write(path, path.relative_to(folder))
            return report
        finally:
            shutil.rmtree(folder, ignore_errors=True)

    return _started(request, work)


@router.get("/exports/{task_id}")
def download_export(visit: CurrentVisit, task_id: UUID) -> FileResponse:
    archive = transfers_folder(visit.project) / f"{task_id.hex}.zip"
    if not archive.is_file():
        raise NotFound(text("home.task_gone"))
    return FileResponse(archive, background=BackgroundTask(archive.unlink, missing_ok=True))


@router.get("/tasks/{task_id}")
def task_state(request: Request, task_id: str) -> Task:
    if task_id not in request.app.state.tasks:
        raise NotFound(text("home.task_gone"))
    return request.app.state.tasks[task_id]


def _started(request: Request, work: Callable[[Task], Any]) -> Task:
    task = Task()
    request.app.state.tasks[task.id] = task
    task.start(work)
    return task
