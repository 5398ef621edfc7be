"""The brush and the eraser. They work on pixels, so what they touch becomes a `mask` shape."""

from collections.abc import Sequence

import numpy as np

from tonguelab.arrays import Mask, Size
from tonguelab.raster import Patch, shape_patch
from tonguelab.shapes import Shape


def brush(shapes: Sequence[Shape], stroke: Shape, size: Size) -> tuple[list[int], list[Shape]]:
    """Paint `stroke`, merged with the pixel shapes of its label that it touches.

    Returns the indices of the shapes that go, and what takes their place.
    """
    painted = shape_patch(stroke, size)
    touched = {
        index: patch
        for index, shape in enumerate(shapes)
        if shape.label == stroke.label
        and shape.shape_type == "mask"
        and _within(painted, patch := shape_patch(shape, size))[patch.pixels].any()
    }
    if not painted.pixels.any():
        return [], []
    canvas = np.zeros(size, dtype=bool)
    for patch in (painted, *touched.values()):
        patch.paint(canvas, True)
    like = shapes[min(touched)] if touched else stroke
    return list(touched), [Shape.from_pixels(canvas, **like.keys_but_geometry())]


def erase(shapes: Sequence[Shape], stroke: Shape, size: Size) -> tuple[list[int], list[Shape]]:
    """Take `stroke`'s pixels out of the shapes of its label. Returns the same as `brush`."""
    erased = shape_patch(stroke, size)
    gone, remains = [], []
    for index, shape in enumerate(shapes):
        if shape.label != stroke.label:
            continue
        patch = shape_patch(shape, size)
        kept = patch.pixels & ~_within(erased, patch)
        if not np.array_equal(kept, patch.pixels):
            gone.append(index)
            if kept.any():
                keys = shape.keys_but_geometry()
                remains.append(Shape.from_pixels(kept, left=patch.left, top=patch.top, **keys))
    return gone, remains


def _within(patch: Patch, frame: Patch) -> Mask:
    """The pixels of `patch` in the box of `frame`."""
    result = np.zeros_like(frame.pixels)
    down, across = patch.top - frame.top, patch.left - frame.left
    source = patch.pixels[max(-down, 0) :, max(-across, 0) :]
    target = result[max(down, 0) :, max(across, 0) :]
    height, width = np.minimum(source.shape, target.shape)
    target[:height, :width] = source[:height, :width]
    return result
