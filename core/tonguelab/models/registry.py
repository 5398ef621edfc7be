"""Every segmentation model by name. Listing them does not import torch."""

from dataclasses import dataclass

from tonguelab.errors import TongueLabError


@dataclass(frozen=True, kw_only=True)
class Architecture:
    builder: str  # "module:function" that returns an untrained segmentation-models-pytorch model
    pretrained: str  # the Hugging Face repository of its encoder's ImageNet weights
    encoder: str = "encoder"  # the submodule whose keys those weights match
    heatmap_layer: str = "decoder.blocks.2"


ARCHITECTURES = {
    "fast": Architecture(
        builder="tonguelab.models.unets:fast",
        pretrained="timm/mobilenetv3_large_100.ra_in1k",
        encoder="encoder.model",
    ),
    "hau-net": Architecture(
        builder="tonguelab.models.unets:hau_net", pretrained="timm/vgg16.tv_in1k"
    ),
}


def architecture(name: str) -> Architecture:
    if name not in ARCHITECTURES:
        raise TongueLabError(
            f"There is no model {name!r}. Choose from: {', '.join(ARCHITECTURES)}."
        )
    return ARCHITECTURES[name]
