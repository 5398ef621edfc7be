import numpy as np
import pytest
from playwright.sync_api import expect

from tonguelab.raster import label_mask
from tonguelab.shapes import Shape, Stroke

SQUARE = [(100, 100), (300, 100), (300, 300), (100, 300)]
LINE = Stroke([(100, 200), (200, 200), (300, 200)], [6, 6, 6]).to_shape()


def near(points):
    return pytest.approx(np.array(points), abs=1)


def test_polygon_is_saved_as_it_grows_and_undone_in_one_step(edit):
    editor = edit()
    editor.press("p", "2")
    editor.click(*SQUARE[:3])
    assert len(editor.stored().shapes[0].points) == 3
    editor.click(SQUARE[3], SQUARE[0])
    (shape,) = editor.stored().shapes
    assert (shape.label, shape.shape_type, shape.author) == ("tongue", "polygon", "local")
    assert np.array(shape.points) == near(SQUARE)
    editor.press("Control+z")
    assert editor.stored().shapes == ()
    editor.press("Control+Shift+z")
    assert editor.stored().shapes == (shape,)


def test_polyline_takes_its_width_from_keys_and_wheel(edit):
    editor = edit()
    editor.press("l", "]", "]")
    editor.click((100, 200), (500, 400), (200, 250))
    editor.press("Backspace", "Backspace")
    editor.click((300, 200))
    editor.page.keyboard.down("Shift")
    editor.mouse.wheel(0, -100)
    editor.page.keyboard.up("Shift")
    editor.wait_for("editor.tool.width === 7")
    editor.press("Enter")
    (shape,) = editor.stored().shapes
    assert np.array(shape.points) == near([(100, 200), (300, 200)])
    assert label_mask([shape], "crack", editor.photo.size)[:, 200].sum() == 7


def test_vertices_are_moved_inserted_and_deleted_and_the_shape_is_moved(edit):
    editor = edit(shapes=[Shape(label="crack", points=SQUARE)])
    editor.press("v")
    editor.click((200, 200))
    editor.drag((100, 100), (80, 90))
    editor.drag((300, 200), (340, 200))  # the dot in the middle of an edge
    editor.click((100, 300), button="right")
    editor.mouse.dblclick(*editor.on_screen(310, 125))
    editor.drag((250, 180), (260, 200))
    expected = np.array([(80, 90), (300, 100), (310, 125), (340, 200), (300, 300)])
    assert np.array(editor.stored().shapes[0].points) == near(expected + np.array([10, 20]))
    editor.press("Delete")
    assert editor.stored().shapes == ()


def test_zoom_keeps_the_spot_under_the_cursor_and_dragging_pans(edit):
    editor = edit()
    before = editor.on_screen(200, 150)
    scale = editor.ask("editor.stage.scale")
    editor.move((200, 150))
    editor.mouse.wheel(0, -400)
    editor.wait_for(f"editor.stage.scale > {2 * scale}")
    assert editor.on_screen(200, 150) == pytest.approx(before, abs=2)
    editor.mouse.down()
    editor.mouse.move(before[0] + 50, before[1] + 30, steps=3)
    editor.mouse.up()
    assert editor.on_screen(200, 150) == pytest.approx((before[0] + 50, before[1] + 30), abs=2)
    assert editor.stored().shapes == ()


def test_delete_takes_the_line_under_the_cursor_but_never_the_outline_around_it(edit):
    outline = Shape(label="tongue", points=SQUARE)
    editor = edit(shapes=[outline, LINE])
    editor.move((150, 200))
    editor.press("Delete", "Delete")
    assert editor.stored().shapes == (outline,)


def test_split_and_join(edit):
    editor = edit(shapes=[LINE])
    editor.move((150, 200))
    editor.press("x")
    first, second = editor.stored().shapes
    assert first.points[-1] == second.points[0] == pytest.approx((150, 200), abs=1)
    editor.press("j")
    (joined,) = editor.stored().shapes
    assert [x for x, _ in joined.points] == pytest.approx([100, 150, 200, 300], abs=1)
    assert joined.widths == (6, 6, 6, 6)


def test_brush_and_eraser_change_only_the_active_label(edit):
    outline = Shape(label="tongue", points=SQUARE)
    editor = edit(shapes=[outline, LINE])
    editor.press("b")
    editor.drag((100, 120), (200, 120))
    editor.drag((150, 120), (150, 160))
    editor.press("e")
    editor.drag((250, 180), (250, 220))
    shapes = editor.stored().shapes
    mask = label_mask(shapes, "crack", editor.photo.size)
    assert [shape.shape_type for shape in shapes] == ["polygon", "mask", "mask"]
    assert shapes[0] == outline
    assert (mask[:170, 110].sum(), mask[155, 150], mask[200, 250], mask[200, 230]) == (12, 1, 0, 1)

    editor.press("v")
    editor.click((150, 200))
    editor.press("k")
    assert sum(shape.shape_type == "mask" for shape in editor.stored().shapes) == 1


def test_ignore_region_and_a_label_of_ones_own(edit, studio):
    editor = edit()
    editor.press("i")
    editor.click(*SQUARE[:3])
    editor.press("Enter")
    editor.page.get_by_label("Add a label").fill("<b>裂纹</b>")
    editor.press("Enter")
    expect(editor.page.locator(".label [aria-pressed=true]")).to_contain_text("<b>裂纹</b>")
    editor.press("l")
    editor.click(*SQUARE[:2])
    assert [shape.label for shape in editor.stored().shapes] == ["__ignore__", "<b>裂纹</b>"]


def test_touch_draws_and_pinches_and_a_pen_paints(edit):
    editor = edit({"has_touch": True})
    editor.button("Line").tap()
    for point in SQUARE[:2]:
        editor.page.touchscreen.tap(*editor.on_screen(*point))
    editor.button("Finish").tap()

    devtools = editor.page.context.new_cdp_session(editor.page)
    scale, (x, y) = editor.ask("editor.stage.scale"), editor.on_screen(320, 240)
    for kind, spread in (("touchStart", 50), ("touchMove", 75), ("touchMove", 100)):
        fingers = [{"x": x + side * spread, "y": y, "id": side + 1} for side in (-1, 1)]
        devtools.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": fingers})
    devtools.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})
    assert editor.ask("editor.stage.scale") == pytest.approx(2 * scale, rel=0.02)

    editor.button("Brush").click()
    for kind, offset in (("mousePressed", 0), ("mouseMoved", 60), ("mouseReleased", 60)):
        pen = {"pointerType": "pen", "button": "left", "clickCount": 1, "x": x + offset, "y": y}
        devtools.send("Input.dispatchMouseEvent", {"type": kind} | pen)
    line, painted = editor.stored().shapes
    assert np.array(line.points) == near(SQUARE[:2])
    assert label_mask([painted], "crack", editor.photo.size)[240, 330]
