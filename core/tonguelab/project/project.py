"""A project folder, and the way in to everything in it."""

from contextlib import suppress
from pathlib import Path
from typing import Any

from tonguelab.annotation import Annotation
from tonguelab.arrays import Mask
from tonguelab.errors import TongueLabError
from tonguelab.labels import RESERVED
from tonguelab.photos import PHOTO_SUFFIXES
from tonguelab.project.catalog import Catalog, Photo, file_stamp
from tonguelab.project.database import Database
from tonguelab.project.revisions import Layer, Revision, Revisions
from tonguelab.project.settings import Settings, read_settings, write_settings
from tonguelab.project.splits import place_photos
from tonguelab.raster import label_mask


class Project:
    def __init__(self, path: str | Path, *, create: bool = False) -> None:
        """Open the project at `path`. With `create`, make it first if there is none."""
        self.path = Path(path).resolve()
        self.photos_folder = self.path / "photos"
        self.runs_folder = self.path / "runs"
        self.cache_folder = self.path / "cache"  # may be deleted at any time
        self._settings_path = self.path / "project.toml"
        if not self._settings_path.is_file():
            if not create:
                raise TongueLabError(
                    f"{path} is not a TongueLab project: it has no project.toml. "
                    "`tonguelab import` and `tonguelab serve` create one."
                )
            self.path.mkdir(parents=True, exist_ok=True)
            write_settings(self._settings_path, Settings())
        self._settings = (file_stamp(self._settings_path), read_settings(self._settings_path))
        self.photos_folder.mkdir(exist_ok=True)
        self.database = Database(self.path / "project.sqlite")
        self.catalog = Catalog(self.photos_folder, self.database)
        self.revisions = Revisions(self.database, self.add_labels)

    @property
    def settings(self) -> Settings:
        stamp = file_stamp(self._settings_path)
        if stamp != self._settings[0]:
            self._settings = (stamp, read_settings(self._settings_path))
        return self._settings[1]

    def change_settings(self, **fields: Any) -> None:
        with self.database.transaction():
            settings = self.settings.changed(**fields)
            write_settings(self._settings_path, settings)
            self._settings = (file_stamp(self._settings_path), settings)

    def add_labels(self, *labels: str) -> None:
        if set(labels) - {*self.settings.labels, *RESERVED}:
            with self.database.transaction():
                self.change_settings(labels=(*self.settings.labels, *labels))

    def photos(self) -> list[Photo]:
        self.refresh()
        return self.catalog.select()

    def photo(self, name: str) -> Photo:
        return self.catalog.get(name)

    def ready_photos(self, label: str) -> list[Photo]:
        """The photos that are done for `label`, each with its lasting split."""
        ready = [photo for photo in self.photos() if photo.ready_for(label)]
        return place_photos(self.database, ready)

    def annotation(self, photo: Photo) -> Annotation:
        return self.revisions.latest(photo).annotation

    def mask(self, photo: Photo, label: str) -> Mask:
        return label_mask(self.annotation(photo).shapes, label, photo.size)

    def save(
        self,
        photo: Photo,
        annotation: Annotation,
        *,
        author: str,
        base: int | None = None,
        layer: Layer = "main",
    ) -> Revision:
        """Store a photo's labels as a new revision, and add any label that the project lacks."""
        return self.revisions.save(photo, annotation, author=author, base=base, layer=layer)

    def refresh(self) -> None:
        """Take in what other programs did to the photos and Labelme files in `photos/`."""
        rows = self.database.execute("SELECT name, photo_stamp, file_stamp FROM present_photos")
        stamps = {name: (photo, labels) for name, photo, labels in rows}
        paths = {path.name: path for path in self.photos_folder.iterdir()}
        for name in stamps.keys() - paths.keys():
            self.catalog.note_missing(name)
        for name, path in sorted(paths.items()):
            if path.suffix.lower() not in PHOTO_SUFFIXES or name.startswith("."):
                continue
            photo_stamp, labels_stamp = stamps.get(name, ("", None))
            # A damaged file is reported where it is opened; it must not hold up the others.
            with suppress(TongueLabError, OSError, UnicodeEncodeError):
                if photo_stamp != file_stamp(path):
                    self.catalog.adopt(path)
                if labels_stamp != file_stamp(path.with_suffix(".json")):
                    self.revisions.latest(self.photo(name))
