from dataclasses import replace

import cv2
import numpy as np
import pytest

from tonguelab import Project
from tonguelab.annotation import Annotation
from tonguelab.attributes import AttributeModel
from tonguelab.attributes.scoring import evaluate_answers
from tonguelab.errors import TongueLabError
from tonguelab.photos import encode_image
from tonguelab.project.settings import Attribute
from tonguelab.runs import TrainRequest, list_runs, make_starter, starters
from tonguelab.shapes import Shape
from tonguelab.training import jobs
from tonguelab.training.recipes import ATTRIBUTE_RECIPE
from tonguelab.training.trainer import train

TONGUE = cv2.ellipse(np.zeros((90, 120), np.uint8), (60, 45), (36, 40), 0, 0, 360, 1, -1).view(bool)
COLOURS = {"pale": (215, 170, 170), "red": (190, 70, 80)}
ASKED = {
    "shade": Attribute(values=tuple(COLOURS)),
    "spots": Attribute(values=("red", "black"), multiple=True),
    "saliva": Attribute(values=("dry", "wet")),
}


def draw(seed, shade):
    rgb = np.random.default_rng(seed).integers(0, 30, (*TONGUE.shape, 3), np.uint8)
    rgb[TONGUE] += np.array(COLOURS[shade], np.uint8)
    return rgb


def fill(project, seeds, split=None, **fields):
    project.change_settings(attributes=project.settings.attributes | ASKED)
    for seed in seeds:
        shade = list(COLOURS)[seed % 2]
        content = encode_image(draw(seed, shade), "PNG")
        photo, _ = project.catalog.add(content, source=f"{seed}.png", split=split)
        usual = {
            "shapes": [Shape.from_pixels(TONGUE, label="tongue")],
            "attributes": {"shade": [shade], "spots": ["red"], "saliva": ["dry"]},
        }
        project.save(photo, Annotation(**usual | fields), author="test")
    return project


def quick(project, steps, learning_rate=4e-3, **request):
    recipe = replace(ATTRIBUTE_RECIPE, size=64, batch=8, steps=steps, learning_rate=learning_rate)
    return train(project, TrainRequest(label="attributes", **request), recipe=recipe)


pytestmark = pytest.mark.usefixtures("no_starters")


@pytest.fixture(scope="module")
def run(tmp_path_factory):
    folder = tmp_path_factory.mktemp("answers")
    project = fill(Project(folder, create=True), range(8), "train")
    fill(project, range(8, 10), "valid")
    fill(project, range(10, 14), "test")
    fill(project, [20], "train", unsure=True)
    fill(project, [21], "train", attributes={})
    fill(project, [22], "train", shapes=[])
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(starters, "FOLDER", folder / "weights")
        return quick(project, 15, from_scratch=True)


def test_it_learns_the_answers_and_is_scored_on_the_test_photos(run):
    scores = run.results.attributes["shade"]
    assert (scores["auc"], scores["accuracy"], scores["photos"]) == (1, 1, 4)
    assert run.results.counts == {"train": 8, "valid": 2, "test": 4}
    assert evaluate_answers(run, Project(run.path.parents[1])).attributes == {"shade": scores}


@pytest.mark.parametrize(
    "note", ["spots is left out", "saliva is left out", "22.png is left out", "shade on 4 test"]
)
def test_notes_say_what_was_left_out_and_how_it_scored(run, note):
    assert AttributeModel(run).classes == {"shade": ("pale", "red")}
    assert any(each.startswith(note) for each in run.results.notes)


def test_the_face_does_not_change_the_answer(run):
    model, rgb = AttributeModel(run), draw(50, "red")
    before = model.predict(rgb, TONGUE)
    rgb[:12, :30] = 255
    assert model.predict(rgb, TONGUE) == before


def test_the_heatmap_shows_where_the_class_is(run):
    rgb = draw(50, "red")
    rgb[:, 60:] = draw(50, "pale")[:, 60:]
    red, pale = (
        AttributeModel(run).heatmap(rgb, TONGUE, "shade", each) for each in ("red", "pale")
    )
    assert (red.shape, red.dtype, red.max()) == (TONGUE.shape, np.float32, 1)
    assert not red[~TONGUE].any()
    assert red[:, :60].sum() > 3 * red[:, 60:].sum()
    assert pale[:, 60:].sum() > 3 * pale[:, :60].sum()


def test_bad_input_is_refused(run):
    model, rgb = AttributeModel(run), draw(0, "red")
    for tongue in (TONGUE & False, TONGUE[1:]):
        with pytest.raises(TongueLabError, match="tongue's mask"):
            model.predict(rgb, tongue)
    with pytest.raises(TongueLabError, match="does not know 'size'"):
        model.heatmap(rgb, TONGUE, "size")


def test_retraining_keeps_the_starters_classes_and_is_not_scored_on_its_photos(run, project):
    make_starter(run)
    fill(project, range(30, 36), "train")
    fill(project, [0, 1, 40, 41], "test")
    project.change_settings(attributes={"shade": Attribute(values=("blue", "red", "pale"))})
    again = quick(project, 1, learning_rate=1e-9)
    assert again.settings.starting_weights == "starter-attributes"
    assert again.trained_on > run.trained_on
    assert {each["photo"] for each in again.split["test"]} == {"40.png", "41.png"}
    assert again.results.attributes["shade"]["accuracy"] == 1


@pytest.mark.parametrize(
    ("fields", "options", "cause"),
    [
        ({"attributes": {"spots": ["red"], "shade": ["green"]}}, {}, "no photo has an answer"),
        ({}, {"model": "hau-net"}, "by the model 'fast'"),
        ({}, {"whole_photo": True}, "on the tongue's crop"),
    ],
)
def test_a_job_that_cannot_work_names_its_cause(project, fields, options, cause):
    with pytest.raises(TongueLabError, match=cause):
        jobs.start(fill(project, range(4), **fields), TrainRequest(label="attributes", **options))
    assert not list_runs(project)


@pytest.mark.parametrize(
    ("fields", "cause"),
    [({"attributes": {"shade": ["red"]}}, "two different answers"), ({"shapes": []}, "no tongue")],
)
def test_photos_that_teach_nothing_leave_no_run(project, fields, cause):
    with pytest.raises(TongueLabError, match=cause):
        quick(fill(project, range(6), "train", **fields), 1, from_scratch=True)
    assert not list_runs(project)
