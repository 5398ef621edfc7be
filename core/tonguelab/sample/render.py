"""A picture of a tongue that does not exist, with labels that are exact by construction."""

from dataclasses import dataclass

import cv2
import numpy as np

from tonguelab.arrays import Rgb, Size
from tonguelab.labels import CRACK, TONGUE
from tonguelab.raster import label_mask
from tonguelab.sample.anatomy import Anatomy
from tonguelab.sample.canvas import Canvas
from tonguelab.sample.cracks import grow_cracks
from tonguelab.sample.face import paint_face
from tonguelab.sample.surface import paint_surface
from tonguelab.shapes import Shape, Stroke

AUTHOR = "renderer"

_PAINTED_PIXELS = 480 * 640  # other sizes are resampled from this, so all show the same detail
_CRACKED_SHARE = 0.7
_OUTLINE_TOLERANCE = 0.004  # in half widths of the tongue


@dataclass(frozen=True, eq=False)
class RenderedTongue:
    rgb: Rgb
    outline: Shape
    cracks: tuple[Stroke, ...]

    @property
    def shapes(self) -> tuple[Shape, ...]:
        """The outline and the cracks, ready for an `Annotation`."""
        return (self.outline, *(crack.to_shape(author=AUTHOR) for crack in self.cracks))


def render_tongue(
    seed: int, *, size: Size = (480, 640), cracks: bool | None = None
) -> RenderedTongue:
    """The tongue of this seed at `(height, width)`.

    The seed decides whether it has cracks, unless `cracks` does, which changes nothing else.
    """
    rng = np.random.default_rng(seed)
    anatomy = Anatomy.random(rng)
    usually, grown = rng.random() < _CRACKED_SHARE, grow_cracks(anatomy, rng)
    cracked = usually if cracks is None else cracks
    canvas = _frame(anatomy, size, rng)
    return photograph(canvas, anatomy, grown if cracked else [], size=size)


def photograph(
    canvas: Canvas, anatomy: Anatomy, cracks: list[Stroke], *, size: Size
) -> RenderedTongue:
    """Paint a tongue whose `cracks` are in its own coordinates, and give it at `size`."""
    edge = anatomy.outline(canvas.rng)
    tongue = canvas.fill(edge)
    strokes = [Stroke(canvas.to_pixels(c.points), c.widths * canvas.scale) for c in cracks]
    grooves = label_mask([stroke.to_shape() for stroke in strokes], CRACK, canvas.size)

    paint_face(canvas, anatomy, tongue)
    face = canvas.planes.copy()
    paint_surface(canvas, anatomy, tongue=tongue, cracks=grooves.astype(np.float32))
    canvas.planes += (face - canvas.planes) * (1 - canvas.blur(tongue, 0.01))

    zoom = np.divide(size, canvas.size)[::-1]
    corners = cv2.approxPolyDP(edge.astype(np.float32), _OUTLINE_TOLERANCE, closed=True)[:, 0]
    outline = (canvas.to_pixels(corners) * zoom).round(2).tolist()
    return RenderedTongue(
        rgb=_expose(canvas, size),
        outline=Shape(label=TONGUE, points=outline, author=AUTHOR),
        cracks=tuple(Stroke(s.points * zoom, s.widths * zoom.mean()) for s in strokes),
    )


def _frame(anatomy: Anatomy, size: Size, rng: np.random.Generator) -> Canvas:
    """Point the camera: the whole tongue is in view, a little off centre and tilted."""
    zoom = (_PAINTED_PIXELS / (size[0] * size[1])) ** 0.5
    height, width = round(size[0] * zoom), round(size[1] * zoom)
    scale = rng.uniform(0.82, 1) * min(height / (2 * anatomy.reach + 0.5), width / 2.6)
    shift = scale * np.array([rng.uniform(-0.15, 0.15), rng.uniform(0.03, 0.14)])
    centre = np.array([width, height]) / 2 + shift
    return Canvas((height, width), centre=centre, scale=scale, tilt=rng.uniform(-0.1, 0.1), rng=rng)


def _expose(canvas: Canvas, size: Size) -> Rgb:
    """What a camera adds: exposure, a colour cast, soft focus and sensor noise."""
    rng = canvas.rng
    gains = rng.uniform(0.86, 1.04) * rng.uniform(0.98, 1.02, (3, 1, 1))
    noise = rng.uniform(1.5, 3) * rng.standard_normal(canvas.size, np.float32)
    planes = canvas.planes * gains.astype(np.float32) + noise
    rgb = cv2.merge(list(planes.clip(0, 255).astype(np.uint8)))
    rgb = cv2.GaussianBlur(rgb, (0, 0), rng.uniform(0.4, 0.7))
    resampling = cv2.INTER_AREA if size[0] < canvas.size[0] else cv2.INTER_CUBIC
    return np.asarray(cv2.resize(rgb, size[::-1], interpolation=resampling), np.uint8)
