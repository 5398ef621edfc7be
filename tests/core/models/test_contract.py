"""What every model in the registry must do."""

import numpy as np
import pytest
import torch
from huggingface_hub.errors import LocalEntryNotFoundError

from tonguelab import TongueLabError
from tonguelab.analysis.gradcam import GradCam
from tonguelab.models import network as networks
from tonguelab.models.attention import HybridParallelAttention
from tonguelab.models.export import save_network
from tonguelab.models.network import Network, load_network
from tonguelab.models.registry import ARCHITECTURES
from tonguelab.models.segmenter import Segmenter
from tonguelab.runs import TrainRequest, create_run
from tonguelab.training.loop import segmentation_loss
from tonguelab.training.recipes import RECIPES


@pytest.mark.parametrize("model", ARCHITECTURES)
def test_a_model_learns_is_stored_once_and_gives_a_heatmap(project, model):
    torch.manual_seed(0)
    rgb = np.random.default_rng(0).integers(0, 99, (64, 64, 3), np.uint8)
    rgb[16:40, 16:40] += 150
    batch = torch.from_numpy(rgb).permute(2, 0, 1)[None].float()
    target = (batch[:, :1] >= 150).float()
    network, losses = Network(model), []
    optimizer = torch.optim.Adam(network.parameters(), RECIPES[model].learning_rate, fused=True)
    for norm in network.modules():
        if isinstance(norm, torch.nn.BatchNorm2d):
            norm.momentum = 1.0
    for _ in range(4):
        optimizer.zero_grad()
        losses.append(segmentation_loss(network(batch), target, torch.ones_like(target)))
        losses[-1].backward()
        optimizer.step()
    assert losses[-1] < losses[0]

    run = create_run(project, TrainRequest(model=model, whole_photo=True))
    run.change_settings(size=64)
    save_network(network, run, 64)
    expected = load_network(run)(batch)[0, 0].detach().numpy()
    assert Segmenter(run).predict(rgb).logits == pytest.approx(expected, abs=0.01)
    stored = sum(path.stat().st_size for path in run.path.iterdir())
    assert stored < 2.2 * sum(each.numel() for each in network.parameters())
    heat = GradCam(run)(batch.numpy())
    assert 0 <= heat.min() < heat.max() <= 1


def test_hau_net_has_three_attention_blocks_in_its_decoder():
    modules = Network("hau-net").net.decoder.modules()
    assert sum(isinstance(each, HybridParallelAttention) for each in modules) == 3


def test_cached_weights_need_no_network_and_missing_ones_name_the_way_out(monkeypatch):
    asked = []

    def offline_hub(repository, _file, local_files_only=False):
        if not local_files_only:
            asked.append(repository)
            raise ConnectionError
        if repository != "cached":
            raise LocalEntryNotFoundError("not in the cache")
        return "path"

    monkeypatch.setattr(networks, "hf_hub_download", offline_hub)
    assert networks.pretrained_file("cached") == "path"
    with pytest.raises(TongueLabError, match="--from-scratch"):
        networks.pretrained_file("missing")
    assert asked == ["missing"]
