import numpy as np
import pytest

from tonguelab.annotation import Annotation
from tonguelab.errors import TongueLabError
from tonguelab.photos import encode_image, load_photo
from tonguelab.sample import create_sample_project, render_tongue


@pytest.fixture(scope="module")
def sample(tmp_path_factory):
    return create_sample_project(tmp_path_factory.mktemp("sample"), count=7)


def test_the_first_four_are_left_to_label_and_the_rest_are_done(sample):
    photos = sample.photos()
    assert [photo.name for photo in photos] == [f"rendered-0{n}.jpg" for n in range(1, 8)]
    assert not any(photo.done or photo.shape_counts for photo in photos[:4])
    for label in ("tongue", "crack"):
        assert [photo.id for photo in sample.ready_photos(label)] == [p.id for p in photos[4:]]
    assert {sample.mask(photo, "crack").any() for photo in photos[4:]} == {True, False}


def test_photos_and_shapes_say_that_they_are_rendered(sample):
    annotations = [sample.annotation(photo) for photo in sample.photos()]
    assert {annotation.tags for annotation in annotations} == {("rendered",)}
    assert {shape.author for each in annotations for shape in each.shapes} == {"renderer"}
    saved = load_photo(sample.photo("rendered-01.jpg").path).astype(int)
    marked = abs(saved - render_tongue(1, cracks=True).rgb).max(axis=2) > 60
    assert marked[-20:, :80].sum() > 100
    assert not marked[:-20].any()


def test_calling_again_adds_nothing_and_keeps_edits(tmp_path):
    project = create_sample_project(tmp_path, count=5)
    project.save(project.photo("rendered-01.jpg"), Annotation(done=("crack",)), author="Ada")
    project.save(project.photo("rendered-05.jpg"), Annotation(), author="Ada")
    before = project.photos()
    assert create_sample_project(tmp_path, count=5).photos() == before


def test_an_interrupted_sample_is_finished(tmp_path, monkeypatch):
    def full_disk(*args, **kwargs):
        raise OSError("no space left")

    with monkeypatch.context() as patch, pytest.raises(OSError, match="no space"):
        patch.setattr("tonguelab.project.Project.save", full_disk)
        create_sample_project(tmp_path, count=2)
    project = create_sample_project(tmp_path, count=2)
    assert [project.annotation(photo).tags for photo in project.photos()] == [("rendered",)] * 2


@pytest.mark.parametrize("name", ["visit.jpg", "rendered-01.jpg"])
def test_a_project_with_other_photos_is_refused_and_left_alone(project, name):
    project.catalog.add(encode_image(np.zeros((8, 8, 3), np.uint8), "JPEG"), source=name)
    before = project.photos()
    with pytest.raises(TongueLabError, match=f"other photos, such as {name}"):
        create_sample_project(project.path)
    assert project.photos() == before
