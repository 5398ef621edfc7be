"""The Gradio page that hosts the demo, and the plain routes that it calls."""

import gradio as gr
from fastapi import FastAPI

from tonguelab_apps.demo import routes
from tonguelab_apps.demo.shelf import Shelf
from tonguelab_apps.server.gradio_mount import mount_page, new_page
from tonguelab_apps.text import text


def mount(app: FastAPI) -> None:
    app.state.shelf = Shelf()
    app.include_router(routes.router)
    with new_page(text("common.nav_demo")) as page:
        # Gradio's own upload would leave every photo in its cache on disk.
        gr.HTML(
            html_template='<div id="demo"></div>',
            js_on_load='import("/static/demo/main.js")'
            '.then((demo) => demo.start(element.querySelector("#demo")));',
            apply_default_css=False,
        )
    mount_page(app, page, "/demo")
