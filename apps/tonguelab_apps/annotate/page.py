"""The Gradio page that hosts the canvas editor, and the plain routes that the editor calls."""

import gradio as gr
from fastapi import FastAPI

from tonguelab_apps.annotate import assist_routes, photo_routes, review_routes
from tonguelab_apps.annotate.workbench import Workbench
from tonguelab_apps.server.gradio_mount import mount_page, new_page
from tonguelab_apps.text import text


def mount(app: FastAPI) -> None:
    app.state.workbench = Workbench()
    for part in (photo_routes, assist_routes, review_routes):
        app.include_router(part.router)
    with new_page(text("common.nav_annotate")) as page:
        # The template is constant: Gradio would wipe the canvas whenever a value in it changed.
        gr.HTML(
            html_template='<div id="editor"></div>',
            js_on_load='import("/static/editor/main.js")'
            '.then((editor) => editor.start(element.querySelector("#editor")));',
            apply_default_css=False,
        )
    mount_page(app, page, "/annotate")
