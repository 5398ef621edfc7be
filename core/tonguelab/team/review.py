"""A reviewer's part: approving a photo, returning it, and seeing the second opinion."""

import time
from dataclasses import dataclass

from tonguelab.arrays import Point
from tonguelab.errors import EditConflict, NotAllowed, TongueLabError
from tonguelab.project import Photo, Project, Revision
from tonguelab.project.catalog import Review
from tonguelab.team.desk import Desk

LONGEST_COMMENT = 2000


@dataclass(frozen=True)
class Comment:
    author: str
    written_at: float
    text: str
    x: float | None
    y: float | None


def approve(desk: Desk, photo: Photo, *, revision: int) -> None:
    """Approve the photo as it was at `revision`. This also settles a photo labelled twice."""
    with desk.project.database.transaction():
        _decide(desk, photo, "approved")
        latest = desk.project.revisions.latest(photo)
        if latest.number != revision:
            raise EditConflict(f"{photo.name} was changed meanwhile ({latest.author}).")


def send_back(desk: Desk, photo: Photo, *, comment: str, spot: Point | None = None) -> None:
    """Return the photo to whoever labelled it. No model trains on it until it is resubmitted."""
    if not 0 < len(comment.strip()) <= LONGEST_COMMENT:
        raise TongueLabError(f"Say what to change, in at most {LONGEST_COMMENT} characters.")
    with desk.project.database.transaction():
        _decide(desk, photo, "returned")
        desk.project.database.execute(
            "INSERT INTO comments (photo, author, written_at, text, x, y)"
            " VALUES (?, ?, ?, ?, ?, ?)",
            *(photo.id, desk.person.name, time.time(), comment.strip(), *(spot or (None, None))),
        )


def comments(project: Project, photo: Photo) -> list[Comment]:
    rows = project.database.execute(
        "SELECT author, written_at, text, x, y FROM comments WHERE photo = ? ORDER BY id", photo.id
    )
    return [Comment(*row) for row in rows]


def second_opinion(desk: Desk, photo: Photo) -> Revision | None:
    """The blind second labelling, for a reviewer to settle once the first is handed in."""
    if photo.review == "open" or photo.settled:
        return None
    if not desk.person.is_at_least("reviewer") or desk.layer(photo) == "second":
        return None
    revision = desk.project.revisions.latest(photo, "second")
    return revision if revision.number else None


def next_to_review(desk: Desk, *, after: Photo | None = None) -> Photo | None:
    desk.person.require("reviewer")
    found = desk.project.catalog.select(
        "WHERE review = 'submitted' AND id != ?1 ORDER BY id < ?1, id LIMIT 1",
        after.id if after else 0,
    )
    return found[0] if found else None


def _decide(desk: Desk, photo: Photo, decision: Review) -> None:
    desk.person.require("reviewer")
    if desk.layer(photo) == "second":
        raise NotAllowed("Hand in your own labels for this photo before you review it.")
    desk.project.database.execute(
        "UPDATE photos SET review = ?1, settled = settled OR ?1 = 'approved' WHERE id = ?2",
        *(decision, photo.id),
    )
