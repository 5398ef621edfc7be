"""Rough crack masks from a ridge filter. Their exact edges give the network a good start."""

import cv2
import numpy as np
from skimage.feature import hessian_matrix, hessian_matrix_eigvals
from skimage.filters import apply_hysteresis_threshold

from tonguelab.arrays import Mask, Rgb
from tonguelab.assist.ridges import darkness

# In pixels, with the tongue scaled to _SIDE.
_SIDE, _RIM, _SHORTEST = 300, 22, 24
_SIGMAS = (1.5, 2.5)


def ridge_mask(rgb: Rgb, tongue: Mask) -> Mask:
    scale = _SIDE / max(cv2.boundingRect(tongue.view(np.uint8))[2:])
    green = cv2.resize(rgb[..., 1], None, fx=scale, fy=scale, interpolation=cv2.INTER_AREA)
    small = np.pad(cv2.resize(tongue.view(np.uint8), green.shape[::-1]), 1)
    inner = cv2.distanceTransform(small, cv2.DIST_L2, 3)[1:-1, 1:-1] > _RIM
    strength = np.max([_response(-darkness(green), sigma) for sigma in _SIGMAS], axis=0) * inner
    papillae = np.percentile(strength[inner], 80)
    low, high = max(1.9 * papillae, 0.008), max(4 * papillae, 0.018)
    ridges = apply_hysteresis_threshold(strength, low, high).astype(np.uint8)
    _, pieces, boxes, _ = cv2.connectedComponentsWithStats(ridges)
    long = (np.hypot(boxes[:, 2], boxes[:, 3]) > _SHORTEST)[pieces] & (pieces > 0)
    return cv2.resize(long.astype(np.float32), tongue.shape[::-1]) > 0.5


def _response(lightness: np.ndarray, sigma: float) -> np.ndarray:
    """The curvature across a line less that along it, so that round spots count for nothing."""
    across, along = hessian_matrix_eigvals(
        hessian_matrix(lightness, sigma, use_gaussian_derivatives=False)
    )
    return (sigma**2 * (across - abs(along))).clip(0)
