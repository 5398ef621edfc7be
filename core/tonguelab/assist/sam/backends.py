"""The SAM variants behind one interface: a costly `encode` and a cheap `predict`."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeAlias

import cv2
import numpy as np
import torch

from tonguelab.arrays import Rgb, Size
from tonguelab.assist.sam.geometry import Prompts
from tonguelab.assist.sam.masks import Candidates, choose
from tonguelab.errors import TongueLabError

Embedding: TypeAlias = tuple[Any, Size]  # the features, and the size that the image was given

_MEAN = np.array([123.675, 116.28, 103.53], dtype=np.float32)
_DEVIATION = np.array([58.395, 57.12, 57.375], dtype=np.float32)
_CELL = 4  # input pixels per mask logit
_VIT_BY_WIDTH = {768: "vit_b", 1024: "vit_l", 1280: "vit_h"}


class Backend(ABC):
    side = 1024

    def __init__(self, model: Any, encoder: torch.nn.Module) -> None:
        self._device = "cuda" if torch.cuda.is_available() else "cpu"
        self._model = model.to(self._device).eval()
        self._encoder = encoder

    def call_between_layers(self, callback: Callable[[], None]) -> None:
        """Lets `callback` pause an `encode`, or abandon it by raising."""
        for layer in self._encoder.modules():
            if isinstance(layer, torch.nn.Linear):
                layer.register_forward_pre_hook(lambda *_: callback())

    @torch.inference_mode()
    def encode(self, image: Rgb) -> Embedding:
        height, width = self._input_size((image.shape[0], image.shape[1]))
        shrinks = height * width < image.shape[0] * image.shape[1]
        resized = cv2.resize(
            image, (width, height), interpolation=cv2.INTER_AREA if shrinks else cv2.INTER_LINEAR
        )
        pixels = np.zeros((1, self.side, self.side, 3), dtype=np.float32)
        pixels[0, :height, :width] = (resized - _MEAN) / _DEVIATION
        return self._features(self._tensor(pixels).permute(0, 3, 1, 2)), (height, width)

    @torch.inference_mode()
    def predict(self, embedding: Embedding, prompts: Prompts) -> np.ndarray:
        """Mask logits that cover exactly the encoded image; `prompts` are fractions of it."""
        features, (height, width) = embedding

        def placed(xy: np.ndarray) -> torch.Tensor | None:
            # SAM takes the indices of pixels, which are half a pixel short of their centres.
            return self._tensor(xy[None] * (width, height) - 0.5) if len(xy) else None

        labels = self._tensor(prompts.positive[None]).long()
        logits, scores = self._decode(
            features, placed(prompts.points), labels, placed(prompts.corners)
        )
        logits = logits[:, : height // _CELL, : width // _CELL]
        return choose(Candidates(logits.cpu().numpy(), scores.cpu().numpy()), prompts)

    def _input_size(self, size: Size) -> Size:
        """The first SAM keeps an image's proportions, and pads it to a square."""
        height, width = (max(1, round(n * self.side / max(size) / _CELL)) * _CELL for n in size)
        return height, width

    def _tensor(self, values: np.ndarray) -> torch.Tensor:
        return torch.as_tensor(values, dtype=torch.float32, device=self._device)

    @abstractmethod
    def _features(self, pixels: torch.Tensor) -> Any:
        """`pixels` is (1, 3, side, side), normalised."""

    @abstractmethod
    def _decode(
        self,
        features: Any,
        points: torch.Tensor | None,
        labels: torch.Tensor,
        corners: torch.Tensor | None,
    ) -> tuple[torch.Tensor, torch.Tensor]:
        """Logits (4, h, w) and scores (4,) from points (1, n, 2) and corners (1, 2, 2)."""


class _TransformersSam(Backend):
    _passes: tuple[bool, ...] = (False, True)  # the single mask, then the three others

    def __init__(self, model: Any) -> None:
        super().__init__(model, model.vision_encoder)

    def _features(self, pixels: torch.Tensor) -> Any:
        return self._model.get_image_embeddings(pixels)

    def _decode(
        self,
        features: Any,
        points: torch.Tensor | None,
        labels: torch.Tensor,
        corners: torch.Tensor | None,
    ) -> tuple[torch.Tensor, torch.Tensor]:
        outputs = [
            self._model(
                image_embeddings=features,
                input_points=None if points is None else points[None],
                input_labels=None if points is None else labels[None],
                input_boxes=None if corners is None else corners.reshape(1, 1, 4),
                multimask_output=multimask,
            )
            for multimask in self._passes
        ]
        return (
            torch.cat([output.pred_masks[0, 0] for output in outputs]),
            torch.cat([output.iou_scores[0, 0] for output in outputs]),
        )


