"""Writing a project's photos and labels in a format that other tools read."""

from pathlib import Path

from tonguelab.errors import TongueLabError
from tonguelab.formats.destination import Destination
from tonguelab.formats.labelme_writer import LabelmeWriter
from tonguelab.formats.masks import MasksWriter
from tonguelab.formats.report import ExportReport, Progress
from tonguelab.formats.threads import thread_map
from tonguelab.formats.voc_writer import VocWriter
from tonguelab.formats.writer import Writer
from tonguelab.project import Photo, Project

FORMATS: dict[str, type[Writer]] = {
    "voc": VocWriter,
    "labelme": LabelmeWriter,
    "masks": MasksWriter,
}


def export_project(
    project: Project, dest: str | Path, format: str, *, progress: Progress | None = None
) -> ExportReport:
    """Export into the folder `dest`, replacing an earlier export there and nothing else."""
    if format not in FORMATS:
        raise TongueLabError(f"There is no format {format!r}. Choose {', '.join(FORMATS)}.")
    folder = _checked_folder(project, Path(dest))
    report = ExportReport()
    photos = project.photos()
    for name in project.catalog.lost_with_labels():
        report.problem(name, "it has labels, but its file is gone from the project's photos")
    writer = FORMATS[format](project, report)

    def export(photo: Photo) -> bool:
        with report.going_on_without(photo.name):
            files = writer.photo_files(photo, project.annotation(photo))
            destination.write(files)
            return bool(files)
        return False

    def was_imported(digest: str) -> bool:
        found = project.database.execute("SELECT 1 FROM imported WHERE digest = ?", digest)
        return bool(found.fetchone())

    with Destination(folder, format) as destination, thread_map() as each:
        for done, is_written in enumerate(each(export, photos), start=1):
            report.exported += is_written
            if progress:
                progress(done, len(photos))
        destination.write(writer.shared_files())
        destination.commit(was_imported=was_imported)
    writer.finish(folder)
    report.problems.sort()
    return report


def _checked_folder(project: Project, dest: Path) -> Path:
    folder = dest.resolve()
    if folder.is_file():
        raise TongueLabError(f"{dest} is a file. Name a folder to export into.")
    for place in (folder, *folder.parents):
        is_store = place.name in (project.photos_folder.name, project.runs_folder.name)
        if (place.parent if is_store else folder).joinpath("project.sqlite").exists():
            raise TongueLabError(f"{dest} holds a project's own files. Export to another folder.")
    return folder
