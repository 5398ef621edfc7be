"""Looking inside a segmentation network: Grad-CAM of a decoder stage, and attention maps."""

import threading
from contextlib import ExitStack

import numpy as np
import torch

from tonguelab.models.attention import HybridParallelAttention
from tonguelab.models.network import load_network
from tonguelab.runs import Run


class GradCam:
    def __init__(self, run: Run) -> None:
        self._network = load_network(run).requires_grad_(False)
        self._lock = threading.Lock()
        self._features = torch.empty(0)
        layer = self._network.net.get_submodule(self._network.architecture.heatmap_layer)
        layer.register_forward_hook(self._keep)

    def __call__(self, network_input: np.ndarray) -> np.ndarray:
        """float32 from 0 to 1, at the stage's resolution."""
        with self._lock, torch.enable_grad():
            logits = self._network(torch.from_numpy(network_input))
            probability, features = logits.detach().sigmoid(), self._features
            (gradient,) = torch.autograd.grad((logits * probability).sum(), features)
            self._features = torch.empty(0)  # nothing of the photo stays behind
        heat = (gradient.mean((2, 3), keepdim=True) * features.detach()).sum(1)[0].relu()
        # Scaled by confidence, so that a photo with nothing in it does not light up.
        return (heat / heat.max().clamp(min=1e-12) * probability.max()).numpy()

    def attention(self, network_input: np.ndarray) -> list[np.ndarray]:
        """For each HPAM block, how much it amplifies each place: 0 the least, 1 the most."""
        maps = []

        def note(_block: object, inputs: tuple[torch.Tensor], output: torch.Tensor) -> None:
            gain = output[0].abs().sum(0) / inputs[0][0].abs().sum(0).clamp(min=1e-12)
            low, high = gain.quantile(0.01), gain.quantile(0.99)
            maps.append(((gain - low) / (high - low).clamp(min=1e-12)).clamp(0, 1).numpy())

        with self._lock, torch.no_grad(), ExitStack() as hooks:
            for block in self._network.modules():
                if isinstance(block, HybridParallelAttention):
                    hooks.enter_context(block.register_forward_hook(note))
            self._network(torch.from_numpy(network_input))
            self._features = torch.empty(0)
        return maps

    def _keep(self, _layer: object, _inputs: object, output: torch.Tensor) -> torch.Tensor:
        self._features = output.requires_grad_()  # only the layers after it need gradients
        return output
