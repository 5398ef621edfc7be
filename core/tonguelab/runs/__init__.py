"""Training runs and starter models on disk. Nothing here imports torch."""

from tonguelab.runs.records import (
    Comparison,
    CurvePoint,
    PhotoScore,
    Results,
    RunSettings,
    Status,
    TrainRequest,
)
from tonguelab.runs.run import Run
from tonguelab.runs.starters import make_starter, starter
from tonguelab.runs.store import create_run, current_model, get_run, list_runs

__all__ = [
    "Comparison", "CurvePoint", "PhotoScore", "Results", "Run", "RunSettings", "Status",
    "TrainRequest", "create_run", "current_model", "get_run", "list_runs", "make_starter",
    "starter",
]  # fmt: skip
