"""Everything that people have said about one photo, and its form as a Labelme file."""

import json
from collections import Counter
from typing import Annotated, Any, Self

from pydantic import BaseModel, ConfigDict, Field, ValidationError

from tonguelab.arrays import Size
from tonguelab.errors import UnreadableFile, describe_invalid
from tonguelab.shapes import Label, Shape

MAX_SHAPES = 10_000
OUR_KEY = "tonguelab"  # in a Labelme file, for what Labelme has no place for

_LABELME_VERSION = "5.5.0"  # the layout that we write; Labelme 5 to 7 read it
_OUR_FIELDS = {"done", "attributes", "subject", "tags", "unusable", "unsure"}
_LABELME_KEYS = {
    "version", "flags", "shapes", "imagePath", "imageData", "imageHeight", "imageWidth",
}  # fmt: skip


class Annotation(BaseModel):
    model_config = ConfigDict(frozen=True)

    shapes: Annotated[tuple[Shape, ...], Field(max_length=MAX_SHAPES)] = ()
    # A done label without shapes means "there is none"; otherwise nobody has looked yet.
    done: tuple[Label, ...] = ()
    attributes: dict[Label, tuple[Label, ...]] = {}
    subject: Annotated[str, Field(max_length=200)] = ""
    tags: tuple[Label, ...] = ()
    unusable: bool = False
    unsure: bool = False
    flags: dict[str, bool] = {}  # Labelme's photo-level flags
    other: dict[str, Any] = {}  # top-level keys that other tools wrote

    @classmethod
    def from_labelme(cls, document: Any) -> Self:
        """Read a parsed Labelme file."""
        if not isinstance(document, dict) or not isinstance(document.get("shapes"), list):
            raise UnreadableFile("not a Labelme file: it has no list of shapes")
        ours = document.get(OUR_KEY)
        other = {key: document[key] for key in document if key not in {*_LABELME_KEYS, OUR_KEY}}
        try:
            return cls.model_validate(
                (ours if isinstance(ours, dict) else {})
                | {"shapes": document["shapes"], "flags": document.get("flags") or {}}
                | {"other": other}
            )
        except ValidationError as error:
            raise UnreadableFile(describe_invalid(error.errors())) from error

    def to_labelme(self, *, photo_name: str, size: Size) -> dict[str, Any]:
        return {
            "version": _LABELME_VERSION,
            "flags": self.flags,
            "shapes": [shape.to_labelme() for shape in self.shapes],
            "imagePath": photo_name,
            "imageData": None,
            "imageHeight": size[0],
            "imageWidth": size[1],
            OUR_KEY: self.model_dump(mode="json", include=_OUR_FIELDS),
            **self.other,
        }

    def changed(self, **fields: Any) -> Self:
        """A checked copy with some fields replaced."""
        return self.model_validate(dict(self) | fields)

    @property
    def shape_counts(self) -> dict[str, int]:
        return dict(Counter(shape.label for shape in self.shapes))

    def of_label(self, label: str) -> tuple[Shape, ...]:
        return tuple(shape for shape in self.shapes if shape.label == label)


def parse_json(content: bytes | str) -> Any:
    try:
        return json.loads(content)
    except (ValueError, RecursionError) as error:
        raise UnreadableFile(f"not valid JSON ({error})") from error


def dump_json(document: Any) -> bytes:
    # Escaped to ASCII, because older Labelme reads files in the computer's own encoding.
    return json.dumps(document).encode()
