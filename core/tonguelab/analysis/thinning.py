"""Centre lines by Guo and Hall's thinning. scikit-image has it, but takes long to import."""

import cv2
import numpy as np

from tonguelab.arrays import Mask

# Each neighbour's bit, anticlockwise from the east.
_BITS = np.array([[8, 4, 2], [16, 0, 1], [32, 64, 128]], np.float32)


def _keeps(code: int, turn: int) -> bool:
    n = [code >> (bit + turn) % 8 & 1 for bit in range(9)]
    sides = range(0, 8, 2)
    crossings = sum(not n[i] and (n[i + 1] or n[i + 2]) for i in sides)
    pairs = min(sum(n[i] | n[i + 1] for i in sides), sum(n[i + 1] | n[i + 2] for i in sides))
    faces_away = (n[1] or n[2] or not n[7]) and n[0]
    return not (crossings == 1 and pairs in (2, 3) and not faces_away)


_PASSES = [np.array([_keeps(code, turn) for code in range(256)], np.uint8) for turn in (0, 4)]
# A line's end has one neighbour, or two that touch each other at a side.
_END_CODES = [(run << bit | run << bit >> 8) & 255 for run in (1, 3) for bit in range(8)]
_IS_END = np.isin(np.arange(256), _END_CODES).astype(np.uint8)


def thin(mask: Mask) -> Mask:
    line, remaining = mask.astype(np.uint8), -1
    while remaining != (remaining := cv2.countNonZero(line)):
        for table in _PASSES:
            line &= _by_neighbours(line, table)
    return line.view(bool)


def count_ends(line: Mask, reach: int) -> int:
    """The ends that are left when each has been shortened by `reach` pixels."""
    rest = line.astype(np.uint8)
    for _ in range(reach):
        rest -= rest & _by_neighbours(rest, _IS_END)
    return cv2.countNonZero(rest & _by_neighbours(rest, _IS_END))


def _by_neighbours(line: np.ndarray, table: np.ndarray) -> np.ndarray:
    return cv2.LUT(cv2.filter2D(line, -1, _BITS, borderType=cv2.BORDER_CONSTANT), table)
