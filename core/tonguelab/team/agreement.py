"""How well two people agree on the photos that both labelled blind."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from tonguelab.annotation import Annotation
from tonguelab.evaluation.metrics import tolerant_f1
from tonguelab.project import Photo, Project
from tonguelab.raster import ignore_mask, label_mask


@dataclass(frozen=True, kw_only=True)
class Pair:
    photo: Photo
    people: tuple[str, str]
    first: Annotation
    second: Annotation


@dataclass(frozen=True, kw_only=True)
class MaskAgreement:
    f1: float
    kappa: float | None  # over pixels; None when both masks are empty


def submitted_pairs(project: Project) -> Iterator[Pair]:
    """Both labellings as they were handed in, whatever a reviewer has changed since."""
    rows = project.database.execute(
        "SELECT a.photo, a.person, b.person, min(a.submitted_revision), b.submitted_revision"
        " FROM work a JOIN work b USING (photo) WHERE a.layer = 'main' AND b.layer = 'second'"
        " AND a.submitted_at AND b.submitted_at AND a.photo IN (SELECT id FROM present_photos)"
        " GROUP BY a.photo"
    ).fetchall()
    for photo_id, first_person, second_person, first, second in rows:
        photo = project.catalog.get(photo_id)
        yield Pair(
            photo=photo,
            people=(first_person, second_person),
            first=project.revisions.get(photo, first).annotation,
            second=project.revisions.get(photo, second, "second").annotation,
        )


def mask_agreement(pair: Pair, label: str, *, tolerance: float = 2) -> MaskAgreement | None:
    """None unless both finished `label`. What either marked as ignored is left out."""
    if label not in pair.first.done or label not in pair.second.done:
        return None
    size = pair.photo.size
    counted = ~ignore_mask((*pair.first.shapes, *pair.second.shapes), size)
    first = label_mask(pair.first.shapes, label, size) & counted
    second = label_mask(pair.second.shapes, label, size) & counted
    total = max(int(np.count_nonzero(counted)), 1)
    a, b = np.count_nonzero(first) / total, np.count_nonzero(second) / total
    return MaskAgreement(
        f1=tolerant_f1(first, second, tolerance),
        kappa=_kappa(1 - np.count_nonzero(first ^ second) / total, a * b + (1 - a) * (1 - b)),
    )


def attribute_agreement(pairs: Sequence[Pair], attribute: str) -> tuple[float | None, int]:
    """Cohen's kappa, and the number of photos on which both people gave an answer."""
    answers = [
        (frozenset(first), frozenset(second))
        for pair in pairs
        if (first := pair.first.attributes.get(attribute))
        and (second := pair.second.attributes.get(attribute))
    ]
    if not answers:
        return None, 0
    count = len(answers)
    firsts, seconds = (Counter(side) for side in zip(*answers, strict=True))
    by_chance = sum(firsts[answer] * seconds[answer] for answer in firsts) / count**2
    return _kappa(sum(a == b for a, b in answers) / count, by_chance), count


def _kappa(observed: float, by_chance: float) -> float | None:
    return float((observed - by_chance) / (1 - by_chance)) if by_chance < 1 else None
