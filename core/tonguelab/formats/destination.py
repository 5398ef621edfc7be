"""Putting an export into a folder that may hold an earlier export and other people's files."""

import shutil
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from types import TracebackType
from typing import Self

from pydantic import TypeAdapter, ValidationError

from tonguelab.annotation import dump_json
from tonguelab.errors import TongueLabError
from tonguelab.files import content_hash, write_atomically
from tonguelab.formats.writer import Files

_Manifest = dict[str, list[str]]  # for each path, the hashes of what we have written there


class Destination:
    """Files gather in a hidden folder, and move into place only when all are written."""

    def __init__(self, folder: Path, format_name: str) -> None:
        self._folder = folder
        self._manifest_path = folder / f".tonguelab-{format_name}"
        self._staging = folder / f".tonguelab-{format_name}.partial"
        self._written: _Manifest = {}

    def __enter__(self) -> Self:
        shutil.rmtree(self._staging, ignore_errors=True)  # left by an export that was killed
        self._staging.mkdir(parents=True)
        return self

    def __exit__(
        self, kind: type | None, error: BaseException | None, trace: TracebackType | None
    ) -> None:
        shutil.rmtree(self._staging, ignore_errors=True)

    def write(self, files: Files) -> None:
        for name, content in files.items():
            path = self._staging / name
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(content)
            self._written[name] = [content_hash(content)]

    def commit(self, *, was_imported: Callable[[str], bool]) -> None:
        """Replace the earlier export, unless that would lose a file that we cannot write again."""
        earlier = self._earlier()
        ours = {
            name: earlier.get(name, []) + self._written.get(name, [])
            for name in earlier | self._written
        }
        for name, hashes in ours.items():
            path = self._folder / name
            if path.exists():
                found = content_hash(path.read_bytes()) if path.is_file() else ""
                if found not in hashes and not was_imported(found):
                    cause = "has been edited since" if name in earlier else "is not from"
                    raise TongueLabError(
                        f"{path} {cause} an earlier export, and would be lost. Nothing was "
                        "exported. Move that file away, or export to a new folder."
                    )
        write_atomically(self._manifest_path, dump_json(ours))  # true even if we stop halfway
        for name in earlier.keys() - self._written.keys():
            (self._folder / name).unlink(missing_ok=True)
            if "/" in name:
                with suppress(OSError):  # only an empty folder goes
                    (self._folder / name).parent.rmdir()
        for folder in {Path(name).parent for name in self._written}:
            (self._folder / folder).mkdir(parents=True, exist_ok=True)
        for name in self._written:
            (self._staging / name).replace(self._folder / name)
        write_atomically(self._manifest_path, dump_json(dict(sorted(self._written.items()))))

    def _earlier(self) -> _Manifest:
        try:
            manifest = TypeAdapter(_Manifest).validate_json(self._manifest_path.read_bytes())
        except (FileNotFoundError, ValidationError):
            return {}
        return {
            name: hashes
            for name, hashes in manifest.items()
            if (self._folder / name).resolve().is_relative_to(self._folder)
        }
