"""Score a crack model, through `analyze`, on photos that the starter never trained on.

python benchmarks/starter_cracks.py [DATA] [--model FOLDER]... [--part valid]
"""

import argparse
import sys
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path

import cv2
import numpy as np
from scipy.ndimage import distance_transform_edt
from scipy.stats import mannwhitneyu
from skimage.morphology import skeletonize

from tonguelab.analysis.analyzer import Analyzer
from tonguelab.arrays import Mask, Rgb
from tonguelab.evaluation.metrics import Confusion
from tonguelab.labels import CRACK, TONGUE
from tonguelab.photos import encode_image, load_photo
from tonguelab.raster import ignore_mask, label_mask
from tonguelab.sample import render_tongue

sys.path.append(str(Path(__file__).parents[1] / "weights" / "build"))
from crack_data import annotated, fissure_grades, reserved
from tongue_data import SOURCES, read

Case = tuple[Rgb, Mask, Mask, Mask]  # the photo, and its true tongue, cracks and ignore regions

TOLERANCE = 0.03  # of the tongue's width
NOTICEABLE = 0.1  # the total length of cracks, likewise
RENDERED = 30


def coarse(rgb: Rgb) -> np.ndarray:
    small = cv2.resize(rgb, None, fx=0.5, fy=0.5, interpolation=cv2.INTER_AREA)
    return cv2.resize(load_photo(encode_image(small, "JPEG", quality=60)), rgb.shape[1::-1])


CHANGES: dict[str, Callable[[Rgb], np.ndarray]] = {
    "yellow light": lambda rgb: cv2.transform(rgb, np.diag([1.05, 0.95, 0.65])),
    "half as bright": lambda rgb: rgb // 2,
    "half the pixels across, JPEG quality 60": coarse,
}


def count(analyzer: Analyzer, case: Case) -> list[float]:
    rgb, tongue, truth, ignore = case
    found, keep = analyzer(rgb).masks[CRACK], ~ignore
    tolerance = TOLERANCE * tongue.any(axis=0).sum()
    true_line, found_line = skeletonize(truth) & keep, skeletonize(found) & keep
    pixels = Confusion.of(truth & keep, found & keep)
    return [
        *(near(found_line, true_line, tolerance), found_line.sum()),
        *(near(true_line, found_line, tolerance), true_line.sum()),
        *(pixels.hits, pixels.false_alarms, pixels.misses),
    ]


def near(line: Mask, other: Mask, tolerance: float) -> int:
    return np.sum(distance_transform_edt(~other)[line] <= tolerance) if other.any() else 0


def line_scores(counts: np.ndarray) -> list[float]:
    """F1, precision, recall, the ratio of mean widths and IoU, of all photos together."""
    right, found, recalled, true, hits, false_alarms, misses = counts.sum(axis=0)
    precision, recall = right / found, recalled / true
    widths = (hits + false_alarms) / found / ((hits + misses) / true)
    iou = hits / (hits + false_alarms + misses)
    return [2 * precision * recall / (precision + recall), precision, recall, widths, iou]


def report(name: str, scores: Callable[[np.ndarray], Iterable[float]], photos: list) -> None:
    """Each score with its 95% interval over 2,000 resamples of the photos."""
    rows, rng = np.array(photos, float), np.random.default_rng(0)
    with np.errstate(invalid="ignore", divide="ignore"):  # a resample may hold no crack
        resampled = np.array([scores(rng.choice(rows, len(rows))) for _ in range(2000)])
    bounds = zip(scores(rows), *np.nanpercentile(resampled, (2.5, 97.5), axis=0), strict=True)
    cells = (f"{score:.3f} ({low:.2f} to {high:.2f})" for score, low, high in bounds)
    print("", name, len(rows), *cells, "", sep=" | ", flush=True)


def header(*columns: str) -> None:
    print("\n", "Photos", "Count", *columns, "\n" + "|---" * (len(columns) + 2) + "|", sep=" | ")


def rendered_cases() -> Iterator[Case]:
    for tongue in map(render_tongue, range(RENDERED)):
        size = (len(tongue.rgb), tongue.rgb.shape[1])
        outline, cracks = (label_mask(tongue.shapes, label, size) for label in (TONGUE, CRACK))
        yield tongue.rgb, outline, cracks, np.zeros(size, bool)


def against_annotations(analyzer: Analyzer, data: Path, part: str) -> None:
    sources, cases = [], []
    for photo, shapes in annotated(data, "test" if part == "test" else "valid"):
        rgb, tongue = read(photo)
        size = (len(rgb), rgb.shape[1])
        sources.append(photo.parents[1].name)
        cases.append((rgb, tongue, label_mask(shapes, CRACK, size), ignore_mask(shapes, size)))
    header("Centre-line F1", "Precision", "Recall", "Width ratio", "IoU")
    strict = [(*case[:3], np.zeros_like(case[3])) for case in cases]
    for suffix, chosen in (("", cases), (", ignore regions as background", strict)):
        counts = [count(analyzer, case) for case in chosen]
        report(f"all{suffix}", line_scores, counts)
        for source in SOURCES:
            own = [row for row, name in zip(counts, sources, strict=True) if name == source]
            report(source + suffix, line_scores, own)
    for name, change in CHANGES.items():
        report(name, line_scores, [count(analyzer, (change(c[0]), *c[1:])) for c in cases])
    turned: list = [tuple(np.rot90(each).copy() for each in case) for case in cases]
    report("turned by 90 degrees", line_scores, [count(analyzer, case) for case in turned])
    report("rendered", line_scores, [count(analyzer, case) for case in rendered_cases()])


def auc(rows: np.ndarray) -> np.ndarray:
    severe, light = rows[rows[:, 0] == 1, 1:], rows[rows[:, 0] == 0, 1:]
    return mannwhitneyu(severe, light).statistic / (len(severe) * len(light))


def against_grades(analyzer: Analyzer, data: Path) -> None:
    """The reserved photos without a grade are those in which TonguExpert's model found none."""
    grades = fissure_grades(data)
    graded, smooth = [], []
    for stem in reserved():
        sizes = analyzer(data / "tonguexpert" / "photos" / f"{stem}.jpg").measurements
        area, length = (sizes.area_share, sizes.total_length) if sizes else (0, 0)
        if stem in grades:
            graded.append((grades[stem] == "severe", area, length))
        else:
            smooth.append(length)
    header("AUC of area share", "AUC of length")
    report("severe against light", auc, graded)
    header("Any crack", f"Cracks longer than {NOTICEABLE:.0%} of the width")
    for name, lengths in (
        ("smooth", smooth),
        ("light", [length for severe, _, length in graded if not severe]),
        ("severe", [length for severe, _, length in graded if severe]),
    ):
        report(name, lambda rows: (rows[:, None] > (0, NOTICEABLE)).mean(axis=0), lengths)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, nargs="?", default=Path("../shared/data"))
    parser.add_argument("--model", type=Path, action="append", default=[])
    parser.add_argument("--part", choices=("test", "valid"), default="test")
    arguments = parser.parse_args()
    analyzer = Analyzer(arguments.model)
    against_annotations(analyzer, arguments.data, arguments.part)
    if arguments.part == "test":
        against_grades(analyzer, arguments.data)


if __name__ == "__main__":
    main()
