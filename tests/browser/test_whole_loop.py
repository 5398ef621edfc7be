"""Label, export, train and look, in a TongueLab that is installed from its wheel."""

import subprocess
import sys
import sysconfig
import venv
import zipfile
from pathlib import Path

import numpy as np
import pytest
from PIL import Image
from playwright.sync_api import expect
from support.studio import EditorPage, serving

from tonguelab.formats.exporter import export_project
from tonguelab.photos import encode_image
from tonguelab.raster import shape_mask
from tonguelab.sample import create_sample_project


@pytest.fixture
def installed(tmp_path):
    """The command in a new environment, which borrows the dependencies but not the checkout."""

    def run(*arguments):
        subprocess.run([sys.executable, "-m", *arguments], check=True, capture_output=True)

    run("build", "--wheel", "--no-isolation", "-o", tmp_path, Path(__file__).parents[2])
    environment = tmp_path / "environment"
    venv.create(environment)
    paths = sysconfig.get_paths(vars={"base": environment, "platbase": environment})
    python = Path(paths["scripts"], Path(sys.executable).name)
    run("pip", "--python", python, "install", "--no-deps", next(tmp_path.glob("*.whl")))
    names = {path.name for path in Path(paths["purelib"]).iterdir() if "." not in path.name}
    assert names == {"tonguelab", "tonguelab_apps"}
    Path(paths["purelib"], "dependencies.pth").write_text(sysconfig.get_path("purelib"))
    return Path(paths["scripts"], "tonguelab")


def test_the_whole_loop(installed, tongue, tmp_path, new_page):
    photo = tmp_path / "mine.jpg"
    photo.write_bytes(encode_image(tongue.rgb, "JPEG", quality=95))
    labelled = tmp_path / "labelled.zip"
    export_project(create_sample_project(tmp_path / "sample", count=12), tmp_path / "more", "voc")
    with zipfile.ZipFile(labelled, "w") as archive:
        for path in (tmp_path / "more").glob("[!V]*/**/*.*"):
            archive.write(path, path.relative_to(tmp_path / "more"))
        archive.write(tmp_path / "more" / "class_names.txt", "class_names.txt")

    with serving(tmp_path / "project", program=installed) as address:
        page = new_page()
        page.goto(address)
        page.set_input_files("#files-input", [photo, labelled])
        expect(page.locator("#import-result")).to_contain_text("Photos added: 9")
        page.get_by_role("link", name="Label photos").click()
        editor = EditorPage(page)
        editor.wait_for("editor.doc?.entry.name === 'mine.jpg' && editor.doc.proposals.length")

        corners = np.array(tongue.outline.points)
        x, y = corners.mean(axis=0).astype(int)
        editor.press("r", "p")
        editor.click((x - 60, y), (x - 30, y), (x - 45, y + 30))
        editor.press("Enter", "l")
        editor.click((x + 20, y - 20), (x + 60, y - 20))
        editor.press("Enter", "s", "2")
        editor.drag(corners.min(axis=0), corners.max(axis=0))
        editor.wait_until_saved()
        drawn = editor.ask("editor.doc.shapes.map((shape) => [shape.label, shape.points])")
        assert [label for label, _ in drawn[:3]] == ["crack", "crack", "tongue"]

        page.reload()
        editor.wait_for("editor.doc?.proposals.length")
        assert editor.ask("editor.doc.shapes.map((shape) => [shape.label, shape.points])") == drawn
        with page.expect_response("**/submit?*"):
            editor.press("r", "d")

        page.get_by_role("link", name="Photos").click()
        with page.expect_download() as download:
            page.get_by_role("button", name="VOC").click()
        with zipfile.ZipFile(download.value.path()) as export:
            classes = np.array(Image.open(export.open("SegmentationClass/mine.png")))
            assert export.read("class_names.txt").split() == [b"_background_", b"crack", b"tongue"]
        assert classes[y + 10, x - 45] == 1
        assert (classes[:, x + 40] == 1).sum() == 5
        outline = shape_mask(tongue.outline, classes.shape)
        assert ((classes > 0) & outline).sum() / ((classes > 0) | outline).sum() > 0.85

        page.get_by_role("link", name="Train", exact=True).click()
        page.select_option("#label", "crack")
        page.fill("#minutes", "0.3")
        page.click("#train")
        expect(page.locator("#job")).to_have_attribute("data-state", "done", timeout=240_000)
        expect(page.locator("#curves polyline").first).to_be_attached()
        run, dashboard = page.inner_text("#job-name"), page.get_attribute("#see-dashboard", "href")

        page.click("#try-demo")
        expect(page.locator("#model")).to_have_value(run)
        page.locator("input[type=file]").first.set_input_files(photo)
        expect(page.locator("#result")).to_have_attribute("data-status", "ok")
        assert int(page.inner_text("#crack-count")) > 0
        page.click("#show-heatmap")
        expect(page.locator("#viewer .map")).to_be_visible()

        page.goto(address + dashboard)
        expect(page.locator("#scores")).to_contain_text(run)
        expect(page.locator("#scores")).to_contain_text("crack IoU")
        expect(page.locator(".js-plotly-plot").first).to_be_visible()
        page.locator("#worst-photos").scroll_into_view_if_needed()
        expect(page.locator("#worst-photos img").first).not_to_have_js_property("naturalWidth", 0)
