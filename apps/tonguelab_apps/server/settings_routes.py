"""Changing a project's labels, attributes and team choices."""

from typing import Annotated, Any

from fastapi import APIRouter, Body
from pydantic import BaseModel

from tonguelab.project.presets import PRESETS
from tonguelab.project.settings import Attribute, Settings
from tonguelab.shapes import Label
from tonguelab_apps.server.studio import CurrentStudio, CurrentVisit, needs

router = APIRouter(prefix="/api")


class SettingsChange(BaseModel):
    tags: list[Label] | None = None
    double_share: float | None = None
    sam: str | None = None
    attributes: dict[Label, Attribute] | None = None


@router.post("/labels")
def add_label(visit: CurrentVisit, label: Annotated[Label, Body(embed=True)]) -> Settings:
    visit.project.add_labels(label)
    return visit.project.settings


@router.patch("/settings", dependencies=[needs("admin")])
def change_settings(visit: CurrentVisit, change: SettingsChange) -> Settings:
    visit.project.change_settings(**change.model_dump(exclude_none=True))
    return visit.project.settings


@router.get("/settings/choices", dependencies=[needs("admin")])
def choices(studio: CurrentStudio) -> dict[str, Any]:
    return {"presets": PRESETS, "people": studio.accounts.people()}
