"""Geometry of open lines: (n, 2) arrays of (x, y), which may carry more columns, such as widths."""

import cv2
import numpy as np
from scipy.ndimage import gaussian_filter1d

from tonguelab.shapes import Stroke

_REMAP_ROWS = 32_000  # OpenCV takes no more at once


def distances_along(line: np.ndarray) -> np.ndarray:
    """How far along the line each vertex is."""
    return np.concatenate([[0], np.hypot(*np.diff(line[:, :2], axis=0).T).cumsum()])


def resample(line: np.ndarray, spacing: float) -> np.ndarray:
    """Two or more evenly spaced vertices, at most `spacing` apart, with the same ends."""
    along = distances_along(line)
    wanted = np.linspace(0, along[-1], max(2, int(np.ceil(along[-1] / spacing)) + 1))
    return np.column_stack([np.interp(wanted, along, column) for column in line.T])


def smooth(line: np.ndarray, sigma: float) -> np.ndarray:
    """Blurred over `sigma` vertices. The ends stay where they are."""
    margin = int(4 * sigma) + 1
    mirrored = np.pad(line, ((margin, margin), (0, 0)), "reflect", reflect_type="odd")
    return gaussian_filter1d(mirrored, sigma, axis=0, output=float)[margin:-margin]


def normals(line: np.ndarray) -> np.ndarray:
    """Unit vectors across the line at each vertex."""
    dx, dy = np.gradient(line[:, :2], axis=0).T
    return np.column_stack([-dy, dx]) / np.hypot(dx, dy).clip(1e-9)[:, None]


def cross_sections(
    picture: np.ndarray, line: np.ndarray, directions: np.ndarray, offsets: np.ndarray
) -> np.ndarray:
    """(vertices, offsets) values of a picture, along each vertex's direction."""
    x, y = (line.T[:, :, None] + directions.T[:, :, None] * offsets - 0.5).astype(np.float32)
    blocks = (slice(start, start + _REMAP_ROWS) for start in range(0, len(line), _REMAP_ROWS))
    return np.vstack(
        [
            cv2.remap(picture, x[rows], y[rows], cv2.INTER_LINEAR, borderMode=cv2.BORDER_REPLICATE)
            for rows in blocks
        ]
    )


def nearest_point(line: np.ndarray, point: np.ndarray) -> np.ndarray:
    """The place on the line that is nearest to (x, y), with any further columns interpolated."""
    steps = np.diff(line, axis=0, append=line[-1:])
    lengths_squared = (steps[:, :2] ** 2).sum(1).clip(1e-12)
    shares = (((point - line[:, :2]) * steps[:, :2]).sum(1) / lengths_squared).clip(0, 1)
    feet = line + shares[:, None] * steps
    return feet[np.hypot(*(feet[:, :2] - point).T).argmin()]


def simplified_stroke(line: np.ndarray, tolerance: float | np.ndarray) -> Stroke:
    """Few of the (x, y, width) vertices, such that the outline moves by `tolerance` at most.

    Douglas-Peucker, except that a change of width counts as well as a bend.
    """
    along, allowed = distances_along(line), np.broadcast_to(tolerance, len(line))
    kept, spans = {0, len(line) - 1}, [(0, len(line) - 1)]
    while spans:
        first, last = spans.pop()
        if last - first < 2:
            continue
        shares = (along[first + 1 : last] - along[first]) / max(along[last] - along[first], 1e-9)
        gaps = line[first + 1 : last] - line[first] - shares[:, None] * (line[last] - line[first])
        errors = np.hypot(np.hypot(gaps[:, 0], gaps[:, 1]), gaps[:, 2] / 2)
        errors /= allowed[first + 1 : last]
        if errors.max() > 1:
            worst = first + 1 + int(errors.argmax())
            kept.add(worst)
            spans += [(first, worst), (worst, last)]
    vertices = line[sorted(kept)]
    return Stroke(vertices[:, :2], vertices[:, 2])
