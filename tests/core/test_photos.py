import io

import numpy as np
import pytest
from PIL import Image

from tonguelab.errors import UnreadableFile
from tonguelab.photos import encode_image, load_photo, photo_size

UPRIGHT = np.kron(
    np.random.default_rng(0).integers(0, 256, (2, 3, 3)), np.ones((16, 16, 1))
).astype(np.uint8)

# How a camera stores an upright picture under each EXIF orientation.
STORED = {
    1: UPRIGHT,
    2: UPRIGHT[:, ::-1],
    3: UPRIGHT[::-1, ::-1],
    4: UPRIGHT[::-1],
    5: UPRIGHT.transpose(1, 0, 2),
    6: np.rot90(UPRIGHT),
    7: UPRIGHT[::-1, ::-1].transpose(1, 0, 2),
    8: np.rot90(UPRIGHT, -1),
}


@pytest.mark.parametrize("image_format", ["JPEG", "PNG", "TIFF", "WEBP"])
@pytest.mark.parametrize("orientation", STORED)
def test_photo_comes_out_upright(orientation, image_format):
    exif = Image.Exif()
    exif[0x0112] = orientation
    options = {"JPEG": {"quality": 100, "subsampling": 0}, "WEBP": {"lossless": True}}
    content = encode_image(
        STORED[orientation], image_format, exif=exif, **options.get(image_format, {})
    )
    assert photo_size(content) == UPRIGHT.shape[:2]
    assert np.abs(load_photo(content).astype(int) - UPRIGHT).max() <= 2


@pytest.mark.parametrize("mode", ["RGBA", "CMYK"])
def test_colour_modes_give_the_same_pixels(mode):
    buffer = io.BytesIO()
    Image.fromarray(UPRIGHT).convert(mode).save(buffer, "TIFF")
    assert (load_photo(buffer.getvalue()) == UPRIGHT).all()


def test_sixteen_bit_grey_is_scaled_not_clipped():
    grey = UPRIGHT[..., 0]
    assert (load_photo(encode_image(grey.astype(np.uint16) * 257, "PNG"))[..., 1] == grey).all()


@pytest.mark.parametrize(
    ("content", "cause"),
    [(b"", "not a JPEG"), (encode_image(UPRIGHT, "JPEG")[:-60], "damaged")],
    ids=["empty", "cut off"],
)
def test_unreadable_photo_names_the_cause(content, cause):
    with pytest.raises(UnreadableFile, match=cause):
        load_photo(content)


def test_photo_past_the_limit_is_refused():
    buffer = io.BytesIO()
    Image.new("1", (20_000, 13_000)).save(buffer, "PNG")
    with pytest.raises(UnreadableFile, match="120 megapixels"):
        load_photo(buffer.getvalue())
