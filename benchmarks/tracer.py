"""The tracer on road cracks, which have human pixel labels, beside a shortest path and SAM."""

import argparse
import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import pairwise
from pathlib import Path

import cv2
import numpy as np
from rich.console import Console
from rich.table import Table
from scipy.ndimage import distance_transform_edt, label
from skimage.graph import MCP_Geometric, route_through_array
from skimage.morphology import skeletonize

from tonguelab import trace
from tonguelab.arrays import Mask, Rgb
from tonguelab.assist.polylines import distances_along
from tonguelab.assist.tracer import Tracer
from tonguelab.photos import load_photo

TOLERANCE = 2
SAM = "facebook/sam2.1-hiera-tiny"
PROMPTS = {"2 clicks": (2, 0), "3 clicks": (3, 0), "2, 3 px off": (2, 3), "3, 3 px off": (3, 3)}

Method = Callable[[Rgb], Callable[[np.ndarray], Mask]]


@dataclass(frozen=True)
class Crack:
    rgb: Rgb
    line: np.ndarray  # (x, y) from end to end
    trunk: Mask  # the labelled pixels along that line
    whole: Mask  # with its side branches, which no line between two clicks can cover

    def clicks(self, count: int, error: float, seed: int) -> np.ndarray:
        """Evenly spread from end to end, each `error` pixels off in a random direction."""
        exact = self.line[np.linspace(0, len(self.line) - 1, count).astype(int)]
        angles = np.random.default_rng(seed).uniform(0, 2 * np.pi, count)
        moved = exact + error * np.column_stack([np.cos(angles), np.sin(angles)])
        return moved.clip(0.5, np.array(self.trunk.shape[::-1]) - 0.5)


def longest_cracks(folder: Path) -> Iterator[Crack]:
    for photo in sorted((folder / "photos").iterdir()):
        mask = load_photo(folder / "crack_masks" / f"{photo.stem}.png").any(axis=2)
        skeleton = skeletonize(mask)
        parts, count = label(mask, np.ones((3, 3)))
        lines = [longest_path(skeleton & (parts == part)) for part in range(1, count + 1)]
        line = max(lines, key=lambda line: distances_along(line)[-1])
        on_line = np.zeros_like(mask)
        on_line[*line.T] = True
        whole = parts == parts[*line[0]]
        nearest = distance_transform_edt(~(skeleton & whole), return_indices=True)[1]
        # Pixels nearest to a side branch belong to the trunk only as far as the trunk is thick.
        gap, foot = distance_transform_edt(~on_line, return_indices=True)
        trunk = whole & (on_line[*nearest] | (gap <= distance_transform_edt(mask)[*foot]))
        yield Crack(load_photo(photo), line[:, ::-1] + 0.5, trunk, whole)


def longest_path(skeleton: Mask) -> np.ndarray:
    """(row, column) between the two pixels that are farthest apart along the skeleton."""
    pixels = np.argwhere(skeleton)
    corner = pixels.min(axis=0)
    pixels -= corner
    costs = np.full(pixels.max(axis=0) + 2, np.inf)
    costs[*pixels.T] = 1
    end = pixels[0]
    for _ in range(2):
        search = MCP_Geometric(costs)
        end = pixels[search.find_costs([end])[0][*pixels.T].argmax()]
    return np.array(search.traceback(end)) + corner


def tolerant_f1(found: Mask, truth: Mask) -> float:
    if not found.any():
        return 0
    precision, recall = (
        (cv2.distanceTransform((~b).view(np.uint8), cv2.DIST_L2, 0)[a] <= TOLERANCE).mean()
        for a, b in ((found, truth), (truth, found))
    )
    return 2 * precision * recall / max(precision + recall, 1e-9)


def iou(found: Mask, truth: Mask) -> float:
    return (found & truth).sum() / (found | truth).sum()


def tracer(rgb: Rgb) -> Callable[[np.ndarray], Mask]:
    return lambda clicks: trace(rgb, clicks).mask(rgb.shape[:2])


def shortest_path(rgb: Rgb) -> Callable[[np.ndarray], Mask]:
    grey = cv2.GaussianBlur(cv2.cvtColor(rgb, cv2.COLOR_RGB2GRAY), (0, 0), 1)
    disc = cv2.getStructuringElement(cv2.MORPH_ELLIPSE, (15, 15))
    black_hat = cv2.morphologyEx(grey, cv2.MORPH_BLACKHAT, disc)
    costs = 1 / (0.01 + (black_hat / black_hat.max()) ** 2)

    def segment(clicks: np.ndarray) -> Mask:
        mask = np.zeros(grey.shape, dtype=np.uint8)
        for start, end in pairwise(clicks[:, ::-1].astype(int)):
            mask[*np.transpose(route_through_array(costs, start, end)[0])] = 1
        return cv2.dilate(mask, cv2.getStructuringElement(cv2.MORPH_CROSS, (3, 3))) > 0

    return segment


