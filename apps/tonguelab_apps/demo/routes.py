"""What the demo's page calls."""

from typing import Any

from fastapi import APIRouter, Request, Response
from starlette.concurrency import run_in_threadpool

from tonguelab.analysis.analyzer import Analyzer
from tonguelab.analysis.pictures import heatmap_picture
from tonguelab.photos import encode_image
from tonguelab.runs import get_run, list_runs
from tonguelab_apps.demo.shelf import Held
from tonguelab_apps.server.rendering import navigation
from tonguelab_apps.server.studio import CurrentVisit

router = APIRouter(prefix="/api/demo")


@router.get("/page")
def describe_page(visit: CurrentVisit) -> dict[str, Any]:
    finished = [run for run in list_runs(visit.project) if run.status.state == "done"]
    return {
        "navigation": navigation(visit, "demo"),
        "runs": [{"name": run.name, "label": run.label} for run in finished],
    }


@router.post("/photos")
async def analyse(request: Request, visit: CurrentVisit, model: str = "") -> dict[str, Any]:
    analyzer = Analyzer([get_run(visit.project, model)] if model else [])
    analysis = await run_in_threadpool(analyzer, await request.body())
    held = Held(name="", analyzer=analyzer, analysis=analysis)
    return {
        "token": request.app.state.shelf.put(visit.person.name, held),
        "status": analysis.status,
        "row": analysis.measurements.row() if analysis.measurements else {},
    }


@router.get("/photos/{token}/{layer}")
def picture(request: Request, visit: CurrentVisit, token: str, layer: str) -> Response:
    held = request.app.state.shelf.get(visit.person.name, token)
    heat = held.analyzer.heatmap(held.analysis) if layer == "heatmap" else None
    rgb = held.analysis.overlay() if heat is None else heatmap_picture(held.analysis.rgb, heat)
    return Response(encode_image(rgb, "JPEG", quality=92), headers={"Cache-Control": "no-store"})
