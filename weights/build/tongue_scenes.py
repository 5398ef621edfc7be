"""Turning a studio photo into what any camera might see: near or far, lit anyhow, or no tongue."""

import cv2
import numpy as np
from numpy.random import Generator
from tongue_backdrops import SIDE, backdrops, clouds, draw_head, draw_lips

_LUMA = np.array([0.299, 0.587, 0.114])
_COATINGS = (
    (235, 230, 225),
    (200, 180, 90),
    (120, 85, 45),
    (55, 45, 45),
    (130, 90, 150),
    (200, 50, 60),
)

Box = tuple[np.ndarray, np.ndarray]  # the tongue's centre and size, as (x, y)


def scene(rgb: np.ndarray, truth: np.ndarray, rng: Generator) -> tuple[np.ndarray, np.ndarray]:
    side, mask = len(rgb), np.ascontiguousarray(truth[..., 0])
    left, top, width, height = cv2.boundingRect(mask)
    box = (np.array([left + width / 2, top + height / 2]), np.array([width, height], float))
    if (kind := rng.random()) < 0.07:
        return _photographed(_backdrop(side, rng), rng), np.zeros_like(truth)
    if kind < 0.13 and side - top - height > 50:  # only the chin
        chin = rgb[top + height + 4 :, left : left + width]
        return _photographed(cv2.resize(chin, (side, side)), rng), np.zeros_like(truth)
    if rng.random() < 0.25:
        rgb = _other_skin(rgb, mask, rng)
    if kind < 0.18:
        rgb, truth = _without_tongue(rgb, mask, box, rng), np.zeros_like(truth)
    else:
        if rng.random() < 0.3:
            rgb = _coated(rgb, mask, box, rng)
        if rng.random() < 0.25:
            rgb = _against_clothes(rgb, mask, box, rng)
    rgb, truth = _framed(rgb, truth, box, rng)
    return _photographed(rgb, rng), truth


def _mixed(under: np.ndarray, over: np.ndarray, cover: np.ndarray) -> np.ndarray:
    cover = cover.astype(np.float32, copy=False)
    return cv2.blendLinear(over, under, cover, 1 - cover)


def _plain(side: int, colour: np.ndarray) -> np.ndarray:
    return cv2.resize(np.clip(colour, 0, 255).astype(np.uint8).reshape(1, 1, 3), (side, side))


def _soft(mask: np.ndarray, width: int = 3) -> np.ndarray:
    return cv2.blur(mask, (width, width)).astype(np.float32) / 255


def _backdrop(side: int, rng: Generator) -> np.ndarray:
    picture = backdrops()[rng.integers(len(backdrops()))]
    angle = rng.choice([0, rng.uniform(0, 360)])
    matrix = cv2.getRotationMatrix2D((SIDE / 2, SIDE / 2), angle, rng.uniform(0.6, 1.4))
    matrix[:, 2] = matrix[:, 2] + (side - SIDE) / 2 + rng.uniform(-50, 50, 2)
    return cv2.warpAffine(picture, matrix, (side, side), borderMode=cv2.BORDER_REFLECT)


def _skin_colour(rgb: np.ndarray, box: Box) -> np.ndarray:
    """From beside the tongue's tip."""
    spots = box[0] + box[1] * [[-0.5, 0.45], [0.5, 0.45], [-0.6, 0.1], [0.6, 0.1], [0, 0.58]]
    x, y = spots.astype(int).clip(0, len(rgb) - 1).T
    return np.median(rgb[y, x], axis=0)


def _other_skin(rgb: np.ndarray, mask: np.ndarray, rng: Generator) -> np.ndarray:
    gain = np.exp(rng.uniform(-1.1, 0.35) * np.array([1, 1.1, 1.2]) + rng.normal(0, 0.05, 3))
    skin = cv2.transform(rgb, np.diag(gain))
    if rng.random() < 0.3:  # a beard
        hairs = cv2.resize(rng.random((50, 170), np.float32), mask.shape)
        hairs *= (1 - 3 * _soft(mask, 31)).clip(0, 1)
        skin = _mixed(skin, _plain(len(rgb), np.full(3, rng.choice([10, 40, 190]))), hairs)
    return _mixed(skin, rgb, _soft(mask))


