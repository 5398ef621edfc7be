"""`tonguelab import` and `tonguelab export`."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

if TYPE_CHECKING:
    from tonguelab.formats.report import Report

_EXAMPLES_PER_NOTE = 3


def import_(
    project: Annotated[Path, typer.Argument(help="The project; made if it does not exist.")],
    source: Annotated[Path, typer.Argument(exists=True, help="A file, a folder or a zip.")],
    masks: Annotated[
        Path | None, typer.Option(exists=True, help="A folder of masks named like the photos.")
    ] = None,
    label: Annotated[str | None, typer.Option(help="What the masks show, such as crack.")] = None,
    encoding: Annotated[
        str | None, typer.Option(help="Of label files and names in zips, such as gbk.")
    ] = None,
    line_width: Annotated[
        float | None, typer.Option(help="In pixels, for Labelme lines without one. [default: 10]")
    ] = None,
) -> None:
    """Add photos, Labelme files, masks or a VOC folder to a project."""
    from tonguelab.formats.importer import import_into
    from tonguelab.project import Project

    with _progress_bar("Importing") as progress:
        report = import_into(
            Project(project, create=True),
            source,
            masks=masks,
            label=label,
            encoding=encoding,
            line_width=line_width,
            progress=progress,
        )
    _print_remarks(report)
    typer.echo(
        f"Photos: {report.added} added, {report.already_there} already there, "
        f"{report.labelled} labelled ({report.replaced} replacing earlier shapes). "
        f"Problems: {len(report.problems)}."
    )
    if report.problems and not report.added + report.already_there:
        raise typer.Exit(1)


def export(
    project: Annotated[Path, typer.Argument(help="The project.")],
    dest: Annotated[Path, typer.Argument(help="The folder to write into.")],
    format: Annotated[str, typer.Option(help="voc, labelme or masks.")] = "voc",
) -> None:
    """Write a project's photos and labels for other tools."""
    from tonguelab.formats.exporter import export_project
    from tonguelab.project import Project

    with _progress_bar("Exporting") as progress:
        report = export_project(Project(project), dest, format.lower(), progress=progress)
    _print_remarks(report)
    typer.echo(f"Photos: {report.exported} exported to {dest}. Problems: {len(report.problems)}.")
    if report.problems and not report.exported:
        raise typer.Exit(1)


@contextmanager
def _progress_bar(title: str) -> Iterator[Callable[[int, int], None]]:
    from rich.console import Console
    from rich.progress import Progress

    console = Console(stderr=True)
    with Progress(console=console, transient=True, disable=not console.is_terminal) as bar:
        task = bar.add_task(title, total=None)
        yield lambda done, total: bar.update(task, completed=done, total=total)


def _print_remarks(report: "Report") -> None:
    """Printed plainly, since Rich would read the brackets in a name as markup."""
    for remark, files in report.notes.items():
        names = sorted(set(files))
        rest = len(names) - _EXAMPLES_PER_NOTE
        shown = ", ".join(names[:_EXAMPLES_PER_NOTE]) + (f" and {rest} more" if rest > 0 else "")
        typer.echo(f"Note: {shown}: {remark}")
    for file, cause in report.problems:
        typer.echo(f"Problem: {file}: {cause}", err=True)
