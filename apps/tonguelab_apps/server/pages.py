"""The plain pages, and what every page's script needs to know."""

from typing import Any

from fastapi import APIRouter
from fastapi.responses import FileResponse, HTMLResponse, RedirectResponse, Response

from tonguelab.team.progress import progress
from tonguelab_apps.server.rendering import STATIC, navigation, render
from tonguelab_apps.server.studio import SAMPLE, CurrentStudio, CurrentVisit, needs
from tonguelab_apps.text import catalogue

router = APIRouter()


@router.get("/", response_class=HTMLResponse)
def home(visit: CurrentVisit) -> str:
    return render("home.html", visit=visit, page="home")


@router.get("/train/", response_class=HTMLResponse)
def train(visit: CurrentVisit) -> str:
    return render("train.html", visit=visit, page="train")


@router.get("/settings/", response_class=HTMLResponse, dependencies=[needs("admin")])
def settings(visit: CurrentVisit) -> str:
    return render("settings.html", visit=visit, page="settings")


@router.get("/favicon.ico")
def icon() -> FileResponse:
    return FileResponse(STATIC / "icon.svg")


@router.get("/manifest.json")
def manifest() -> dict[str, str]:
    """Gradio's pages link to one."""
    return {"name": "TongueLab"}


@router.get("/sample/open")
def open_sample(studio: CurrentStudio) -> Response:
    studio.sample()
    response = RedirectResponse("/annotate/", 303)
    response.set_cookie(studio.project_cookie, SAMPLE, httponly=True)
    return response


@router.get("/sample/leave")
def leave_sample(studio: CurrentStudio) -> Response:
    response = RedirectResponse("/", 303)
    response.delete_cookie(studio.project_cookie)
    return response


@router.get("/api/studio")
def describe_studio(studio: CurrentStudio, visit: CurrentVisit) -> dict[str, Any]:
    return {
        "key": studio.key,
        "project": SAMPLE if visit.in_sample else "main",
        "person": visit.person,
        "team": studio.accounts.exist(),
        "settings": visit.project.settings,
        "navigation": navigation(visit, "annotate"),
        "text": catalogue(),
    }


@router.get("/api/progress")
def project_progress(visit: CurrentVisit) -> Any:
    return progress(visit.project)
