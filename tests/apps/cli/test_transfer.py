import numpy as np
from PIL import Image
from typer.testing import CliRunner

from tonguelab_apps.cli import app


def run(*arguments):
    return CliRunner().invoke(app, [*map(str, arguments)])


def test_imports_and_exports_and_prints_names_as_they_are(tmp_path):
    for folder in ("photos", "outlines"):
        (tmp_path / folder).mkdir()
    Image.new("RGB", (30, 20), "pink").save(tmp_path / "photos/a.jpg")
    Image.fromarray(np.eye(20, 30, dtype=bool)).save(tmp_path / "outlines/a.png")
    (tmp_path / "photos/[red]b.jpg").write_text("no photo")
    masks = ("--masks", tmp_path / "outlines", "--label", "crack")
    imported = run("import", tmp_path / "project", tmp_path / "photos", *masks)
    assert imported.exit_code == 0
    assert "1 added" in imported.output and "[red]b.jpg: not a JPEG" in imported.output
    assert run("export", tmp_path / "project", tmp_path / "out", "--format", "masks").exit_code == 0
    assert np.array_equal(np.asarray(Image.open(tmp_path / "out/crack/a.png")) > 0, np.eye(20, 30))


def test_fails_when_nothing_could_be_imported(tmp_path):
    (tmp_path / "empty").mkdir()
    result = run("import", tmp_path / "project", tmp_path / "empty")
    assert result.exit_code == 1 and "no photos" in result.output
