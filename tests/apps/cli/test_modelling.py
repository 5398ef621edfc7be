import json

import numpy as np
from PIL import Image
from typer.testing import CliRunner

from tonguelab.annotation import Annotation
from tonguelab.photos import encode_image
from tonguelab.shapes import Stroke
from tonguelab_apps.cli import app


def run(*arguments):
    result = CliRunner().invoke(app, [str(each) for each in arguments], catch_exceptions=False)
    assert result.exit_code == 0, result.output
    return result


def test_a_whole_photo_model_is_trained_scored_and_applied_without_a_tongue(project, tmp_path):
    for number in range(3):
        crack = Stroke([(10, 10 + 9 * number), (80, 50)], [4, 4])
        rgb = np.full((60, 90, 3), 160, np.uint8)
        rgb[crack.mask((60, 90))] = 30
        photo, _ = project.catalog.add(encode_image(rgb, "PNG"), source=f"{number}.png")
        project.save(photo, Annotation(shapes=[crack.to_shape()], done=["crack"]), author="test")
    options = "--label crack --model fast --name mine --minutes 0.01 --whole-photo --from-scratch"
    trained = run("train", project.path, *options.split())
    model, out = project.runs_folder / "mine", tmp_path / "out"

    scores = json.loads(run("evaluate", model, "--json").stdout)["scores"]
    assert f"{scores['accuracy']:.3f}" in trained.stdout

    (tmp_path / "bad.jpg").write_text("text")
    applied = run("predict", tmp_path / "bad.jpg", photo.path, "--out", out, "--model", model)
    assert "bad.jpg: unreadable" in applied.stderr
    assert Image.open(out / "crack/2.png").size == (90, 60)
    assert "2.png,ok," in (out / "results.csv").read_text()
