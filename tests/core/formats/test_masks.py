import cv2
import numpy as np
import pytest
from hypothesis import given
from hypothesis.extra.numpy import arrays
from PIL import Image, ImageOps

from tonguelab import Project
from tonguelab.formats.exporter import export_project
from tonguelab.formats.importer import import_into
from tonguelab.formats.mask_pixels import MAX_PIECES, mask_shapes
from tonguelab.photos import load_photo
from tonguelab.raster import label_mask


def paletted(indices, palette):
    image = Image.fromarray(indices.astype(np.uint8))
    image.putpalette(palette)
    return image


SAVED_AS = {
    "0-1.png": lambda m: m.astype(np.uint8),
    "0-255.bmp": lambda m: m.astype(np.uint8) * 255,
    "one bit.png": lambda m: m,
    "16 bit.png": lambda m: m.astype(np.uint16) * 65535,
    "16 bit 0-1.tif": lambda m: m.astype(np.uint16),
    "palette.png": lambda m: paletted(m, [0, 0, 0, 128, 0, 0]),
    "white first.png": lambda m: paletted(~m, [255, 255, 255, 0, 0, 0]),
    "red.png": lambda m: (m[..., None] * [200, 0, 0]).astype(np.uint8),
    "rgb 0-1.png": lambda m: (m[..., None] * [1, 1, 1]).astype(np.uint8),
    "black on clear.png": lambda m: (m[..., None] * [0, 0, 0, 255]).astype(np.uint8),
    "lossy.jpg": lambda m: m.astype(np.uint8) * 255,
    "half size.png": lambda m: m[::2, ::2],
}


@pytest.mark.parametrize("name", SAVED_AS)
def test_reads_a_mask_however_it_was_saved(project, source, name):
    source.photo(f"photos/{name[:-4]}.jpg")
    source.picture(f"crack_masks/{name}", SAVED_AS[name](source.ring()))
    assert import_into(project, source.path).problems == []
    [photo] = project.photos()
    assert photo.done == ("crack",)
    assert np.array_equal(project.mask(photo, "crack"), source.ring())


@given(arrays(bool, (12, 17)))
def test_pieces_add_up_to_the_mask(mask):
    shapes = mask_shapes(mask, "crack")
    assert np.array_equal(label_mask(shapes, "crack", mask.shape), mask)
    assert len(shapes) == cv2.connectedComponents(mask.view(np.uint8))[0] - 1


def test_a_speckled_mask_has_a_bounded_number_of_shapes():
    mask = np.zeros((80, 80), dtype=bool)
    mask[::2, ::2] = True
    shapes = mask_shapes(mask, "crack")
    assert len(shapes) == MAX_PIECES
    assert np.array_equal(label_mask(shapes, "crack", mask.shape), mask)


@pytest.mark.parametrize(
    ("photo", "mask"),
    [
        ("images/a.jpg", "masks/a.png"),
        ("a.jpg", "a_mask.png"),
        ("a.jpg", "a.png"),
        ("tongue/a.jpg", "tongue/a_mask.png"),
        ("images/train/a.jpg", "labels/train/a.png"),
        ("images/a.jpg", "binary_masks/a_crack_mask.png"),
        ("images/a.jpg", "whatever/a.jpg"),
    ],
)
def test_asks_for_the_label_where_names_do_not_tell(project, source, photo, mask):
    source.photo(photo)
    source.mask(mask)
    report = import_into(project, source.path)
    assert (report.added, report.labelled) == (1, 0)
    assert "--label" in report.problems[0].cause
    assert import_into(project, source.path, label="crack").problems == []
    assert np.array_equal(project.mask(project.photo("a.jpg"), "crack"), source.ring())


def test_only_photos_with_a_mask_are_done(project, source):
    source.photo("photos/a.jpg", 1)
    source.photo("photos/b.jpg", 2)
    source.mask("elsewhere/a.png", np.zeros(source.size))
    source.mask("elsewhere/c.png")
    report = import_into(
        project, source.path / "photos", masks=source.path / "elsewhere", label="Crack"
    )
    assert [photo.done for photo in project.photos()] == [("crack",), ()]
    assert [file for file, _ in report.problems] == ["elsewhere/c.png"]


def test_a_mask_goes_to_the_photo_in_its_own_folder(project, source):
    source.photo("train/photos/1.jpg", 1)
    source.photo("test/photos/1.jpg", 2)
    source.photo("test/photos/2.jpg", 3)
    source.mask("train/crack_masks/1.png")
    source.mask("train/crack_masks/2.png")
    report = import_into(project, source.path)
    assert [p.source for p in project.photos() if p.done] == ["train/photos/1.jpg"]
    assert [file for file, _ in report.problems] == ["train/crack_masks/2.png"]


@pytest.mark.parametrize(
    ("values", "cause"),
    [(np.ones((40, 40)), "40×40"), (np.arange(2400).reshape(40, 60) % 3, "2 different values")],
)
def test_refuses_a_mask_that_is_ambiguous(project, source, values, cause):
    source.photo("photos/a.jpg")
    source.picture("crack_masks/a.png", values.astype(np.uint8))
    assert cause in import_into(project, source.path).problems[0].cause
    assert project.photo("a.jpg").done == ()


@pytest.mark.parametrize("orientation", range(1, 9))
def test_photo_and_mask_agree_in_every_export(project, source, out, orientation):
    exif = Image.Exif()
    exif[0x0112] = orientation
    stored = (source.ring()[..., None] * [255, 90, 90]).astype(np.uint8)
    path = source.picture("photos/a.jpg", stored, exif=exif, quality=95)
    upright = np.asarray(ImageOps.exif_transpose(Image.open(path)))[..., 0] > 128
    source.mask("crack_masks/a.png", source.ring() if orientation > 4 else upright)
    import_into(project, source.path)
    for format in ("voc", "labelme", "masks"):
        export_project(project, out, format)
    for name in ("SegmentationClass/a.png", "crack/a.png"):
        assert np.array_equal(np.asarray(Image.open(out / name)) > 0, upright)
    for name in ("JPEGImages/a.jpg", "a.jpg"):
        assert not Image.open(out / name).getexif()
        assert np.array_equal(load_photo(out / name)[..., 0] > 128, upright)


def test_our_export_comes_back_pixel_for_pixel(project, source, out, tmp_path):
    mask = source.ring()
    mask[np.arange(40), np.arange(40) + 20] = True
    source.photo("photos/a.jpg")
    source.mask("masks/a.png", mask)
    import_into(project, source.path, label="../spot")
    export_project(project, out, "masks")
    [written] = out.glob("*/a.png")
    assert np.array_equal(np.asarray(Image.open(written)), mask * 255)
    other = Project(tmp_path / "other", create=True)
    import_into(other, source.path / "photos")
    assert import_into(other, out).problems == []
    assert np.array_equal(other.mask(other.photo("a.jpg"), "../spot"), mask)


@pytest.mark.parametrize(
    ("name", "mode"),
    [("a.png", "I;16"), ("a.png", "L"), ("a.png", "P"), ("a.png", "RGBA"), ("a.jpg", "CMYK")],
)
def test_an_unusual_photo_is_not_taken_for_a_mask(project, source, out, name, mode):
    pixels = source.pixels() * source.ring()[..., None]
    deep = Image.fromarray(pixels[..., 0].astype(np.uint16) * 257)
    path = source.picture(name, deep if mode == "I;16" else Image.fromarray(pixels).convert(mode))
    assert import_into(project, source.path).added == 1
    export_project(project, out, "labelme")
    assert np.abs(load_photo(out / name).astype(int) - load_photo(path)).mean() < 4
