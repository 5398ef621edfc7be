"""The frame around the views."""

from collections.abc import Callable
from importlib.resources import files

import streamlit as st

from tonguelab.errors import TongueLabError
from tonguelab_apps.dashboard import markup
from tonguelab_apps.dashboard.views import runs, team
from tonguelab_apps.server.rendering import navigation
from tonguelab_apps.server.studio import Studio, Visit
from tonguelab_apps.text import text

# By the value of `?view=`, which is also the key of the view's title.
VIEWS: dict[str, Callable[[Visit], None]] = {"runs": runs.show, "team": team.show}

_STYLE = files(__package__).joinpath("dashboard.css").read_text(encoding="utf-8")


def show(studio: Studio) -> None:
    st.set_page_config(page_title=f"{text('common.nav_dashboard')} · TongueLab", layout="wide")
    st.html(f"<style>{_STYLE}</style>")
    try:
        # On every redraw: the connection may outlive the login or the role that opened it.
        visit = studio.visit(st.context.cookies)
        visit.person.require("reviewer")
        st.html(navigation(visit, "dashboard"))
        with st.container(key="content"):
            VIEWS[_chosen_view()](visit)
            markup.note(text("common.research_only"))
    except TongueLabError as error:
        markup.notice(str(error))


def _chosen_view() -> str:
    asked = st.query_params.get("view", "")
    st.session_state.setdefault("view", asked if asked in VIEWS else "runs")
    view = st.segmented_control(
        text("dashboard.view"),
        list(VIEWS),
        format_func=lambda name: text(f"dashboard.{name}"),
        required=True,
        key="view",
        label_visibility="collapsed",
    )
    st.query_params["view"] = str(view)
    return str(view)
