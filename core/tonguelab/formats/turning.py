"""Bringing labels upright that were drawn on a photo as it is stored, without its EXIF turn."""

import numpy as np

from tonguelab.arrays import Size
from tonguelab.photos import open_image, orientation
from tonguelab.project import Photo
from tonguelab.raster import shape_mask
from tonguelab.shapes import Shape

# For each EXIF orientation: swap the axes, then mirror x, then mirror y.
_STEPS = {
    2: (False, True, False), 3: (False, True, True), 4: (False, False, True),
    5: (True, False, False), 6: (True, True, False), 7: (True, True, True), 8: (True, False, True),
}  # fmt: skip
_INSIDE_PIXEL = 1e-3  # keeps a mirrored whole coordinate in the mirrored pixel


def turn_of(photo: Photo | bytes) -> int | None:
    """The EXIF orientation, or None for a photo that is stored upright."""
    with open_image(photo if isinstance(photo, bytes) else photo.path) as image:
        turn = orientation(image)
    return turn if turn in _STEPS else None


def stored_size(upright: Size, turn: int) -> Size:
    return upright[::-1] if _STEPS[turn][0] else upright


def turn_pixels(pixels: np.ndarray, turn: int) -> np.ndarray:
    swap, mirror_x, mirror_y = _STEPS[turn]
    pixels = pixels.T if swap else pixels
    return np.ascontiguousarray(pixels[:: -1 if mirror_y else 1, :: -1 if mirror_x else 1])


def turn_shape(shape: Shape, turn: int, upright: Size) -> Shape:
    if shape.shape_type == "mask":
        pixels = turn_pixels(shape_mask(shape, stored_size(upright, turn)), turn)
        if not pixels.any():
            return shape
        turned = Shape.from_pixels(pixels, label=shape.label)
        return shape.model_copy(update={"points": turned.points, "mask": turned.mask})
    swap, *mirrored = _STEPS[turn]
    points = np.array(shape.points)[:, :: -1 if swap else 1]
    points = np.where(mirrored, np.array(upright[::-1]) - _INSIDE_PIXEL - points, points)
    return shape.model_copy(update={"points": tuple(map(tuple, points.tolist()))})
