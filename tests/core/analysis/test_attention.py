import numpy as np

from tonguelab.analysis.analyzer import Analyzer
from tonguelab.models.export import save_network
from tonguelab.models.network import Network
from tonguelab.runs import Status, TrainRequest, create_run


def test_hau_net_gives_a_map_for_each_attention_block(project, rendered):
    run = create_run(project, TrainRequest(model="hau-net"))
    run.change_settings(size=64)
    save_network(Network("hau-net"), run, 64)
    run.write("status", Status(state="done"))
    analyzer = Analyzer(run)
    maps = analyzer.attention(analyzer(rendered.rgb))
    assert len(maps) == analyzer.attention_blocks("crack") == 3
    assert all(each.shape == rendered.rgb.shape[:2] and 0.5 < each.max() < 1.001 for each in maps)
    assert not np.allclose(maps[0], maps[2])


def test_a_model_without_attention_has_no_maps(analyzer, analysis):
    assert (analyzer.attention_blocks("tongue"), analyzer.attention(analysis, "tongue")) == (0, [])
