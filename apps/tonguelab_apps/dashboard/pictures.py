"""A test photo with its truth or its prediction. `st.image` would blur thin cracks."""

from typing import Literal
from urllib.parse import urlencode

import numpy as np
from fastapi import APIRouter, Response

from tonguelab.analysis.pictures import overlay
from tonguelab.arrays import Rgb
from tonguelab.errors import NotFound
from tonguelab.evaluation.labelled import Labelled
from tonguelab.labels import TONGUE
from tonguelab.models.geometry import WHOLE, crop_window
from tonguelab.photos import encode_image, open_image
from tonguelab.project import Photo, Project
from tonguelab.runs import Run, get_run
from tonguelab_apps.server.studio import SAMPLE, CurrentPhoto, CurrentVisit, Visit, needs
from tonguelab_apps.text import text

Side = Literal["truth", "prediction"]

router = APIRouter(dependencies=[needs("reviewer")])


def picture_address(visit: Visit, run: Run, photo: Photo, side: Side) -> str:
    query = urlencode({"run": run.name, "project": SAMPLE if visit.in_sample else "main"})
    return f"/api/test-photos/{photo.id}/{side}?{query}"


@router.get("/api/test-photos/{photo_id}/{side}")
def scored_picture(visit: CurrentVisit, photo: CurrentPhoto, side: Side, run: str) -> Response:
    pixels = _picture(visit.project, get_run(visit.project, run), photo, side)
    return Response(encode_image(pixels, "PNG", compress_level=1), media_type="image/png")


def _picture(project: Project, run: Run, photo: Photo, side: Side) -> Rgb:
    number = next((each.revision for each in run.photo_scores if each.photo == photo.name), None)
    if number is None:
        raise NotFound(text("dashboard.not_a_test_photo", photo=photo.name, run=run.name))
    labelled = Labelled(photo, number, project.revisions.get(photo, number).annotation.shapes)
    with open_image(run.prediction_path(photo.name)) as image:
        masks = {"truth": labelled.mask(run.label), "prediction": np.asarray(image) > 0}
    # Close in on the tongue, but leave no mistake out of view.
    tongue = labelled.mask(TONGUE)
    window = crop_window(tongue | masks["truth"] | masks["prediction"]) if tongue.any() else WHOLE
    rgb, ignored = labelled.rgb(), labelled.ignore()
    rgb[ignored] = rgb[ignored].mean(axis=1, keepdims=True)
    return overlay(rgb[window], {run.label: np.ascontiguousarray(masks[side][window])})
