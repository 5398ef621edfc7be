"""The Gradio page that hosts the demo, and the plain routes that it calls."""

from fastapi import FastAPI

from tonguelab_apps.demo import routes
from tonguelab_apps.demo.shelf import Shelf
from tonguelab_apps.server.gradio_mount import mount_page


def mount(app: FastAPI) -> None:
    app.state.shelf = Shelf()
    app.include_router(routes.router)
    mount_page(app, "demo", module="demo")
