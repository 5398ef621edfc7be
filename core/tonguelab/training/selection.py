"""Which photos a run learns from, and which it may be scored on."""

from collections.abc import Set

from tonguelab.attributes.answers import answered_photos
from tonguelab.errors import TongueLabError
from tonguelab.labels import ATTRIBUTES
from tonguelab.project import Photo, Project, Split
from tonguelab.project.splits import SHARES

Parts = dict[Split, list[Photo]]


def select_photos(project: Project, label: str, seen: Set[str]) -> tuple[Parts, list[str]]:
    """The parts, and notes for the user. `seen` is what the starting weights trained on."""
    ready = answered_photos(project) if label == ATTRIBUTES else project.ready_photos(label)
    parts: Parts = {split: [photo for photo in ready if photo.split == split] for split in SHARES}
    if not parts["train"]:
        cause = "only validation and test photos are" if ready else "no photo is"
        raise TongueLabError(
            f"There is nothing to train on: {cause} done for {label!r}. Label some photos and "
            "mark them done, or import photos with their masks."
        )
    notes = []
    seen_now = {*seen, *(photo.sha256 for photo in parts["train"])}
    for split in ("valid", "test"):
        unseen = [photo for photo in parts[split] if photo.sha256 not in seen_now]
        if left_out := len(parts[split]) - len(unseen):
            notes.append(
                f"{left_out} of the '{split}' photos are left out, because the model or its "
                "starting weights trained on the same file."
            )
        parts[split] = unseen
    if not parts["valid"] and (held := _held_out(parts["train"], seen)):
        parts["valid"] = [photo for photo in parts["train"] if photo.sha256 in held]
        parts["train"] = [photo for photo in parts["train"] if photo.sha256 not in held]
        notes.append(f"{len(parts['valid'])} of the training photos serve for validation instead.")
    return parts, notes


def _held_out(train: list[Photo], seen: Set[str]) -> set[str]:
    """Decided by each photo's own hash, so that more photos do not change the choice."""
    hashes = {photo.sha256 for photo in train}
    # By the hash's end: its beginning has already ordered the photos into their places.
    unseen = sorted(hashes - set(seen), key=lambda digest: digest[-8:])
    held = [digest for digest in unseen if int(digest[-8:], 16) < SHARES["valid"] * 16**8]
    return set((held or unseen[:1])[: len(hashes) // 2])
