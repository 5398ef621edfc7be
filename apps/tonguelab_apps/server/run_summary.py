"""A run as the train page and the dashboard list it."""

from dataclasses import dataclass

from tonguelab.errors import TongueLabError
from tonguelab.runs import CurvePoint, Results, Run, Status, TrainRequest


@dataclass(frozen=True, kw_only=True)
class RunSummary:
    name: str
    request: TrainRequest
    created_at: float
    status: Status
    active: bool
    results: Results
    curves: list[CurvePoint]


def summarise(run: Run, *, with_curves: bool = False) -> RunSummary:
    """A run with a damaged file is listed as failed, so that it cannot hide the others."""
    try:
        status, results, curves = run.status, run.results, run.curves if with_curves else []
    except TongueLabError as error:
        status, results, curves = Status(state="failed", message=str(error)), Results(), []
    settings = run.settings
    return RunSummary(
        name=run.name,
        request=settings.request,
        created_at=settings.created_at,
        status=status,
        active=status.active,
        results=results,
        curves=curves,
    )
