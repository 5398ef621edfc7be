"""Saving labels: the Labelme file beside each photo, and every earlier state in SQLite."""

import json
import time
import zlib
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from typing import Literal

from tonguelab.annotation import Annotation, dump_json, parse_json
from tonguelab.errors import EditConflict, NotFound, UnreadableFile
from tonguelab.files import write_atomically
from tonguelab.project.catalog import Photo, file_stamp
from tonguelab.project.database import Database

# "second" is the blind second opinion. It has no file, and no model trains on it.
Layer = Literal["main", "second"]

OUTSIDE_EDIT = "outside edit"


@dataclass(frozen=True, kw_only=True)
class Revision:
    number: int  # 0 until the first save
    author: str
    saved_at: float
    annotation: Annotation


_UNTOUCHED = Revision(number=0, author="", saved_at=0, annotation=Annotation())


class Revisions:
    def __init__(self, database: Database, add_labels: Callable[..., None]) -> None:
        self._database = database
        self._add_labels = add_labels

    def latest(self, photo: Photo, layer: Layer = "main") -> Revision:
        """The present labels. An edit of the file from outside becomes a revision first."""
        if layer == "main" and self._file_changed(photo):
            with self._database.transaction():
                self._take_outside_edit(photo)
        return self.newest_stored(photo, layer)

    def newest_stored(self, photo: Photo, layer: Layer = "main") -> Revision:
        return self._first(photo, layer, "ORDER BY number DESC LIMIT 1") or _UNTOUCHED

    def get(self, photo: Photo, number: int, layer: Layer = "main") -> Revision:
        found = self._first(photo, layer, "AND number = ?", number) if number else _UNTOUCHED
        if not found:
            raise NotFound(f"{photo.name} has no revision {number}.")
        return found

    def history(self, photo: Photo, layer: Layer = "main") -> list[tuple[int, str, float]]:
        """(number, author, time) of each revision, newest first."""
        rows = self._database.execute(
            "SELECT number, author, saved_at FROM revisions WHERE photo = ? AND layer = ?"
            " ORDER BY number DESC",
            *(photo.id, layer),
        )
        return [tuple(row) for row in rows]

    def save(
        self,
        photo: Photo,
        annotation: Annotation,
        *,
        author: str,
        base: int | None = None,
        layer: Layer = "main",
    ) -> Revision:
        """Store `annotation`. With `base`, only if that is still the newest revision."""
        with self._database.transaction():
            latest = self.latest(photo, layer)
            if annotation == latest.annotation:  # also a save repeated after a lost reply
                return latest
            if base is None or base == latest.number:
                return self._write(photo, annotation, author, layer)
        # Raised outside the transaction, which may hold an outside edit that must be kept.
        raise EditConflict(f"{photo.name} was changed meanwhile ({latest.author}).")

    def repair(self, photo: Photo, *, author: str) -> Revision:
        """Set an unreadable Labelme file aside and write the newest stored revision again."""
        with self._database.transaction():
            with suppress(UnreadableFile):
                return self.latest(photo)  # someone has mended it meanwhile
            path = photo.labelme_path
            path.rename(path.with_suffix(f".{time.time_ns()}.damaged"))
            return self._write(photo, self.newest_stored(photo).annotation, author, "main")

    def _write(self, photo: Photo, annotation: Annotation, author: str, layer: Layer) -> Revision:
        revision = self._record(photo, annotation, author, layer)
        if layer == "main":
            # A crash between this and the commit leaves a file that reads as an outside edit.
            document = annotation.to_labelme(photo_name=photo.name, size=photo.size)
            write_atomically(photo.labelme_path, dump_json(document))
            self._remember_stamp(photo, file_stamp(photo.labelme_path))
        return revision

    def _file_changed(self, photo: Photo) -> bool:
        row = self._database.execute("SELECT file_stamp FROM photos WHERE id = ?", photo.id)
        return row.fetchone()[0] != file_stamp(photo.labelme_path)

    def _take_outside_edit(self, photo: Photo) -> None:
        path = photo.labelme_path
        stamp = file_stamp(path)
        try:
            found = (
                Annotation.from_labelme(parse_json(path.read_bytes())) if stamp else Annotation()
            )
        except UnreadableFile as error:
            raise UnreadableFile(f"{path.name}: {error}") from error
        if found != self.newest_stored(photo).annotation:
            self._record(photo, found, OUTSIDE_EDIT, "main")
        self._remember_stamp(photo, stamp)

    def _remember_stamp(self, photo: Photo, stamp: str) -> None:
        self._database.execute("UPDATE photos SET file_stamp = ? WHERE id = ?", stamp, photo.id)

    def _record(self, photo: Photo, annotation: Annotation, author: str, layer: Layer) -> Revision:
        self._add_labels(*(shape.label for shape in annotation.shapes), *annotation.done)
        (number,) = self._database.execute(
            "SELECT coalesce(max(number), 0) + 1 FROM revisions WHERE photo = ? AND layer = ?",
            *(photo.id, layer),
        ).fetchone()
        now = time.time()
        self._database.execute(
            "INSERT INTO revisions VALUES (?, ?, ?, ?, ?, ?)",
            *(photo.id, layer, number, author, now),
            zlib.compress(annotation.model_dump_json().encode(), 1),
        )
        if layer == "main":
            # An approval holds only for the labels that the reviewer saw.
            self._database.execute(
                "UPDATE photos SET revision = ?, done = ?, shape_counts = ?, unusable = ?,"
                " unsure = ?, review = replace(review, 'approved', 'submitted') WHERE id = ?",
                *(number, json.dumps(annotation.done), json.dumps(annotation.shape_counts)),
                *(annotation.unusable, annotation.unsure, photo.id),
            )
        return Revision(number=number, author=author, saved_at=now, annotation=annotation)

    def _first(self, photo: Photo, layer: Layer, clause: str, *parameters: int) -> Revision | None:
        row = self._database.execute(
            f"SELECT * FROM revisions WHERE photo = ? AND layer = ? {clause}",
            *(photo.id, layer, *parameters),
        ).fetchone()
        return row and Revision(
            number=row["number"],
            author=row["author"],
            saved_at=row["saved_at"],
            annotation=Annotation.model_validate_json(zlib.decompress(row["annotation"])),
        )
