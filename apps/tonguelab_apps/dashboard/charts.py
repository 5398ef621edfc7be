"""What all Plotly charts share."""

import html

import plotly.graph_objects as go
import streamlit as st

TEAL, AMBER = "#14a394", "#d98a1c"  # both read on the light and on the dark page


def plain(words: str) -> str:
    """A user's text for Plotly, which would follow tags in it."""
    return html.escape(words, quote=False)


def chart(figure: go.Figure, *, key: str, height: int = 300) -> None:
    figure.update_layout(
        height=height,
        margin={"l": 0, "r": 10, "t": 30, "b": 0},
        legend={"orientation": "h", "x": 1, "xanchor": "right", "y": 1, "yanchor": "bottom"},
    )
    st.plotly_chart(figure, key=key, config={"displayModeBar": False})


def rows_chart(figure: go.Figure, *, key: str, rows: int) -> None:
    """A chart with a named row for each run or person, the first on top."""
    figure.update_yaxes(type="category", autorange="reversed")
    chart(figure, key=key, height=90 + 38 * rows)
