from playwright.sync_api import expect
from support.studio import EditorPage, serving

from tonguelab.photos import encode_image
from tonguelab.sample import render_tongue
from tonguelab.team.accounts import Accounts

PASSWORD = "correct horse"


def test_blind_labelling_return_and_approval(project, new_page):
    for name, role in [("ann", "annotator"), ("bo", "annotator"), ("rae", "reviewer")]:
        Accounts(project).add(name, role=role, password=PASSWORD)
    content = encode_image(render_tongue(1, cracks=True).rgb, "JPEG")
    photo, _ = project.catalog.add(content, source="a.jpg")
    project.change_settings(double_share=1)

    def log_in(name):
        page = new_page()
        page.goto(f"{address}/annotate/")
        page.get_by_label("Name").fill(name)
        page.get_by_label("Password").fill(PASSWORD)
        page.get_by_role("button", name="Log in").click()
        expect(page.get_by_text(f"Log out {name}")).to_be_visible()
        return EditorPage(page).open(address)

    def label(editor, y):
        editor.press("l")
        editor.click((100, y), (300, y))
        with editor.page.expect_response("**/submit?*"):
            editor.press("d")

    with serving(project.path) as address:
        ann = log_in("ann")
        expect(ann.page.get_by_text("it has no pre-labels")).to_be_visible()
        label(ann, 100)
        bo = log_in("bo")
        assert bo.ask("editor.doc.shapes.length + editor.doc.proposals.length") == 0
        expect(bo.button("Approve")).to_have_count(0)
        label(bo, 200)

        rae = log_in("rae")
        expect(rae.page.get_by_text("Drawn by bo")).to_be_visible()
        rae.button("Return…").click()
        rae.click((250, 120))
        rae.page.get_by_label("What should change here?").fill("<i>too short</i>")
        rae.button("Return").click()
        expect(rae.page.get_by_text("See to the comments")).to_be_visible()
        assert project.ready_photos("crack") == []

        ann.open(address)
        expect(ann.page.locator(".review li")).to_have_text("rae: <i>too short</i>")
        assert round(ann.ask("editor.doc.comments[0].x")) == 250
        label(ann, 150)

        rae.open(address, photo)
        rae.press("a")  # settles the difference by adding bo's line
        with rae.page.expect_response("**/approve?*"):
            rae.button("Approve").click()
        assert project.photo("a.jpg").review == "approved"
        assert [shape.author for shape in project.annotation(photo).shapes] == ["ann", "ann", "bo"]
