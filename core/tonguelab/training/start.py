"""What every run settles before its first step, whatever it learns."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

from accelerate import Accelerator

from tonguelab.evaluation.labelled import Labelled
from tonguelab.models.network import Network
from tonguelab.project import Split
from tonguelab.runs import Run, TrainRequest, starter
from tonguelab.training.budget import Budget, measure_pixel_seconds
from tonguelab.training.recipes import Recipe, default_recipe

_FINE_TUNING_RATE = 0.25  # of the recipe's, so that a starter keeps what it knows
# A project's few photos would make the outline starter forget other cameras and empty photos.
_SEARCHER_TUNING_RATE = 0.01


def parent_model(request: TrainRequest) -> Run | None:
    """The starter to go on from, if it is the same network and looks at photos the same way."""
    if request.use_starter and not request.from_scratch and (found := starter(request.label)):
        made_by = found.settings.request
        if (made_by.model, made_by.sees_crop) == (request.model, request.sees_crop):
            return found
    return None


def starting_recipe(request: TrainRequest, parent: Run | None) -> Recipe:
    recipe = default_recipe(request)
    if parent:
        searches = parent.settings.least_confidence is not None
        rate = recipe.learning_rate * (_SEARCHER_TUNING_RATE if searches else _FINE_TUNING_RATE)
        return replace(recipe, size=parent.settings.size, learning_rate=rate, frozen_norms=searches)
    return replace(recipe, encoder_rate=1) if request.from_scratch else recipe


def budgeted(
    run: Run, network: Network, recipe: Recipe, *, scored: int, on_gpu: bool, notes: list[str]
) -> tuple[Budget | None, Recipe]:
    """The run's budget, if it has one, and the recipe that fits it."""
    if not (minutes := run.settings.request.minutes):
        return None, recipe
    budget = Budget(60 * minutes, run.settings.created_at, measure_pixel_seconds(network))
    if not on_gpu and (fitted := budget.fitted(recipe, scored)) != recipe:
        notes.append(f"To fit the time, the input is {fitted.size} px and not {recipe.size} px.")
        return budget, fitted
    return budget, recipe


def record_start(
    run: Run,
    parts: Mapping[Split, Sequence[Labelled]],
    seen: frozenset[str],
    recipe: Recipe,
    accelerator: Accelerator,
    **settings: Any,
) -> None:
    run.write("trained_on", sorted(seen | {each.photo.sha256 for each in parts["train"]}))
    run.write("split", {split: [_entry(each) for each in part] for split, part in parts.items()})
    run.change_settings(
        size=recipe.size,
        recipe=recipe.described(),
        device=f"{accelerator.device.type}, mixed precision: {accelerator.mixed_precision}",
        **settings,
    )


def _entry(labelled: Labelled) -> dict[str, object]:
    photo = labelled.photo
    return {"photo": photo.name, "sha256": photo.sha256, "revision": labelled.revision}
