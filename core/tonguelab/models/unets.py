"""The U-Nets, untrained."""

import segmentation_models_pytorch as smp

from tonguelab.models.attention import HybridParallelAttention


def fast() -> smp.Unet:
    return smp.Unet(
        "tu-mobilenetv3_large_100", encoder_weights=None, decoder_channels=(64, 48, 32, 16, 8)
    )


def hau_net() -> smp.Unet:
    net = smp.Unet("vgg16", encoder_weights=None)
    # The three finest stages that join the upsampled path with the encoder's features.
    for block in net.decoder.blocks[1:4]:
        block.attention1 = HybridParallelAttention(block.conv1[0].in_channels)
    return net
