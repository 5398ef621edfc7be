"""Analysing many photos into a folder of masks, pictures and a table."""

import os
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from itertools import count
from pathlib import Path
from typing import Any

import cv2
import numpy as np

from tonguelab.analysis import tables
from tonguelab.analysis.analyzer import Analyzer
from tonguelab.analysis.pictures import heatmap_picture
from tonguelab.analysis.result import Analysis
from tonguelab.errors import TongueLabError, UnreadableFile
from tonguelab.files import safe_name, write_atomically
from tonguelab.labels import ATTRIBUTES
from tonguelab.photos import PHOTO_SUFFIXES, encode_image

UNREADABLE = "unreadable"

_OVERLAYS, _HEATMAPS, _REPORTS = "overlays", "heatmaps", "reports"
_MARKER = ".tonguelab-output"  # lists the folders beside it that hold our output


@dataclass(frozen=True)
class Item:
    path: Path
    name: str  # in the table
    stem: str  # of its output files


class Batch:
    def __init__(
        self,
        analyzer: Analyzer,
        sources: Iterable[Path],
        out: Path,
        *,
        heatmaps: bool = False,
        report: Callable[[Analysis, str], bytes] | None = None,
    ) -> None:
        """`report` makes a PDF of an analysis and its photo's name."""
        self._analyzer, self._out = analyzer, out.resolve()
        self._heatmaps, self._report = heatmaps, report
        folders = _told_apart([_OVERLAYS, _HEATMAPS, _REPORTS, *map(safe_name, analyzer.models)])
        self._folders = dict(zip(analyzer.models, folders[3:], strict=True))
        self.items = _find_photos(sources)
        extras = [_HEATMAPS] * heatmaps + [_REPORTS] * bool(report)
        self._claim([_OVERLAYS, *self._folders.values(), *extras])

    def __iter__(self) -> Iterator[dict[str, Any]]:
        """Do the work, giving each photo's record. The tables are written however it ends."""
        records = []
        pool = ThreadPoolExecutor(2)  # one photo is decoded or written while the next is inferred
        try:
            for record in pool.map(self._process, self.items):
                records.append(record)
                yield record
        finally:
            pool.shutdown(cancel_futures=True)
            for name, content in tables.files(records, self._analyzer.classes).items():
                write_atomically(self._out / name, content)

    def _claim(self, folders: list[str]) -> None:
        ours = _output_folders(self._out)
        inputs = [item.path.resolve() for item in self.items]
        for name in (*folders, *tables.NAMES):
            path = self._out / name
            taken = any(path.iterdir()) if path.is_dir() else path.exists()
            foreign = taken and (name not in ours if name in folders else not ours)
            if foreign or any(path.resolve() in each.parents for each in inputs):
                raise TongueLabError(f"{path} would be overwritten. Choose another --out.")
        for name in folders:
            (self._out / name).mkdir(parents=True, exist_ok=True)
        write_atomically(self._out / _MARKER, "\n".join(sorted({*ours, *folders})).encode())

    def _process(self, item: Item) -> dict[str, Any]:
        try:
            analysis = self._analyzer(item.path)
        except UnreadableFile as error:
            return {"photo": item.name, "status": f"{UNREADABLE}: {error}"}
        _write_jpeg(self._out / _OVERLAYS / f"{item.stem}.jpg", analysis.overlay())
        for label, folder in self._folders.items():
            _, png = cv2.imencode(".png", analysis.masks[label] * np.uint8(255))
            (self._out / folder / f"{item.stem}.png").write_bytes(png.tobytes())
        if self._heatmaps:
            self._write_heatmaps(analysis, item.stem)
        if self._report:
            pdf = self._report(analysis, item.name)
            (self._out / _REPORTS / f"{item.stem}.pdf").write_bytes(pdf)
        return {"photo": item.name, **analysis.record(), "stem": item.stem}

    def _write_heatmaps(self, analysis: Analysis, stem: str) -> None:
        def write(folder: Path, heat: np.ndarray | None) -> None:
            if heat is not None:
                folder.mkdir(parents=True, exist_ok=True)
                _write_jpeg(folder / f"{stem}.jpg", heatmap_picture(analysis.rgb, heat))

        top = self._out / _HEATMAPS
        for label in analysis.shown_masks:
            write(top / self._folders[label], self._analyzer.heatmap(analysis, label))
        for attribute in analysis.attributes:
            heat = self._analyzer.attribute_heatmap(analysis, attribute)
            write(top / ATTRIBUTES / safe_name(attribute), heat)


def _find_photos(sources: Iterable[Path]) -> list[Item]:
    found: dict[Path, tuple[Path, str]] = {}  # a file that is given twice counts once
    for source in sources:
        if not source.exists():
            raise TongueLabError(f"{source} does not exist.")
        for path in _walk(source) if source.is_dir() else [source]:
            if not path.name.startswith("._"):  # macOS's side files, also from a shell's wildcard
                name = path.name if path == source else path.relative_to(source).as_posix()
                found.setdefault(path.parent.resolve() / path.name, (path, name))
    if not found:
        raise TongueLabError("No photo was found. JPEG, PNG, BMP, TIFF, WebP and HEIC are read.")
    uses = Counter(name for _, name in found.values())
    stems = _told_apart([safe_name(path.stem) for path in found])
    return [
        Item(path, name if uses[name] == 1 else path.as_posix(), stem)
        for (path, name), stem in zip(found.values(), stems, strict=True)
    ]


def _walk(top: Path) -> Iterator[Path]:
    for folder, children, files in os.walk(top):
        ours = _output_folders(Path(folder))
        children[:] = sorted(name for name in children if name[0] != "." and name not in ours)
        for name in sorted(files):
            if name[0] != "." and Path(name).suffix.lower() in PHOTO_SUFFIXES:
                yield Path(folder, name)


def _output_folders(folder: Path) -> list[str]:
    marker = folder / _MARKER
    return marker.read_text(encoding="utf-8").split("\n") if marker.is_file() else []


def _told_apart(names: Sequence[str]) -> list[str]:
    """Repeats get a number, never one that makes them another's name, whatever the letter case."""
    reserved, given, result = {name.casefold() for name in names}, set(), []
    for name in names:
        if name.casefold() in given:
            numbered = (f"{name}-{number}" for number in count(2))
            name = next(each for each in numbered if each.casefold() not in reserved)
        reserved.add(name.casefold())
        given.add(name.casefold())
        result.append(name)
    return result


def _write_jpeg(path: Path, rgb: np.ndarray) -> None:
    path.write_bytes(encode_image(rgb, "JPEG", quality=90, subsampling=0))  # keeps thin lines
