"""Score an outline model on photos that the starter never saw, changed as other cameras would.

python benchmarks/starter_outline.py [DATA] [--model FOLDER] [--part valid] [--plain]
"""

import argparse
import sys
import time
from collections.abc import Callable, Iterator
from pathlib import Path

import cv2
import numpy as np
import skimage.data

from tonguelab.arrays import Mask, Rgb
from tonguelab.evaluation.metrics import Confusion
from tonguelab.labels import TONGUE
from tonguelab.models.geometry import crop_window
from tonguelab.models.segmenter import Segmenter
from tonguelab.photos import encode_image, load_photo
from tonguelab.raster import label_mask
from tonguelab.runs import Run
from tonguelab.runs.starters import FOLDER
from tonguelab.sample import render_tongue

sys.path.append(str(Path(__file__).parents[1] / "weights" / "build"))
from tongue_data import SOURCES, read, split

Pair = tuple[np.ndarray, np.ndarray]
Change = Callable[[Rgb, Mask, np.random.Generator], Pair]

CHANGED_PHOTOS = 20  # of each source
# None of these is in training. The rule for "no tongue found" is chosen on `valid`.
PICTURES = {
    "valid": ("rocket", "hubble_deep_field", "colorwheel", "moon", "clock", "logo"),
    "test": ("astronaut", "coins", "gravel", "page", "cell", "checkerboard"),
}
ROADS = {"valid": "deepcrack/train", "test": "crackforest/photos"}


def cropped(margin: float) -> Change:
    def change(rgb: Rgb, mask: Mask, _: np.random.Generator) -> Pair:
        window = crop_window(mask, margin)
        return rgb[window], mask[window]

    return change


def tilted(rgb: Rgb, mask: Mask, rng: np.random.Generator) -> Pair:
    height, width = mask.shape
    turn = cv2.getRotationMatrix2D((width / 2, height / 2), rng.uniform(20, 340), 0.9)
    rgb_there, mask_there = (
        cv2.warpAffine(each, turn, (width, height)) for each in (rgb, mask.view(np.uint8))
    )
    return rgb_there, mask_there.view(bool)


def coloured(rgb: Rgb, mask: Mask, rng: np.random.Generator) -> Pair:
    return cv2.transform(rgb, np.diag(rng.permutation([1.2, 0.95, 0.6]))), mask


def darker_skin(rgb: Rgb, mask: Mask, _: np.random.Generator) -> Pair:
    tongue = cv2.GaussianBlur(mask.astype(np.float32), (0, 0), 8)[..., None]
    return (rgb * (tongue + (1 - tongue) * (0.5, 0.42, 0.38))).astype(np.uint8), mask


def coarse(rgb: Rgb, mask: Mask, _: np.random.Generator) -> Pair:
    small, cover = scaled(rgb, mask, 160 / rgb.shape[1])
    return load_photo(encode_image(small, "JPEG", quality=30)), cover


def scaled(rgb: Rgb, mask: Mask, scale: float) -> Pair:
    small, cover = (
        cv2.resize(each, None, fx=scale, fy=scale, interpolation=cv2.INTER_AREA)
        for each in (rgb, mask.astype(np.float32))
    )
    return small, cover >= 0.5


def far_away(share: float, scenes: list[Rgb]) -> Change:
    def change(rgb: Rgb, mask: Mask, rng: np.random.Generator) -> Pair:
        scene = cv2.resize(scenes[rng.integers(len(scenes))], (2000, 1500))
        small, cover = scaled(rgb, mask, share * 2000 / mask.any(axis=0).sum())
        top, left = rng.integers(0, np.subtract(scene.shape[:2], cover.shape))
        window = np.s_[top : top + cover.shape[0], left : left + cover.shape[1]]
        truth = np.zeros(scene.shape[:2], bool)
        scene[window], truth[window] = small, cover
        return scene, truth

    return change