def _coated(rgb: np.ndarray, mask: np.ndarray, box: Box, rng: Generator) -> np.ndarray:
    """Thick coatings, stains, patches and deep cracks, which the studio photos seldom show."""
    side = len(rgb)
    colour = np.array(_COATINGS[rng.integers(len(_COATINGS))]) + rng.normal(0, 12, 3)
    tinted = cv2.transform(rgb, np.outer(colour, _LUMA) / 165)
    patches = clouds(rng, int(rng.integers(3, 12)), side)
    patches += rng.uniform(0, 0.6) * (clouds(rng, int(rng.integers(30, 130)), side) - 0.5)
    cover = ((patches - rng.uniform(0.1, 0.6)) * rng.uniform(2, 10)).clip(0, rng.uniform(0.5, 1))
    cover *= (2 * _soft(mask, int(rng.integers(5, 50))) - 1).clip(0, 1)
    rgb = _mixed(rgb, tinted, cover * _soft(mask))
    grooves = np.zeros_like(mask)
    for _ in range(rng.choice([0, 0, 1, 3, 10])):
        steps = rng.normal(0, 0.015, (8, 2)) + rng.normal(0, (0.015, 0.05))
        points = box[0] + box[1] * (rng.normal(0, 0.15, 2) + steps.cumsum(axis=0))
        cv2.polylines(grooves, [points.astype(np.int32)], False, 255, int(rng.integers(1, 4)))
    return _mixed(rgb, cv2.transform(rgb, np.diag([0.55, 0.3, 0.3])), _soft(grooves & mask))


def _against_clothes(rgb: np.ndarray, mask: np.ndarray, box: Box, rng: Generator) -> np.ndarray:
    """The tongue reaches beyond the chin."""
    face = mask.copy()
    centre = box[0] + box[1] * (rng.uniform(-0.2, 0.2), rng.uniform(-0.8, -0.2))
    cv2.ellipse(face, (centre.tolist(), (box[1] * rng.uniform(1, 1.8, 2)).tolist(), 0), 255, -1)
    return _mixed(_backdrop(len(rgb), rng), rgb, _soft(face))


def _without_tongue(rgb: np.ndarray, mask: np.ndarray, box: Box, rng: Generator) -> np.ndarray:
    side, skin = len(rgb), _skin_colour(rgb, box)
    top, bottom = box[0][1] - box[1][1] / 2, box[0][1] + box[1][1] / 2
    if (kind := rng.random()) < 0.2:  # an open, dark mouth
        dark = _plain(side, skin * rng.uniform(0.03, 0.25))
        return _mixed(rgb, dark, _soft(cv2.dilate(mask, np.ones((9, 9))), 7))
    if kind < 0.6:  # closed: what is left of the tongue passes for a lower lip
        lip = box[1][0] * rng.uniform(0.04, 0.17)
        rows = np.interp(np.arange(side), (0, top, top + lip, side), (0, top, bottom, side))
        return cv2.blur(rgb[rows.astype(int).clip(0, side - 1)], (1, 3))
    small, hole = (cv2.resize(each, (32, 32), interpolation=cv2.INTER_AREA) for each in (rgb, mask))
    filled = cv2.inpaint(small, cv2.dilate(hole, np.ones((5, 5))), 2, cv2.INPAINT_TELEA)
    filled = cv2.resize(cv2.blur(filled, (3, 3)), mask.shape)
    if rng.random() < 0.8:
        draw_lips(filled, box[0], box[1][0] * rng.uniform(0.8, 1.1), skin * 1.1, rng)
    # The tongue's own grain, so that texture alone does not make a tongue.
    grain = cv2.subtract(rgb, cv2.blur(rgb, (5, 5)), dtype=cv2.CV_16S)
    filled = cv2.addWeighted(cv2.blur(filled, (3, 3)), 1, grain, rng.random(), 0, dtype=cv2.CV_8U)
    return _mixed(rgb, filled, _soft(cv2.dilate(mask, np.ones((21, 21))), 13))


