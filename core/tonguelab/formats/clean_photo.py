"""Photos as exports carry them: upright, in sRGB, and without GPS or camera metadata."""

import re
from pathlib import Path

from tonguelab.errors import UnreadableFile
from tonguelab.photos import encode_image, has_srgb_colours, load_photo, open_image, orientation

_MARKER = re.compile(rb"\xff[^\x00\xd0-\xd8\xff]")  # not a stuffed byte or a restart
_JFIF, _ADOBE, _SCAN, _END = 0xE0, 0xEE, 0xDA, 0xD9


def clean_photo(path: Path, *, jpeg_only: bool) -> tuple[bytes, str]:
    """The file's content and suffix. A JPEG that needs no change keeps its compressed data."""
    with open_image(path) as image:
        is_jpeg = image.format in ("JPEG", "MPO")
        is_lossless = image.format in ("PNG", "BMP", "TIFF")
        is_plain = image.mode in ("RGB", "L") and has_srgb_colours(image)
        if is_jpeg and is_plain and orientation(image) == 1:
            return _without_metadata(path.read_bytes()), ".jpg"
    if is_lossless and not jpeg_only:
        return encode_image(load_photo(path), "PNG", compress_level=1), ".png"
    return encode_image(load_photo(path), "JPEG", quality=95, subsampling=0), ".jpg"


def _without_metadata(jpeg: bytes) -> bytes:
    """Also drops whatever follows the picture, where phones put depth maps and video."""
    kept = [jpeg[:2]]
    marker = _MARKER.search(jpeg)
    while marker and (kind := marker[0][1]) != _END:
        start = marker.start()
        end = start + 2 + int.from_bytes(jpeg[start + 2 : start + 4])
        marker = _MARKER.search(jpeg, end)
        if kind == _SCAN:
            kept.append(jpeg[start : marker.start() if marker else None])
        elif kind in (_JFIF, _ADOBE):
            if end - start <= 18:  # these name the colour coding; longer ones hold more than that
                kept.append(jpeg[start:end])
        elif kind < _JFIF:  # from there on come application data and comments
            kept.append(jpeg[start:end])
    if not marker:
        raise UnreadableFile("the picture is cut off")
    return b"".join([*kept, marker[0]])
