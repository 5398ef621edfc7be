"""One run from start to finish."""

import shutil
from collections.abc import Callable
from dataclasses import replace
from statistics import fmean

import torch

from tonguelab.attributes.training import train_attributes
from tonguelab.errors import TongueLabError
from tonguelab.evaluation.labelled import Labelled, left_out, read_labels
from tonguelab.labels import ATTRIBUTES, TONGUE
from tonguelab.models.export import save_network
from tonguelab.models.network import Network, load_network
from tonguelab.models.segmenter import Segmenter
from tonguelab.project import Project, Split
from tonguelab.runs import Run, Status, TrainRequest, current_model, starter
from tonguelab.runs.starters import model_name
from tonguelab.training.conclusion import conclude
from tonguelab.training.jobs import accept
from tonguelab.training.loop import Loop, make_accelerator
from tonguelab.training.progress import Cancelled, Progress
from tonguelab.training.recipes import Recipe
from tonguelab.training.samples import Sample, make_sample
from tonguelab.training.selection import Parts, select_photos
from tonguelab.training.start import budgeted, parent_model, record_start, starting_recipe


def train(
    project: Project,
    request: TrainRequest,
    *,
    recipe: Recipe | None = None,
    watcher: Callable[[Status], None] | None = None,
) -> Run:
    """Train in this process, and return the run when it is done or cancelled."""
    progress = Progress(accept(project, request), watcher)
    try:
        carry_out(project, progress, recipe)
    except TongueLabError:
        if not progress.run.split:  # it never began, so its name is free for the next try
            shutil.rmtree(progress.run.path)
        raise
    return progress.run


def carry_out(project: Project, progress: Progress, recipe: Recipe | None = None) -> None:
    """Train an accepted run. However that ends, its status says so."""
    try:
        progress.publish(Status())
        learn = train_attributes if progress.run.label == ATTRIBUTES else _train
        learn(project, progress, recipe)
    except (Cancelled, KeyboardInterrupt):
        progress.publish(Status(state="cancelled"))
    except Exception as error:
        progress.publish(Status(state="failed", message=str(error) or type(error).__name__))
        raise
    else:
        progress.publish(Status(state="done", progress=1))


def _train(project: Project, progress: Progress, recipe: Recipe | None) -> None:
    run, accelerator = progress.run, make_accelerator()
    request, on_gpu = run.settings.request, accelerator.device.type == "cuda"
    parent = parent_model(request)
    seen = parent.trained_on if parent else frozenset()
    photos, notes = select_photos(project, request.label, seen)
    recipe = recipe or starting_recipe(request, parent)
    recipe = replace(recipe, batch=recipe.gpu_batch) if on_gpu else recipe
    torch.manual_seed(recipe.seed)
    network, origin = _starting_network(request, parent)

    scored = 3 * len(photos["valid"]) + len(photos["test"])
    budget, recipe = budgeted(run, network, recipe, scored=scored, on_gpu=on_gpu, notes=notes)

    outline = _outline(project, run, notes) if request.sees_crop else None
    parts, samples = _prepare(project, photos, recipe.size, outline, notes, progress)
    record_start(
        run,
        parts,
        seen,
        recipe,
        accelerator,
        starting_weights=origin,
        outline_model=outline.name if outline else None,
        least_confidence=parent.settings.least_confidence if parent else None,
        least_strength=parent.settings.least_strength if parent else 0,
        shortest=parent.settings.shortest if parent else 0.0,
    )

    if not parent:
        network.expect_share(fmean(each.truth[..., 0].mean() / 255 for each in samples["train"]))
    loop = Loop(network, recipe, accelerator, progress)
    seconds = budget.training_seconds(recipe, scored) if budget else None
    loop.fit(samples["train"], samples["valid"], seconds)
    progress.report("scoring", 0)
    save_network(network, run, recipe.size)
    conclude(project, parts, notes, progress)


def _starting_network(request: TrainRequest, parent: Run | None) -> tuple[Network, str]:
    if parent:
        return load_network(parent), model_name(parent)
    network = Network(request.model)
    if request.from_scratch:
        return network, "random"
    network.load_pretrained_encoder()
    return network, network.architecture.pretrained


def _outline(project: Project, run: Run, notes: list[str]) -> Segmenter | None:
    model = current_model(project, TONGUE)
    if model is None:
        notes.append(
            "There is no outline model, so the scores are on the labelled outlines' crops."
        )
        return None
    if model != starter(TONGUE):
        model.copy_model(run.path / "outline")
    return Segmenter(model)


def _prepare(
    project: Project,
    photos: Parts,
    size: int,
    outline: Segmenter | None,
    notes: list[str],
    progress: Progress,
) -> tuple[dict[Split, list[Labelled]], dict[Split, list[Sample]]]:
    """Read the labels of all parts, and the pixels of those that the loop needs."""
    request = progress.run.settings.request
    parts: dict[Split, list[Labelled]] = {split: [] for split in photos}
    samples: dict[Split, list[Sample]] = {split: [] for split in photos}
    placed = [(split, photo) for split, part in photos.items() for photo in part]
    for split, photo in progress.through("preparing", placed):
        try:
            labelled = read_labels(project, photo)
            if split != "test":
                samples[split].append(make_sample(labelled, request, size, outline))
            parts[split].append(labelled)
        except TongueLabError as error:
            notes.append(left_out(photo, error))
            if split == "train":
                cause = notes[-1]
    if not samples["train"]:
        hint = " Label the tongue's outline, or train with --whole-photo, which needs no tongue."
        raise TongueLabError(f"No training photo can be used. {cause}{hint * request.sees_crop}")
    if not any(sample.truth[..., 0].any() for sample in samples["train"]):
        notes.append(f"No training photo shows {request.label!r}, so it cannot have been learned.")
    return parts, samples
