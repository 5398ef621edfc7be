"""Unpacking a zip. Its paths serve as names only: nothing is ever written to one of them."""

import lzma
import shutil
import uuid
import zipfile
import zlib
from collections.abc import Callable, Iterator
from pathlib import Path, PurePosixPath, PureWindowsPath

from tonguelab.errors import UnreadableFile
from tonguelab.formats.report import Report
from tonguelab.formats.text import decode_text

MAX_ZIP_FILES = 100_000
MAX_ZIP_GIGABYTES = 20

_UTF8_NAME, _ENCRYPTED = 0x800, 0x1
_DAMAGE = (zipfile.BadZipFile, zlib.error, lzma.LZMAError, EOFError, ValueError, RuntimeError)


def unpack(
    archive: Path,
    scratch: Path,
    *,
    wanted: Callable[[PurePosixPath], bool],
    encoding: str | None,
    report: Report,
) -> Iterator[tuple[PurePosixPath, Path]]:
    """Each wanted member's path in the zip, and the file in `scratch` that now holds it."""
    try:
        opened = zipfile.ZipFile(archive)
    except (*_DAMAGE, OSError) as error:
        raise UnreadableFile(f"not a readable zip ({error})") from error
    with opened:
        members = [member for member in opened.infolist() if not member.is_dir()]
        _check_limits(members, scratch)
        try:
            names = _names(members, encoding)
        except UnreadableFile as error:  # garbled names still pair photos with their masks
            report.note(archive.name, f"names in it may be garbled: {error}")
            names = [member.filename for member in members]
        for member, text in zip(members, names, strict=True):
            written = PureWindowsPath(text)  # takes both kinds of slash
            name = PurePosixPath(*written.parts)
            if written.anchor or ".." in written.parts:
                report.problem(f"{archive.name}/{text}", "its path leads outside the zip")
            elif wanted(name):
                path = scratch / uuid.uuid4().hex
                try:
                    with opened.open(member) as packed, path.open("wb") as file:
                        shutil.copyfileobj(packed, file)
                except _DAMAGE as error:
                    report.problem(f"{archive.name}/{text}", f"cannot be unpacked ({error})")
                else:
                    yield name, path


def _check_limits(members: list[zipfile.ZipInfo], scratch: Path) -> None:
    # `zipfile` never gives more than a member's declared size, so the sum can be trusted.
    size = sum(member.file_size for member in members)
    if len(members) > MAX_ZIP_FILES:
        raise UnreadableFile(f"holds more than the limit of {MAX_ZIP_FILES:,} files")
    if size > MAX_ZIP_GIGABYTES * 10**9:
        raise UnreadableFile(f"unpacks to more than the limit of {MAX_ZIP_GIGABYTES} GB")
    if size > shutil.disk_usage(scratch).free:
        raise UnreadableFile(f"unpacks to {size / 10**9:.1f} GB, more than the disk has free")
    if any(member.flag_bits & _ENCRYPTED for member in members):
        raise UnreadableFile("needs a password; unpack it and import the folder")


def _names(members: list[zipfile.ZipInfo], encoding: str | None) -> list[str]:
    """Windows writes names in its own code page and macOS in UTF-8, neither saying so."""
    names = [member.filename for member in members]
    unmarked = [
        index
        for index, member in enumerate(members)
        if not member.flag_bits & _UTF8_NAME and member.filename == member.orig_filename
    ]
    if unmarked:
        raw = "\0".join(names[index] for index in unmarked).encode("cp437")
        for index, name in zip(unmarked, decode_text(raw, encoding).split("\0"), strict=False):
            names[index] = name
    return names
