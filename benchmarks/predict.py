"""The whole of `tonguelab predict` beside one forward pass of the papers' U-Nets, and the demo.

    python benchmarks/predict.py [DATA]

One more photo is the command's time for many photos less its time for one, divided by the rest.
The 12-megapixel photos are BioHit's, enlarged, given sensor noise and stored on their side as a
phone does. The demo's time runs from choosing the file in Chromium to the result's first frame.
Each figure is a median. The memory figure needs Linux.
"""

import argparse
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from statistics import median

sys.path.insert(0, str(Path(__file__).parents[1] / "tests"))
from support.studio import TONGUELAB, chromium, serving

REPEATS, PHOTOS, LARGE_PHOTOS = 3, 61, 7


def timed(action: Callable[[], object]) -> float:
    start = time.perf_counter()
    action()
    return time.perf_counter() - start


def predict(photos: list[Path]) -> tuple[float, float]:
    """Seconds, and the most megabytes that the process held."""
    seconds, peaks = [], []
    for _ in range(REPEATS):
        with tempfile.TemporaryDirectory() as out:
            command, start = [TONGUELAB, "predict", *photos, "--out", out], time.perf_counter()
            child = subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
            _, status, usage = os.wait4(child.pid, 0)
            if status:
                raise subprocess.CalledProcessError(status, command)
            seconds.append(time.perf_counter() - start)
            peaks.append(usage.ru_maxrss * 1024 / 1e6)
    return median(seconds), median(peaks)


def enlarge(photo: Path, folder: Path) -> Path:
    from PIL import ExifTags, Image, ImageChops

    size, exif = (3000, 4000), Image.Exif()
    exif[ExifTags.Base.Orientation] = 6
    large = Image.open(photo).transpose(Image.Transpose.ROTATE_90).resize(size)
    noisy = ImageChops.add(large, Image.effect_noise(size, 4).convert("RGB"), offset=-128)
    noisy.save(folder / photo.name, quality=92, exif=exif)
    return folder / photo.name


def demo(photos: list[Path], project: Path) -> float:
    with serving(project) as address, chromium() as browser:
        page = browser.new_page()
        with page.expect_response("**/warm-up?*", timeout=120_000):
            page.goto(f"{address}/demo/")

        def show(photo: Path) -> None:
            page.locator("input[type=file]").set_input_files(photo)
            page.evaluate(
                """async (name) => {
                  const root = document.getElementById("demo").shadowRoot;
                  const find = () => root.querySelector(`#result [aria-label="${name}"] .photo`);
                  while (!find()) await new Promise(requestAnimationFrame);
                  await find().decode();
                  await new Promise(requestAnimationFrame);
                }""",
                photo.name,
            )

        seconds = []
        for photo in photos:
            seconds.append(timed(lambda photo=photo: show(photo)))
            page.locator("#viewer image[href]").nth(1).wait_for()  # the rest of the photo follows
        return median(seconds)


def forward(encoder: str) -> float:
    import segmentation_models_pytorch as smp
    import torch

    network, batch = smp.Unet(encoder, encoder_weights=None).eval(), torch.rand(1, 3, 512, 512)
    with torch.inference_mode():
        network(batch)
        return median(timed(lambda: network(batch)) for _ in range(5))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", nargs="?", type=Path, default=Path("../shared/data"))
    data = parser.parse_args().data
    sets = {
        name: sorted(data.glob(f"{name}/photos/*.jpg"))[:PHOTOS]
        for name in ("tonguexpert", "biohit")
    }
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        sets["12 megapixels"] = [enlarge(photo, folder) for photo in sets["biohit"][:LARGE_PHOTOS]]
        # Before torch is loaded: a child's peak memory starts at its parent's.
        cold = {name: predict(photos[:1]) for name, photos in sets.items()}
        more = {
            name: (predict(photos)[0] - cold[name][0]) / (len(photos) - 1)
            for name, photos in sets.items()
        }
        shown = demo(sets["12 megapixels"], folder / "project")
    vgg, resnet = forward("vgg16"), forward("resnet34")
    print(f"U-Net at 512 px: VGG16 {vgg:.2f} s, ResNet-34 {resnet:.2f} s\n")
    print("| Photos | One more photo | Against VGG16 | Against ResNet-34 | Cold start | Memory |")
    print("|---|---|---|---|---|---|")
    for name, seconds in more.items():
        print(
            f"| {name} | {seconds * 1000:.0f} ms | {vgg / seconds:.1f}× | {resnet / seconds:.1f}× "
            f"| {cold[name][0]:.2f} s | {cold[name][1]:.0f} MB |"
        )
    print(f"\nThe demo shows a 12-megapixel photo's result after {shown:.2f} s")


if __name__ == "__main__":
    main()
