"""The runs of one label: all their scores, then one of them in detail."""

import streamlit as st

from tonguelab.runs import list_runs
from tonguelab_apps.dashboard import markup
from tonguelab_apps.dashboard.views import curves, scores, worst_photos
from tonguelab_apps.server.run_summary import summarise
from tonguelab_apps.server.studio import Visit
from tonguelab_apps.text import text


def show(visit: Visit) -> None:
    runs = {run.name: run for run in list_runs(visit.project)}
    if not runs:
        markup.notice(text("dashboard.no_runs"), markup.link(text("dashboard.go_train"), "/train/"))
        return
    summaries = [summarise(run) for run in runs.values()]
    # It opens on the run that the address names, else on the newest that has scores.
    asked = st.query_params.get("run")
    preferred = sorted(summaries, key=lambda run: (run.name != asked, not run.results.test))

    labels = list(dict.fromkeys(run.request.label for run in preferred))
    with st.container(horizontal=True, vertical_alignment="bottom"):
        label = st.selectbox(text("dashboard.label"), labels, key="label", width=260)
        st.button(text("dashboard.refresh"), key="refresh")
    listed = [run for run in summaries if run.request.label == label]
    scores.show_table(label, listed)
    scores.show_comparison(label, {runs[run.name]: run for run in listed if run.results.test})

    markup.heading(text("dashboard.one_run"))
    names = [run.name for run in listed]
    first = next(run.name for run in preferred if run.name in names)
    name = st.selectbox(text("dashboard.run"), names, names.index(first), key="run", width=260)
    curves.show(runs[name])
    worst_photos.show(visit, runs[name])
