"""Handing in, approving and returning photos."""

from typing import Annotated

from fastapi import APIRouter, Body

from tonguelab.shapes import Coordinate
from tonguelab.team import review
from tonguelab.team.listing import Entry, entry, fresh_entry
from tonguelab_apps.server.studio import CurrentPhoto, CurrentVisit

router = APIRouter(prefix="/api")


@router.post("/photos/{photo_id}/submit")
def submit(visit: CurrentVisit, photo: CurrentPhoto) -> Entry:
    visit.desk.submit(photo)
    return fresh_entry(visit.desk, photo)


@router.post("/photos/{photo_id}/approve")
def approve(
    visit: CurrentVisit, photo: CurrentPhoto, revision: Annotated[int, Body(embed=True)]
) -> Entry:
    review.approve(visit.desk, photo, revision=revision)
    return fresh_entry(visit.desk, photo)


@router.post("/photos/{photo_id}/return")
def send_back(
    visit: CurrentVisit,
    photo: CurrentPhoto,
    comment: Annotated[str, Body()],
    spot: Annotated[tuple[Coordinate, Coordinate] | None, Body()] = None,
) -> Entry:
    review.send_back(visit.desk, photo, comment=comment, spot=spot)
    return fresh_entry(visit.desk, photo)


@router.post("/next-to-review")
def next_to_review(
    visit: CurrentVisit, after: Annotated[int | None, Body(embed=True)] = None
) -> Entry | None:
    current = visit.project.catalog.get(after) if after else None
    photo = review.next_to_review(visit.desk, after=current)
    return entry(visit.desk, photo) if photo else None
