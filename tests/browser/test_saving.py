from playwright.sync_api import expect
from support.studio import EditorPage

from tonguelab.annotation import Annotation
from tonguelab.shapes import Stroke

THEIRS = Stroke([(400, 100), (400, 300)], [4, 4]).to_shape()


def draw_line(editor, y):
    editor.press("l")
    editor.click((100, y), (300, y))
    editor.press("Enter")


def test_an_edit_made_offline_is_saved_when_the_connection_returns(edit):
    editor = edit()
    editor.page.context.set_offline(True)
    draw_line(editor, 100)
    expect(editor.page.locator("#save-status")).to_have_text("Not saved")
    editor.page.context.set_offline(False)
    assert len(editor.stored().shapes) == 1


def test_an_edit_survives_a_tab_that_is_closed_before_it_is_saved(edit, studio):
    editor = edit()
    context = editor.page.context
    context.set_offline(True)
    draw_line(editor, 100)
    editor.page.close()
    context.set_offline(False)
    assert studio.project.annotation(editor.photo).shapes == ()
    EditorPage(context.new_page()).open(studio.address).wait_until_saved()
    assert len(studio.project.annotation(editor.photo).shapes) == 1


def test_a_lost_reply_is_no_conflict(edit):
    editor = edit()

    def lose_reply(route):
        route.fetch()
        route.abort()

    editor.page.route(f"**/api/photos/{editor.photo.id}?*", lose_reply, times=1)
    draw_line(editor, 100)
    expect(editor.page.locator("#save-status")).to_have_text("Not saved")
    draw_line(editor, 200)
    assert len(editor.stored().shapes) == 2


def test_two_editors_never_overwrite_each_other_unasked(edit, studio):
    editor = edit()
    studio.project.save(editor.photo, Annotation(shapes=[THEIRS], subject="7"), author="bo")
    draw_line(editor, 100)
    expect(editor.page.get_by_role("dialog")).to_contain_text("changed by bo")
    assert studio.project.annotation(editor.photo).shapes == (THEIRS,)
    editor.button("Keep both").click()
    stored = editor.stored()
    assert (stored.shapes[0], len(stored.shapes), stored.subject) == (THEIRS, 2, "7")
    editor.press("Control+z")
    assert THEIRS in editor.stored().shapes


def test_history_restores_an_earlier_state(edit):
    editor = edit(shapes=[THEIRS])
    editor.press(".", "Delete")
    assert editor.stored().shapes == ()
    editor.button("History").click()
    editor.button("Restore").click()
    editor.wait_for("editor.doc.shapes.length")
    assert editor.stored().shapes == (THEIRS,)


def test_no_cracks_differs_from_not_looked_at(edit, studio):
    editor = edit(done=[])
    editor.page.get_by_label("Search by name").fill(editor.photo.stem)
    row = editor.page.get_by_title(editor.photo.name, exact=True)
    expect(row).to_contain_text("Not looked at")
    editor.wait_for("editor.doc.proposals.length")
    editor.button("Reject all (R)").click()
    editor.page.locator("[data-command=done]").click()
    expect(row).to_contain_text("Done, no cracks")
    assert studio.project.annotation(editor.photo) == Annotation(done=["crack"])


def test_a_drag_never_ends_on_another_photo(edit, studio):
    editor, other = edit(shapes=[THEIRS]), studio.add_photo(done=["crack", "tongue"])
    editor.press("v", ".")
    editor.move((400, 150))
    editor.mouse.down()
    editor.move((350, 150))
    editor.press("ArrowRight")
    editor.wait_for(f"editor.doc.entry.id === {other.id}")
    editor.mouse.up()
    assert editor.stored().shapes == (THEIRS,)
    assert studio.project.annotation(other).shapes == ()


def test_a_late_answer_does_not_bring_back_a_deleted_shape(edit):
    editor = edit(shapes=[THEIRS])
    held = []
    editor.page.route("**/snap?*", lambda request: held.append(request))
    with editor.page.expect_request("**/snap?*"):
        editor.press(".", "g")
    editor.press("Delete")
    held[0].continue_()
    assert editor.stored().shapes == ()


def test_done_waits_for_the_proposals_before_it_says_no_cracks(edit, studio):
    editor, fresh = edit(), studio.add_photo()
    held = []
    editor.page.route(f"**/photos/{fresh.id}/proposals?*", lambda request: held.append(request))
    editor.press("ArrowRight")
    editor.wait_for(f"editor.doc.entry.id === {fresh.id}")
    editor.press("d")
    for request in held:
        request.fulfill(json={"shapes": [THEIRS.to_labelme()]})
    expect(editor.page.get_by_role("dialog")).to_be_visible()
    assert studio.project.annotation(fresh).done == ()
