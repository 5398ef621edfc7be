"""What the photo check lets through, on ordinary photos and on spoiled copies.

    python benchmarks/photo_check.py [DATA]

The limits were chosen on every 16th TonguExpert photo, every 4th of the other sources and the
rendered tongues 0 to 15. These are the photos after those, and other rendered tongues.
"""

import argparse
from collections.abc import Callable
from pathlib import Path

import cv2
import numpy as np

from tonguelab.analysis.analyzer import Analyzer
from tonguelab.analysis.result import Analysis
from tonguelab.photos import load_photo
from tonguelab.sample import render_tongue

SOURCES = {"tonguexpert": 16, "biohit": 4, "diabetes": 4}
SPOILED_PER_SOURCE = 8

Spoiler = Callable[[Analysis], np.ndarray]


def width(clean: Analysis) -> float:
    return clean.check.readings["width_px"]


def blur(share: float) -> Spoiler:
    return lambda clean: cv2.GaussianBlur(clean.rgb, (0, 0), share * width(clean))


def shrink(pixels: int) -> Spoiler:
    return lambda clean: cv2.resize(
        clean.rgb, None, None, *[pixels / width(clean)] * 2, cv2.INTER_AREA
    )


def light(*gain: float) -> Spoiler:
    return lambda clean: (clean.rgb * np.array(gain)).clip(0, 255).astype(np.uint8)


def glare(clean: Analysis) -> np.ndarray:
    y, x = np.nonzero(clean.masks["tongue"])
    radius = np.sqrt(0.15 * len(x) / np.pi)
    spot = np.zeros_like(clean.rgb)
    cv2.circle(spot, (int(x.mean()), int(y.mean())), int(radius), (255,) * 3, cv2.FILLED)
    return cv2.add(clean.rgb, cv2.GaussianBlur(spot, (0, 0), radius / 8))


SPOILERS = {
    "blur, sigma 0.3% of the width": blur(0.003),
    "blur, 1%": blur(0.01),
    "tongue 120 px wide": shrink(120),
    "tongue 60 px wide": shrink(60),
    "values × 0.3": light(0.3),
    "values × 2": light(2),
    "glare on 15%": glare,
    "orange light": light(1.1, 0.9, 0.6),
    "blue light": light(0.75, 1, 1.25),
}


def shares(analyses: list[Analysis]) -> str:
    checks = [each.check for each in analyses]
    outcomes = [
        [check is not None for check in checks],
        [check is not None and not check.faults for check in checks],
        *([bool(c and not c.against(topic)) for c in checks] for topic in ("detail", "colour")),
    ]
    return f"{len(checks)} | " + " | ".join(f"{np.mean(each):.0%}" for each in outcomes)


def crack_length(analyses: list[Analysis]) -> float:
    return sum(each.measurements.total_length for each in analyses if each.measurements)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", nargs="?", type=Path, default=Path("../shared/data"))
    data, analyzer = parser.parse_args().data, Analyzer(withhold=False)
    photos = {
        source: map(load_photo, sorted((data / source).rglob("*.jpg"))[1::step])
        for source, step in SOURCES.items()
    }
    photos["rendered"] = (render_tongue(seed).rgb for seed in range(100, 116))
    print("| Photos | Count | Tongue found | No advice | Cracks given | Colours given | Length |")
    print("|---|---|---|---|---|---|---|")
    clean = []
    for source, pixels in photos.items():
        analyses = list(map(analyzer, pixels))
        print(f"| {source} | {shares(analyses)} | |", flush=True)
        good = [each for each in analyses if each.check and not each.check.faults]
        clean += good[:SPOILED_PER_SOURCE] if source in SOURCES else []
    for name, spoil in SPOILERS.items():
        analyses = [analyzer(spoil(each)) for each in clean]
        found = crack_length(analyses) / crack_length(clean)
        print(f"| {name} | {shares(analyses)} | {found:.0%} |", flush=True)


if __name__ == "__main__":
    main()
