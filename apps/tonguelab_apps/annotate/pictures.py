"""The pictures that the editor shows. None carries the camera's metadata."""

import cv2

from tonguelab.arrays import Rgb
from tonguelab.assist.crack_view import crack_view
from tonguelab.formats.clean_photo import clean_photo
from tonguelab.photos import encode_image, load_photo
from tonguelab.project import Photo

THUMBNAIL_SIDE = 104


def full_size(photo: Photo) -> bytes:
    return clean_photo(photo.path, jpeg_only=True)[0]


def thumbnail(photo: Photo) -> bytes:
    rgb = load_photo(photo.path, at_least=THUMBNAIL_SIDE)
    scale = min(THUMBNAIL_SIDE / min(rgb.shape[:2]), 1)
    small = cv2.resize(rgb, None, fx=scale, fy=scale, interpolation=cv2.INTER_AREA)
    return encode_image(small, "JPEG", quality=80)


def enhanced(rgb: Rgb) -> bytes:
    return encode_image(crack_view(rgb), "JPEG", quality=92)
