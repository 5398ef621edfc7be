"""The test photos that a run got most wrong, with truth beside prediction."""

from typing import get_args

import streamlit as st
from markupsafe import Markup

from tonguelab.errors import NotFound
from tonguelab.runs import PhotoScore, Run
from tonguelab_apps.dashboard import markup
from tonguelab_apps.dashboard.pictures import Side, picture_address
from tonguelab_apps.dashboard.views.scores import metric_title, metric_value
from tonguelab_apps.server.studio import Visit
from tonguelab_apps.text import text

_COUNTS = (6, 20, 60)
_FIGURE = Markup(
    '<figure><a href="{0}" target="_blank"><img src="{0}" alt="{1}" loading="lazy"></a>'
    '<figcaption class="note">{1}</figcaption></figure>'
)
_CARD = Markup(
    '<article class="panel"><header><b>{name}</b><span class="note">{facts}</span>{link}</header>'
    '<div class="pair">{pictures}</div></article>'
)


def show(visit: Visit, run: Run) -> None:
    markup.heading(text("dashboard.worst"))
    ranked = sorted(run.photo_scores, key=lambda each: each.scores["iou"] or 0)
    if not ranked:
        markup.notice(text("dashboard.no_worst"))
        return
    markup.note(text("dashboard.worst_help"))
    count = _COUNTS[0]
    if len(ranked) > count:
        count = st.selectbox(text("dashboard.worst_count"), _COUNTS, key="count", width=260)
    cards = Markup().join(_card(visit, run, score) for score in ranked[:count])
    st.html(Markup('<div class="gallery" id="worst-photos">{}</div>').format(cards))


def _card(visit: Visit, run: Run, score: PhotoScore) -> Markup:
    facts = [f"{metric_title('iou', run.label)} {metric_value('iou', score.scores['iou'])}"]
    link = pictures = Markup()
    try:
        photo = visit.project.photo(score.photo)
    except NotFound:
        facts.append(text("dashboard.photo_gone"))
    else:
        link = markup.editor_link(text("dashboard.edit"), photo)
        pictures = Markup().join(
            _FIGURE.format(picture_address(visit, run, photo, side), text(f"dashboard.{side}"))
            for side in get_args(Side)
        )
        if photo.revision != score.revision:
            facts.append(text("dashboard.edited_since"))
    return _CARD.format(name=score.photo, facts=" · ".join(facts), link=link, pictures=pictures)
