"""The optimisation itself: one path for CPU and CUDA."""

import copy
import math
import os
import time
from statistics import fmean

import cv2
import torch
from accelerate import Accelerator
from torch import Tensor, nn
from torch.utils.data import DataLoader, default_collate

from tonguelab.errors import TongueLabError
from tonguelab.evaluation.metrics import Confusion, selection_iou
from tonguelab.models.network import Network
from tonguelab.runs import CurvePoint
from tonguelab.training.progress import Progress
from tonguelab.training.recipes import Recipe
from tonguelab.training.samples import Sample, TrainingStream

_DICE_SMOOTHING = 1e-5
_CURVE_POINTS = 100
_VALIDATIONS = 12
_VALIDATION_TIME_SHARE = 0.1
_NORM_MOMENTUM = 0.1


def make_accelerator() -> Accelerator:
    if not torch.cuda.is_available():
        return Accelerator(cpu=True, mixed_precision="no")
    native_bf16 = torch.cuda.is_bf16_supported(including_emulation=False)
    return Accelerator(mixed_precision="bf16" if native_bf16 else "fp16")


def segmentation_loss(logits: Tensor, target: Tensor, weight: Tensor) -> Tensor:
    """Cross-entropy plus Dice over the batch. Pixels of weight 0 count neither way."""
    entropy = nn.functional.binary_cross_entropy_with_logits(
        logits, target, weight, reduction="sum"
    )
    predicted = logits.sigmoid() * weight
    overlap, total = (predicted * target).sum(), predicted.sum() + (target * weight).sum()
    dice = (2 * overlap + _DICE_SMOOTHING) / (total + _DICE_SMOOTHING)
    return entropy / weight.sum().clamp(min=1) + 1 - dice


def _start_worker(_number: int) -> None:
    cv2.setNumThreads(0)  # the workers already fill the cores


class Loop:
    def __init__(
        self, network: Network, recipe: Recipe, accelerator: Accelerator, progress: Progress
    ) -> None:
        self._network, self._recipe = network, recipe
        self._accelerator, self._progress = accelerator, progress
        network.to(accelerator.device, memory_format=torch.channels_last)  # type: ignore[call-overload]
        encoder = list(network.net.encoder.parameters())
        rest = [
            each for name, each in network.net.named_parameters() if not name.startswith("encoder.")
        ]
        optimizer = torch.optim.AdamW(
            [{"params": encoder, "share": recipe.encoder_rate}, {"params": rest, "share": 1.0}],
            weight_decay=recipe.weight_decay,
            fused=True,
        )
        self._model, self._optimizer = accelerator.prepare(network, optimizer)
        self._norms = [each for each in network.modules() if isinstance(each, nn.BatchNorm2d)]

    def fit(self, train: list[Sample], valid: list[Sample], seconds: float | None) -> None:
        """Leave the network with its best weights on `valid`, or without any, its last."""
        steps, started = self._recipe.total_steps(len(train)), time.monotonic()
        best, best_weights = (-math.inf, 0.0), None
        done = charted = validated = validating_seconds = 0.0
        losses = []
        for step, batch in enumerate(self._loader(train), 1):
            rate = self._learning_rate(done)
            losses.append(self._step(step, batch, rate))
            elapsed = time.monotonic() - started
            if step == 1 and seconds and self._accelerator.device.type == "cuda":
                # Preparing kernels takes as long as hundreds of steps, and teaches nothing.
                started, seconds = time.monotonic(), max(seconds - elapsed, seconds / 2)
                continue
            # Half a step ahead, so that slow steps end the run near its budget and not after it.
            done = min(1.0, elapsed * (1 + 0.5 / step) / seconds if seconds else step / steps)
            self._progress.report("training", done, elapsed * (1 - done) / done)
            if done < 1 and done - charted < 1 / _CURVE_POINTS:
                continue
            valid_loss = valid_iou = None
            affordable = validating_seconds <= _VALIDATION_TIME_SHARE * elapsed or not seconds
            if valid and (done == 1 or (done - validated >= 1 / _VALIDATIONS and affordable)):
                valid_loss, valid_iou = self._validate(valid)
                validated = done
                validating_seconds += time.monotonic() - started - elapsed
                if valid_iou is not None and (valid_iou, -valid_loss) > best:
                    best = (valid_iou, -valid_loss)
                    best_weights = copy.deepcopy(self._network.state_dict())
            self._progress.run.add_to_curves(
                CurvePoint(
                    step=step,
                    seconds=elapsed,
                    train_loss=fmean(losses),
                    learning_rate=rate,
                    valid_loss=valid_loss,
                    valid_iou=valid_iou,
                )
            )
            charted, losses = done, []
            if done == 1:
                break
        # Validation photos without the label would choose the model that never finds anything.
        if best_weights and any(sample.truth[..., 0].any() for sample in valid):
            self._network.load_state_dict(best_weights)
        self._accelerator.unwrap_model(self._model, keep_fp32_wrapper=False)

    def _stream(self, samples: list[Sample]) -> TrainingStream:
        return TrainingStream(samples, self._recipe)

    def _loader(self, samples: list[Sample]) -> DataLoader:
        on_gpu = self._accelerator.device.type == "cuda"
        loader = DataLoader(
            self._stream(samples),
            batch_size=self._recipe.batch,
            num_workers=min(12, (os.cpu_count() or 1) - 1) if on_gpu else 0,
            worker_init_fn=_start_worker,
            pin_memory=on_gpu,
        )
        return self._accelerator.prepare(loader)

    def _learning_rate(self, done: float) -> float:
        warmup = self._recipe.warmup
        rising = min(1, 0.1 + done / warmup) if warmup else 1
        return self._recipe.learning_rate * rising * (1 + math.cos(math.pi * done)) / 2

    def _step(self, step: int, batch: list[Tensor], rate: float) -> float:
        for group in self._optimizer.param_groups:
            group["lr"] = rate * group["share"]
        self._model.train()
        for norm in self._norms:
            norm.train(not self._recipe.frozen_norms)
            # A plain mean at first, or a short run would end with the statistics it began with.
            norm.momentum = max(_NORM_MOMENTUM, 1 / step)
        loss = self._loss(batch)
        self._accelerator.backward(loss)
        self._optimizer.step()
        self._optimizer.zero_grad()
        if not math.isfinite(value := loss.item()):
            raise TongueLabError(f"The loss stopped being a number at step {step}.")
        return value

    def _loss(self, batch: list[Tensor]) -> Tensor:
        return segmentation_loss(*self._forward(batch))

    @torch.no_grad()
    def _validate(self, samples: list[Sample]) -> tuple[float, float | None]:
        """The loss, and the IoU that chooses the weights."""
        self._model.eval()
        losses, counts, size = [], [], self._recipe.batch
        for first in range(0, len(samples), size):
            batch = default_collate(
                [(each.rgb, each.truth) for each in samples[first : first + size]]
            )
            logits, target, weight = self._forward(batch)
            losses.append(segmentation_loss(logits, target, weight).item())
            truth, found = (((each > 0) & (weight > 0)).cpu().numpy() for each in (target, logits))
            counts += [Confusion.of(*pair) for pair in zip(truth, found, strict=True)]
        return fmean(losses), selection_iou(self._progress.run.label, counts)

    def _forward(self, batch: list[Tensor]) -> tuple[Tensor, Tensor, Tensor]:
        """Logits, target and weight, each (N, 1, H, W)."""
        rgb, truth = (
            each.to(self._accelerator.device).permute(0, 3, 1, 2).float() for each in batch
        )
        return self._model(rgb), truth[:, :1] / 255, 1 - truth[:, 1:] / 255
