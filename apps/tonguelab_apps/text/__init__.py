"""The catalogue of interface text: a folder per language, and in it a TOML file per page."""

import tomllib
from functools import cache
from importlib.resources import files


@cache
def catalogue() -> dict[str, str]:
    """Every text by its key, which is `<file>.<entry>`."""
    return {
        f"{page.name.removesuffix('.toml')}.{entry}": wording
        for page in files(__package__).joinpath("en").iterdir()
        for entry, wording in tomllib.loads(page.read_text(encoding="utf-8")).items()
    }


def text(key: str, **values: object) -> str:
    """Plain text, with `{name}` filled in. Escape it before it goes into HTML or Markdown."""
    return catalogue()[key].format(**values)
