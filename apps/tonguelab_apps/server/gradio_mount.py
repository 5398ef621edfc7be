"""Mounting a Gradio page with everything that phones home or keeps data turned off."""

from typing import Any

import gradio as gr
from fastapi import FastAPI

from tonguelab_apps.server.guard import MAX_REQUEST_BYTES


def new_page(title: str, **options: Any) -> gr.Blocks:
    return gr.Blocks(title=f"{title} · TongueLab", analytics_enabled=False, **options)


def mount_page(app: FastAPI, page: gr.Blocks, path: str, **options: Any) -> None:
    # Gradio's own themes fetch their fonts from Google.
    theme = gr.themes.Base(
        primary_hue="teal",
        font=[gr.themes.Font("system-ui"), gr.themes.Font("sans-serif")],
        font_mono=[gr.themes.Font("ui-monospace"), gr.themes.Font("monospace")],
    )
    gr.mount_gradio_app(
        app,
        page,
        path,
        theme=theme,
        footer_links=[],
        run_history=False,
        enable_monitoring=False,
        ssr_mode=False,
        mcp_server=False,
        pwa=False,
        max_file_size=MAX_REQUEST_BYTES,
        **options,
    )
