"""The attribute network: an encoder and a colour histogram each give an opinion on every class."""

from collections.abc import Mapping, Sequence

import timm
import torch
from safetensors.torch import load_file
from torch import Tensor, nn
from torch.nn.functional import avg_pool2d

from tonguelab.attributes.view import GREY
from tonguelab.models.network import Network
from tonguelab.models.registry import Architecture
from tonguelab.runs.run import WEIGHTS, Run
from tonguelab.training.recipes import STRIDE

_ENCODER = "mobilenetv3_large_100"
ARCHITECTURE = Architecture(builder=f"{__name__}:Opinions", pretrained=f"timm/{_ENCODER}.ra_in1k")

_ENCODER_FEATURES = 960
_EARLY_STAGES = 3
_COLOUR_CELL = 8  # pixels; colour is read from their mean
_COLOUR_FEATURES = 3 * 5 * 4  # channels, ramps and regions
_COLOUR_GAIN = 50  # lets the histogram's weights keep pace with the encoder's


class Opinions(nn.Module):
    def __init__(self, outputs: int) -> None:
        super().__init__()
        whole = timm.create_model(_ENCODER, num_classes=0, drop_path_rate=0.1)
        # By the same names as in the pretrained file, without the layers that follow the pooling.
        self.encoder = nn.Sequential()
        for name in ("conv_stem", "bn1", "blocks"):
            self.encoder.add_module(name, whole.get_submodule(name))
        self.dropout = nn.Dropout2d(0.2)
        self.heads = nn.ModuleList(
            nn.Conv2d(width, outputs, 1) for width in (_ENCODER_FEATURES, _COLOUR_FEATURES)
        )
        for parameter in self.heads.parameters():
            nn.init.zeros_(parameter)


class AttributeNetwork(Network):
    """Gives (N, 2, classes, H / 32, W / 32). The mean of a map is that opinion's logit."""

    def __init__(self, classes: Mapping[str, Sequence[str]]) -> None:
        self.outputs = _outputs(classes)
        super().__init__(ARCHITECTURE, outputs=len(self.outputs))

    def forward(self, rgb: Tensor) -> Tensor:
        seen = self.net.dropout(self.net.encoder((rgb - self.mean) / self.spread))
        return torch.stack([self.net.heads[0](seen), self.net.heads[1](_colours(rgb))], 1)

    def freeze_early_stages(self) -> None:
        """They only find edges and textures, and cost half of a step on a CPU."""
        encoder = self.net.encoder
        for layer in (encoder.conv_stem, encoder.bn1, encoder.blocks[:_EARLY_STAGES]):
            layer.requires_grad_(False)

    def continue_from(self, parent: Run) -> None:
        """Take over its encoder, and its weights for the classes that both know."""
        weights, known = load_file(parent.path / WEIGHTS), _outputs(parent.settings.classes)
        for name, ours in self.net.heads.state_dict(prefix="net.heads.").items():
            for row, output in enumerate(self.outputs):
                if output in known:
                    ours[row] = weights[name][known.index(output)]
            weights[name] = ours
        self.load_state_dict(weights)


def _outputs(classes: Mapping[str, Sequence[str]]) -> list[tuple[str, str]]:
    return [(name, value) for name, values in classes.items() for value in values]


def _colours(rgb: Tensor) -> Tensor:
    """Maps whose means describe the spread of the tongue's colours in four regions."""
    shown = (rgb - GREY).abs().sum(1, keepdim=True).clamp(max=1)
    inside = (avg_pool2d(shown, _COLOUR_CELL) > 0.9).float()
    red, green, blue = avg_pool2d(rgb, _COLOUR_CELL).split(1, 1)
    # Lightness, redness and yellowness, in standard deviations from a usual tongue's.
    usual = torch.cat(
        [((red + green + blue) / 3 - 157) / 35, (red - green - 68) / 16, (green - blue + 3) / 8], 1
    ).clamp(-4, 4)
    tails = [step * (side * usual - step).relu() for side in (1, -1) for step in (1, 2)]
    ramps = torch.cat([usual, *tails], 1) * inside / inside.mean((2, 3), keepdim=True).clamp(0.1)
    place = torch.linspace(-1, 1, int(inside.shape[-1]), device=rgb.device)
    middle, root = torch.exp(-((place / 0.45) ** 2)), torch.sigmoid(-5 * place)[:, None]
    regions = [across * down for across in (middle, 1 - middle) for down in (root, 1 - root)]
    features = torch.cat([ramps * region for region in regions], 1)
    return _COLOUR_GAIN * avg_pool2d(features, STRIDE // _COLOUR_CELL)
