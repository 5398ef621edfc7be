"""Finding the photo that a mask or a label file belongs to."""

from collections import defaultdict
from collections.abc import Iterable
from pathlib import PurePosixPath

from tonguelab.errors import UnreadableFile
from tonguelab.formats.source import Entry, name_key


class PhotoIndex:
    def __init__(self, photos: Iterable[Entry]) -> None:
        self._by_stem: dict[str, list[Entry]] = defaultdict(list)
        self._by_path: dict[str, Entry] = {}
        self._folders: set[PurePosixPath] = set()  # those with a photo somewhere below
        for photo in photos:
            self._by_stem[name_key(photo.name.stem)].append(photo)
            self._by_path[name_key(photo.name)] = photo
            self._folders.update(photo.name.parents)

    def at(self, path: PurePosixPath) -> Entry | None:
        return self._by_path.get(name_key(path))

    def with_stem(self, stem: str) -> list[Entry]:
        return self._by_stem.get(name_key(stem), [])

    def beside(self, file: Entry, stem: str) -> Entry | None:
        return _only([p for p in self.with_stem(stem) if p.name.parent == file.name.parent])

    def nearest(self, file: Entry, stem: str) -> Entry | None:
        """The photo of this stem in the closest folder above `file` that holds any photos."""
        scope = next((f for f in file.name.parents if f in self._folders), PurePosixPath())
        candidates = [
            photo
            for photo in self.with_stem(stem)
            if photo.name.is_relative_to(scope) and len({photo.split, file.split} - {None}) < 2
        ]

        def closeness(photo: Entry) -> tuple[int, int]:
            return len({*photo.name.parents} & {*file.name.parents}), len(
                {*photo.folders} & {*file.folders}
            )

        best = max(map(closeness, candidates), default=None)
        return _only([photo for photo in candidates if closeness(photo) == best])


def _only(photos: list[Entry]) -> Entry | None:
    if any(photo.read() != photos[0].read() for photo in photos[1:]):
        raise UnreadableFile(
            f"could belong to {photos[0]} or to {photos[1]}; import their folders one by one"
        )
    return photos[0] if photos else None
