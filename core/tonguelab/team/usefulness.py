"""Which photos are worth labelling first: those that the model doubts and that look new."""

from collections.abc import Callable
from contextlib import suppress

import cv2
import numpy as np

from tonguelab.assist.prelabels import Prelabels
from tonguelab.errors import TongueLabError
from tonguelab.photos import load_photo
from tonguelab.project import Photo, Project
from tonguelab.project.catalog import is_done

# A round looks at this many waiting photos and as many finished ones, whatever the project's size.
POOL = 300
_LOOK_SIDE = 8
_DECODED_SIDE = 768


def rank_photos(project: Project, label: str, *, pause: Callable[[], None] = lambda: None) -> None:
    """Set the order in which "Next" hands out photos. `pause` is called before each photo."""
    done = is_done("?")
    # By hash, for a sample that owes nothing to names or dates.
    pool = "AND NOT unusable ORDER BY sha256 LIMIT ?"
    waiting = project.catalog.select(f"WHERE NOT {done} {pool}", label, POOL)
    finished = project.catalog.select(f"WHERE {done} {pool}", label, POOL) if waiting else []
    looks: dict[int, np.ndarray] = {}
    doubts: dict[int, float] = {}

    def look_at(photo: Photo, *, ask_model: bool) -> None:
        pause()
        with suppress(TongueLabError):  # a damaged photo or model is reported where it is used
            rgb = load_photo(photo.path, at_least=_DECODED_SIDE if ask_model else _LOOK_SIDE)
            small = cv2.resize(rgb, (_LOOK_SIDE, _LOOK_SIDE), interpolation=cv2.INTER_AREA)
            looks[photo.id] = cv2.cvtColor(small, cv2.COLOR_RGB2LAB).ravel().astype(float)
            if ask_model:
                doubts[photo.id] = Prelabels(project, rgb).uncertainty(label) or 0

    for photo in waiting:
        look_at(photo, ask_model=True)
    for photo in finished:
        look_at(photo, ask_model=False)
    if not doubts:
        return
    ids = list(doubts)
    order = most_useful_first(
        np.array([looks[photo_id] for photo_id in ids]),
        np.array(list(doubts.values())),
        known=[look for photo_id, look in looks.items() if photo_id not in doubts],
    )
    with project.database.transaction():
        project.database.execute("UPDATE photos SET priority = 0 WHERE priority > 0")
        for priority, index in enumerate(reversed(order), start=1):
            project.database.execute(
                "UPDATE photos SET priority = ? WHERE id = ?", priority, ids[index]
            )


def most_useful_first(
    looks: np.ndarray, doubts: np.ndarray, *, known: list[np.ndarray]
) -> list[int]:
    """Greedily, by doubt times the distance to everything labelled or chosen so far."""
    # The constant keeps the order by looks alone where there is no model to have doubts.
    weights = doubts + 0.1 * (doubts.max() or 1)
    novelty = np.full(len(looks), np.linalg.norm(np.ptp(looks, axis=0)) + 1)
    for look in known:
        novelty = np.minimum(novelty, np.linalg.norm(looks - look, axis=1))
    order: list[int] = []
    for _ in looks:
        scores = novelty * weights
        scores[order] = -1
        order.append(int(scores.argmax()))
        novelty = np.minimum(novelty, np.linalg.norm(looks - looks[order[-1]], axis=1))
    return order
