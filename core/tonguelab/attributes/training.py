"""One run that learns a project's photo-level answers."""

from dataclasses import replace

import numpy as np
import torch

from tonguelab.attributes.answers import Answered, read_answers
from tonguelab.attributes.calibration import EVEN, fit_blend
from tonguelab.attributes.loop import AnswerLoop
from tonguelab.attributes.model import output_spans
from tonguelab.attributes.network import AttributeNetwork
from tonguelab.attributes.scoring import current_segmenter, score_run
from tonguelab.attributes.view import tongue_square
from tonguelab.errors import TongueLabError
from tonguelab.evaluation.labelled import left_out
from tonguelab.labels import ATTRIBUTES, TONGUE
from tonguelab.models.export import save_network
from tonguelab.models.segmenter import Segmenter
from tonguelab.project import Project, Split
from tonguelab.runs import Run
from tonguelab.runs.starters import model_name
from tonguelab.training.loop import make_accelerator
from tonguelab.training.progress import Progress
from tonguelab.training.recipes import Recipe
from tonguelab.training.samples import Sample
from tonguelab.training.selection import select_photos
from tonguelab.training.start import budgeted, parent_model, record_start, starting_recipe

Classes = dict[str, tuple[str, ...]]

_MODELS_PER_PHOTO = 5  # scoring also finds the outline and the cracks, which cost more


def train_attributes(project: Project, progress: Progress, recipe: Recipe | None) -> None:
    run, accelerator = progress.run, make_accelerator()
    request, on_gpu = run.settings.request, accelerator.device.type == "cuda"
    parent = parent_model(request)
    seen = parent.trained_on if parent else frozenset()
    photos, notes = select_photos(project, ATTRIBUTES, seen)
    parts = {split: [read_answers(project, photo) for photo in photos[split]] for split in photos}
    classes = _learnable(project, parts["train"], notes)
    recipe = recipe or starting_recipe(request, parent)
    recipe = replace(recipe, batch=recipe.gpu_batch) if on_gpu else recipe
    torch.manual_seed(recipe.seed)
    network, origin = _starting_network(run, classes, parent)
    scored = _MODELS_PER_PHOTO * len(parts["test"])
    budget, recipe = budgeted(run, network, recipe, scored=scored, on_gpu=on_gpu, notes=notes)

    outline = current_segmenter(project, TONGUE)
    samples: dict[Split, list[Sample]] = {}
    for split in ("train", "valid"):
        parts[split], samples[split] = _prepare(parts[split], recipe, outline, notes, progress)
    if not samples["train"]:
        raise TongueLabError(f"No training photo can be used. {notes[-1]}")
    targets = {split: _targets(parts[split], network, recipe) for split in samples}
    train, valid = (
        [replace(each, answers=row) for each, row in zip(samples[split], rows, strict=True)]
        for split, rows in targets.items()
    )
    record_start(run, parts, seen, recipe, accelerator, starting_weights=origin, classes=classes)

    loop = AnswerLoop(network, recipe, accelerator, progress)
    loop.fit(train, valid, budget.training_seconds(recipe, scored) if budget else None)
    progress.report("scoring", 0)
    blend = {name: (parent.settings.blend if parent else {}).get(name, EVEN) for name in classes}
    if valid:
        opinions = loop.opinions(valid).numpy()
        for name, span in output_spans(classes).items():
            blend[name] = fit_blend(opinions[..., span], targets["valid"][:, span], blend[name])
    else:
        notes.append("No photo was left for validation, so the probabilities are not calibrated.")
    run.change_settings(blend=blend, outline_model=outline.name if outline else None)
    save_network(network, run, recipe.size)
    results = score_run(run, project, progress.through("scoring", parts["test"]))
    if not results.attributes:
        notes.append("This run is not scored: there is no test photo that is new to the model.")
    counts = {split: len(part) for split, part in parts.items()} | results.counts
    run.write(
        "scores", results.model_copy(update={"counts": counts, "notes": (*results.notes, *notes)})
    )


def _learnable(project: Project, train: list[Answered], notes: list[str]) -> Classes:
    classes = {}
    for name, attribute in project.settings.attributes.items():
        if len({each.answers[name] for each in train if name in each.answers}) > 1:
            classes[name] = attribute.values
        elif attribute.multiple:
            notes.append(f"{name} is left out: it takes several values at once.")
        else:
            notes.append(f"{name} is left out: the training photos need two different answers.")
    if not classes:
        raise TongueLabError(
            "There is nothing to learn: no attribute has two different answers among the "
            "training photos. Answer more photos."
        )
    return classes


def _starting_network(
    run: Run, classes: Classes, parent: Run | None
) -> tuple[AttributeNetwork, str]:
    network = AttributeNetwork(classes)
    if run.settings.request.from_scratch:
        return network, "random"
    network.freeze_early_stages()
    if parent:
        network.continue_from(parent)
        return network, model_name(parent)
    network.load_pretrained_encoder()
    return network, network.architecture.pretrained


def _prepare(
    photos: list[Answered],
    recipe: Recipe,
    outline: Segmenter | None,
    notes: list[str],
    progress: Progress,
) -> tuple[list[Answered], list[Sample]]:
    usable, samples = [], []
    for each in progress.through("preparing", photos):
        try:
            rgb, tongue = each.rgb(), each.mask(TONGUE)
            if not tongue.any() and not (tongue := each.tongue(rgb, outline)).any():
                raise TongueLabError("no tongue is labelled or found in it")
        except TongueLabError as error:
            notes.append(left_out(each.photo, error))
        else:
            usable.append(each)
            samples.append(Sample(*tongue_square(rgb, tongue, recipe.size)))
    return usable, samples


def _targets(photos: list[Answered], network: AttributeNetwork, recipe: Recipe) -> np.ndarray:
    """(photos, outputs): a weight at each given answer, and 0 elsewhere."""
    given = [
        [each.answers.get(name) == value for name, value in network.outputs] for each in photos
    ]
    targets = np.array(given, np.float32).reshape(len(photos), len(network.outputs))
    if recipe.balanced and targets.any():
        counts = targets.sum(0)
        targets *= counts[counts > 0].mean() / counts.clip(1)
    return targets
