"""The pictures of the guide to what counts as a crack: python -m tonguelab.sample.guide FOLDER"""

import sys
from dataclasses import replace
from pathlib import Path

import cv2
import numpy as np

from tonguelab.arrays import Rgb
from tonguelab.files import write_atomically
from tonguelab.labels import IGNORE
from tonguelab.photos import encode_image
from tonguelab.raster import shape_mask
from tonguelab.sample.anatomy import Anatomy
from tonguelab.sample.canvas import Canvas, superellipse
from tonguelab.sample.cracks import grow_cracks
from tonguelab.sample.project import mark_as_rendered
from tonguelab.sample.render import RenderedTongue, photograph
from tonguelab.shapes import Shape, Stroke

_SIZE = (360, 360)
_LOOK_SEED, _CRACK_SEED = 3, 15
_STROKE_COLOUR, _IGNORE_COLOUR = (0, 220, 255), (255, 255, 255)

# Every picture shows this one tongue, so that the only difference is the one to be learnt.
_PLAIN = Anatomy(
    reach=1.05, taper=0.16, bluntness=2.3, bend=0.02, gape=0.1, teeth=0, coating=0.7,
    midline_dip=0.15, root_fold=0, tooth_marks=0, wetness=0.3,
)  # fmt: skip


def guide_pictures() -> dict[str, Rgb]:
    """Each picture by its file's stem."""
    cracks = grow_cracks(_PLAIN, np.random.default_rng(_CRACK_SEED))
    cracked = _close_up(_PLAIN, *cracks)
    return {
        "crack": cracked.rgb,
        "crack-labelled": _with_strokes(cracked),
        "midline-dip": _close_up(replace(_PLAIN, midline_dip=1)).rgb,
        "root-fold": _close_up(replace(_PLAIN, root_fold=1)).rgb,
        "tooth-marks": _close_up(replace(_PLAIN, tooth_marks=1)).rgb,
        "glare": _close_up(replace(_PLAIN, wetness=1)).rgb,
        "ignore": _doubtful_spot(),
    }


def write_guide(folder: Path) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    for stem, rgb in guide_pictures().items():
        content = encode_image(mark_as_rendered(rgb), "JPEG", quality=84, optimize=True)
        write_atomically(folder / f"{stem}.jpg", content)


def _close_up(anatomy: Anatomy, *cracks: Stroke) -> RenderedTongue:
    rng = np.random.default_rng(_LOOK_SEED)
    canvas = Canvas((540, 540), centre=np.array([270, 290]), scale=205, tilt=0, rng=rng)
    return photograph(canvas, anatomy, list(cracks), size=_SIZE)


def _with_strokes(tongue: RenderedTongue) -> Rgb:
    rgb = tongue.rgb.copy()
    covered = np.any([crack.mask(_SIZE) for crack in tongue.cracks], axis=0)
    rgb[covered] = 0.25 * rgb[covered] + 0.75 * np.array(_STROKE_COLOUR)
    return rgb


def _doubtful_spot() -> Rgb:
    """A crack faded until it might as well be a shadow, inside an ignore region."""
    line = Stroke(
        [(0.3, -0.2), (0.35, -0.08), (0.34, 0.03), (0.38, 0.16)], [0.02, 0.04, 0.04, 0.02]
    )
    marked = _close_up(_PLAIN, line)
    rgb = np.asarray(cv2.addWeighted(marked.rgb, 0.4, _close_up(_PLAIN).rgb, 0.6, 0), np.uint8)
    ring = marked.cracks[0].points.mean(axis=0) + superellipse(10, 2.5) * (24, 42)
    region = shape_mask(Shape(label=IGNORE, points=ring.tolist()), _SIZE).astype(np.uint8)
    rgb[region > cv2.erode(region, np.ones((5, 5), np.uint8))] = _IGNORE_COLOUR
    return rgb


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    write_guide(Path(sys.argv[1]))
