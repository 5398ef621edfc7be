"""Text and tables. Streamlit's own read Markdown, so whatever a user wrote goes through these.

Every value is escaped unless it is `Markup`, which `Markup.format` builds safely.
"""

from collections.abc import Iterable, Sequence

import streamlit as st
from markupsafe import Markup

from tonguelab.project import Photo


def heading(title: str) -> None:
    st.html(Markup('<h2 class="title">{}</h2>').format(title))


def note(message: str) -> None:
    st.html(Markup('<p class="note">{}</p>').format(message))


def notice(*parts: str) -> None:
    """What stands in the place of something that cannot be shown."""
    st.html(Markup('<p class="panel">{}</p>').format(Markup(" ").join(parts)))


def table(name: str, header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    """`name` becomes the table's id."""
    body = joined("<tr>{}</tr>", (joined("<td>{}</td>", map(shown, row)) for row in rows))
    st.html(
        Markup(
            '<div class="panel scrolls"><table id="{}">'
            "<thead><tr>{}</tr></thead><tbody>{}</tbody></table></div>"
        ).format(name, joined("<th>{}</th>", header), body)
    )


def joined(template: str, values: Iterable[object]) -> Markup:
    return Markup().join(Markup(template).format(value) for value in values)


def shown(value: object) -> object:
    """A float is a score from 0 to 1, and None is one that does not exist."""
    if value is None:
        return "–"
    return f"{value:.3f}" if isinstance(value, float) else value


def link(title: str, address: str) -> Markup:
    return Markup('<a href="{}">{}</a>').format(address, title)


def editor_link(title: str, photo: Photo) -> Markup:
    return link(title, f"/annotate/?photo={photo.id}")
