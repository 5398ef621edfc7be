"""The one shape that all models have in torch, and their starting weights."""

from contextlib import suppress
from pkgutil import resolve_name

import torch
from huggingface_hub import hf_hub_download
from huggingface_hub.errors import LocalEntryNotFoundError
from safetensors import safe_open
from safetensors.torch import load_file
from timm.data import IMAGENET_DEFAULT_MEAN, IMAGENET_DEFAULT_STD
from torch import Tensor, nn

from tonguelab.errors import TongueLabError
from tonguelab.models.registry import Architecture, architecture
from tonguelab.runs.run import WEIGHTS, Run


class Network(nn.Module):
    """(N, 3, H, W) RGB from 0 to 255 in, (N, 1, H, W) logits out. H and W divide by 32."""

    mean: Tensor
    spread: Tensor

    def __init__(self, model: str | Architecture, **options: int) -> None:
        super().__init__()
        self.architecture = architecture(model) if isinstance(model, str) else model
        self.net = resolve_name(self.architecture.builder)(**options)
        for name, values in (("mean", IMAGENET_DEFAULT_MEAN), ("spread", IMAGENET_DEFAULT_STD)):
            self.register_buffer(name, 255 * torch.tensor(values).view(1, 3, 1, 1))

    def forward(self, rgb: Tensor) -> Tensor:
        return self.net((rgb - self.mean) / self.spread)

    def load_pretrained_encoder(self) -> None:
        encoder = self.net.get_submodule(self.architecture.encoder)
        with safe_open(pretrained_file(self.architecture.pretrained), "pt") as file:
            encoder.load_state_dict({key: file.get_tensor(key) for key in encoder.state_dict()})

    def expect_share(self, share: float) -> None:
        """Begin by predicting the label's share of the pixels, which spares the first steps."""
        bias = torch.logit(torch.tensor(share), eps=0.02).item()
        nn.init.constant_(self.net.segmentation_head[0].bias, bias)


def load_network(run: Run) -> Network:
    network = Network(run.settings.request.model)
    network.load_state_dict(load_file(run.path / WEIGHTS))
    return network.eval()


def pretrained_file(repository: str) -> str:
    """The path of the weights. The hub is contacted only if they are not in its cache."""
    with suppress(LocalEntryNotFoundError):
        return hf_hub_download(repository, "model.safetensors", local_files_only=True)
    try:
        return hf_hub_download(repository, "model.safetensors")
    except Exception as error:  # the hub's client lets its transport's errors through
        raise TongueLabError(
            f"The pretrained weights {repository} could not be downloaded from huggingface.co "
            f"({type(error).__name__}). Connect to the internet once, or train with "
            "--from-scratch, which needs many more photos."
        ) from error
