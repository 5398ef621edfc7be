"""Reading mask pictures, however they were saved, and turning their pixels into shapes."""

from typing import Any

import cv2
import numpy as np
from PIL import Image, ImageOps

from tonguelab.arrays import Mask
from tonguelab.errors import UnreadableFile
from tonguelab.formats.report import Report
from tonguelab.formats.source import Entry
from tonguelab.formats.turning import stored_size, turn_of, turn_pixels
from tonguelab.photos import open_image
from tonguelab.project import Photo
from tonguelab.shapes import Shape

VOID = 255  # VOC's value for "ignore"
MAX_PIECES = 100  # shapes per label and photo; the smallest pieces share the last one

_MOST_CLASSES = 32  # a loose picture with more values than this is taken for a photo


def read_binary(content: bytes) -> np.ndarray:
    """A one-label mask as 0, 1 and `VOID`."""
    with open_image(content) as image:
        ImageOps.exif_transpose(image, in_place=True)
        if image.mode == "1":
            return np.asarray(image).astype(np.uint8)
        values, levels = _values_and_levels(image)
        is_lossy = image.format in ("JPEG", "MPO")
    present = [int(value) for value in _distinct(values) if value]
    if len(present) <= 1 and not is_lossy:
        return (values > 0).astype(np.uint8)
    if present in ([], [1, VOID]):
        return values.astype(np.uint8)
    if (is_lossy or len(present) > 3) and _is_two_tone(levels):
        return (levels > levels.max() / 2).astype(np.uint8)
    raise UnreadableFile(
        f"not a mask of one label: it has {len(present)} different values besides 0. "
        "Masks of several labels need a VOC folder with class_names.txt"
    )


def looks_like_mask(content: bytes, *, expected: bool) -> bool:
    """`expected` says that its name suggests a mask, so that weaker signs will do."""
    with open_image(content) as image:
        if image.mode == "1":
            return True
        if image.mode.startswith("I"):  # 16-bit grey, which `convert` would clip at 255
            values = _distinct(np.asarray(image))
            return len(values) <= _MOST_CLASSES and (expected or not values[0])
        if colours := image.convert("RGB").getcolors(_MOST_CLASSES):
            found: list[Any] = [colour for _, colour in colours]
            if len(image.getbands()) == 1:
                return expected or image.mode == "P" or (0, 0, 0) in found
            is_pure = all(level in (0, 1, 128, 255) for colour in found for level in colour)
            is_drawn = (0, 0, 0) in found and (expected or (is_pure and len(found) > 1))
            return is_drawn or (expected and found == [(255, 255, 255)])
        red, green, blue = cv2.split(np.asarray(image.convert("RGB")))
    is_grey = max(cv2.absdiff(red, green).max(), cv2.absdiff(red, blue).max()) < 16
    return bool(is_grey) and _is_two_tone(green)


def fit_to_photo(values: np.ndarray, photo: Photo, file: Entry, report: Report) -> np.ndarray:
    """`values` at the photo's upright size."""
    turn = turn_of(photo)
    if turn and _same_proportions(values.shape, stored_size(photo.size, turn)):
        if _same_proportions(values.shape, photo.size):
            report.note(file, "taken as drawn on the upright photo, which has an EXIF rotation")
        else:
            report.note(file, "turned upright with its photo")
            values = turn_pixels(values, turn)
    if values.shape == photo.size:
        return values
    if not _same_proportions(values.shape, photo.size):
        raise UnreadableFile(describe_misfit(values.shape, photo))
    report.note(file, "resized to fit its photo")
    return cv2.resize(values, photo.size[::-1], interpolation=cv2.INTER_NEAREST_EXACT)


def describe_misfit(size: tuple[int, ...], photo: Photo) -> str:
    height, width = photo.size
    return f"made for {size[1]}×{size[0]} pixels, but {photo.name} has {width}×{height}"


def mask_shapes(mask: Mask, label: str) -> list[Shape]:
    """One shape for each connected piece."""
    left, top, width, height = cv2.boundingRect(mask.view(np.uint8))
    if not width:
        return []
    rest = mask[top : top + height, left : left + width].copy()
    _, numbers, boxes, _ = cv2.connectedComponentsWithStats(rest.view(np.uint8))
    largest = np.argsort(-boxes[1:, cv2.CC_STAT_AREA], kind="stable")[: MAX_PIECES - 1] + 1
    shapes = []
    for number in largest:
        x, y, w, h, _ = boxes[number]
        piece = numbers[y : y + h, x : x + w] == number
        rest[y : y + h, x : x + w] &= ~piece
        shapes.append(Shape.from_pixels(piece, label=label, left=left + x, top=top + y))
    if rest.any():
        shapes.append(Shape.from_pixels(rest, label=label, left=left, top=top))
    return shapes


def packed_colours(rgb: np.ndarray) -> np.ndarray:
    """Each colour as one number."""
    return rgb[..., 0].astype(np.int32) << 16 | rgb[..., 1].astype(np.int32) << 8 | rgb[..., 2]


def _values_and_levels(image: Image.Image) -> tuple[np.ndarray, np.ndarray]:
    """Per pixel, a number that tells the regions apart (0 is background), and the brightness."""
    if len(image.getbands()) == 1 and image.mode != "P":
        return np.asarray(image), np.asarray(image)
    rgba = np.asarray(image.convert("RGBA"))
    rgb, alpha = rgba[..., :3], rgba[..., 3]
    levels = np.maximum(np.maximum(rgb[..., 0], rgb[..., 1]), rgb[..., 2])
    if image.mode == "P":
        indices = np.asarray(image)
        # Editors order a palette as they like, so black is the background wherever it stands.
        is_reordered = levels[indices == 0].any() and not levels.all()
        if (
            not is_reordered
            and len(_distinct(indices)) <= 3
            and (indices.any() or not levels.any())
        ):
            return indices, levels
    if alpha.min() < alpha.max():  # painted on a transparent layer
        is_one_colour = len(_distinct(packed_colours(rgb[alpha == alpha.max()]))) == 1
        if is_one_colour:
            return alpha, alpha
    is_grey = (rgb[..., 0] == rgb[..., 1]).all() and (rgb[..., 0] == rgb[..., 2]).all()
    return levels if is_grey else packed_colours(rgb), levels


def _distinct(values: np.ndarray) -> np.ndarray:
    if values.dtype == np.uint8:  # counting is much faster than sorting
        return np.flatnonzero(cv2.calcHist([values], [0], None, [256], [0, 256]))
    return np.unique(values)


def _is_two_tone(levels: np.ndarray) -> bool:
    """Dark and bright, with tones between them only along edges, as JPEG and smoothing leave."""
    brightest = levels.max()
    between = (levels > 0.2 * brightest) & (levels < 0.8 * brightest)
    areas = cv2.erode(between.view(np.uint8), np.ones((5, 5), np.uint8))
    return bool(brightest >= 64 and between.mean() < 0.2 and areas.mean() < 0.002)


def _same_proportions(size: tuple[int, ...], other: tuple[int, ...]) -> bool:
    """Allowing for the smaller one's sides having been rounded."""
    return abs(size[0] * other[1] - size[1] * other[0]) <= max(*size, *other)
