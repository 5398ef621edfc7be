"""Bringing photos and their labels into a project."""

from collections import defaultdict
from collections.abc import Callable
from contextlib import suppress
from itertools import count
from pathlib import Path, PurePosixPath
from tempfile import TemporaryDirectory

from charset_normalizer.utils import iana_name

from tonguelab.errors import TongueLabError, UnreadableFile
from tonguelab.files import content_hash, safe_name
from tonguelab.formats import labelme
from tonguelab.formats.claims import LabelFile, Outcome, apply_claims, checked_annotation, remember
from tonguelab.formats.clean_photo import clean_photo
from tonguelab.formats.labelme_writer import Origin
from tonguelab.formats.report import ImportReport, Progress
from tonguelab.formats.source import Entry, list_source
from tonguelab.formats.survey import Options, Survey
from tonguelab.formats.threads import thread_map
from tonguelab.project import Photo, Project, Split
from tonguelab.shapes import MAX_STROKE_WIDTH


def import_into(
    project: Project,
    source: str | Path,
    *,
    masks: str | Path | None = None,
    label: str | None = None,
    encoding: str | None = None,
    line_width: float | None = None,
    author: str = "import",
    progress: Progress | None = None,
) -> ImportReport:
    """Import a file, a folder or a zip, in whichever format it is.

    `masks` is a folder or zip of masks kept elsewhere, and `label` says what masks show.
    `line_width` is for Labelme lines that have none. A file that cannot be used is named in the
    report and the others go on. Repeating an import changes nothing.
    """
    options = _checked_options(label, encoding, line_width)
    if masks and Path(masks).resolve() == Path(source).resolve():
        masks = None  # they lie among the photos
    report = ImportReport()
    project.refresh()
    project.cache_folder.mkdir(exist_ok=True)
    with TemporaryDirectory(prefix="import-", dir=project.cache_folder) as scratch:

        def listed(path: str | Path) -> list[Entry]:
            return list_source(
                Path(path),
                scratch=Path(scratch),
                project=project.path,
                encoding=options.encoding,
                report=report,
            )

        survey = Survey(
            listed(source),
            listed(masks) if masks else [],
            project_labels=project.settings.labels,
            options=options,
            report=report,
        )
        if not (survey.photos or survey.label_files or report.problems):
            report.problem(Path(source).name, "holds no photos, Labelme files or masks")
        _Import(project, survey, options, author, report).run(progress or (lambda *_: None))
    report.problems.sort()
    return report


def _checked_options(label: str | None, encoding: str | None, line_width: float | None) -> Options:
    if line_width is not None and not 0 < line_width <= MAX_STROKE_WIDTH:
        raise TongueLabError(f"--line-width must be above 0 and at most {MAX_STROKE_WIDTH}.")
    try:
        checked_annotation((), [] if label is None else [label.strip()])
    except UnreadableFile as error:
        raise TongueLabError("--label must have 1 to 100 characters.") from error
    try:
        encoding = encoding and iana_name(encoding.lower().removesuffix("-sig"))
    except ValueError as error:
        raise TongueLabError(f"--encoding {encoding} is unknown. Try gbk or cp1252.") from error
    return Options(label=label, encoding=encoding, line_width=line_width)


