"""The photos that the starter outline model learns from, put into a project."""

import hashlib
from pathlib import Path

import numpy as np

from tonguelab.annotation import Annotation
from tonguelab.arrays import Mask, Rgb
from tonguelab.labels import TONGUE
from tonguelab.models.geometry import crop_window, resized
from tonguelab.photos import encode_image, load_photo
from tonguelab.project import Project, Split
from tonguelab.raster import label_mask
from tonguelab.sample import render_tongue
from tonguelab.shapes import Shape

_SIZE = 256
SOURCES = ("tonguexpert", "biohit")

_ANNOTATIONS = Path(__file__).parents[2] / "annotations"
_FEWEST_TEST_PHOTOS = 56
_VALIDATION_PHOTOS = {"tonguexpert": 40, "biohit": 20}
_RENDERED = range(2_000_000, 2_000_060)  # far from the seeds of the sample project and the tests


def split(data: Path, source: str) -> dict[Split, list[Path]]:
    """Photos on which cracks are scored are test photos here too. Names place the rest."""
    kept = {file.stem for file in _ANNOTATIONS.glob("test/*/*.json")}
    kept.update((_ANNOTATIONS / "reserved.txt").read_text(encoding="utf-8").split())
    photos = sorted(
        (data / source / "photos").glob("*.jpg"),
        key=lambda photo: (photo.stem not in kept, hashlib.sha256(photo.stem.encode()).digest()),
    )
    test = max(_FEWEST_TEST_PHOTOS, sum(photo.stem in kept for photo in photos))
    valid = test + _VALIDATION_PHOTOS[source]
    return {"test": photos[:test], "valid": photos[test:valid], "train": photos[valid:]}


def read(photo: Path) -> tuple[Rgb, Mask]:
    mask = load_photo(photo.parents[1] / "tongue_masks" / f"{photo.stem}.png")[..., 0] > 127
    inverted = mask[-1, 0] and mask[-1, -1]  # as biohit's 266.png is
    return load_photo(photo), ~mask if inverted else mask


def add_source(project: Project, data: Path, source: str) -> None:
    parts = split(data, source)
    for part in ("train", "valid"):
        for photo in parts[part]:
            rgb, mask = read(photo)
            _add(project, f"{source}-{photo.stem}", rgb, mask, part)
            # These tongues are small in their photos, and few: close views give detail and weight.
            for margin in (0.15, 0.35) if source == "biohit" else ():
                window = crop_window(mask, margin)
                _add(project, f"{source}-{photo.stem}-{margin}", rgb[window], mask[window], part)


def add_rendered(project: Project) -> None:
    for seed in _RENDERED:
        tongue = render_tongue(seed)
        mask = label_mask([tongue.outline], TONGUE, tongue.rgb.shape[:2])
        _add(project, f"rendered-{seed}", tongue.rgb, mask, "train")


def _add(project: Project, name: str, rgb: Rgb, mask: Mask, part: Split) -> None:
    content = encode_image(resized(rgb, (_SIZE, _SIZE)), "JPEG", quality=92)
    photo, _ = project.catalog.add(content, source=f"{name}.jpg", split=part)
    shape = Shape.from_pixels(resized(mask.astype(np.float32), (_SIZE, _SIZE)) >= 0.5, label=TONGUE)
    project.save(photo, Annotation(shapes=(shape,), done=(TONGUE,)), author="build")
