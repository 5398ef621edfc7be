"""One person's work in a project: which photo comes next, and whose labels they see."""

import time
from dataclasses import dataclass

from tonguelab.annotation import Annotation
from tonguelab.errors import EditConflict
from tonguelab.project import Photo, Project, Revision
from tonguelab.project.catalog import is_done
from tonguelab.project.revisions import Layer
from tonguelab.team.people import Person

HOLD_SECONDS = 30 * 60
LONGEST_COUNTED_PAUSE = 120  # seconds; a longer gap between two edits is a break

# Conditions on a row of `photos`. ?1 is the person, ?2 the time, ?3 the share labelled twice.
_OTHERS_WORK = "SELECT 1 FROM work WHERE photo = photos.id AND person != ?1"
_OTHERS_HOLD = "SELECT 1 FROM holds WHERE photo = photos.id AND person != ?1 AND expires_at > ?2"
_MY_WORK = "SELECT 1 FROM work WHERE photo = photos.id AND person = ?1"
_MY_HOLD = "SELECT 1 FROM holds WHERE photo = photos.id AND person = ?1 AND expires_at > ?2"
# Every n-th photo, which meets the share exactly even in a small project.
_TWICE = "NOT settled AND CAST(id * ?3 AS INTEGER) > CAST((id - 1) * ?3 AS INTEGER)"
_FREE_FOR_SECOND = f"""{_TWICE} AND NOT unusable
    AND NOT EXISTS ({_MY_WORK} AND layer = 'main')
    AND NOT EXISTS ({_OTHERS_WORK} AND layer = 'second' AND edited)
    AND NOT EXISTS ({_OTHERS_HOLD} AND layer = 'second')"""
_FIRST_IS_TAKEN = f"""(EXISTS ({_OTHERS_WORK} AND layer = 'main' AND edited)
    OR EXISTS ({_OTHERS_HOLD} AND layer = 'main'))"""


