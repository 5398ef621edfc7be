"""How far the labelling is, and who has done how much of it."""

from collections import defaultdict
from collections.abc import Mapping
from statistics import median
from typing import get_args

import plotly.graph_objects as go
import streamlit as st
from markupsafe import Markup

from tonguelab.project import Project
from tonguelab.project.catalog import Review
from tonguelab.team.progress import progress, submissions
from tonguelab_apps.dashboard import markup
from tonguelab_apps.dashboard.charts import TEAL, plain, rows_chart
from tonguelab_apps.dashboard.views import agreement
from tonguelab_apps.server.studio import Visit
from tonguelab_apps.text import text


def show(visit: Visit) -> None:
    state = progress(visit.project)
    if not state.photos:
        markup.notice(text("dashboard.no_photos"), markup.link(text("dashboard.go_add"), "/"))
        return
    markup.heading(text("dashboard.progress"))
    left, right = st.columns(2)
    with left:
        _show_shares("label", "done", state.done, state.photos)
    with right:
        counts = {text(f"dashboard.review_{k}"): state.review.get(k, 0) for k in get_args(Review)}
        _show_shares("review", "photos", counts, state.photos)
    _show_people(visit.project)
    agreement.show(visit.project)


def _show_shares(kind: str, counted: str, counts: Mapping[str, int], photos: int) -> None:
    bar = Markup('<progress value="{}" max="{}"></progress>')
    rows = [
        (name, text("dashboard.done_count", count=count, photos=photos), bar.format(count, photos))
        for name, count in counts.items()
    ]
    header = [text(f"dashboard.{kind}"), text(f"dashboard.{counted}"), ""]
    markup.table(f"{kind}-progress", header, rows)


def _show_people(project: Project) -> None:
    markup.heading(text("dashboard.people"))
    seconds: dict[str, list[float]] = defaultdict(list)
    for submission in submissions(project):
        seconds[submission.person].append(submission.seconds)
    if not seconds:
        markup.notice(text("dashboard.no_submissions"))
        return
    people = sorted(seconds.items())
    columns = ("person", "submitted", "median_seconds", "total_minutes")
    rows = [
        (name, len(each), round(median(each)), f"{sum(each) / 60:.1f}") for name, each in people
    ]
    left, right = st.columns(2)
    with left:
        markup.table("people", [text(f"dashboard.{column}") for column in columns], rows)
    with right:
        boxes = [go.Box(x=each, name=plain(name), marker_color=TEAL) for name, each in people]
        figure = go.Figure(boxes, {"showlegend": False})
        figure.update_xaxes(title=text("dashboard.seconds_per_photo"), rangemode="tozero")
        rows_chart(figure, key="seconds", rows=len(people))