def everyday_photos(data: Path, part: str) -> list[Rgb]:
    pictures = [np.atleast_3d(getattr(skimage.data, name)())[..., :3] for name in PICTURES[part]]
    photos = [np.dstack([each] * (3 // each.shape[2])) for each in pictures]
    if part == "valid":
        return [skimage.data.stereo_motorcycle()[0], *photos]
    files = {path.name: path for path in sorted(data.glob("labelme-examples/**/*.jpg"))}
    return [*map(load_photo, files.values()), *photos]


def changes(data: Path, part: str) -> dict[str, Change]:
    scenes = everyday_photos(data, part)[:8]
    return {
        "cropped to the tongue": cropped(0),
        "overflowing the frame": cropped(-0.06),
        "tilted by 20 to 340 degrees": tilted,
        "coloured light": coloured,
        "darkened skin": darker_skin,
        "160 px wide, JPEG quality 30": coarse,
        "12% of a busy photo's width": far_away(0.12, scenes),
        "5% of a busy photo's width": far_away(0.05, scenes),
    }


def without_tongue(
    data: Path, part: str, pairs: list[tuple[Rgb, Mask]]
) -> Iterator[tuple[str, list[np.ndarray]]]:
    rng, photos = np.random.default_rng(len(part)), everyday_photos(data, part)
    yield "everyday photos", photos
    pieces = []
    for photo in photos * 4:
        side = int(min(photo.shape[:2]) * rng.uniform(0.25, 0.6))
        top, left = rng.integers(0, np.subtract(photo.shape[:2], side))
        pieces.append(cv2.resize(photo[top : top + side, left : left + side], (640, 640)))
    yield "enlarged parts of them", pieces
    if part == "test":
        face = skimage.data.astronaut()
        views = [face[146 - r : 146 + r, 224 - r : 224 + r] for r in (30, 45, 70, 100, 140)]
        yield "a smiling face, near and far", [cv2.resize(view, (640, 640)) for view in views]
    yield "roads", [load_photo(path) for path in sorted((data / ROADS[part]).rglob("*.jpg"))[:15]]
    colours = [(0, 0, 0), (255, 255, 255), (215, 125, 130), *rng.integers(0, 256, (5, 3))]
    flat = [np.full((480, 640, 3), colour, np.uint8) for colour in colours]
    noisy = [(each + rng.normal(0, 30, each.shape)).clip(0, 255).astype(np.uint8) for each in flat]
    yield "flat colours and noise", flat + noisy
    chins = [rgb[crop_window(mask, 0.02)[0].stop :] for rgb, mask in pairs]
    yield "chins and cloth", [chin for chin in chins if len(chin) > 100]


def report(name: str, model: Segmenter, pairs: Iterator[Pair]) -> None:
    ious, seconds = [], []
    for rgb, truth in pairs:
        started = time.perf_counter()
        mask = model.mask(rgb)
        seconds.append(time.perf_counter() - started)
        ious.append(Confusion.of(truth, mask).iou)
    means = np.random.default_rng(0).choice(ious, (2000, len(ious))).mean(axis=1)
    low, high = np.percentile(means, (2.5, 97.5))
    print(
        f"| {name} | {len(ious)} | {np.mean(ious):.3f} ({low:.3f} to {high:.3f}) | {min(ious):.2f} "
        f"| {ious.count(0)} | {1000 * np.median(seconds):.0f} |"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, nargs="?", default=Path("../shared/data"))
    parser.add_argument("--model", type=Path, default=FOLDER / TONGUE)
    parser.add_argument("--part", choices=("test", "valid"), default="test")
    parser.add_argument("--plain", action="store_true", help="only the photos as they are")
    arguments = parser.parse_args()
    data, part, model = arguments.data, arguments.part, Segmenter(Run.finished(arguments.model))
    photos = {source: split(data, source)[part] for source in SOURCES}
    print(
        "| Photos | Count | Mean IoU (95% interval) | Worst | Missed | Median ms |\n"
        + "|---" * 6
        + "|"
    )
    for source, paths in photos.items():
        report(source, model, map(read, paths))
    if arguments.plain:
        return
    pairs = [read(path) for paths in photos.values() for path in paths[:CHANGED_PHOTOS]]
    for name, change in changes(data, part).items():
        rng = np.random.default_rng(0)
        report(name, model, (change(*pair, rng) for pair in pairs))
    rendered = map(render_tongue, range(CHANGED_PHOTOS))
    report(
        "rendered",
        model,
        ((each.rgb, label_mask(each.shapes, TONGUE, each.rgb.shape[:2])) for each in rendered),
    )
    print("\n| Without a tongue | Count | Tongues reported |\n|---|---|---|")
    for name, pictures in without_tongue(data, part, pairs):
        print(f"| {name} | {len(pictures)} | {sum(model.mask(each).any() for each in pictures)} |")


if __name__ == "__main__":
    main()
