"""The files of an import, whether they come as one file, a folder or zips."""

import glob
import os
import re
import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path, PurePosixPath

from tonguelab.errors import TongueLabError, UnreadableFile
from tonguelab.formats.report import Report
from tonguelab.formats.zips import unpack
from tonguelab.photos import PHOTO_SUFFIXES
from tonguelab.project import Split

MAX_FILE_MEGABYTES = 500
LABEL_FOLDERS_FILE = ".tonguelab-labels"  # in a mask export: the label of each folder
SPLIT_NAMES: dict[str, Split] = {
    "train": "train", "training": "train",
    "val": "valid", "valid": "valid", "validation": "valid",
    "test": "test", "testing": "test",
}  # fmt: skip

_CONTENTS = re.compile(r"[ _-]?(images?|imgs?|photos?|masks?|labels?|lab|set)$")  # `train_images`
_STRAYS = {"__macosx", "thumbs.db", "desktop.ini", "@eadir"}


@dataclass(frozen=True, order=True)
class Entry:
    name: PurePosixPath  # within the source
    path: Path  # where its bytes are
    # Folders just above the source whose names still say something, such as `test/crack_masks`.
    above: tuple[str, ...] = field(default=(), compare=False)

    def __str__(self) -> str:
        return str(self.name)

    @property
    def suffix(self) -> str:
        return self.name.suffix.lower()

    @property
    def folders(self) -> tuple[str, ...]:
        return (*self.above, *self.name.parent.parts)

    @property
    def split(self) -> Split | None:
        splits = (SPLIT_NAMES.get(_CONTENTS.sub("", name.lower())) for name in self.folders[::-1])
        return next(filter(None, splits), None)

    def read(self, size: int = -1) -> bytes:
        try:
            if size < 0 and self.path.stat().st_size > MAX_FILE_MEGABYTES * 10**6:
                raise UnreadableFile(f"larger than the limit of {MAX_FILE_MEGABYTES} MB")
            with self.path.open("rb") as file:
                return file.read(size)
        except OSError as error:
            raise UnreadableFile(error.strerror) from error


def name_key(name: object) -> str:
    """Equal for names that Windows or macOS would take as the same."""
    return unicodedata.normalize("NFC", str(name)).casefold()


def list_source(
    source: Path, *, scratch: Path, project: Path, encoding: str | None, report: Report
) -> list[Entry]:
    """Every file in `source`, with zips at its top unpacked into `scratch`."""
    if not source.exists():
        raise TongueLabError(f"There is no file or folder {source}.")
    source = Path(os.path.abspath(source))  # noqa: PTH100 - `resolve` would follow a link's name
    root = source if source.is_dir() else source.parent
    paths = _walk(source, project, report) if source.is_dir() else _with_companions(source)
    above = _telling_folders(root)
    entries = [Entry(PurePosixPath(*path.relative_to(root).parts), path, above) for path in paths]
    zips = [entry for entry in entries if entry.suffix == ".zip" and len(entry.name.parts) == 1]
    entries = [entry for entry in entries if entry not in zips]
    for archive in zips:
        # `train.zip` beside `test.zip` is a split; a lone `test.zip` is just a name.
        folder = archive.name.stem if len(zips) > 1 else archive.name
        with report.going_on_without(archive):
            members = unpack(
                archive.path, scratch, wanted=_is_content, encoding=encoding, report=report
            )
            entries += [Entry(folder / name, path) for name, path in members]
    return sorted(entries)


def _is_content(name: PurePosixPath) -> bool:
    return bool(name.parts) and not any(
        part.lower() in _STRAYS or (part.startswith(".") and part != LABEL_FOLDERS_FILE)
        for part in name.parts
    )


def _walk(root: Path, project: Path, report: Report) -> Iterator[Path]:
    seen = {root.resolve(), project}  # links may lead in a circle, or to one folder twice

    def unlisted(error: OSError) -> None:
        report.problem(error.filename, error.strerror)

    for folder, subfolders, files in os.walk(root, followlinks=True, onerror=unlisted):
        names = ["photos"] if "project.sqlite" in files else sorted(subfolders)
        subfolders.clear()
        for name in names:
            target = Path(folder, name).resolve()
            if _is_content(PurePosixPath(name)) and target not in seen:
                seen.add(target)
                subfolders.append(name)
        for name in files:
            path = Path(folder, name)
            # A broken link is kept, to be reported; a pipe would never end.
            if _is_content(PurePosixPath(name)) and (path.is_file() or not path.exists()):
                yield path


def _with_companions(file: Path) -> Iterator[Path]:
    """A photo brings its Labelme file, and a Labelme file its photo."""
    yield file
    partners = {".json"} if file.suffix.lower() in PHOTO_SUFFIXES else set()
    for path in file.parent.glob(f"{glob.escape(file.stem)}.*"):
        wanted = PHOTO_SUFFIXES if file.suffix.lower() == ".json" else partners
        if path.stem == file.stem and path.suffix.lower() in wanted:
            yield path


def _telling_folders(root: Path) -> tuple[str, ...]:
    """The source's own name and its parent's. `test` counts only beside another part of a split."""

    def is_split(folder: Path) -> bool:
        split = SPLIT_NAMES.get(folder.name.lower())
        others = (name for name, other in SPLIT_NAMES.items() if other != split)
        return bool(split) and any((folder.parent / name).is_dir() for name in others)

    parent = (root.parent.name,) if is_split(root.parent) else ()
    is_plain = root.name.lower() not in SPLIT_NAMES
    return (*parent, root.name) if is_plain or is_split(root) else parent
