"""How a run's loss and validation score went."""

from collections.abc import Sequence

import plotly.graph_objects as go
import streamlit as st

from tonguelab.runs import CurvePoint, Run
from tonguelab_apps.dashboard import markup
from tonguelab_apps.dashboard.charts import AMBER, TEAL, chart
from tonguelab_apps.text import text


def show(run: Run) -> None:
    if not (points := run.curves):
        markup.notice(text("dashboard.no_curves"))
        return
    losses = go.Figure([_line(points, "train_loss"), _line(points, "valid_loss")])
    losses.update_yaxes(title=text("dashboard.loss"), rangemode="tozero")
    iou = go.Figure(_line(points, "valid_iou"))
    iou.update_yaxes(title=text("dashboard.valid_iou"), range=(0, 1.02))
    for column, key, figure in zip(st.columns(2), ("loss", "iou"), (losses, iou), strict=True):
        with column:
            chart(figure.update_xaxes(title=text("dashboard.step")), key=key)


def _line(points: Sequence[CurvePoint], field: str) -> go.Scatter:
    known = [point for point in points if getattr(point, field) is not None]
    training = field == "train_loss"
    return go.Scatter(
        x=[point.step for point in known],
        y=[getattr(point, field) for point in known],
        name=text("train.on_train" if training else "train.on_valid"),
        mode="lines" if training else "lines+markers",
        line_color=AMBER if training else TEAL,
    )
