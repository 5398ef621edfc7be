"""HAU-Net's attention block."""

from timm.layers import SEModule
from timm.layers.cbam import ChannelAttn, SpatialAttn
from torch import Tensor, nn


class HybridParallelAttention(nn.Module):
    """HPAM: the sum of squeeze-excitation, spatial attention and channel attention."""

    def __init__(self, channels: int) -> None:
        super().__init__()
        self.branches = nn.ModuleList([SEModule(channels), SpatialAttn(), ChannelAttn(channels)])

    def forward(self, features: Tensor) -> Tensor:
        first, *others = (branch(features) for branch in self.branches)
        return sum(others, first)