def _framed(
    rgb: np.ndarray, truth: np.ndarray, box: Box, rng: Generator
) -> tuple[np.ndarray, np.ndarray]:
    side, (centre, size) = len(rgb), box
    low, high = [(0.9, 1.3), (0.5, 0.9), (0.25, 0.5), (0.06, 0.25)][
        rng.choice(4, p=(0.22, 0.48, 0.17, 0.13))
    ]
    share = np.exp(rng.uniform(np.log(low), np.log(high)))
    squared = rng.uniform(0.4, 1) if share > 0.5 else rng.random()  # as a crop to its box does
    extent = side * share * (size / np.sqrt(size.prod())) ** (1 - squared)
    stretch = np.exp(rng.normal(0, 0.06 if share > 0.5 else 0.17))
    scale = extent / size * (stretch * rng.choice([-1, 1]), 1 / stretch)
    angle = rng.uniform(-180, 180) if rng.random() < 0.3 else rng.normal(0, 7)
    linear = cv2.getRotationMatrix2D((0, 0), angle, 1)[:, :2] * scale
    place = side * (0.5 + rng.uniform(-1, 1, 2) * max(0.09, (1 - share) / 2 - 0.05))
    matrix = np.column_stack([linear, place - linear @ centre])

    def moved(pixels: np.ndarray, border: int = cv2.BORDER_CONSTANT) -> np.ndarray:
        if (shrink := round(1 / abs(scale).max())) > 1:
            pixels = cv2.blur(pixels, (shrink | 1, shrink | 1))
        return cv2.warpAffine(pixels, matrix, (side, side), borderMode=border)

    truth_there = cv2.warpAffine(truth, matrix, (side, side))
    if (kind := rng.random()) < 0.15:
        around = _plain(side, np.full(3, rng.choice([0, 255, rng.uniform(0, 255)])))
    else:
        around = _backdrop(side, rng)
    cover: np.ndarray = np.full((side, side), 255, np.uint8)
    if kind > 0.45:  # the photo fades into a drawn head
        draw_head(
            around,
            place - (0, 0.3 * extent[1]),
            extent[0] * rng.uniform(0.9, 1.3),
            _skin_colour(rgb, box),
            rng,
        )
        around = cv2.blur(around, (1 + 2 * int(share * 8),) * 2)
        cover[:] = 0
        cv2.ellipse(cover, (centre.tolist(), (size * rng.uniform(1.4, 2.2)).tolist(), 0), 255, -1)
        cover[:10] = cover[-10:] = cover[:, :10] = cover[:, -10:] = 0
        cover = cv2.blur(cover, (21, 21))
    cover = np.maximum(moved(cover), truth_there[..., 0]).astype(np.float32) / 255
    return _mixed(around, moved(rgb, cv2.BORDER_REPLICATE), cover), truth_there


def _photographed(rgb: np.ndarray, rng: Generator) -> np.ndarray:
    side, strength = len(rgb), rng.choice([0.3, 1, 1.7])
    if rng.random() < 0.4:  # uneven light, or a hard shadow such as the upper lip's
        field = clouds(rng, int(rng.integers(2, 5)), side)
        if rng.random() < 0.5:
            field = 0.2 * field + np.linspace(0.9, -0.1, side, dtype=np.float32)[:, None]
        shade = ((field - rng.uniform(0.3, 0.8)) * np.exp(rng.uniform(0.3, 4))).clip(0, 1)
        darker = np.diag(rng.uniform(0.25, 0.8) * rng.uniform(0.9, 1.1, 3))
        rgb = _mixed(rgb, cv2.transform(rgb, darker), shade)
    saturation = np.exp(rng.normal(0, 0.25 * strength)) * (rng.random() > 0.02)
    mix = saturation * np.eye(3) + (1 - saturation) * _LUMA
    gains = np.exp(rng.normal(0, 0.1 * strength, (3, 1)) + rng.normal(0, 0.2 * strength))
    brightest = gains.mean() * np.percentile(rgb[::16, ::16, 1], 85)
    rgb = cv2.transform(rgb, gains * min(1, 225 / (1 + brightest)) * mix)
    levels = np.linspace(0, 1, 256) ** np.exp(rng.normal(0, 0.18 * strength))
    levels = 0.5 + (levels - 0.5) * np.exp(rng.normal(0, 0.15 * strength))
    rgb = cv2.LUT(rgb, (255 * levels.clip(0, 1)).astype(np.uint8))
    if (kind := rng.random()) < 0.15:
        rgb = cv2.GaussianBlur(rgb, (0, 0), rng.uniform(0.5, 3))
    elif kind < 0.2:  # shaken
        rgb = cv2.blur(rgb, (2 * rng.permutation([0, int(rng.integers(2, 7))]) + 1).tolist())
    elif kind < 0.35:
        amount = rng.uniform(0.3, 2)
        rgb = cv2.addWeighted(rgb, 1 + amount, cv2.blur(rgb, (5, 5)), -amount, 0)
    if rng.random() < 0.15:
        most = rng.integers(3, 25)
        rgb = cv2.add(rgb, rng.integers(-most, most + 1, rgb.shape, np.int16), dtype=cv2.CV_8U)
    if rng.random() < 0.3:
        small = int(side * min(1, rng.uniform(0.25, 1.4)))
        rgb = cv2.resize(rgb, (small, small), interpolation=cv2.INTER_AREA)
        _, jpeg = cv2.imencode(".jpg", rgb, (cv2.IMWRITE_JPEG_QUALITY, int(rng.integers(20, 90))))
        rgb = cv2.resize(np.asarray(cv2.imdecode(jpeg, cv2.IMREAD_COLOR)), (side, side))
    return rgb
