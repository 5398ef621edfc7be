"""The scores of a label's runs, as a table and side by side."""

from collections.abc import Mapping, Sequence

import plotly.graph_objects as go
import streamlit as st
from markupsafe import Markup

from tonguelab.evaluation.metrics import METRICS
from tonguelab.runs import Run
from tonguelab_apps.dashboard import markup
from tonguelab_apps.dashboard.charts import TEAL, plain, rows_chart
from tonguelab_apps.server.run_summary import RunSummary
from tonguelab_apps.text import text

_NOTES = Markup("<details><summary>{}</summary></details>")  # one line until it is opened


def metric_title(metric: str, label: str) -> str:
    """Plain IoU is named after its label, so that nobody takes it for the two-class mean."""
    return text("dashboard.label_iou" if metric == "iou" else f"modelling.{metric}", label=label)


def metric_value(metric: str, value: float | None) -> str:
    in_pixels = metric == "hausdorff" and value is not None
    return f"{value:.1f}" if in_pixels else str(markup.shown(value))


def show_table(label: str, runs: Sequence[RunSummary]) -> None:
    markup.heading(text("dashboard.scores"))
    header = [
        text("dashboard.run"),
        text("dashboard.model"),
        *(metric_title(metric, label) for metric in METRICS),
        text("dashboard.test_photos"),
        text("dashboard.notes"),
    ]
    markup.table("scores", header, map(_row, runs))
    markup.note(text("dashboard.scores_help"))


def show_comparison(label: str, scored: Mapping[Run, RunSummary]) -> None:
    if len(scored) < 2:
        return
    markup.heading(text("dashboard.comparison"))
    titles = {metric: metric_title(metric, label) for metric in METRICS}
    metric = st.selectbox(
        text("dashboard.metric"), METRICS, format_func=titles.__getitem__, key="metric", width=260
    )
    values = [(run.results.test or {}).get(metric) for run in scored.values()]
    bars = go.Bar(
        x=values,
        y=[plain(run.name) for run in scored],
        text=[metric_value(metric, value) for value in values],
        orientation="h",
        marker_color=TEAL,
        hoverinfo="skip",
    )
    axis = {"title": plain(titles[metric]), "range": None if metric == "hausdorff" else (0, 1)}
    rows_chart(go.Figure(bars, {"xaxis": axis}), key="comparison", rows=len(scored))
    tests = {frozenset((each.photo, each.revision) for each in run.photo_scores) for run in scored}
    if len(tests) > 1:
        markup.note(text("dashboard.other_tests"))


def _row(run: RunSummary) -> list[object]:
    scores, status, notes = run.results.test or {}, run.status, list(run.results.notes)
    if status.state == "failed":
        notes.insert(0, text("dashboard.failed", message=status.message))
    elif status.state != "done":
        notes.insert(0, text(f"modelling.{status.state}"))
    return [
        run.name,
        run.request.model,
        *(metric_value(metric, scores.get(metric)) for metric in METRICS),
        run.results.counts.get("test"),
        _NOTES.format("\n".join(notes)) if notes else "",
    ]
