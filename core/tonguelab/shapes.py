"""Shapes, in Labelme's own terms, so that one model serves files, pages and programs."""

import base64
import binascii
from collections.abc import Sequence
from typing import Annotated, Any, Literal, Self

import numpy as np
from pydantic import BaseModel, ConfigDict, Field, field_validator, model_validator

from tonguelab.arrays import Mask, Point, Size
from tonguelab.errors import UnreadableFile
from tonguelab.labels import CRACK
from tonguelab.photos import encode_image, open_image

ShapeType = Literal[
    "polygon", "linestrip", "line", "rectangle", "oriented_rectangle", "circle", "point", "points",
    "mask",
]  # fmt: skip

MAX_VERTICES = 100_000
MAX_STROKE_WIDTH = 1000
LABELME_LINE_WIDTH = 10

Coordinate = Annotated[float, Field(ge=-100_000, le=100_000)]
Width = Annotated[float, Field(gt=0, le=MAX_STROKE_WIDTH)]
Label = Annotated[str, Field(min_length=1, max_length=100)]

_POINT_COUNTS = {
    "line": 2, "rectangle": 2, "circle": 2, "mask": 2, "point": 1, "oriented_rectangle": 4,
}  # fmt: skip


class Shape(BaseModel):
    """One entry of a Labelme file's `shapes`. Keys that we do not know are kept."""

    model_config = ConfigDict(frozen=True, extra="allow")

    label: Label
    points: Annotated[tuple[tuple[Coordinate, Coordinate], ...], Field(max_length=MAX_VERTICES)]
    shape_type: ShapeType = "polygon"
    group_id: int | None = None
    description: str | None = ""
    flags: dict[str, bool] = {}
    mask: str | None = None  # base64 0/1 PNG between the two inclusive corners in `points`
    width: Width | None = None
    widths: tuple[Width, ...] | None = None
    author: str | None = None  # a person, or "model:<name>"

    @field_validator("shape_type", "flags", mode="before")
    @classmethod
    def _null_means_default(cls, value: Any, info: Any) -> Any:
        return cls.model_fields[info.field_name].get_default() if value is None else value

    @model_validator(mode="after")
    def _fits_its_type(self) -> Self:
        needed = _POINT_COUNTS.get(self.shape_type, len(self.points))
        if len(self.points) != needed:
            raise ValueError(f"a {self.shape_type} has {needed} points, not {len(self.points)}")
        if self.shape_type == "mask":
            try:
                with open_image(base64.b64decode(self.mask or "")) as image:
                    image.load()
            except (UnreadableFile, binascii.Error) as error:
                raise ValueError(f"its mask is unreadable: {error}") from error
        return self

    @classmethod
    def from_pixels(
        cls, pixels: Mask, *, label: str, left: int = 0, top: int = 0, **keys: Any
    ) -> Self:
        """A `mask` shape that holds exactly these pixels, of which one at least must be set."""
        rows, columns = np.flatnonzero(pixels.any(axis=1)), np.flatnonzero(pixels.any(axis=0))
        cropped = pixels[rows[0] : rows[-1] + 1, columns[0] : columns[-1] + 1]
        return cls(
            label=label,
            shape_type="mask",
            points=((left + columns[0], top + rows[0]), (left + columns[-1], top + rows[-1])),
            mask=base64.b64encode(encode_image(cropped.astype(np.uint8), "PNG")).decode(),
            **keys,
        )

    def pixels(self) -> Mask:
        """A `mask` shape's pixels, from its first corner on."""
        with open_image(base64.b64decode(self.mask or "")) as image:
            values = np.asarray(image)
        return values > 0 if values.ndim == 2 else values[..., 0] > 0

    def vertex_widths(self) -> tuple[float, ...] | None:
        """A stroke's width at each point. None for other shapes and for lines without a width."""
        if self.shape_type not in ("linestrip", "line"):
            return None
        if self.widths and len(self.widths) == len(self.points):
            return self.widths
        # An edit in Labelme adds or removes points without touching `widths`.
        return (self.width,) * len(self.points) if self.width else None

    def keys_but_geometry(self) -> dict[str, Any]:
        """What carries over when the same thing is given another form."""
        return self.model_dump(exclude={"points", "shape_type", "mask", "width", "widths"})

    def to_labelme(self) -> dict[str, Any]:
        unused = {key for key in ("width", "widths", "author") if getattr(self, key) is None}
        return self.model_dump(mode="json", exclude=unused)


class Stroke:
    """A centre line with a width at each vertex: how a crack is labelled."""

    def __init__(self, points: Sequence[Point] | np.ndarray, widths: Sequence[float] | np.ndarray):
        self.points = np.asarray(points, dtype=np.float64).reshape(-1, 2)
        self.widths = np.asarray(widths, dtype=np.float64)

    @classmethod
    def of(cls, line: Shape) -> Self:
        return cls(line.points, line.vertex_widths() or [LABELME_LINE_WIDTH] * len(line.points))

    def to_shape(self, label: str = CRACK, **keys: Any) -> Shape:
        widths = self.widths.clip(1, MAX_STROKE_WIDTH).round(2)
        return Shape(
            label=label,
            shape_type="linestrip",
            points=self.points.round(2).tolist(),
            width=round(float(np.median(widths)), 2),
            widths=widths.tolist(),
            **keys,
        )

    def mask(self, size: Size) -> Mask:
        """The pixels that this stroke covers in a photo of `(height, width)`."""
        from tonguelab.raster import shape_mask

        return shape_mask(self.to_shape(), size)
