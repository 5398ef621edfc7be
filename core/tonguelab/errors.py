"""Errors whose message is written for the user. Pages and commands show it as it is."""

from collections.abc import Mapping, Sequence
from typing import Any


class TongueLabError(Exception):
    """Something that the user can put right; the message says what."""


class UnreadableFile(TongueLabError):
    """A file's content is at fault. The message is the cause; the caller names the file."""


class NotFound(TongueLabError):
    """The photo, run or revision that was asked for does not exist."""


class NotAllowed(TongueLabError):
    """The person's role does not permit this."""


class EditConflict(TongueLabError):
    """Someone else saved the photo after this edit began."""


def describe_invalid(faults: Sequence[Mapping[str, Any]]) -> str:
    """The first of pydantic's `errors()` as one line, such as 'shapes.2.points: ...'."""
    place = ".".join(str(part) for part in faults[0]["loc"])
    cause = faults[0]["msg"].removeprefix("Value error, ")
    return f"{place}: {cause}" if place else cause
