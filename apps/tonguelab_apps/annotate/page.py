"""The Gradio page that hosts the canvas editor, and the plain routes that the editor calls."""

from fastapi import FastAPI

from tonguelab_apps.annotate import assist_routes, photo_routes, review_routes
from tonguelab_apps.annotate.workbench import Workbench
from tonguelab_apps.server.gradio_mount import mount_page


def mount(app: FastAPI) -> None:
    app.state.workbench = Workbench()
    for part in (photo_routes, assist_routes, review_routes):
        app.include_router(part.router)
    mount_page(app, "annotate", module="editor")
