"""The photo list: a page at a time, by status and name."""

from dataclasses import dataclass
from typing import Literal

from tonguelab.project import Photo
from tonguelab.project.catalog import is_done
from tonguelab.team.desk import Desk

Filter = Literal[
    "all", "to_do", "done", "submitted", "returned", "approved", "twice", "unsure", "unusable"
]  # fmt: skip

_IS_DONE = is_done("?1")
_CONDITIONS: dict[Filter, str] = {
    "all": "1",
    "to_do": f"NOT {_IS_DONE} AND NOT unusable",
    "done": _IS_DONE,
    "submitted": "review = 'submitted'",
    "returned": "review = 'returned'",
    "approved": "review = 'approved'",
    "twice": "NOT settled AND id IN"
    " (SELECT photo FROM work WHERE layer = 'second' AND submitted_at)",
    "unsure": "unsure",
    "unusable": "unusable",
}


@dataclass(frozen=True, kw_only=True)
class Entry:
    id: int
    name: str
    sha256: str
    blind: bool  # then the rest describes this person's own second opinion
    review: str
    done: tuple[str, ...]
    shape_counts: dict[str, int]
    unusable: bool
    unsure: bool


def entry(desk: Desk, photo: Photo) -> Entry:
    blind = desk.layer(photo) == "second"
    labels = desk.project.revisions.latest(photo, "second").annotation if blind else photo
    return Entry(
        id=photo.id,
        name=photo.name,
        sha256=photo.sha256,
        blind=blind,
        review="open" if blind else photo.review,
        done=labels.done,
        shape_counts=labels.shape_counts,
        unusable=labels.unusable,
        unsure=labels.unsure,
    )


def fresh_entry(desk: Desk, photo: Photo) -> Entry:
    """After a change, which `photo` does not show yet."""
    return entry(desk, desk.project.catalog.get(photo.id))


def list_photos(
    desk: Desk,
    *,
    label: str,
    only: Filter = "all",
    search: str = "",
    start: int = 0,
    backwards: bool = False,
    limit: int = 100,
) -> list[Entry]:
    """The photos that follow the one with id `start`, or that precede it, nearest first."""
    beyond, order = ("<", "DESC") if backwards else (">", "ASC")
    photos = desk.project.catalog.select(
        f"WHERE {_CONDITIONS[only]} AND instr(stem_key, ?2) AND id {beyond} ?3"
        f" ORDER BY id {order} LIMIT ?4",
        *(label, search.casefold(), start, limit),
    )
    return [entry(desk, photo) for photo in photos]
