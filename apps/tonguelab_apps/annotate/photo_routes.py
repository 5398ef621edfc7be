"""Listing, showing, opening and saving photos."""

from typing import Annotated, Any, Literal

from fastapi import APIRouter, Body, Query, Response
from pydantic import BaseModel

from tonguelab.annotation import Annotation
from tonguelab.errors import UnreadableFile
from tonguelab.project.revisions import Layer
from tonguelab.team import review
from tonguelab.team.listing import Entry, Filter, entry, fresh_entry, list_photos
from tonguelab_apps.annotate import pictures
from tonguelab_apps.annotate.workbench import CurrentWorkbench, current_models
from tonguelab_apps.server.studio import CurrentPhoto, CurrentVisit

router = APIRouter(prefix="/api")


class Edit(BaseModel):
    base: int
    layer: Layer
    annotation: Annotation


@router.get("/photos")
def photo_list(
    visit: CurrentVisit,
    label: str,
    only: Filter = "all",
    search: str = "",
    start: int = 0,
    backwards: bool = False,
    limit: Annotated[int, Query(ge=1, le=200)] = 60,
) -> list[Entry]:
    return list_photos(
        visit.desk,
        label=label,
        only=only,
        search=search,
        start=start,
        backwards=backwards,
        limit=limit,
    )


@router.post("/next")
def reserve_next(
    visit: CurrentVisit,
    workbench: CurrentWorkbench,
    label: Annotated[str, Body()],
    after: Annotated[int | None, Body()] = None,
    ahead: Annotated[bool, Body()] = False,
) -> Entry | None:
    workbench.ranker.refresh(visit.project, label, current_models(visit.project))
    current = visit.project.catalog.get(after) if after else None
    photo = visit.desk.take_next(label, after=current, ahead=ahead)
    return entry(visit.desk, photo) if photo else None


@router.post("/photos/{photo_id}/open")
def open_photo(visit: CurrentVisit, photo: CurrentPhoto) -> dict[str, Any]:
    layer, revision = visit.desk.open(photo)
    second = review.second_opinion(visit.desk, photo)
    return {
        "entry": fresh_entry(visit.desk, photo),
        "size": photo.size,
        "layer": layer,
        "unaided": visit.desk.is_blind(photo),
        "revision": revision,
        "comments": review.comments(visit.project, photo) if layer == "main" else [],
        "second": second,
    }


@router.put("/photos/{photo_id}")
def save(visit: CurrentVisit, photo: CurrentPhoto, edit: Edit) -> dict[str, Any]:
    saved = visit.desk.save(photo, edit.annotation, base=edit.base, layer=edit.layer)
    return {
        "revision": saved.number,
        "entry": fresh_entry(visit.desk, photo),
    }


@router.post("/photos/{photo_id}/repair")
def repair(visit: CurrentVisit, photo: CurrentPhoto) -> None:
    visit.project.revisions.repair(photo, author=visit.person.name)


@router.get("/photos/{photo_id}/revisions")
def history(visit: CurrentVisit, photo: CurrentPhoto) -> list[tuple[int, str, float]]:
    return visit.project.revisions.history(photo, visit.desk.layer(photo))


@router.get("/photos/{photo_id}/revisions/{number}")
def revision(visit: CurrentVisit, photo: CurrentPhoto, number: int) -> Annotation:
    return visit.project.revisions.get(photo, number, visit.desk.layer(photo)).annotation


@router.get("/photos/{photo_id}/pictures/{view}")
def picture(
    workbench: CurrentWorkbench,
    photo: CurrentPhoto,
    view: Literal["photo", "thumbnail", "cracks"],
) -> Response:
    try:
        if view == "thumbnail":
            content = pictures.thumbnail(photo)
        elif view == "cracks":
            content = pictures.enhanced(workbench.pixels(photo))
        else:
            content = pictures.full_size(photo)
    except (UnreadableFile, OSError) as error:
        raise UnreadableFile(f"{photo.name}: {error}") from error
    # The page puts the photo's hash into the address, so a kept copy is never stale.
    return Response(content, 200, {"Cache-Control": "private, max-age=86400"}, "image/jpeg")
