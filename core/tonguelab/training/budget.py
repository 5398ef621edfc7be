"""Making a run fit the minutes that it was given."""

import time
from dataclasses import dataclass, replace

import torch

from tonguelab.models.network import Network
from tonguelab.training.recipes import STRIDE, Recipe

_SMALLEST_SIZE = 128
_FEWEST_STEPS = 30  # with fewer, a smaller picture teaches more than a detailed one
_FORWARDS_PER_STEP = 3
_SCORED_PHOTOS = 20  # a large test set may overrun the budget, but never shrinks the model


@dataclass(frozen=True)
class Budget:
    seconds: float
    started_at: float  # by time.time()
    pixel_seconds: float  # a forward pass on the CPU, per pixel

    def fitted(self, recipe: Recipe, scored: int) -> Recipe:
        """`recipe` at the largest size that leaves a CPU the time to learn something."""
        while recipe.size > _SMALLEST_SIZE:
            pixels = _FEWEST_STEPS * _FORWARDS_PER_STEP * recipe.batch * recipe.training_side**2
            pixels += min(scored, _SCORED_PHOTOS) * recipe.size**2
            if pixels * self.pixel_seconds <= self.seconds:
                break
            recipe = replace(recipe, size=recipe.size - STRIDE)
        return recipe

    def scoring_seconds(self, recipe: Recipe, scored: int) -> float:
        exporting = 3
        return min(exporting + scored * recipe.size**2 * self.pixel_seconds, 0.25 * self.seconds)

    def training_seconds(self, recipe: Recipe, scored: int) -> float:
        """What preparing has left and scoring will not need, and half of the budget at least."""
        left = self.seconds - (time.time() - self.started_at)
        return max(left - self.scoring_seconds(recipe, scored), self.seconds / 2)


@torch.no_grad()
def measure_pixel_seconds(network: Network) -> float:
    probe, timings = torch.zeros(2, 3, _SMALLEST_SIZE, _SMALLEST_SIZE), []
    network.eval()
    for _ in range(3):
        started = time.perf_counter()
        network(probe)
        timings.append(time.perf_counter() - started)
    return min(timings) / probe[:, 0].numel()
