"""`project.toml`: the format version, labels, attributes and choices of a project."""

import tomllib
from pathlib import Path
from typing import Annotated, Any, Self

import tomli_w
from pydantic import BaseModel, ConfigDict, Field, ValidationError, field_validator

from tonguelab.errors import TongueLabError, describe_invalid
from tonguelab.files import write_atomically
from tonguelab.labels import ATTRIBUTES, CRACK, RESERVED, TONGUE
from tonguelab.shapes import Label

FORMAT_VERSION = 1
MAX_LABELS = 254  # a VOC palette has 256 entries, less the background and "ignore"


class Attribute(BaseModel):
    """A photo-level question with a fixed set of answers."""

    model_config = ConfigDict(frozen=True)

    values: Annotated[tuple[Label, ...], Field(min_length=1)]
    multiple: bool = False


STARTER_ATTRIBUTES = {
    "fissure": Attribute(values=("none", "light", "severe")),
    "tooth_marks": Attribute(values=("none", "light", "severe")),
    "body_color": Attribute(values=("light", "regular", "dark")),
    "coating_color": Attribute(values=("white", "light_yellow", "yellow")),
}


class Settings(BaseModel):
    model_config = ConfigDict(frozen=True, extra="allow")

    format: int = FORMAT_VERSION
    labels: Annotated[tuple[Label, ...], Field(max_length=MAX_LABELS)] = (CRACK, TONGUE)
    tags: tuple[Label, ...] = ("open environment", "close-up")
    # The share of photos that two people label independently.
    double_share: Annotated[float, Field(ge=0, le=1)] = 0.0
    # A Hugging Face name, or the path of a `.pth` checkpoint.
    sam: str = "facebook/sam2.1-hiera-tiny"
    # For each label, the run that gives pre-labels; without an entry it is the newest.
    current_models: dict[str, str] = {}
    attributes: dict[Label, Attribute] = STARTER_ATTRIBUTES

    @field_validator("labels")
    @classmethod
    def _each_once(cls, labels: tuple[str, ...]) -> tuple[str, ...]:
        if ATTRIBUTES in labels:
            raise ValueError(f"'{ATTRIBUTES}' names the photo-level model; choose another label")
        return tuple(label for label in dict.fromkeys(labels) if label not in RESERVED)

    def changed(self, **fields: Any) -> Self:
        try:
            return self.model_validate(dict(self) | fields)
        except ValidationError as error:
            raise TongueLabError(describe_invalid(error.errors())) from error


def read_settings(path: Path) -> Settings:
    try:
        document = tomllib.loads(path.read_text(encoding="utf-8-sig"))
        if document.get("format", FORMAT_VERSION) != FORMAT_VERSION:
            raise TongueLabError(
                f"{path} has format {document['format']}, and this TongueLab reads format "
                f"{FORMAT_VERSION}. Upgrade TongueLab to open it."
            )
        return Settings.model_validate(document)
    except ValidationError as error:
        raise TongueLabError(f"{path}: {describe_invalid(error.errors())}") from error
    except ValueError as error:
        raise TongueLabError(f"{path} is not valid TOML in UTF-8: {error}") from error


def write_settings(path: Path, settings: Settings) -> None:
    write_atomically(path, tomli_w.dumps(settings.model_dump(mode="json")).encode())
