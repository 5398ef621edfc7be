import numpy as np
from playwright.sync_api import expect
from support.studio import EditorPage, free_port, serving

from tonguelab.evaluation.metrics import tolerant_f1
from tonguelab.photos import encode_image
from tonguelab.raster import label_mask, shape_mask
from tonguelab.shapes import Stroke


def longest_crack(tongue):
    return max(tongue.cracks, key=lambda crack: np.ptp(crack.points, axis=0).max())


def fit(shape, crack, size):
    return tolerant_f1(crack.mask(size), shape_mask(shape, size), 2)


def test_tracer_previews_follows_the_crack_and_snaps_a_branch(edit, tongue):
    editor, crack = edit(), longest_crack(tongue)
    editor.click(crack.points[0] + 2)
    editor.move(crack.points[-1])
    editor.wait_for("editor.tool.preview")
    assert editor.stored().shapes == ()
    editor.click(crack.points[-1] - 2)
    middle = crack.points[len(crack.points) // 2]
    editor.click(middle)  # steers, and does not turn back
    editor.press("Enter")
    (traced,) = editor.stored().shapes
    assert fit(traced, crack, editor.photo.size) > 0.85
    assert np.linalg.norm(traced.points[-1] - crack.points[-1]) < 10

    editor.click(middle + np.array([4, 0]))
    editor.click(middle + np.array([45, -20]), button="right")
    x, y = editor.stored().shapes[1].points[0]
    assert Stroke(traced.points, [2] * len(traced.points)).mask(editor.photo.size)[int(y), int(x)]


def test_snap_fits_a_rough_line(edit, tongue):
    crack = longest_crack(tongue)
    points = crack.points[np.linspace(0, len(crack.points) - 1, 4).astype(int)] + (6, 0)
    rough = Stroke(points, [1] * 4).to_shape()
    editor = edit(shapes=[rough])
    editor.press(".", "g")
    size = editor.photo.size
    assert fit(rough, crack, size) < 0.5 < 0.85 < fit(editor.stored().shapes[0], crack, size)


def test_sam_takes_a_box_and_a_negative_click_and_the_zoomed_view(edit, tongue):
    editor = edit()
    size, corners = editor.photo.size, np.array(tongue.outline.points)
    truth = shape_mask(tongue.outline, size)
    editor.press("s", "2")
    editor.drag(corners.min(axis=0), corners.max(axis=0))
    boxed = label_mask(editor.stored().shapes, "tongue", size)
    assert (boxed & truth).sum() / (boxed | truth).sum() > 0.85

    x, y = corners.mean(axis=0)
    editor.click((x, corners[:, 1].min() + 25), button="right")
    assert label_mask(editor.stored().shapes, "tongue", size).sum() < boxed.sum()
    editor.press("Escape")
    assert editor.stored().shapes == ()

    editor.move((x, y))
    editor.press(*"+++++")
    with editor.page.expect_request("**/photos/*/sam?*") as asked:
        editor.click((x, y))
    left, _, right, _ = asked.value.post_data_json["view"]
    assert right - left < size[1] / 2
    assert editor.stored().shapes


def test_without_a_network_sam_says_why_and_drawing_works(project, tongue, tmp_path, new_page):
    photo, _ = project.catalog.add(encode_image(tongue.rgb, "JPEG"), source="a.jpg")
    nowhere = f"http://127.0.0.1:{free_port()}"
    with serving(project.path, HF_HOME=str(tmp_path / "hub"), HF_ENDPOINT=nowhere) as address:
        editor = EditorPage(new_page()).open(address, photo)
        editor.press("s")
        expect(editor.page.locator("#hint")).to_contain_text("SAM is not available")
        expect(editor.page.locator("#hint")).to_contain_text("network")
        editor.press("l")
        editor.click((10, 10), (90, 90))
        editor.wait_until_saved()
    assert len(project.annotation(photo).shapes) == 1


def test_proposals_are_labels_only_once_accepted(edit):
    editor = edit(done=[])
    editor.wait_for("editor.doc.proposals.length > 1")
    offered = editor.ask("editor.doc.proposals.length")
    assert editor.stored().shapes == ()

    editor.press(".", "a")
    (outline,) = editor.stored().shapes
    assert (outline.label, outline.author) == ("tongue", "model:starter-tongue")
    editor.press("r", "Control+z", "Escape", "d")
    expect(editor.page.get_by_role("dialog")).to_contain_text("neither accepted nor rejected")
    editor.button("Cancel").click()
    editor.wait_for("!editor.root.querySelector('dialog')")
    assert editor.stored().done == ()
    editor.press("a")
    cracks = editor.stored().of_label("crack")
    assert len(cracks) == offered - 1 and all(crack.widths for crack in cracks)


def test_the_models_answers_fill_only_what_is_unanswered(edit):
    editor = edit(attributes={"fissure": ["none"]})
    expect(editor.page.locator(".suggested")).to_have_count(3)
    assert editor.stored().attributes == {"fissure": ("none",)}
    editor.press("y")
    answers = editor.stored().attributes
    assert (len(answers), answers["fissure"]) == (4, ("none",))
