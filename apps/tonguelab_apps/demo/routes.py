"""What the demo's page calls. Only `dispute` writes to the disk."""

import codecs
import threading
from functools import lru_cache
from typing import Annotated, Any, Literal

from fastapi import APIRouter, Body, Depends, Path, Request, Response
from pydantic import BaseModel, Field

from tonguelab.analysis import tables
from tonguelab.analysis.analyzer import Analyzer
from tonguelab.analysis.comparison import compare
from tonguelab.analysis.pictures import heat_layer, reduced
from tonguelab.analysis.summary import describe_change, summarise
from tonguelab.assist.pending import queue_for_labelling
from tonguelab.assist.prelabels import proposed_shapes
from tonguelab.errors import NotFound
from tonguelab.labels import ATTRIBUTES
from tonguelab.models.geometry import WHOLE
from tonguelab.photos import encode_image
from tonguelab.project import Project
from tonguelab.runs import Run, current_model, get_run, list_runs, starter
from tonguelab.runs.store import STARTER
from tonguelab.sample import render_tongue
from tonguelab_apps.demo import layers
from tonguelab_apps.demo.shelf import Held
from tonguelab_apps.server.rendering import navigation
from tonguelab_apps.server.studio import CurrentVisit
from tonguelab_apps.text import text

router = APIRouter(prefix="/api/demo")

_PHOTO_SIDE, _MAP_SIDE = 1800, 512
_EXAMPLE_SEEDS = (1, 7, 2)

_two_at_once = threading.Semaphore(2)  # bounds the memory that large photos take


class Details(BaseModel):
    """What only the page knows about a photo. It is posted, so that no name is in an address."""

    name: str = Field(max_length=1000)
    mm_per_px: float | None = Field(None, gt=0, lt=1e6)


class Record(BaseModel, extra="allow"):
    photo: str
    cracks: list[dict[str, Any]] = []


Classes = dict[str, Annotated[list[str], Field(min_length=2)]]


def _analyzer(visit: CurrentVisit, model: str = "") -> Analyzer:
    """`model` is a run's name, STARTER, or empty for the project's current models."""
    if model == STARTER:
        return Analyzer()
    return Analyzer(get_run(visit.project, model) if model else _current(visit.project))


def _current(project: Project) -> list[Run]:
    models = (current_model(project, label) for label in {*project.settings.labels, ATTRIBUTES})
    return [run for run in models if run and run != starter(run.label)]


async def _content(request: Request) -> bytes:
    return await request.body()  # a form's upload would be spooled to the disk


def _held(request: Request, visit: CurrentVisit, token: str) -> Held:
    return request.app.state.shelf.get(visit.person.name, token)


ChosenAnalyzer = Annotated[Analyzer, Depends(_analyzer)]
HeldPhoto = Annotated[Held, Depends(_held)]


@router.get("/page")
def describe_page(visit: CurrentVisit) -> dict[str, Any]:
    models = [("", text("demo.current_models"))] if _current(visit.project) else []
    models.append((STARTER, text("demo.starters")))
    models += [
        (run.name, text("demo.run", name=run.name, label=run.label))
        for run in list_runs(visit.project)
        if run.status.state == "done"
    ]
    return {"navigation": navigation(visit, "demo"), "models": models}


@router.post("/warm-up")
def warm_up(analyzer: ChosenAnalyzer) -> None:
    analyzer(_example(_EXAMPLE_SEEDS[0]))


@router.get("/examples/{number}")
def example(number: int) -> Response:
    return _file(_example(_EXAMPLE_SEEDS[number % len(_EXAMPLE_SEEDS)]), "image/jpeg")


@lru_cache
def _example(seed: int) -> bytes:
    return encode_image(render_tongue(seed, size=(720, 960), cracks=True).rgb, "JPEG", quality=95)


@router.post("/photos")
def analyse(
    request: Request,
    visit: CurrentVisit,
    analyzer: ChosenAnalyzer,
    content: Annotated[bytes, Depends(_content)],
) -> dict[str, Any]:
    with _two_at_once:
        analysis = analyzer(content)
    held = Held(content=content, analyzer=analyzer, analysis=analysis)
    return {
        "token": request.app.state.shelf.put(visit.person.name, held),
        "classes": analyzer.classes,
        "drawing": layers.drawing(analysis),
        "maps": [{"kind": m.kind, "title": m.title} for m in layers.maps(analyzer, analysis)],
        **results(held, Details(name="")),
    }


@router.post("/photos/{token}/results")
def results(held: HeldPhoto, details: Details) -> dict[str, Any]:
    return {
        "record": held.analysis.record(details.mm_per_px),
        "summary": summarise(held.analysis, text, details.mm_per_px),
    }


@router.get("/photos/{token}/pictures/{view}")
def picture(held: HeldPhoto, view: Literal["whole", "close"]) -> Response:
    window = held.analysis.window if view == "close" else WHOLE
    pixels = reduced(held.analysis.rgb[window], _PHOTO_SIDE)
    return _file(encode_image(pixels, "JPEG", quality=93, subsampling=0), "image/jpeg")


@router.get("/photos/{token}/maps/{number}")
def heat_map(held: HeldPhoto, number: Annotated[int, Path(ge=0)]) -> Response:
    maps = layers.maps(held.analyzer, held.analysis)
    if number >= len(maps):
        raise NotFound(text("demo.no_map"))
    with _two_at_once:
        layer = heat_layer(maps[number].make()[held.analysis.window], longest_side=_MAP_SIDE)
    return _file(encode_image(layer, "PNG", compress_level=1), "image/png")


@router.post("/photos/{token}/report")
def report(held: HeldPhoto, details: Details) -> Response:
    from tonguelab.analysis.report import pdf_report

    pdf = pdf_report(held.analysis, details.name, text=text, mm_per_px=details.mm_per_px)
    return _file(pdf, "application/pdf")


@router.post("/photos/{token}/dispute")
def dispute(visit: CurrentVisit, held: HeldPhoto, details: Details) -> dict[str, int]:
    shapes = []
    for label, mask in held.analysis.shown_masks.items():
        author = f"model:{held.analysis.models[label]}"
        shapes += proposed_shapes(mask, label, author=author)
    photo = queue_for_labelling(
        visit.project, held.content, name=details.name, prediction=shapes, author=visit.person.name
    )
    return {"photo": photo.id}


@router.delete("/photos/{token}")
def forget(request: Request, visit: CurrentVisit, token: str) -> None:
    request.app.state.shelf.drop(visit.person.name, token)


@router.post("/comparison")
def comparison(
    before: list[Record], after: list[Record], classes: Annotated[Classes, Body()]
) -> list[dict[str, str]]:
    changes = compare(_plain(before), _plain(after), classes)
    return [describe_change(change, classes, text) for change in changes]


@router.post("/tables/{name}")
def table(
    name: Literal["results.csv", "cracks.csv", "results.json"],
    records: list[Record],
    classes: Annotated[Classes, Body()],
) -> Response:
    content = tables.files(_plain(records), classes)[name]
    # Without the mark, Excel garbles names that are not English.
    mark = codecs.BOM_UTF8 if name.endswith(".csv") else b""
    return _file(mark + content, "application/octet-stream")


def _plain(records: list[Record]) -> list[dict[str, Any]]:
    return [record.model_dump() for record in records]


def _file(content: bytes, media_type: str) -> Response:
    """A browser's cache is a disk too."""
    return Response(content, media_type=media_type, headers={"Cache-Control": "no-store"})
