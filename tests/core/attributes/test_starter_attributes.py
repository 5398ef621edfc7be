from pathlib import Path

import pytest

from tonguelab.attributes import AttributeModel
from tonguelab.files import content_hash
from tonguelab.project.settings import STARTER_ATTRIBUTES
from tonguelab.raster import label_mask
from tonguelab.runs import starter
from tonguelab.sample import render_tongue

TEST_PHOTOS = Path(__file__).parents[3] / "weights" / "build" / "attributes_test.txt"


@pytest.fixture(scope="module")
def model():
    return AttributeModel(starter("attributes"))


def test_it_answers_a_new_projects_questions(model):
    assert model.classes == {name: each.values for name, each in STARTER_ATTRIBUTES.items()}


@pytest.mark.parametrize("seed", [1, 2, 3])
def test_it_tells_a_cracked_tongue_from_its_smooth_twin_without_a_crack_mask(model, seed):
    for cracked in (False, True):
        tongue = render_tongue(seed, cracks=cracked)
        outline = label_mask(tongue.shapes, "tongue", tongue.rgb.shape[:2])
        answer = model.predict(tongue.rgb, outline)["fissure"]
        assert (answer.value != "none") == cracked
        assert sum(answer.probabilities.values()) == pytest.approx(1)


def test_it_never_trained_on_a_test_photo(model, real_data):
    photos = (real_data / "tonguexpert" / "photos").iterdir()
    hashes = {path.stem: content_hash(path.read_bytes()) for path in photos}
    trained_on = model.run.trained_on
    seen = {stem for stem, digest in hashes.items() if digest in trained_on}
    assert len(seen) > 800
    assert not seen & set(TEST_PHOTOS.read_text(encoding="utf-8").split())
