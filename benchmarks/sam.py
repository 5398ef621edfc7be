"""TongueLab's SAM beside stock SAM 2.1 tiny: time and tongue outline IoU on BioHit photos.

Settings were chosen on every other photo (the first, third, ...); this scores the rest.
"""

import argparse
import time
from collections import defaultdict
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

import cv2
import numpy as np
import torch
from rich.console import Console
from rich.table import Table
from transformers import Sam2Model, Sam2Processor

from tonguelab.arrays import Mask, Point, Rgb
from tonguelab.assist.sam import DEFAULT_MODEL, SamAssistant
from tonguelab.evaluation.metrics import Confusion
from tonguelab.photos import load_photo

Segment = Callable[..., Mask]  # (key, photo, points=, positive=, box=)


class Stock:
    """As transformers' documentation uses it, taking the mask with the highest score."""

    def __init__(self) -> None:
        self.device = "cuda" if torch.cuda.is_available() else "cpu"
        self.model: Any = Sam2Model.from_pretrained(DEFAULT_MODEL, device_map=self.device)
        self.processor: Any = Sam2Processor.from_pretrained(DEFAULT_MODEL)
        self.key = ""

    @torch.inference_mode()
    def __call__(self, key: str, photo: Rgb, **prompts: Any) -> Mask:
        if key != self.key:
            pixels = self.processor(images=photo, return_tensors="pt").pixel_values
            self.key, self.embedding = key, self.model.get_image_embeddings(pixels.to(self.device))
        sizes = [list(photo.shape[:2])]
        if "box" in prompts:
            given: dict[str, Any] = {"input_boxes": [[list(prompts["box"])]]}
        else:
            given = {"input_points": [[[list(prompts["points"][0])]]], "input_labels": [[[1]]]}
        inputs = self.processor(original_sizes=sizes, return_tensors="pt", **given).to(self.device)
        output = self.model(image_embeddings=self.embedding, **{k: inputs[k] for k in given})
        best = output.pred_masks[:, :, [int(output.iou_scores.argmax())]]
        return self.processor.post_process_masks(best.cpu(), sizes)[0][0, 0].numpy()


def ours() -> Segment:
    sam = SamAssistant()
    sam.start()
    while sam.status().state not in ("ready", "unavailable"):
        time.sleep(0.1)

    def segment(key: str, photo: Rgb, **prompts: Any) -> Mask:
        mask = np.zeros(photo.shape[:2], dtype=bool)
        sam.segment(key, lambda: photo, **prompts).paint(mask, True)
        return mask

    return segment


def click_on(truth: Mask, random: np.random.Generator) -> Point:
    """Anywhere on the tongue but its rim."""
    depth = cv2.distanceTransform(truth.view(np.uint8), cv2.DIST_L2, 3)
    y, x = random.choice(np.argwhere(depth > depth.max() / 3))
    return x + 0.5, y + 0.5


def measure(
    sides: dict[str, Segment], folder: Path, count: int, clock: Callable[[], float]
) -> dict[tuple[str, str], list[float]]:
    def timed(call: Callable[[], Mask]) -> tuple[Mask, float]:
        start = clock()
        return call(), 1000 * (clock() - start)

    held_out = sorted((folder / "photos").iterdir())[1::2]
    random = np.random.default_rng(0)
    values = defaultdict(list)
    for index in random.permutation(len(held_out))[:count]:
        path = held_out[index]
        photo = load_photo(path)
        truth = load_photo(folder / "tongue_masks" / f"{path.stem}.png")[..., 0] > 0
        x, y, width, height = cv2.boundingRect(truth.view(np.uint8))
        box = x, y, x + width, y + height
        click = {"points": [click_on(truth, random)], "positive": [True]}
        for side, segment in sides.items():
            boxed, first = timed(partial(segment, path.name, photo, box=box))
            clicked, later = timed(partial(segment, path.name, photo, **click))
            values["IoU from a box", side].append(Confusion.of(truth, boxed).iou)
            values["IoU from one click", side].append(Confusion.of(truth, clicked).iou)
            values["new photo to first mask, ms", side].append(first)
            values["click on an encoded photo, ms", side].append(later)

    large = np.asarray(cv2.resize(photo, (4000, 3000)), dtype=np.uint8)
    scale = np.divide(large.shape, photo.shape)[1::-1]
    points = [tuple(click_on(truth, random) * scale) for _ in range(21)]
    for side, segment in sides.items():
        calls = [partial(segment, "large", large, points=[xy], positive=[True]) for xy in points]
        values["click on 12 megapixels, ms", side] = [timed(call)[1] for call in calls][1:]
    return values


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", nargs="?", type=Path, default=Path("../shared/data"))
    parser.add_argument("--photos", type=int, default=40, help="at most 106")
    parser.add_argument("--cpu-time", action="store_true", help="for a busy machine")
    arguments = parser.parse_args()

    sides: dict[str, Segment] = {"TongueLab": ours(), "stock": Stock()}
    for segment in sides.values():
        segment("warm-up", np.zeros((64, 64, 3), dtype=np.uint8), box=(8, 8, 56, 56))
    clock = time.process_time if arguments.cpu_time else time.perf_counter
    values = measure(sides, arguments.data / "biohit", arguments.photos, clock)

    title = f"{len(values['IoU from a box', 'stock'])} photos, {torch.get_num_threads()} threads"
    table = Table("", *sides, title=title)
    for name in dict.fromkeys(name for name, _ in values):
        columns = [values[name, side] for side in sides]
        if name.startswith("IoU"):
            cells = [f"{np.mean(v):.3f} (worst {min(v):.2f})" for v in columns]
        else:
            cells = [f"{np.median(v):.0f} (p95 {np.percentile(v, 95):.0f})" for v in columns]
        table.add_row(name, *cells)
    Console().print(table)


if __name__ == "__main__":
    main()