class _Import:
    def __init__(
        self, project: Project, survey: Survey, options: Options, author: str, report: ImportReport
    ) -> None:
        self._project, self._survey, self._report = project, survey, report
        self._encoding, self._author = options.encoding, author
        self._summaries = {summary.entry: summary for summary in survey.summaries}
        self._stems = {file.stem for file in survey.label_files}
        self._stored: dict[Entry, Photo] = {}
        self._counted: set[int] = set()

    def run(self, progress: Progress) -> None:
        survey, steps = self._survey, count(1)
        total = len(survey.photos) + len(survey.label_files)

        def step() -> None:
            progress(next(steps), total)

        self._take_labels()
        origins = {
            file.photo: self._summaries[file.entry].origin
            for file in survey.label_files
            if file.entry in self._summaries
        }
        # One by one, so that the photos keep their order and a shared stem goes to the first.
        for entry in survey.photos:
            with self._report.going_on_without(entry):
                origin = origins.get(entry, Origin())
                self._stored[entry] = self._store(entry.read(), entry.name, entry, origin)
            step()
        with thread_map() as each:
            groups = self._files_by_photo(step)
            for files, outcome in zip(
                groups.values(), each(self._label, groups.items()), strict=True
            ):
                self._report.labelled += outcome != "unchanged"
                self._report.replaced += outcome == "replaced"
                for _ in files:
                    step()

    def _take_labels(self) -> None:
        """Adopt the source's class numbers, unless the project's own are in use."""
        project = self._project
        with project.database.transaction():
            in_use = project.catalog.select("WHERE done != '[]' OR shape_counts != '{}' LIMIT 1")
            first = [] if in_use else self._survey.class_order
            labels = (*first, *project.settings.labels, *self._survey.labels)
            if project.settings.changed(labels=labels) != project.settings:
                project.change_settings(labels=labels)

    def _files_by_photo(self, step: Callable[[], None]) -> dict[int, list[LabelFile]]:
        groups = defaultdict(list)
        for file in self._survey.label_files:
            with self._report.going_on_without(file.entry):
                groups[self._photo_of(file).id].append(file)
                continue
            step()
        return groups

    def _photo_of(self, file: LabelFile) -> Photo:
        if file.photo:
            if file.photo not in self._stored:
                raise UnreadableFile(f"its photo {file.photo} could not be read")
            return self._stored[file.photo]
        summary = self._summaries.get(file.entry)
        if summary and (photo := self._original(summary.origin)):
            return self._counted_once(photo, is_new=False)
        if summary and summary.embeds_photo:
            content = labelme.embedded_photo(file.entry, self._encoding)
            return self._store(content, file.entry.name, file.entry, summary.origin)
        # Beside photos of its own, a stray `1.png` is unlikely to mean the project's `1.jpg`.
        if not self._survey.photos:
            for stem in (file.entry.name.stem, file.stem):
                if photo := self._only_photo_named(stem):
                    return self._counted_once(photo, is_new=False)
        raise UnreadableFile(f"there is no photo named {file.stem!r} for it")

    def _store(self, content: bytes, name: PurePosixPath, entry: Entry, origin: Origin) -> Photo:
        split = self._survey.split(entry) or origin.split
        photo, is_new = self._original(origin) or self._exported_as(content, name.stem), False
        if not photo:
            photo, is_new = self._project.catalog.add(content, source=str(name), split=split)
        if is_new and photo.stem != safe_name(name.stem):
            self._report.note(entry, "renamed, since another photo has its name")
        if split:
            self._keep_split(photo, split, entry)
        return self._counted_once(photo, is_new=is_new)

    def _keep_split(self, photo: Photo, split: Split, entry: Entry) -> None:
        if not photo.split:
            statement = "UPDATE photos SET split = ? WHERE id = ? AND split IS NULL"
            self._project.database.execute(statement, split, photo.id)
        elif photo.split != split:
            self._report.note(entry, f"supplied for {split}, but keeps its place in {photo.split}")

    def _counted_once(self, photo: Photo, *, is_new: bool) -> Photo:
        if photo.id not in self._counted:
            self._counted.add(photo.id)
            self._report.added += is_new
            self._report.already_there += not is_new
        return photo

    def _original(self, origin: Origin) -> Photo | None:
        photo = self._named(origin.stem) if origin.sha256 else None
        return photo if photo and photo.sha256 == origin.sha256 else None

    def _exported_as(self, content: bytes, stem: str) -> Photo | None:
        """The project's photo of which `content` is the copy that an export makes."""
        photo = self._named(stem)
        if not photo or photo.sha256 == content_hash(content):
            return photo
        with suppress(UnreadableFile):
            if clean_photo(photo.path, jpeg_only=content.startswith(b"\xff\xd8"))[0] == content:
                return photo
        return None

    def _named(self, stem: str) -> Photo | None:
        found = self._project.catalog.select("WHERE stem_key = ?", safe_name(stem).casefold())
        return found[0] if found else None

    def _only_photo_named(self, stem: str) -> Photo | None:
        key = safe_name(stem).casefold()
        # Photos that came with the same stem have a hyphen and part of their hash appended.
        clause = "WHERE stem_key > ?1 || '-' AND stem_key < ?1 || '.'"
        clause += " AND stem_key = ?1 || '-' || substr(sha256, 1, 8)"
        photo = self._named(stem)
        for twin in self._project.catalog.select(clause, key):
            if photo and twin.stem not in self._stems:  # an export names both, and so tells which
                raise UnreadableFile(
                    f"could belong to {photo.source} or to {twin.source}; import it with its photo"
                )
        return photo

    def _label(self, group: tuple[int, list[LabelFile]]) -> Outcome:
        photo, claims, hashes = self._project.catalog.get(group[0]), [], []
        for file in group[1]:
            with self._report.going_on_without(file.entry):
                claims.append(file.read(photo))
                if file.entry in self._summaries:
                    hashes.append(content_hash(file.entry.read()))
        with self._report.going_on_without(group[1][0].entry):
            outcome = apply_claims(
                self._project, photo, claims, author=self._author, report=self._report
            )
            remember(self._project, photo, hashes)  # an export may now write over these files
            return outcome
        return "unchanged"
