"""The commands that train, apply and score models."""

from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from tonguelab.errors import TongueLabError
from tonguelab.labels import ATTRIBUTES
from tonguelab.models.registry import ARCHITECTURES
from tonguelab_apps.text import text

if TYPE_CHECKING:
    from rich.progress import Progress

    from tonguelab.runs import Results


def train(
    project: Annotated[Path, typer.Argument(help="The project's folder.")],
    label: Annotated[str, typer.Option(help="The label to learn, or 'attributes'.")] = "crack",
    model: Annotated[str, typer.Option(help=f"One of: {', '.join(ARCHITECTURES)}.")] = "fast",
    name: Annotated[str | None, typer.Option(help="The run's name.")] = None,
    minutes: Annotated[float | None, typer.Option(help="Fit the run into this time.")] = None,
    whole_photo: Annotated[
        bool, typer.Option("--whole-photo", help="Look for cracks without finding a tongue first.")
    ] = False,
    from_scratch: Annotated[
        bool, typer.Option("--from-scratch", help="Start from random weights.")
    ] = False,
) -> None:
    """Train a model on the photos that are done for a label."""
    from tonguelab.project import Project
    from tonguelab.runs import Status, TrainRequest

    opened = Project(project)
    request = TrainRequest(
        label=label,
        model=model,
        name=name,
        minutes=minutes,
        whole_photo=whole_photo,
        from_scratch=from_scratch,
    )
    with _progress_bar() as bar:
        task = bar.add_task(text("modelling.preparing"), total=1, detail="")

        def show(status: Status) -> None:
            detail = ""
            if status.seconds_left is not None:
                whole, rest = divmod(round(status.seconds_left), 60)
                detail = text("modelling.time_left", minutes=whole, seconds=rest)
            state = text(f"modelling.{status.state}")
            bar.update(task, description=state, completed=status.progress, detail=detail)

        from tonguelab.training import trainer

        run = trainer.train(opened, request, watcher=show)
    if run.status.state != "done":
        raise typer.Exit(1)
    typer.echo(text("modelling.photos", **run.results.counts))
    _show_results(run.results, label)
    typer.echo(text("modelling.saved", path=run.path))


def predict(
    photos: Annotated[list[Path], typer.Argument(help="Photos, or folders to search.")],
    out: Annotated[Path, typer.Option(help="The folder for masks, overlays and results.csv.")],
    model: Annotated[
        list[Path] | None,
        typer.Option(help="PROJECT/runs/RUN, in place of its label's starter. Repeatable."),
    ] = None,
    heatmaps: Annotated[
        bool, typer.Option("--heatmaps", help="Also write Grad-CAM pictures.")
    ] = False,
    reports: Annotated[
        bool, typer.Option("--reports", help="Also write a one-page PDF for each photo.")
    ] = False,
    keep_all: Annotated[
        bool,
        typer.Option("--keep-all", help="Give even the results that a bad photo cannot support."),
    ] = False,
) -> None:
    """Find the tongue and its cracks in photos, measure them and grade the tongue."""
    from tonguelab.analysis.analyzer import Analyzer
    from tonguelab.analysis.batch import UNREADABLE, Batch

    report = None
    if reports:
        from tonguelab.analysis.report import pdf_report

        report = partial(pdf_report, text=text)
    analyzer = Analyzer(model or (), withhold=not keep_all)
    batch = Batch(analyzer, photos, out, heatmaps=heatmaps, report=report)
    total, read = len(batch.items), 0
    with _progress_bar() as bar:
        task = bar.add_task(text("modelling.analysing"), total=total, detail="")
        for number, row in enumerate(batch, 1):
            read += not str(row["status"]).startswith(UNREADABLE)
            if row["status"] != "ok" or row["withheld"]:
                advice = [text(f"report.{fault}") for fault in row.get("photo_faults", "").split()]
                advice += [text(f"report.withheld_{t}") for t in row.get("withheld", "").split()]
                problem = " ".join(advice) or row["status"]
                bar.console.out(f"{row['photo']}: {problem}", highlight=False)
            bar.update(task, completed=number, detail=f"{number}/{total}")
    if not read:
        raise TongueLabError(text("modelling.none_readable"))
    typer.echo(text("modelling.analysed", count=read, total=total, path=out / "results.csv"))


def evaluate(
    run: Annotated[Path, typer.Argument(help="PROJECT/runs/RUN.")],
    on: Annotated[
        Path | None, typer.Option(help="Another project, to score on all of its done photos.")
    ] = None,
    as_json: Annotated[
        bool, typer.Option("--json", help="Print JSON, with each photo's scores.")
    ] = False,
) -> None:
    """Score a run on labelled photos that it has never seen."""
    from pydantic_core import to_json

    from tonguelab.evaluation import scoring
    from tonguelab.project import Project
    from tonguelab.runs import Run

    model = Run.finished(run)
    project = Project(on or model.path.parent.parent)
    if model.label == ATTRIBUTES:
        from tonguelab.attributes.scoring import evaluate_answers

        results = evaluate_answers(model, project)
        report: dict[str, object] = {"scores": results.attributes}
    else:
        results, photo_scores = scoring.evaluate(model, project)
        report = {"scores": results.test, "photos": photo_scores}
    if as_json:
        typer.echo(to_json(report | {"notes": results.notes}, indent=1).decode())
    else:
        _show_results(results, model.label)


def _show_results(results: "Results", label: str) -> None:
    if results.test:
        typer.echo(text("modelling.scores", label=label, count=results.counts["test"]))
        for metric, value in results.test.items():
            shown = "-" if value is None else f"{value:.3f}"
            typer.echo(f"  {text(f'modelling.{metric}'):<24} {shown}")
    for note in results.notes:
        typer.echo(note)


def _progress_bar() -> "Progress":
    from rich.console import Console
    from rich.progress import BarColumn, Progress, TaskProgressColumn

    columns = ("{task.description}", BarColumn(), TaskProgressColumn(), "{task.fields[detail]}")
    return Progress(*columns, console=Console(stderr=True))
