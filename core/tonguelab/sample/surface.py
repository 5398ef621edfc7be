"""The tongue's surface: colour, coating, papillae, cracks, and how the light falls on them."""

import cv2
import numpy as np

from tonguelab.sample.anatomy import Anatomy
from tonguelab.sample.canvas import Canvas, Field, bell, blend, ramp

_BODIES = ((226, 140, 146), (218, 124, 126), (212, 108, 112), (194, 116, 126))
_COATINGS = ((228, 194, 194), (224, 186, 178), (220, 182, 146))
_CRACK_FLOOR = (112, 44, 54)


def paint_surface(canvas: Canvas, anatomy: Anatomy, *, tongue: Field, cracks: Field) -> None:
    """Paint the whole canvas as tongue. `tongue` and `cracks` say where those lie, from 0 to 1."""
    rng = canvas.rng
    inward = ramp(canvas.blur(tongue, 0.2), 0.4, 1)  # 0 at the rim, 1 well inside
    grain = 0.8 * canvas.noise(0.012, 0.015) + 0.5 * canvas.noise(0.024, 0.032)
    groove = canvas.blur(cracks, 0.022)

    body = blend(_BODIES, rng.random())
    canvas.paint(body)
    _paint_coating(canvas, anatomy, where=inward * (1 - groove), grain=grain)
    papillae = ramp(canvas.noise(0.026) + 0.3 * grain, 1.1, 2.2) * ramp(canvas.v, -1.2, 0.3)
    canvas.paint(body * (0.96, 0.72, 0.74), rng.uniform(0.35, 0.75) * papillae)

    relief, shadow = _relief(canvas, anatomy, tongue)
    relief += 0.00045 * grain - 0.02 * groove - 0.03 * canvas.blur(cracks, 0.06)
    slope_x, slope_y = (
        cv2.Sobel(relief, cv2.CV_32F, *order, scale=canvas.scale / 8) for order in ((1, 0), (0, 1))
    )
    facing = 1 / np.sqrt(1 + slope_x**2 + slope_y**2)
    lamp_x = rng.uniform(-0.2, 0.2)
    lit = facing * (1 - lamp_x * slope_x + 0.14 * slope_y)
    canvas.shade((0.5 + 0.54 * lit + 0.018 * grain) * shadow * (1 - 0.08 * groove), warmth=0.4)

    _paint_cracks(canvas, cracks, grain=grain)

    # The lamp is mirrored where the surface falls gently away toward the tip.
    mirror = bell(slope_x + lamp_x, 0.3) * bell(slope_y + rng.uniform(0.08, 0.3), 0.16)
    wet = anatomy.wetness * canvas.blur(mirror, 0.02) * ramp(canvas.v, -0.6, 0.3) * (1 - groove)
    sparkle = ramp(grain + 0.4 * canvas.noise(0.06) + 3.4 * wet, 2.0, 4.4) * ramp(wet, -0.08, 0.4)
    canvas.paint((255, 244, 246), 0.25 * wet + 0.75 * sparkle * (1 - cracks))


def _paint_coating(canvas: Canvas, anatomy: Anatomy, *, where: Field, grain: Field) -> None:
    thickness = where * (0.3 + 0.7 * ramp(canvas.v / anatomy.reach, 1.05, -0.4))
    patches = 0.16 * canvas.noise(0.2, 0.35) + 0.06 * canvas.noise(0.055, 0.08) + 0.13 * grain
    colour = blend(_COATINGS, canvas.rng.random())
    canvas.paint(colour, (anatomy.coating * thickness * (1 + patches)).clip(0, 1))


def _paint_cracks(canvas: Canvas, cracks: Field, *, grain: Field) -> None:
    """Raw red walls, frayed by the papillae, and a darker floor where the crack is wide."""
    walls = canvas.blur(cracks, 0.008) * (0.9 + 0.12 * canvas.noise(0.11)).clip(0.7, 1.1)
    canvas.shade(1 - 0.15 * walls * (1 - 0.4 * grain), warmth=1.1)
    floor = ramp(walls * (1 + 0.1 * grain + 0.1 * canvas.noise(0.06)), 0.48, 1.2)
    canvas.paint(_CRACK_FLOOR, canvas.rng.uniform(0.3, 0.5) * floor)


def _relief(canvas: Canvas, anatomy: Anatomy, tongue: Field) -> tuple[Field, Field]:
    """The surface's height, and the share of the light that reaches it."""
    v, along = canvas.v, canvas.v / anatomy.reach
    u = canvas.u - anatomy.midline(v)
    rounded = canvas.blur(tongue, 0.09)
    dip = anatomy.midline_dip * bell(u, 0.15) * ramp(along, 0.85, 0.1)
    fold = anatomy.root_fold * bell(along + 0.62 + 0.45 * u**2, 0.05) * bell(u, 0.6)
    dents = anatomy.dents(v) * ramp(rounded, 1, 0.65)
    height = 0.2 * np.sqrt(rounded + 0.01) - 0.14 * u**2 - 0.1 * along**2
    height += 0.016 * canvas.noise(0.3, 0.45) + 0.002 * canvas.noise(0.09, 0.16)
    height -= 0.04 * dip + 0.02 * fold + 0.02 * dents
    throat = ramp(along, -0.45, -1.1) * (0.3 + 2.4 * anatomy.gape * (0.4 + 0.6 * bell(u, 0.6)))
    return height, (1 - throat) * (1 - 0.1 * dip - 0.2 * fold - 0.12 * dents)
