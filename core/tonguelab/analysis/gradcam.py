"""Grad-CAM for segmentation: which features of a decoder stage speak for the predicted label."""

import threading

import numpy as np
import torch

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
        heat = (gradient.mean((2, 3), keepdim=True) * features.detach()).sum(1)[0].relu()
        # Scaled by confidence, so that a photo with nothing in it does not light up.
        return (heat / heat.max().clamp(min=1e-12) * probability.max()).numpy()

    def _keep(self, _layer: object, _inputs: object, output: torch.Tensor) -> torch.Tensor:
        self._features = output.requires_grad_()  # only the layers after it need gradients
        return output
