"""Mounting Streamlit with everything that phones home or watches files turned off."""

import streamlit as st
from fastapi import FastAPI
from streamlit.web.bootstrap import load_config_options

from tonguelab_apps.dashboard import pictures

# Given as flags, which outrank any Streamlit settings that the user has for other work.
_OPTIONS = {
    "browser.gatherUsageStats": False,
    "server.baseUrlPath": "",
    # The guard checks the host and the origin. Only a foreign origin, which never gets this far,
    # would make Streamlit look up the public address.
    "server.allowedHosts": [],
    "server.headless": True,
    "server.fileWatcherType": "none",
    "server.enableAgentApi": False,
    "client.toolbarMode": "minimal",
    "client.showErrorDetails": "none",
    "client.showErrorLinks": False,  # they would send the error's text to a search engine
    "runner.postScriptGC": False,  # a full collection would stall the editor's requests
    "theme.font": "system-ui, sans-serif",
    "theme.baseFontSize": 15,
    "theme.showWidgetBorder": True,
    "theme.light.primaryColor": "#0f766e",
    "theme.light.backgroundColor": "#f6f7f8",
    "theme.light.secondaryBackgroundColor": "#ffffff",
    "theme.light.textColor": "#1b2428",
    "theme.dark.primaryColor": "#2dd4bf",
    "theme.dark.backgroundColor": "#111517",
    "theme.dark.secondaryBackgroundColor": "#1b2124",
    "theme.dark.textColor": "#e6ebed",
}


def mount(app: FastAPI) -> None:
    """Streamlit starts with the first request for the dashboard, and once in a process."""

    def draw() -> None:
        from tonguelab_apps.dashboard.page import show

        show(app.state.studio)

    load_config_options(_OPTIONS)
    app.include_router(pictures.router)
    app.mount("/dashboard", st.App(draw))