def stock_sam() -> Method:
    import torch
    from transformers import Sam2Model, Sam2Processor

    model, processor = Sam2Model.from_pretrained(SAM).eval(), Sam2Processor.from_pretrained(SAM)

    @torch.inference_mode()
    def sam(rgb: Rgb) -> Callable[[np.ndarray], Mask]:
        photo = processor(images=rgb, return_tensors="pt")
        embeddings, sizes = model.get_image_embeddings(photo.pixel_values), photo.original_sizes

        @torch.inference_mode()
        def segment(clicks: np.ndarray) -> Mask:
            prompt = processor(
                input_points=[[clicks.tolist()]],
                input_labels=[[[1] * len(clicks)]],
                original_sizes=sizes,
                return_tensors="pt",
            )
            output = model(
                image_embeddings=embeddings,
                input_points=prompt.input_points,
                input_labels=prompt.input_labels,
                multimask_output=False,  # as SAM's authors advise for several clicks
            )
            return processor.post_process_masks(output.pred_masks, sizes)[0][0, 0].numpy()

        return segment

    return sam


def scores(method: Method, cracks: list[Crack]) -> np.ndarray:
    """(cracks, prompts, 3): F1 and IoU against the trunk, and F1 against the whole crack."""
    rows = []
    for seed, crack in enumerate(cracks):
        segment = method(crack.rgb)
        masks = (segment(crack.clicks(*prompt, seed)) for prompt in PROMPTS.values())
        rows.append(
            [
                (tolerant_f1(m, crack.trunk), iou(m, crack.trunk), tolerant_f1(m, crack.whole))
                for m in masks
            ]
        )
    return np.array(rows)


def print_scores(title: str, results: dict[str, np.ndarray]) -> None:
    table = Table("method", "score", *PROMPTS, title=title)
    for column, score in enumerate(("F1", "IoU", "F1, branches too")):
        for name, values in results.items():
            table.add_row(name, score, *(f"{mean:.3f}" for mean in values[..., column].mean(0)))
        table.add_section()
    Console(width=100).print(table)


def print_preview_times(cracks: list[Crack]) -> None:
    """A cursor runs along each crack, as in the editor. Making the maps is included."""
    table = Table("photo", "median", "95th percentile", "slowest", title="One preview, ms")
    for zoom in (1, 8):
        times = []
        for crack in cracks:
            rgb = cv2.resize(crack.rgb, None, fx=zoom, fy=zoom, interpolation=cv2.INTER_CUBIC)
            live = Tracer(rgb)
            start, *cursors = crack.clicks(50, 0, 0) * zoom
            for cursor in cursors:
                began = time.perf_counter()
                live.trace([start, cursor])
                times.append(1000 * (time.perf_counter() - began))
        figures = (f"{ms:.0f}" for ms in np.percentile(times, [50, 95, 100]))
        table.add_row(f"{rgb.shape[1]} x {rgb.shape[0]}", *figures)
    Console().print(table)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", nargs="?", type=Path, default=Path("../shared/data"))
    parser.add_argument("--sam", action="store_true", help="add stock SAM 2.1 tiny on crackforest")
    arguments = parser.parse_args()
    methods: dict[str, Method] = {"tracer": tracer, "shortest path": shortest_path}

    cracks = list(longest_cracks(arguments.data / "crackforest"))
    rivals = methods | ({"SAM 2.1 tiny": stock_sam()} if arguments.sam else {})
    results = {name: scores(method, cracks) for name, method in rivals.items()}
    print_scores(f"crackforest, all {len(cracks)} photos", results)
    # The tracer's settings were chosen with every third photo in view.
    unseen = np.arange(len(cracks)) % 3 > 0
    print_scores(
        f"crackforest, the {unseen.sum()} photos not used to choose settings",
        {name: values[unseen] for name, values in results.items()},
    )

    wide = list(longest_cracks(arguments.data / "deepcrack" / "test"))
    print_scores(
        f"deepcrack, {len(wide)} test photos",
        {name: scores(method, wide) for name, method in methods.items()},
    )
    print_preview_times(cracks[:8])


if __name__ == "__main__":
    main()
