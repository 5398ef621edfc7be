"""Mounting a Gradio page with everything that phones home or keeps data turned off."""

import gradio as gr
from fastapi import FastAPI

from tonguelab_apps.text import text


def mount_page(app: FastAPI, page: str, *, module: str) -> None:
    """Serve `/<page>/`, which calls `start` of `static/<module>/main.js` on `#<module>`."""
    title = f"{text(f'common.nav_{page}')} · TongueLab"
    with gr.Blocks(title=title, analytics_enabled=False) as blocks:
        # The template is constant: Gradio would wipe a canvas whenever a value in it changed.
        gr.HTML(
            html_template=f'<div id="{module}"></div>',
            js_on_load=f'import("/static/{module}/main.js")'
            f'.then((main) => main.start(element.querySelector("#{module}")));',
            apply_default_css=False,
        )
    # Gradio's own themes fetch their fonts from Google.
    theme = gr.themes.Base(
        font=[gr.themes.Font("system-ui")], font_mono=[gr.themes.Font("ui-monospace")]
    )
    gr.mount_gradio_app(
        app,
        blocks,
        f"/{page}",
        theme=theme,
        footer_links=[],
        run_history=False,
        enable_monitoring=False,
        ssr_mode=False,
        mcp_server=False,
        pwa=False,
        max_file_size=1,  # Gradio's upload would leave photos in its cache, so pages use our routes
    )
