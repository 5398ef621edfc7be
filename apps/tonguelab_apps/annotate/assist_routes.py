"""The tools that need the studio's help. They return shapes; the editor saves them as edits."""

from typing import Annotated, Any

from fastapi import APIRouter, Body, Response
from pydantic import BaseModel

from tonguelab.assist.brush import brush, erase
from tonguelab.assist.pending import disputed_prediction, still_open
from tonguelab.assist.sam import SamStatus
from tonguelab.assist.sam.geometry import Prompts
from tonguelab.assist.tracer import Tracer
from tonguelab.assist.vectorize import mask_to_shapes
from tonguelab.formats.voc_writer import class_png
from tonguelab.raster import shape_patch
from tonguelab.shapes import Coordinate, Label, Shape, Stroke
from tonguelab_apps.annotate.workbench import CurrentWorkbench
from tonguelab_apps.server.studio import CurrentPhoto, CurrentVisit

router = APIRouter(prefix="/api")

Points = list[tuple[Coordinate, Coordinate]]
Box = tuple[Coordinate, Coordinate, Coordinate, Coordinate]
Shapes = Annotated[list[Shape], Body(embed=True)]


class SamPrompt(BaseModel):
    label: Label
    points: Points
    positive: list[bool]
    box: Box | None = None
    view: Box | None = None


class Trace(BaseModel):
    label: Label
    clicks: Points
    parents: list[Shape] = []


class Proposals(BaseModel):
    shapes: list[Shape] = []
    attributes: dict[str, str] = {}


class Paint(BaseModel):
    stroke: Shape
    shapes: list[Shape]
    erase: bool


@router.get("/sam")
def sam_status(visit: CurrentVisit, workbench: CurrentWorkbench) -> SamStatus:
    return workbench.sam(visit.project).status()


@router.post("/sam")
def start_sam(visit: CurrentVisit, workbench: CurrentWorkbench) -> SamStatus:
    workbench.sam(visit.project).start()
    return sam_status(visit, workbench)


@router.post("/photos/{photo_id}/sam/prepare")
def prepare_sam(
    visit: CurrentVisit,
    workbench: CurrentWorkbench,
    photo: CurrentPhoto,
    view: Annotated[Box | None, Body()] = None,
    urgent: Annotated[bool, Body()] = False,
) -> None:
    sam = workbench.sam(visit.project)
    sam.prepare(photo.sha256, lambda: workbench.pixels(photo), view, urgent)


@router.post("/photos/{photo_id}/sam")
def segment(
    visit: CurrentVisit, workbench: CurrentWorkbench, photo: CurrentPhoto, prompt: SamPrompt
) -> list[Shape]:
    return workbench.sam(visit.project).shapes(
        photo.sha256,
        lambda: workbench.pixels(photo),
        Prompts.checked(prompt.points, prompt.positive, prompt.box),
        prompt.view,
        label=prompt.label,
        author=visit.person.name,
        tool="sam",
    )


@router.post("/photos/{photo_id}/trace")
def trace(
    visit: CurrentVisit, workbench: CurrentWorkbench, photo: CurrentPhoto, request: Trace
) -> Shape:
    parents = [Stroke.of(shape) for shape in request.parents]
    stroke = _tracer(visit, workbench, photo).trace(request.clicks, parents=parents)
    return stroke.to_shape(request.label, author=visit.person.name)


@router.post("/photos/{photo_id}/snap")
def snap(
    visit: CurrentVisit, workbench: CurrentWorkbench, photo: CurrentPhoto, shapes: Shapes
) -> list[Shape]:
    tracer = _tracer(visit, workbench, photo)
    return [tracer.snap(line.points).to_shape(**line.keys_but_geometry()) for line in shapes]


@router.post("/photos/{photo_id}/editable")
def make_editable(photo: CurrentPhoto, shapes: Shapes) -> list[Shape]:
    parts = []
    for shape in shapes:
        patch, keys = shape_patch(shape, photo.size), shape.keys_but_geometry()
        parts += mask_to_shapes(patch.pixels, left=patch.left, top=patch.top, **keys)
    return parts


@router.post("/photos/{photo_id}/paint")
def paint(photo: CurrentPhoto, request: Paint) -> dict[str, Any]:
    gone, shapes = (erase if request.erase else brush)(request.shapes, request.stroke, photo.size)
    return {"gone": gone, "shapes": shapes}


@router.post("/photos/{photo_id}/mask")
def exported_mask(visit: CurrentVisit, photo: CurrentPhoto, shapes: Shapes) -> Response:
    return Response(
        class_png(shapes, visit.project.settings.labels, photo.size), media_type="image/png"
    )


@router.get("/photos/{photo_id}/proposals")
def proposals(visit: CurrentVisit, workbench: CurrentWorkbench, photo: CurrentPhoto) -> Proposals:
    """Asked as a photo opens, so this also readies its tracer."""
    _tracer(visit, workbench, photo)
    if visit.desk.is_blind(photo):
        return Proposals()
    prelabels = workbench.prelabels(visit.project, photo)
    offered = disputed_prediction(visit.project, photo) or prelabels.shapes
    return Proposals(
        shapes=still_open(offered, visit.project.annotation(photo), photo.size),
        attributes=prelabels.attributes,
    )


def _tracer(visit: CurrentVisit, workbench: CurrentWorkbench, photo: CurrentPhoto) -> Tracer:
    return workbench.tracer(visit.project, photo, guided=not visit.desk.is_blind(photo))
