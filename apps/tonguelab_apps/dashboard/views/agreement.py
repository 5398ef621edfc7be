"""How well people agree on the photos that two of them labelled."""

from collections.abc import Sequence
from statistics import fmean

import streamlit as st

from tonguelab.files import content_hash
from tonguelab.project import Project
from tonguelab.team.agreement import (
    MaskAgreement,
    Pair,
    attribute_agreement,
    mask_agreement,
    submitted_pairs,
)
from tonguelab_apps.dashboard import markup
from tonguelab_apps.text import text

TOLERANCE = 2  # pixels

Compared = tuple[Pair, str, MaskAgreement]  # with the label


def show(project: Project) -> None:
    markup.heading(text("dashboard.agreement"))
    if not (pairs := list(submitted_pairs(project))):
        markup.notice(text("dashboard.no_pairs"))
        return
    markup.note(text("dashboard.agreement_help", tolerance=TOLERANCE))
    with st.spinner(text("dashboard.comparing")):
        compared = [
            (pair, label, found)
            for pair in pairs
            for label, found in _compare(pair, _fingerprint(pair)).items()
        ]
    left, right = st.columns(2)
    with left:
        _show_labels(compared)
    with right:
        rows = [
            (name, *reversed(attribute_agreement(pairs, name)))
            for name in project.settings.attributes
        ]
        markup.table("attribute-agreement", _titles("attribute", "photos", "kappa"), rows)
    _show_photos(compared)


def _fingerprint(pair: Pair) -> str:
    labellings = pair.first.model_dump_json() + pair.second.model_dump_json()
    return content_hash(f"{pair.photo.size}{labellings}".encode())


@st.cache_data(max_entries=50_000, show_spinner=False)
def _compare(_pair: Pair, fingerprint: str) -> dict[str, MaskAgreement]:
    """Cached by `fingerprint` alone, so that a new submission costs one comparison."""
    return {
        label: found
        for label in _pair.first.done
        if (found := mask_agreement(_pair, label, tolerance=TOLERANCE))
    }


def _show_labels(compared: Sequence[Compared]) -> None:
    rows = []
    for label in sorted({label for _, label, _ in compared}):
        photos = [found for _, name, found in compared if name == label]
        # Two empty masks have an F1 of 1, which would let smooth tongues hide disputed cracks.
        scores = [(each.f1, each.kappa) for each in photos if each.kappa is not None]
        means = map(fmean, zip(*scores, strict=True)) if scores else (None, None)
        rows.append((label, len(photos), len(photos) - len(scores), *means))
    markup.table("label-agreement", _titles("label", "photos", "both_empty", "f1", "kappa"), rows)


def _show_photos(compared: Sequence[Compared]) -> None:
    markup.heading(text("dashboard.disagreements"))
    rows = [
        (
            pair.photo.name,
            label,
            ", ".join(pair.people),
            found.f1,
            found.kappa,
            text(f"dashboard.review_{pair.photo.review}"),
            markup.editor_link(text("dashboard.settle"), pair.photo),
        )
        for pair, label, found in sorted(compared, key=lambda each: each[2].f1)
    ]
    header = [*_titles("photo", "label", "labelled_by", "f1", "kappa", "review"), ""]
    markup.table("photo-agreement", header, rows)


def _titles(*keys: str) -> list[str]:
    return [text(f"dashboard.{key}") for key in keys]
