"""The dashboard: Streamlit and Plotly, served under /dashboard/ by the studio's own server."""

from tonguelab_apps.dashboard.mounting import mount

__all__ = ["mount"]
