"""Check training on this machine's CUDA card. It renders its own tongues, so it needs no data.

python benchmarks/gpu_check.py [--seconds 20]
"""

import argparse
import sys
import tempfile
import time
from statistics import fmean

import psutil
import torch

from tonguelab.annotation import Annotation
from tonguelab.labels import TONGUE
from tonguelab.models.network import load_network
from tonguelab.models.segmenter import Segmenter
from tonguelab.photos import encode_image
from tonguelab.project import Project
from tonguelab.runs import Run, TrainRequest, get_run
from tonguelab.sample import render_tongue
from tonguelab.training import jobs
from tonguelab.training.trainer import train

PHOTOS = 20
LARGEST_GAP = 0.001  # between the probabilities of ONNX Runtime and torch


def rendered_project(folder: str) -> Project:
    project = Project(folder, create=True)
    for seed in range(PHOTOS):
        tongue = render_tongue(seed)
        photo, _ = project.catalog.add(encode_image(tongue.rgb, "JPEG"), source=f"{seed}.jpg")
        project.save(photo, Annotation(shapes=tongue.shapes, done=(TONGUE,)), author="check")
    return project


def export_gap(run: Run) -> float:
    model, rgb = Segmenter(run), render_tongue(PHOTOS).rgb
    prediction = model.predict(rgb)
    assert prediction
    with torch.no_grad():
        logits = load_network(run)(torch.from_numpy(model.network_input(rgb, prediction.window)))
    return float((logits.sigmoid() - torch.from_numpy(prediction.logits).sigmoid()).abs().max())


def checks(run: Run) -> list[tuple[str, bool]]:
    if (status := run.status).state != "done":
        return [(f"{status.state}: {status.message}", False)]
    settings, curves, gap = run.settings, run.curves, export_gap(run)
    first, last = curves[0].train_loss, fmean(point.train_loss for point in curves[-3:])
    middle, end = curves[(len(curves) - 1) // 2], curves[-1]  # the first steps choose kernels
    speed = (
        settings.recipe["batch"] * (end.step - middle.step) / (end.seconds - middle.seconds or 1)
    )
    return [
        (settings.device, settings.device.startswith("cuda") and settings.device.endswith("16")),
        (f"loss from {first:.2f} to {last:.2f}", last < 0.8 * first),
        (f"ONNX differs from torch by {gap:.1e}", gap < LARGEST_GAP),
        (f"{speed:.0f} photos a second at {settings.size} px", speed > 0),
    ]


def background_checks(project: Project, request: TrainRequest) -> list[tuple[str, bool]]:
    run, workers = get_run(project, jobs.start(project, request)), 0
    job = max(psutil.Process().children(), key=psutil.Process.create_time)
    while (status := run.status).active:
        if status.state == "training":
            workers = max(workers, len(job.children()))
        time.sleep(0.5)
    return [*checks(run), (f"{workers} loader workers", workers > 0)]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seconds", type=float, default=24, help="for each of the three runs")
    minutes = parser.parse_args().seconds / 60
    card = torch.cuda.get_device_name() if torch.cuda.is_available() else "No CUDA card"
    print(f"{card}, torch {torch.__version__}")
    passed = True
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        project = rendered_project(folder)
        for model, background in (("fast", False), ("hau-net", False), ("fast", True)):
            request = TrainRequest(label=TONGUE, model=model, minutes=minutes, from_scratch=True)
            found = (
                background_checks(project, request)
                if background
                else checks(train(project, request))
            )
            for text, ok in found:
                print(f"{'ok' if ok else 'FAILED':8}{model + ', background' * background:18}{text}")
                passed &= ok
    sys.exit(not passed)


if __name__ == "__main__":
    main()
