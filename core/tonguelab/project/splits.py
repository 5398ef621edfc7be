"""Giving photos their place in training, validation or test. A place is given once and kept."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

from tonguelab.project.catalog import Photo, Split
from tonguelab.project.database import Database

SHARES: dict[Split, float] = {"train": 0.7, "valid": 0.15, "test": 0.15}


def place_photos(database: Database, photos: Sequence[Photo]) -> list[Photo]:
    """`photos`, each with a split.

    Those without one fill whichever part is furthest below its share among `photos`, so that even
    three photos give all three parts. The order is by hash, which owes nothing to names or dates.
    Copies of one file stay together.
    """
    with database.transaction():
        rows = database.execute("SELECT id, sha256, split FROM photos WHERE split NOT NULL")
        placed: dict[int, Split] = {}
        by_hash: dict[str, Split] = {}
        for photo_id, digest, split in rows:
            placed[photo_id] = by_hash[digest] = split
        counts = Counter(placed[photo.id] for photo in photos if photo.id in placed)
        for photo in sorted(photos, key=lambda photo: photo.sha256):
            if photo.id not in placed:
                split = placed[photo.id] = by_hash.setdefault(photo.sha256, _neediest(counts))
                counts[split] += 1
                database.execute("UPDATE photos SET split = ? WHERE id = ?", split, photo.id)
    return [replace(photo, split=placed[photo.id]) for photo in photos]


def _neediest(counts: Counter[Split]) -> Split:
    return min(SHARES, key=lambda split: counts[split] / SHARES[split])