class _TransformersSam2(_TransformersSam):
    # Trained at 1024. At 448 the attention windows of 14 tokens tile the image without padding.
    side = 448
    _passes = (False,)

    def __init__(self, model: Any) -> None:
        super().__init__(model)
        model.backbone_feature_sizes = [(self.side // stride,) * 2 for stride in (4, 8, 16)]
        model.prompt_encoder.input_image_size = self.side
        model.prompt_encoder.image_embedding_size = model.backbone_feature_sizes[-1]
        # The decoder always computes four masks. Without its own choice, one pass yields them all.
        model.mask_decoder._dynamic_multimask_via_stability = lambda masks, scores: (masks, scores)

    def _input_size(self, size: Size) -> Size:
        return self.side, self.side

    def _features(self, pixels: torch.Tensor) -> Any:
        # Otherwise the decoder reorders them at every click.
        return [level.contiguous() for level in super()._features(pixels)]


class _CheckpointSam(Backend):
    def __init__(self, model: Any) -> None:
        super().__init__(model, model.image_encoder)

    def _features(self, pixels: torch.Tensor) -> Any:
        return self._encoder(pixels)

    def _decode(
        self,
        features: Any,
        points: torch.Tensor | None,
        labels: torch.Tensor,
        corners: torch.Tensor | None,
    ) -> tuple[torch.Tensor, torch.Tensor]:
        prompt_encoder = self._model.prompt_encoder
        sparse, dense = prompt_encoder(None if points is None else (points, labels), corners, None)
        logits, scores = self._model.mask_decoder.predict_masks(
            features, prompt_encoder.get_dense_pe(), sparse, dense
        )
        return logits[0], scores[0]


def load_pretrained(folder: Path) -> Backend:
    """A SAM or SAM 2 model in transformers' layout."""
    from transformers import PretrainedConfig, Sam2Config, Sam2Model, SamModel
    from transformers.utils.logging import disable_progress_bar

    disable_progress_bar()
    settings, _ = PretrainedConfig.get_config_dict(folder)
    kind = settings.get("model_type")
    if kind == "sam":
        return _TransformersSam(SamModel.from_pretrained(folder, local_files_only=True))
    if kind in ("sam2", "sam2_video"):  # the video model holds the photo model
        config = Sam2Config.from_dict({**settings, "model_type": "sam2"})
        model = Sam2Model.from_pretrained(folder, config=config, local_files_only=True)
        return _TransformersSam2(model)
    raise TongueLabError(f"This is a '{kind}' model, not SAM or SAM 2.")


def load_checkpoint(path: Path) -> Backend:
    """The weights of a segment-anything ViT-B, ViT-L or ViT-H. No code in the file is run."""
    from segment_anything import sam_model_registry

    try:
        weights = torch.load(path, map_location="cpu", weights_only=True)
    except Exception as error:  # a damaged pickle raises nearly anything
        raise TongueLabError(
            f"{path.name} is not a file of plain PyTorch weights: it is damaged, of another kind, "
            "or holds Python objects, which are never run. Save the model's state_dict() alone."
        ) from error
    try:
        weights = weights.get("model", weights.get("state_dict", weights))  # as trainers save it
        weights = {name.removeprefix("module."): tensor for name, tensor in weights.items()}
        model = sam_model_registry[_VIT_BY_WIDTH[weights["image_encoder.pos_embed"].shape[-1]]]()
        model.load_state_dict(weights)
    except (AttributeError, KeyError, RuntimeError) as error:
        raise TongueLabError(
            f"{path.name} does not hold the weights of a segment-anything ViT-B, ViT-L or ViT-H. "
            "For SAM 2, give the model's name on the hub instead of a file."
        ) from error
    return _CheckpointSam(model)
