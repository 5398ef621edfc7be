"""How much the results differ between repeated shots of one tongue.

    python benchmarks/repeats.py [DATA] [--write]

The `diabetes` photos were shot in bursts, which keypoints find again. A burst has one light, so
the second shot of each pair is also analysed in a simulated other light, and the larger spread
counts. A spread is the 95th percentile, with each tongue weighing the same. False alarms are
counted on tongues that the spread was not taken from. `--write` makes these the shipped spreads.
"""

import argparse
import json
from collections import Counter
from itertools import combinations
from pathlib import Path

import cv2
import numpy as np
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components

from tonguelab.analysis.analyzer import Analyzer
from tonguelab.analysis.comparison import SPREAD_FILE, Measure, measures
from tonguelab.analysis.tables import Record
from tonguelab.models.geometry import resized
from tonguelab.photos import load_photo

SIDE, KEYPOINTS, CANDIDATES, INLIERS = 300, 250, 6, 15
SAME_SHOT = 0.7  # correlation of fine texture, from which one photo is a copy of the other
SHOTS, FOLDS = 4, 5


def find_bursts(paths: list[Path]) -> list[list[Path]]:
    sift, contrast = cv2.SIFT.create(KEYPOINTS), cv2.createCLAHE(3, (4, 4))
    greys = [contrast.apply(resized(load_photo(path), (SIDE, SIDE))[..., 1]) for path in paths]
    points, descriptors = zip(*(sift.detectAndCompute(grey, None) for grey in greys), strict=True)
    owners = np.repeat(np.arange(len(paths)), [len(each) for each in points])
    cv2.setRNGSeed(0)
    pool = np.vstack([each for each in descriptors if each is not None])
    nearest, _ = cv2.flann.Index(pool, {"algorithm": 1}).knnSearch(pool, 3, params={"checks": 16})
    links, copies = [], set()
    for first in range(len(paths)):
        votes = Counter(owners[nearest[owners == first]].ravel().tolist())
        for second, _ in votes.most_common(CANDIDATES + 1):
            if second == first:
                continue
            pairs = cv2.BFMatcher().knnMatch(descriptors[first], descriptors[second], 2)
            good = {p[0].trainIdx: p[0] for p in pairs if p[0].distance < 0.8 * p[-1].distance}
            if len(good) < INLIERS:
                continue
            here = np.float32([points[first][match.queryIdx].pt for match in good.values()])
            there = np.float32([points[second][index].pt for index in good])
            warp, inliers = cv2.estimateAffine2D(here, there, ransacReprojThreshold=5)
            if inliers.sum() >= INLIERS:
                links.append((first, second))
                if (
                    likeness(cv2.warpAffine(greys[first], warp, (SIDE, SIDE)), greys[second])
                    > SAME_SHOT
                ):
                    copies.add(max(first, second))
    graph = coo_array((np.ones(len(links)), np.transpose(links)), shape=(len(paths),) * 2)
    count, tongues = connected_components(graph, directed=False)
    bursts = (
        [paths[index] for index in np.flatnonzero(tongues == tongue) if index not in copies]
        for tongue in range(count)
    )
    return [burst[:: max(1, len(burst) // SHOTS)][:SHOTS] for burst in bursts if len(burst) > 1]


def likeness(first: np.ndarray, second: np.ndarray) -> float:
    middle = np.s_[SIDE // 4 : -SIDE // 4, SIDE // 4 : -SIDE // 4]
    fine = (cv2.Laplacian(cv2.blur(grey, (2, 2)), cv2.CV_32F)[middle] for grey in (first, second))
    return float(cv2.matchTemplate(*fine, cv2.TM_CCOEFF_NORMED)[0, 0])


def relit(rgb: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    """Up to 2/3 stop of exposure, 20% of red against blue, and light that falls off to one side."""
    warmth, slope = rng.uniform(-0.1, 0.1), rng.uniform(-0.3, 0.3)
    gain = 2 ** rng.uniform(-2 / 3, 2 / 3) * np.array([1 + warmth, 1, 1 - warmth])
    gain = gain * (1 + slope * np.linspace(-1, 1, rgb.shape[1]))[:, None]
    return (rgb * gain ** (1 / 2.2)).clip(0, 255).astype(np.uint8)


def distances(measure: Measure, pairs: list[tuple[Record, Record]]) -> list[float]:
    return [measure.distance(*both) for pair in pairs if len(both := measure.values(pair)) == 2]


def pooled(tongues: list[list[float]]) -> tuple[np.ndarray, np.ndarray]:
    return np.concatenate(tongues), np.array([1 / len(each) for each in tongues for _ in each])


def spread(*lights: list[list[float]]) -> float:
    return max(
        float(np.quantile(values, 0.95, weights=weights, method="inverted_cdf"))
        for values, weights in map(pooled, lights)
    )


def false_alarms(tongues: list[list[float]], *lights: list[list[float]]) -> float:
    def without(fold: int) -> float:
        return spread(*([d for i, d in enumerate(each) if i % FOLDS != fold] for each in lights))

    limits = [without(fold) for fold in range(FOLDS)]
    over, weights = pooled([[d > limits[i % FOLDS] for d in t] for i, t in enumerate(tongues)])
    return float(np.average(over, weights=weights))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", nargs="?", type=Path, default=Path("../shared/data"))
    parser.add_argument("--write", action="store_true")
    arguments = parser.parse_args()
    bursts = find_bursts(sorted((arguments.data / "diabetes").rglob("*.jpg")))
    print(f"{len(bursts)} tongues with {sum(map(len, bursts))} shots")
    analyzer, rng = Analyzer(), np.random.default_rng(0)
    shots = [[analyzer(path).record() for path in burst] for burst in bursts]
    same = [list(combinations(records, 2)) for records in shots]
    other = []
    for burst, records in zip(bursts, shots, strict=True):
        later = [analyzer(relit(load_photo(path), rng)).record() for path in burst[1:]]
        other.append([(records[i], later[j - 1]) for i, j in combinations(range(len(burst)), 2)])
    strangers = list(combinations([records[0] for records in shots], 2))

    print("| Measure | Spread | False alarms, one light | Other light | Other tongues told apart |")
    print("|---|---|---|---|---|")
    spreads = {}
    for measure in measures(analyzer.classes):
        lights = [[distances(measure, pairs) for pairs in light] for light in (same, other)]
        spreads[measure.name] = limit = round(spread(*lights), 4)
        shares = [false_alarms(light, *lights) for light in lights]
        shares.append(np.mean(np.array(distances(measure, strangers)) > limit))
        print(f"| `{measure.name}` | {limit:.3g} |", *(f"{share:.0%} |" for share in shares))
    if arguments.write:
        SPREAD_FILE.write_text(json.dumps(spreads, indent=1) + "\n")


if __name__ == "__main__":
    main()
