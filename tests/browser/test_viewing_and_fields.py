import base64
import io

import numpy as np
from PIL import Image
from playwright.sync_api import expect

from tonguelab.formats.exporter import export_project
from tonguelab.photos import load_photo
from tonguelab.shapes import Shape, Stroke

BLOCK = Shape(label="crack", shape_type="rectangle", points=[(280, 200), (360, 280)])


def colour_at(editor, point):
    editor.page.evaluate("new Promise((done) => requestAnimationFrame(done))")
    x, y = editor.on_screen(*point)
    shot = editor.page.screenshot(clip={"x": x, "y": y, "width": 4, "height": 4})
    return np.asarray(Image.open(io.BytesIO(shot)).convert("RGB")).mean(axis=(0, 1))


def test_viewing_aids_change_the_picture_and_nothing_else(edit):
    editor, spot = edit(shapes=[BLOCK]), (320, 240)
    tinted = colour_at(editor, spot)
    editor.page.keyboard.down("h")
    plain = colour_at(editor, spot)
    assert plain[0] > tinted[0] + 20
    editor.press("Shift+W", "Shift+W")
    assert colour_at(editor, spot)[0] < 0.85 * plain[0]
    editor.press("0", "q", "q", "q")
    assert colour_at(editor, spot)[0] > plain[0] + 8
    editor.ask("window.before = editor.picture")
    editor.press("0", "c")
    editor.wait_for("editor.picture !== window.before")
    assert np.abs(colour_at(editor, spot) - plain).max() > 5
    editor.page.keyboard.up("h")
    assert editor.stored().shapes == (BLOCK,)


def test_mask_preview_is_the_exported_mask(edit, studio, tongue, tmp_path):
    editor = edit(shapes=[Stroke([(9, 9), (300, 200)], [1, 9]).to_shape(), tongue.outline])
    editor.press("m")
    editor.wait_for("editor.maskPreview")
    export_project(studio.project, tmp_path, "voc")
    exported = tmp_path / "SegmentationClass" / f"{editor.photo.stem}.png"
    shown = editor.ask(
        "((canvas) => { canvas.getContext('2d').drawImage(editor.maskPreview, 0, 0);"
        " return canvas.toDataURL(); })"
        "(Object.assign(document.createElement('canvas'), {width: 640, height: 480}))"
    )
    assert (load_photo(base64.b64decode(shown.partition(",")[2])) == load_photo(exported)).all()


def test_photo_level_fields(edit, studio):
    surface = {"values": ["spots", "fissures"], "multiple": True}
    studio.project.change_settings(
        attributes={**studio.project.settings.attributes, "surface": surface}
    )
    editor = edit()
    for group, value in [
        ("fissure", "light"), ("fissure", "severe"), ("surface", "spots"), ("surface", "fissures"),
        ("tags", "close-up"),
    ]:  # fmt: skip
        editor.page.get_by_role("group", name=group, exact=True).get_by_text(value).click()
    editor.press("u")
    editor.page.get_by_label("Subject id").press_sequentially("007 pd")
    stored = editor.stored()
    assert stored.attributes == {"fissure": ("severe",), "surface": ("spots", "fissures")}
    assert (stored.tags, stored.subject, stored.unsure) == (("close-up",), "007 pd", True)
    assert editor.ask("editor.tool.name") == "trace"  # typing is not taken for keys


def test_help_and_guide(edit):
    editor = edit()
    editor.press("?")
    expect(editor.page.get_by_role("dialog")).to_contain_text("Snap a line")
    editor.press("Escape")
    editor.button("What is a crack?").click()
    editor.wait_for("[...editor.root.querySelectorAll('figure img')].at(-1)?.naturalWidth > 0")
