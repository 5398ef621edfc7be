"""Label tongue photos, train on them and study the results."""

import os
from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from tonguelab.analysis.analyzer import analyze
    from tonguelab.assist.tracer import trace
    from tonguelab.errors import TongueLabError
    from tonguelab.project import Project

# These are patients' photos: no library may report on their use. Set before any of them loads.
os.environ["HF_HUB_DISABLE_TELEMETRY"] = "1"
os.environ["ORT_DISABLE_TELEMETRY"] = "1"

__all__ = ["Project", "TongueLabError", "analyze", "trace"]

# Loaded on first use, so that importing the package stays instant.
_HOMES = {
    "Project": "tonguelab.project",
    "TongueLabError": "tonguelab.errors",
    "analyze": "tonguelab.analysis.analyzer",
    "trace": "tonguelab.assist.tracer",
}


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'tonguelab' has no attribute {name!r}")
    return getattr(import_module(_HOMES[name]), name)
