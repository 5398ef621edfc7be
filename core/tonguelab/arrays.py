"""Array types, named for what they hold."""

from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

Rgb: TypeAlias = NDArray[np.uint8]  # (height, width, 3), sRGB, upright
Mask: TypeAlias = NDArray[np.bool_]  # (height, width)
Size: TypeAlias = tuple[int, int]  # (height, width)
Point: TypeAlias = tuple[float, float]  # (x, y); pixel (i, j) spans i <= x < i + 1
