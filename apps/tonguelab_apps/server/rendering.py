"""HTML that the server renders: the plain pages and the navigation bar that all pages share."""

from pathlib import Path

from jinja2 import Environment, FileSystemLoader

from tonguelab.team.people import SOLE_USER
from tonguelab_apps.server.studio import Visit
from tonguelab_apps.text import text

STATIC = Path(__file__).parents[1] / "static"

_templates = Environment(
    loader=FileSystemLoader([STATIC.parent / "templates", STATIC]), autoescape=True
)
_templates.globals["text"] = text


def render(template: str, **values: object) -> str:
    return _templates.get_template(template).render(sole_user=SOLE_USER, **values)


def navigation(visit: Visit, page: str) -> str:
    """The bar, with its own styles. `page` is the one to mark, such as "demo"."""
    return render("navigation.html", visit=visit, page=page)
