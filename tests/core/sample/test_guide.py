from importlib.resources import files

import cv2

from tonguelab.photos import load_photo
from tonguelab.sample.guide import write_guide
from tonguelab_apps.text import catalogue


def test_the_shipped_pictures_are_small_captioned_and_up_to_date(tmp_path):
    write_guide(tmp_path)
    captions = {key for key in catalogue() if key.startswith("guide.")}
    pictured = {f"guide.{path.stem.replace('-', '_')}" for path in tmp_path.iterdir()}
    assert captions == pictured | {"guide.title", "guide.intro"}
    for fresh in tmp_path.iterdir():
        shipped = files("tonguelab_apps").joinpath("static", "guide", fresh.name).read_bytes()
        assert len(shipped) < 25_000
        # JPEG encoders differ a little between machines, and so does the font of the mark.
        difference = load_photo(shipped).astype(float) - load_photo(fresh)
        assert abs(cv2.blur(difference[:-32], (5, 5))).max() < 12
