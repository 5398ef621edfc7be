"""The one place that turns a photo file into pixels."""

import io
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import numpy as np
import pi_heif
from PIL import ExifTags, Image, ImageCms, ImageOps, UnidentifiedImageError

from tonguelab.arrays import Rgb, Size
from tonguelab.errors import UnreadableFile

PHOTO_SUFFIXES = frozenset(
    {".jpg", ".jpeg", ".jfif", ".png", ".bmp", ".tif", ".tiff", ".webp", ".heic", ".heif"}
)
MAX_MEGAPIXELS = 120

_FORMATS = ("JPEG", "PNG", "BMP", "TIFF", "WEBP", "HEIF")
_TOO_LARGE = f"larger than the limit of {MAX_MEGAPIXELS} megapixels"
_QUARTER_TURNS = (5, 6, 7, 8)  # EXIF orientations that swap width and height

pi_heif.register_heif_opener()
Image.MAX_IMAGE_PIXELS = MAX_MEGAPIXELS * 10**6  # Pillow would warn from 89 megapixels


def load_photo(source: Path | bytes, *, at_least: int | None = None) -> Rgb:
    """Upright 8-bit sRGB pixels.

    `at_least` lets a JPEG decode faster at a reduced size, with each side at least that long.
    """
    with open_image(source) as image:
        if at_least:
            image.draft(None, (at_least, at_least))
        ImageOps.exif_transpose(image, in_place=True)
        return np.array(_to_srgb(image))


def photo_size(source: Path | bytes) -> Size:
    """The upright size, without decoding the pixels where the format allows."""
    with open_image(source) as image:
        # Pillow reports a TIFF's size upright already.
        turned = image.format != "TIFF" and orientation(image) in _QUARTER_TURNS
        return (image.width, image.height) if turned else (image.height, image.width)


def orientation(image: Image.Image) -> int:
    return image.getexif().get(ExifTags.Base.Orientation, 1)


@contextmanager
def open_image(source: Path | bytes) -> Iterator[Image.Image]:
    """Open a photo or a mask. Failing to decode it, inside the block too, is `UnreadableFile`."""
    try:
        file = io.BytesIO(source) if isinstance(source, bytes) else source
        with Image.open(file, formats=_FORMATS) as image:
            if image.width * image.height > MAX_MEGAPIXELS * 10**6:
                raise UnreadableFile(_TOO_LARGE)
            yield image
    except Image.DecompressionBombError as error:
        raise UnreadableFile(_TOO_LARGE) from error
    except UnidentifiedImageError as error:
        raise UnreadableFile("not a JPEG, PNG, BMP, TIFF, WebP or HEIC picture") from error
    except (OSError, ValueError, SyntaxError, EOFError, RuntimeError) as error:
        cause = getattr(error, "strerror", None) or f"the picture is damaged ({error})"
        raise UnreadableFile(cause) from error


def encode_image(pixels: np.ndarray, image_format: str, **options: object) -> bytes:
    """A fresh file with no metadata. `options` go to Pillow's writer."""
    buffer = io.BytesIO()
    Image.fromarray(pixels).save(buffer, image_format, **options)
    return buffer.getvalue()


def has_srgb_colours(image: Image.Image) -> bool:
    return _other_profile(image) is None


def _to_srgb(image: Image.Image) -> Image.Image:
    profile = _other_profile(image)
    if image.mode.startswith("I"):  # 16-bit grey, which `convert` would clip at 255
        image = Image.fromarray((np.asarray(image) >> 8).astype(np.uint8))
    if image.has_transparency_data:
        white = Image.new("RGBA", image.size, "white")
        image = Image.alpha_composite(white, image.convert("RGBA")).convert("RGB")
    if profile and image.mode in ("RGB", "CMYK"):
        image = _apply_profile(image, profile)
    return image if image.mode == "RGB" else image.convert("RGB")


def _other_profile(image: Image.Image) -> ImageCms.ImageCmsProfile | None:
    """Its colour profile, unless that is sRGB. A damaged one is passed over, as viewers do."""
    if not (icc := image.info.get("icc_profile")):
        return None
    try:
        profile = ImageCms.ImageCmsProfile(io.BytesIO(icc))
    except (OSError, ImageCms.PyCMSError):
        return None
    return None if "srgb" in (profile.profile.profile_description or "").lower() else profile


def _apply_profile(image: Image.Image, profile: ImageCms.ImageCmsProfile) -> Image.Image:
    try:
        srgb = ImageCms.createProfile("sRGB")
        return ImageCms.profileToProfile(image, profile, srgb, outputMode="RGB") or image
    except ImageCms.PyCMSError:
        return image  # the profile is for another kind of picture
