"""The training loop, with answers in place of masks."""

from collections.abc import Mapping, Sequence

import numpy as np
import torch
from accelerate import Accelerator
from torch import Tensor
from torch.utils.data import default_collate

from tonguelab.attributes.model import output_spans
from tonguelab.attributes.network import AttributeNetwork
from tonguelab.attributes.view import on_grey
from tonguelab.training.augmentation import Augmentation
from tonguelab.training.loop import Loop
from tonguelab.training.progress import Progress
from tonguelab.training.recipes import Recipe
from tonguelab.training.samples import Sample, TrainingStream

_SMOOTHING = 0.05
_RELIT_SHARE = 0.3
_RELIT = Augmentation(rotation=25, brightness=0.3, contrast=0.3, saturation=0.35, blur=1.5)
_SAME_IN_ANY_LIGHT = ("fissure", "tooth_marks")


def answer_loss(logits: Tensor, answers: Tensor, classes: Mapping[str, Sequence[str]]) -> Tensor:
    """Cross-entropy of (N, opinions, outputs), each opinion on its own.

    `answers` (N, outputs) has a weight at each given class, so a missing answer counts neither way.
    """
    total = logits.new_zeros(())
    for span in output_spans(classes).values():
        given = answers[:, None, span]
        target = (1 - _SMOOTHING) * given + _SMOOTHING * given.mean(2, keepdim=True)
        total = total - (target * logits[..., span].log_softmax(2)).mean(1).sum()
    return total / answers.sum().clamp(min=1)


class AnswerStream(TrainingStream):
    def __init__(self, samples: list[Sample], recipe: Recipe, lasting: np.ndarray) -> None:
        """`lasting` marks the outputs whose answers hold under another light."""
        super().__init__(samples, recipe)
        self._lasting = lasting

    def __getitem__(self, index: int) -> tuple[np.ndarray, np.ndarray]:
        sample, rng = self._draw(index)
        rgb, cover, answers = sample.rgb, sample.truth, np.asarray(sample.answers)
        if rng.random() < _RELIT_SHARE and (answers * self._lasting).any():
            return on_grey(*_RELIT(rgb, cover, rng)), answers * self._lasting
        if self._recipe.augmentation:
            rgb, cover = self._recipe.augmentation(rgb, cover, rng)
        return on_grey(rgb, cover), answers


class AnswerLoop(Loop):
    """Keeps the last weights: a few answers on validation photos cannot choose among them."""

    def __init__(
        self,
        network: AttributeNetwork,
        recipe: Recipe,
        accelerator: Accelerator,
        progress: Progress,
    ) -> None:
        super().__init__(network, recipe, accelerator, progress)
        self._classes = progress.run.settings.classes
        self._lasting = np.array([name in _SAME_IN_ANY_LIGHT for name, _ in network.outputs])

    @torch.no_grad()
    def opinions(self, samples: list[Sample]) -> Tensor:
        """Logits, (photos, 2, outputs)."""
        self._model.eval()
        squares = default_collate([on_grey(each.rgb, each.truth) for each in samples])
        return torch.cat([self._logits(batch).cpu() for batch in squares.split(self._recipe.batch)])

    def _stream(self, samples: list[Sample]) -> TrainingStream:
        return AnswerStream(samples, self._recipe, self._lasting)

    def _loss(self, batch: list[Tensor]) -> Tensor:
        return answer_loss(self._logits(batch[0]), batch[1], self._classes)

    def _validate(self, samples: list[Sample]) -> tuple[float, None]:
        answers = default_collate([each.answers for each in samples])
        return answer_loss(self.opinions(samples), answers, self._classes).item(), None

    def _logits(self, squares: Tensor) -> Tensor:
        rgb = squares.to(self._accelerator.device).permute(0, 3, 1, 2).float()
        return self._model(rgb).float().mean((3, 4))
