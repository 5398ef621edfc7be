import html
import json
import re

import pytest
import streamlit as st
from streamlit.testing.v1 import AppTest

from tonguelab.annotation import Annotation
from tonguelab.runs import Status, TrainRequest, create_run
from tonguelab.shapes import Shape
from tonguelab.team.desk import Desk
from tonguelab.team.people import Person
from tonguelab_apps.dashboard.views import agreement
from tonguelab_apps.server.studio import Studio

TAGGED = "<b>*bold*</b>"


@pytest.fixture(autouse=True)
def cookies(monkeypatch):
    jar = {}
    monkeypatch.setattr(type(st.context), "cookies", jar)
    return jar


def script(studio):
    from tonguelab_apps.dashboard.page import show

    show(studio)


def opened(project, **query):
    page = AppTest.from_function(script, args=(Studio(project),), default_timeout=60)
    page.query_params.update(query)
    page.run()
    assert not page.exception
    return page


def source(page):
    return "".join(element.proto.body for element in page.get("html"))


def table(page, name):
    body = re.search(rf'<table id="{name}">(.*?)</table>', source(page), re.S)[1]
    rows = [re.findall(r"<t[dh]>(.*?)</t[dh]>", row, re.S) for row in body.split("</tr>")[:-1]]
    return [[html.unescape(re.sub("<.*?>", "", cell)) for cell in row] for row in rows]


def charts(page):
    return [json.loads(element.proto.spec) for element in page.get("plotly_chart")]


@pytest.fixture
def label_twice(project, add_photo):
    project.change_settings(double_share=1.0)

    def label(name, masks, *, answers=("none", "none"), people=("ann", "bo")):
        photo = add_photo(name)
        for person, mask, answer in zip(people, masks, answers, strict=True):
            desk = Desk(project, Person(person, "annotator"))
            layer, revision = desk.open(photo)
            shapes = [Shape.from_pixels(mask, label="crack")] if mask.any() else []
            labels = Annotation(shapes=shapes, done=["crack"], attributes={"fissure": [answer]})
            desk.save(photo, labels, base=revision.number, layer=layer)
            desk.submit(photo)
        return photo

    return label


@pytest.mark.parametrize(("view", "link"), [("runs", "Train a model"), ("team", "Add photos")])
def test_an_empty_view_leads_on(project, view, link):
    assert f">{link}</a>" in source(opened(project, view=view))


def test_the_table_holds_every_score_of_a_run(project, add_run):
    add_run("first", {"a.png": 10, "b.png": 30}, notes=["A note."])
    assert dict(zip(*table(opened(project), "scores"), strict=True)) == {
        "Run": "first", "Model": "fast", "crack IoU": "0.500", "Two-class mIoU": "0.746",
        "Dice": "0.667", "Precision": "1.000", "Recall": "0.500", "Accuracy": "0.992",
        "Hausdorff distance (px)": "20.0", "Test photos": "2", "Notes": "A note.",
    }  # fmt: skip


def test_the_worst_photo_comes_first_and_links_to_the_editor(project, add_run):
    add_run("first", {"good.png": 40, "bad.png": 0, "fair.png": 20})
    expected = [str(project.photo(f"{name}.png").id) for name in ("bad", "fair", "good")]
    assert re.findall(r"/annotate/\?photo=(\d+)", source(opened(project))) == expected


def test_runs_of_one_label_are_compared_with_a_warning_if_their_tests_differ(project, add_run):
    add_run("outline", {"c.png": 40}, label="tongue")
    add_run("first", {"a.png": 10}), add_run("second", {"a.png": 30})
    page = opened(project)
    bars = charts(page)[0]["data"][0]
    assert (bars["y"], bars["x"]) == (["second", "first"], [0.75, 0.25])
    assert "different photos" not in source(page)
    add_run("third", {"b.png": 30})
    assert "different photos" in source(page.run())
    page.selectbox("label").select("tongue").run()
    assert [row[0] for row in table(page, "scores")] == ["Run", "outline"]


@pytest.mark.parametrize(
    ("state", "note"),
    [("training", "Training"), ("failed", "Failed: No memory."), ("done", "")],
)
def test_a_run_without_scores_can_be_opened(project, add_run, state, note):
    create_run(project, TrainRequest(name="bare")).write(
        "status", Status(state=state, message="No memory.")
    )
    add_run("first", {"a.png": 10})
    page = opened(project, run="bare")
    assert table(page, "scores")[2] == ["bare", "fast", *"–" * 8, note]
    assert "No test photo has been scored" in source(page)


def test_what_users_wrote_stays_text(project, add_run, label_twice, line):
    for name in ("first", "second"):
        add_run(name, {"a.png": 10}, label=TAGGED, notes=[TAGGED])
    label_twice("b.png", [line(40), line(40)], people=(TAGGED, "bo"))
    for view in ("runs", "team"):
        page = opened(project, view=view)
        for shown in (source(page), str(charts(page))):
            assert html.escape(TAGGED) in shown
            assert TAGGED not in shown
        assert not page.markdown


def test_the_team_view_shows_progress_people_and_agreement(project, add_photo, label_twice, line):
    add_photo("open.png")
    label_twice("near.png", [line(40), line(40, row=12)], answers=("light", "light"))
    label_twice("far.png", [line(40), line(40, row=30)], answers=("light", "none"))
    label_twice("smooth.png", [line(0), line(0)])
    project.database.execute("UPDATE work SET seconds = 30")
    page = opened(project, view="team")
    assert table(page, "label-progress")[1] == ["crack", "3 of 4", ""]
    assert table(page, "review-progress")[2] == ["Waiting for review", "3 of 4", ""]
    assert table(page, "people")[1] == ["ann", "3", "30", "1.5"]
    assert table(page, "label-agreement")[1] == ["crack", "3", "1", "0.500", "-0.017"]
    assert table(page, "attribute-agreement")[1] == ["fissure", "3", "0.400"]
    assert table(page, "photo-agreement")[1][:4] == ["far.png", "crack", "ann, bo", "0.000"]


def test_only_new_pairs_are_compared_again(project, label_twice, line, monkeypatch):
    label_twice("old.png", [line(11), line(12)])
    page, compared = opened(project, view="team"), []
    monkeypatch.setattr(
        agreement, "mask_agreement", lambda pair, *_, **__: compared.append(pair.photo.name)
    )
    label_twice("new.png", [line(13), line(14)])
    page.run()
    assert compared == ["new.png"]


def test_an_open_dashboard_closes_when_its_role_or_login_ends(project, add_run, cookies):
    add_run("first", {"a.png": 10})
    studio = Studio(project)
    studio.accounts.add("bo", role="reviewer", password="correct horse")
    cookies[studio.login_cookie] = studio.accounts.log_in("bo", "correct horse")
    page = opened(project)
    assert "a.png" in source(page)
    studio.accounts.set_role("bo", "annotator")
    assert "a.png" not in source(page.run())
    studio.accounts.remove("bo")
    assert "Your login has ended" in source(page.run())
