"""Which photos a project holds."""

import json
import sqlite3
from dataclasses import dataclass
from pathlib import Path, PurePosixPath
from typing import Any, Literal

from tonguelab.arrays import Size
from tonguelab.errors import NotFound
from tonguelab.files import content_hash, safe_name, write_atomically
from tonguelab.photos import PHOTO_SUFFIXES, load_photo, open_image, photo_size
from tonguelab.project.database import Database

Split = Literal["train", "valid", "test"]
Review = Literal["open", "submitted", "approved", "returned"]


@dataclass(frozen=True, kw_only=True)
class Photo:
    """A photo and a summary of its labels, as they were when it was looked up."""

    id: int
    path: Path
    sha256: str
    source: str
    size: Size
    split: Split | None
    review: Review
    settled: bool
    revision: int
    done: tuple[str, ...]
    shape_counts: dict[str, int]
    unusable: bool
    unsure: bool

    @property
    def name(self) -> str:
        return self.path.name

    @property
    def stem(self) -> str:
        """Unique within the project, whatever the letter case."""
        return self.path.stem

    @property
    def labelme_path(self) -> Path:
        return self.path.with_suffix(".json")

    def ready_for(self, label: str) -> bool:
        """Whether models may train and be scored on it."""
        doubted = self.unusable or self.unsure or self.review == "returned"
        return label in self.done and not doubted


def is_done(label_parameter: str) -> str:
    """A condition for `Catalog.select`. `label_parameter` is the label's placeholder, like "?1"."""
    return f"EXISTS (SELECT 1 FROM json_each(done) WHERE value = {label_parameter})"


def file_stamp(path: Path) -> str:
    """Changes whenever the file does; empty if there is none."""
    try:
        status = path.stat()
    except FileNotFoundError:
        return ""
    return f"{status.st_mtime_ns}:{status.st_size}"


class Catalog:
    def __init__(self, folder: Path, database: Database) -> None:
        self._folder = folder
        self._database = database

    def select(self, clause: str = "ORDER BY id", *parameters: Any) -> list[Photo]:
        """Photos by an SQL clause. Anything that a user typed belongs in `parameters`."""
        rows = self._database.execute(
            f"SELECT photos.* FROM present_photos photos {clause}", *parameters
        )
        return [self._photo(row) for row in rows]

    def get(self, name_or_id: str | int) -> Photo:
        column = "id" if isinstance(name_or_id, int) else "name"
        if found := self.select(f"WHERE {column} = ?", name_or_id):
            return found[0]
        raise NotFound(f"The project has no photo {name_or_id!r}.")

    def lost_with_labels(self) -> list[str]:
        """Names of the labelled photos whose file is gone."""
        rows = self._database.execute("SELECT name FROM photos WHERE photo_stamp = '' AND revision")
        return [name for (name,) in rows]

    def count(self) -> int:
        return self._database.execute("SELECT count(*) FROM present_photos").fetchone()[0]

    def add(self, content: bytes, *, source: str, split: Split | None = None) -> tuple[Photo, bool]:
        """Store a photo untouched, and say whether it is new.

        `source` is its path within what was imported. The same bytes under the same stem are the
        same photo. Other bytes under a stem that is taken get part of their hash appended.
        """
        digest, original = content_hash(content), PurePosixPath(source)
        stem = safe_name(original.stem)
        stems = (stem, f"{stem}-{digest[:8]}")
        if known := self._known(digest, stems):
            return known, False
        size = _checked_size(content)
        suffix = original.suffix
        if suffix.lower() not in PHOTO_SUFFIXES:
            with open_image(content) as image:
                suffix = f".{image.format}".lower().replace("mpo", "jpg")
        with self._database.transaction():
            if known := self._known(digest, stems):
                return known, False
            taken = self._stem_taken(stem, digest) or self._holds_other(stem + suffix, content)
            name = stems[taken] + suffix
            write_atomically(self._folder / name, content)
            return self._insert(name, digest=digest, source=source, size=size, split=split), True

    def adopt(self, path: Path) -> None:
        """List a photo that someone has put into `photos/`, or changed there, by hand."""
        if self.select("WHERE stem_key = ? AND name != ?", path.stem.casefold(), path.name):
            return  # the two would share one Labelme file
        content = path.read_bytes()
        digest = content_hash(content)
        # Copying a project can change every file's time, and need not cost a decode of each.
        same = self.select("WHERE sha256 = ? LIMIT 1", digest)
        size = same[0].size if same else _checked_size(content)
        self._insert(path.name, digest=digest, source=path.name, size=size, split=None)

    def note_missing(self, name: str) -> None:
        """Leave a photo out of every list until its file is back."""
        self._database.execute("UPDATE photos SET photo_stamp = '' WHERE name = ?", name)

    def _known(self, digest: str, stems: tuple[str, str]) -> Photo | None:
        keys = [stem.casefold() for stem in stems]
        found = self.select("WHERE sha256 = ? AND stem_key IN (?, ?)", digest, *keys)
        return found[0] if found and found[0].path.exists() else None

    def _stem_taken(self, stem: str, digest: str) -> bool:
        """By another photo, even a missing one, whose labels must not pass to this one."""
        others = "SELECT 1 FROM photos WHERE stem_key = ? AND sha256 != ?"
        return self._database.execute(others, stem.casefold(), digest).fetchone() is not None

    def _holds_other(self, name: str, content: bytes) -> bool:
        path = self._folder / name
        return path.exists() and path.read_bytes() != content

    def _insert(
        self, name: str, *, digest: str, source: str, size: Size, split: Split | None
    ) -> Photo:
        self._database.execute(
            "INSERT INTO photos (name, stem_key, sha256, photo_stamp, source, height, width, split)"
            " VALUES (?1, ?2, ?3, ?4, ?5, ?6, ?7, ?8) ON CONFLICT (stem_key) DO UPDATE"
            " SET name = ?1, sha256 = ?3, photo_stamp = ?4, height = ?6, width = ?7",
            *(name, Path(name).stem.casefold(), digest, file_stamp(self._folder / name)),
            *(source.encode(errors="replace").decode(), *size, split),
        )
        return self.get(name)

    def _photo(self, row: sqlite3.Row) -> Photo:
        return Photo(
            id=row["id"],
            path=self._folder / row["name"],
            sha256=row["sha256"],
            source=row["source"],
            size=(row["height"], row["width"]),
            split=row["split"],
            review=row["review"],
            settled=bool(row["settled"]),
            revision=row["revision"],
            done=tuple(json.loads(row["done"])),
            shape_counts=json.loads(row["shape_counts"]),
            unusable=bool(row["unusable"]),
            unsure=bool(row["unsure"]),
        )


def _checked_size(content: bytes) -> Size:
    load_photo(content, at_least=32)  # a cut-off file has a good header, so decode it once
    return photo_size(content)
