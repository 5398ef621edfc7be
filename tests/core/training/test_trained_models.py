"""Using what was trained: analysis, folders of photos and pre-labels."""

import csv
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from functools import partial

import numpy as np
import pytest
from PIL import Image

from tonguelab import TongueLabError, analyze
from tonguelab.analysis.analyzer import Analyzer
from tonguelab.analysis.batch import Batch
from tonguelab.assist.prelabels import Prelabels
from tonguelab.evaluation.metrics import match
from tonguelab.runs import make_starter

BACKDROP = np.random.default_rng(0).integers(30, 70, (120, 160, 3), np.uint8)

lenient = partial(Analyzer, withhold=False)  # the toy tongues are too small for the photo check


def save(path, rgb):
    path.parent.mkdir(parents=True, exist_ok=True)
    Image.fromarray(rgb).save(path)
    return path


def test_a_crack_run_works_alone_on_paths_bytes_and_arrays_at_once(trained, toy, tmp_path):
    rgb, tongue, _ = toy.draw(99)
    path = save(tmp_path / "a.png", rgb)
    with ThreadPoolExecutor() as pool:
        first, *others = pool.map(lenient(trained.crack), [rgb, path, str(path), path.read_bytes()])
    assert match(tongue, first.masks["tongue"]).confusion.iou > 0.85
    assert first.measurements.cracks[0].direction == "vertical"
    assert all(other.measurements == first.measurements for other in others)


def test_without_a_tongue_there_are_no_measurements(trained):
    analysis = analyze(BACKDROP, trained.crack.path)
    assert (analysis.status, analysis.measurements) == ("no tongue found", None)
    assert not analysis.masks["crack"].any()


def test_the_heatmap_is_hottest_on_the_crack(trained, toy):
    rgb, tongue, crack = toy.draw(99)
    analyzer, on_crack = Analyzer(trained.crack), crack.mask(tongue.shape)
    heat = analyzer.heatmap(analyzer(rgb))
    assert heat[on_crack].mean() > 2 * heat[tongue & ~on_crack].mean()


def test_starters_are_the_default(trained, toy):
    with pytest.raises(TongueLabError, match="--model"):
        Analyzer()
    make_starter(trained.tongue)
    make_starter(trained.crack)
    assert lenient()(toy.draw(99)[0]).measurements.count > 0


def test_analysis_imports_no_heavy_library(trained, toy, tmp_path):
    script = (
        "import sys, tonguelab, tonguelab.analysis.batch, tonguelab.training.jobs;"
        "assert tonguelab.analyze(*sys.argv[1:]).masks['crack'].any();"
        "assert not {'torch', 'scipy', 'pandas', 'skimage'} & set(sys.modules)"
    )
    photo = save(tmp_path / "a.png", toy.draw(99)[0])
    subprocess.run([sys.executable, "-c", script, photo, trained.crack.path], check=True)


def test_a_messy_folder_gives_the_same_table_every_time(trained, toy, tmp_path):
    for name in ("a.png", "a-2.png", "more/A.bmp", "=sum.png"):
        save(tmp_path / name, toy.draw(99)[0])
    save(tmp_path / "empty.png", BACKDROP)
    for name in ("broken.jpg", "._a.jpg"):
        (tmp_path / name).write_bytes(b"no picture")
    tables = []
    for _ in range(2):
        list(Batch(lenient(trained.crack), [tmp_path], tmp_path, heatmaps=True))
        tables.append((tmp_path / "results.csv").read_text())
    rows = {row["photo"]: row for row in csv.DictReader(tables[0].splitlines())}
    assert tables[0] == tables[1]
    assert set(rows) == {"a.png", "a-2.png", "more/A.bmp", "'=sum.png", "empty.png", "broken.jpg"}
    assert rows["broken.jpg"]["status"].startswith("unreadable: not a JPEG")
    assert (rows["empty.png"]["status"], rows["empty.png"]["crack_count"]) == (
        "no tongue found",
        "",
    )
    assert {path.stem for path in (tmp_path / "crack").iterdir()} == {
        "a",
        "a-2",
        "A-3",
        "=sum",
        "empty",
    }
    assert Image.open(tmp_path / "tongue/a.png").size == (160, 120)
    assert (tmp_path / "heatmaps/crack/a.jpg").exists()


@pytest.mark.parametrize("theirs", ["tongue/a.png", "overlays/a.jpg", "results.csv"])
def test_the_users_own_files_are_never_overwritten(trained, tmp_path, theirs):
    photo = save(tmp_path / "photos/a.png", BACKDROP)
    (tmp_path / theirs).parent.mkdir(exist_ok=True)
    (tmp_path / theirs).write_text("mine")
    with pytest.raises(TongueLabError, match="another --out"):
        Batch(Analyzer(trained.crack), [photo], tmp_path)


def test_pre_labels_come_from_the_current_models(trained, toy):
    rgb, tongue, crack = toy.draw(99)
    prelabels = Prelabels(trained.project, rgb)
    shapes = prelabels.shapes
    assert {(shape.label, shape.shape_type, shape.author) for shape in shapes} == {
        ("tongue", "polygon", f"model:{trained.tongue.name}"),
        ("crack", "linestrip", f"model:{trained.crack.name}"),
    }
    probability = prelabels.crack_probability()
    assert probability.dtype == np.float32
    assert probability[crack.mask(tongue.shape)].mean() > 0.5 > probability[tongue].mean()
    assert 0 < prelabels.uncertainty("crack") < 1


def test_without_models_there_are_no_pre_labels(project):
    prelabels = Prelabels(project, BACKDROP)
    assert (prelabels.shapes, prelabels.attributes) == ([], {})
    assert prelabels.crack_probability() is None
    assert prelabels.uncertainty("crack") is None
