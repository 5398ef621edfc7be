"""What lies round the tongue: skin, chin, lips, mouth and teeth."""

from itertools import pairwise

import numpy as np

from tonguelab.sample.anatomy import Anatomy
from tonguelab.sample.canvas import Canvas, Field, bell, blend, ramp, superellipse

_SKINS = ((226, 176, 150), (208, 152, 116), (186, 130, 96), (136, 92, 68))
_LIPS = ((206, 104, 104), (188, 104, 112))
_BACKDROPS = ((20, 20, 24), (52, 56, 64), (96, 98, 100))
_TOOTH_EDGES = (0, 0.28, 0.5, 0.68)  # from the middle outward


def paint_face(canvas: Canvas, anatomy: Anatomy, tongue: Field) -> None:
    """Everything but the tongue, with the shadow that the tongue casts."""
    rng, u, v = canvas.rng, canvas.u, canvas.v
    skin = blend(_SKINS, rng.random() ** 1.4)
    pores = canvas.noise(0.012)
    blotches = canvas.noise(0.35)
    canvas.paint(skin)
    canvas.paint(skin * (1, 0.86, 0.9), ramp(blotches, -3, 5))
    _paint_mouth(canvas, anatomy, lips=0.7 * blend(_LIPS, rng.random()) + 0.27 * skin, pores=pores)

    chin = anatomy.reach + rng.uniform(0.65, 1.0)
    jaw = np.hypot(u / (rng.uniform(2.3, 2.8) - 0.2 * v), np.maximum(v + 1.2, 0) / (chin + 1.2))
    beside_mouth = abs(u) - 1.5 + 0.16 * (v + 0.2) ** 2 + 0.03 * blotches
    crease = bell(beside_mouth - 0.14, 0.16) - 1.3 * bell(beside_mouth, 0.1)
    light = 1 - 0.5 * ramp(jaw, 0.45, 1.1) + 0.05 * crease * bell(v + 0.6, 0.8)
    light += 0.026 * pores + 0.012 * canvas.noise(0.04) + rng.uniform(-0.06, 0.06) * u
    light *= 1 - 0.45 * canvas.blur(tongue, 0.05)
    light *= 1 - 0.6 * canvas.blur(tongue, 0.2) * ramp(v, -0.9, 0.9)
    canvas.shade(light, warmth=0.12)
    canvas.paint(blend(_BACKDROPS, rng.random()), ramp(jaw, 0.94, 1.04))


def _paint_mouth(canvas: Canvas, anatomy: Anatomy, *, lips: np.ndarray, pores: Field) -> None:
    rng, u, v = canvas.rng, canvas.u, canvas.v
    half_width, thickness = rng.uniform(0.96, 1.05), rng.uniform(0.24, 0.32)
    across = np.linspace(-1, 1, 61)
    upper = np.column_stack([half_width * across, anatomy.lip_line(half_width * across)])
    drop = rng.uniform(0.9, 1.5) * np.sqrt(1 - across**2)
    lower = np.column_stack([half_width * across, upper[0, 1] + drop])[::-1]
    fullness = np.sqrt(1 - 0.92 * across**2) - 0.16 * bell(across, 0.12)
    upper_rim = upper * (1.16, 1) - np.outer(fullness, (0, thickness))
    lower_rim = lower * (1.2, 1) + np.outer(fullness, (0, 1.5 * thickness))

    opening = canvas.fill(np.vstack([upper, lower]))
    lip_cover = canvas.blur(canvas.fill(np.vstack([upper_rim, lower_rim])), 0.025)
    canvas.paint(lips, 0.9 * lip_cover)
    lines = canvas.noise(0.016, 0.13)
    canvas.shade(1 + lip_cover * (0.018 * lines + 0.04 - 0.5 * canvas.blur(opening, 0.05)))
    sheen = bell(v - anatomy.lip_line(u) + 0.5 * thickness, 0.05) * bell(u, 0.6)
    canvas.paint((255, 232, 228), 0.3 * sheen * ramp(lines + pores, -2, 3))

    opening = canvas.blur(opening, 0.016)
    canvas.paint((96, 38, 40), opening)
    canvas.paint((40, 18, 20), opening * ramp(canvas.blur(opening, 0.05), 0.4, 0.9))
    if anatomy.teeth:
        _paint_teeth(canvas, anatomy, opening)


def _paint_teeth(canvas: Canvas, anatomy: Anatomy, opening: Field) -> None:
    crowns = []
    for side in (-1, 1):
        for inner, outer in pairwise(_TOOTH_EDGES):
            middle = np.array(side * (inner + outer) / 2)
            length = anatomy.teeth * (1 - inner**2 * 1.5) * canvas.rng.uniform(0.9, 1.05)
            crown = superellipse(48, 6) * ((outer - inner) / 2 - 0.002, 0.2)
            crowns.append(crown + np.array([middle, anatomy.lip_line(middle) + length - 0.2]))
    cover = canvas.blur(canvas.fill(*crowns), 0.006) * opening
    canvas.paint((240, 226, 202), cover)
    lit = ramp(canvas.v - anatomy.lip_line(canvas.u), -0.06, 0.08) * bell(canvas.u, 1.1)
    canvas.shade(1 + cover * 0.4 * (lit * canvas.blur(cover, 0.02) - 0.7), warmth=0.15)