@dataclass(frozen=True)
class Desk:
    project: Project
    person: Person

    def layer(self, photo: Photo) -> Layer:
        """The labels that this person may see and edit: the photo's own, or a second opinion."""
        if photo.settled:
            return "main"
        reviews = self.person.is_at_least("reviewer")
        mine = self.project.database.execute(
            "SELECT * FROM work WHERE photo = ? AND person = ?", photo.id, self.person.name
        ).fetchone()
        if mine and mine["edited"]:
            return "main" if reviews and mine["submitted_at"] else mine["layer"]
        # Reviewers must be able to open anything, so only "Next" makes one a second annotator.
        handed = f"AND EXISTS ({_MY_HOLD} AND layer = 'second')" if reviews else ""
        blind = self._holds(photo, f"{_FREE_FOR_SECOND} AND {_FIRST_IS_TAKEN} {handed}")
        return "second" if blind else "main"

    def is_blind(self, photo: Photo) -> bool:
        """Whether the photo is labelled twice, and so without any model's help."""
        return self._holds(photo, _TWICE) or self.layer(photo) == "second"

    def open(self, photo: Photo) -> tuple[Layer, Revision]:
        with self.project.database.transaction():
            layer = self.layer(photo)
            revision = self.project.revisions.latest(photo, layer)
            self._touch(photo, layer, edited=False)
        return layer, revision

    def save(self, photo: Photo, annotation: Annotation, *, base: int, layer: Layer) -> Revision:
        """Save an edit that began at revision `base` of `layer`."""
        with self.project.database.transaction():
            if self.layer(photo) != layer:
                raise EditConflict(f"Someone else has taken {photo.name} meanwhile.")
            saved = self.project.save(
                photo, annotation, author=self.person.name, base=base, layer=layer
            )
            self._touch(photo, layer, edited=True)
        return saved

    def submit(self, photo: Photo) -> None:
        """Hand the photo in for review."""
        database = self.project.database
        with database.transaction():
            layer = self.layer(photo)
            self._touch(photo, layer, edited=True)
            # Agreement is measured on what people handed in before a reviewer spoke.
            database.execute(
                "UPDATE work SET submitted_revision = ?, submitted_at = ?"
                " WHERE photo = ? AND person = ? AND layer = ? AND (submitted_at IS NULL"
                " OR NOT EXISTS (SELECT 1 FROM comments WHERE photo = work.photo))",
                *(self.project.revisions.latest(photo, layer).number, time.time()),
                *(photo.id, self.person.name, layer),
            )
            database.execute("DELETE FROM holds WHERE photo = ? AND layer = ?", photo.id, layer)
            if layer == "main":
                database.execute(
                    "UPDATE photos SET review = 'submitted' WHERE id = ? AND review != 'approved'",
                    photo.id,
                )

    def take_next(
        self, label: str, *, after: Photo | None = None, ahead: bool = False
    ) -> Photo | None:
        """Reserve the most useful photo that needs `label` and that nobody else has in hand.

        Asking again gives the same photo until it has been opened. `ahead` says that the page is
        only getting ready, which must not turn a reviewer into the photo's second annotator.
        """
        undone = f"""NOT unusable AND review != 'returned'
            AND NOT {is_done("?5")}
            AND NOT EXISTS ({_OTHERS_HOLD} AND layer = 'main')
            AND NOT EXISTS ({_MY_WORK} AND layer = 'second')"""
        unseen = f"NOT EXISTS ({_MY_WORK})"
        held = "id IN (SELECT photo FROM holds WHERE person = ?1 AND expires_at > ?2)"
        second = f"""review = 'submitted' AND {_FREE_FOR_SECOND}
            AND EXISTS ({_OTHERS_WORK} AND layer = 'main' AND submitted_at)"""
        longest_ago = "(SELECT touched_at FROM work WHERE photo = photos.id AND person = ?1)"
        last_comment = "(SELECT max(written_at) FROM comments WHERE photo = photos.id)"
        # Imported labels have no author to go back to, so anyone may see to them.
        returned = f"""review = 'returned' AND (EXISTS ({_MY_WORK} AND layer = 'main' AND edited)
            OR NOT {_FIRST_IS_TAKEN})"""
        wishes: list[tuple[Layer, str, str]] = [
            ("main", f"{returned} AND {longest_ago} < {last_comment}", "id"),
            ("main", f"id IN (SELECT photo FROM corrections) AND {undone} AND {unseen}", "id"),
            ("main", f"{held} AND {undone} AND {unseen}", "id"),
            ("second", f"{second} AND {unseen}", "id"),
            ("main", f"{undone} AND {unseen}", "priority DESC, id"),
            # What this person skipped or left unfinished comes round again last.
            ("main", returned, longest_ago),
            ("second", f"{second} AND NOT EXISTS ({_MY_WORK} AND submitted_at)", longest_ago),
            ("main", undone, longest_ago),
        ]
        with self.project.database.transaction():
            for layer, condition, order in wishes:
                clause = f"{condition} AND id != ?4 ORDER BY {order}"
                while photo := self._first(clause, after.id if after else 0, label):
                    if not photo.path.exists():
                        self.project.catalog.note_missing(photo.name)
                        continue
                    self._release_untouched(keep=after)
                    if not (ahead and layer == "second" and self.person.is_at_least("reviewer")):
                        self._hold(photo, layer)
                    return photo
        return None

    def _holds(self, photo: Photo, condition: str) -> bool:
        return self._first(f"id = ?4 AND {condition}", photo.id) is not None

    def _first(self, clause: str, photo_id: int, label: str = "") -> Photo | None:
        share = self.project.settings.double_share
        # SQLite wants as many values as the highest number used, so ?5 always appears.
        found = self.project.catalog.select(
            f"WHERE ?5 NOT NULL AND {clause} LIMIT 1",
            *(self.person.name, time.time(), share, photo_id, label),
        )
        return found[0] if found else None

    def _touch(self, photo: Photo, layer: Layer, *, edited: bool) -> None:
        with self.project.database.transaction():
            self.project.database.execute(
                "INSERT INTO work (photo, person, layer, touched_at, edited)"
                " VALUES (?1, ?2, ?3, ?4, ?5) ON CONFLICT DO UPDATE SET"
                " seconds = seconds + ?5 * min(?4 - touched_at, ?6), touched_at = ?4,"
                " layer = iif(edited, layer, ?3), edited = edited OR ?5",
                *(photo.id, self.person.name, layer, time.time(), edited, LONGEST_COUNTED_PAUSE),
            )
            self._hold(photo, layer)

    def _hold(self, photo: Photo, layer: Layer) -> None:
        now = time.time()
        self.project.database.execute(
            "INSERT INTO holds VALUES (?1, ?2, ?3, ?4) ON CONFLICT DO UPDATE"
            " SET person = ?3, expires_at = ?4 WHERE person = ?3 OR expires_at < ?5",
            *(photo.id, layer, self.person.name, now + HOLD_SECONDS, now),
        )

    def _release_untouched(self, *, keep: Photo | None) -> None:
        """Photos that were only looked at go back to the others."""
        self.project.database.execute(
            "DELETE FROM holds WHERE person = ?1 AND photo != ?2 AND NOT EXISTS"
            " (SELECT 1 FROM work WHERE photo = holds.photo AND person = ?1 AND edited)",
            *(self.person.name, keep.id if keep else 0),
        )
