import json
import shutil
from collections import Counter

import numpy as np
import pytest

from tonguelab import Project, TongueLabError
from tonguelab.annotation import Annotation
from tonguelab.errors import EditConflict, UnreadableFile
from tonguelab.photos import encode_image
from tonguelab.shapes import Shape

TRIANGLE = Shape(label="crack", points=[(1, 1), (9, 1), (5, 8)])


def picture(shade):
    return encode_image(np.full((12, 16, 3), shade, np.uint8), "PNG")


@pytest.fixture
def photo(project):
    return project.catalog.add(picture(0), source="a.png")[0]


def add_done(project, shades):
    for shade in shades:
        photo, _ = project.catalog.add(picture(shade), source=f"{shade}.png")
        project.save(photo, Annotation(done=["crack"]), author="test")


def test_only_a_project_opens(tmp_path):
    with pytest.raises(TongueLabError, match="not a TongueLab project"):
        Project(tmp_path)


def test_a_newer_format_is_refused(project):
    (project.path / "project.toml").write_text("format = 2")
    with pytest.raises(TongueLabError, match="Upgrade"):
        Project(project.path)


def test_photos_that_share_a_stem_are_told_apart_and_added_once(project, photo):
    other, is_new = project.catalog.add(picture(1), source="more/A.png")
    assert is_new and other.stem.casefold() != photo.stem
    assert project.catalog.add(picture(1), source="more/A.png") == (other, False)
    assert photo.path.read_bytes() == picture(0)


def test_no_cracks_differs_from_not_looked_at(project, photo):
    assert project.ready_photos("crack") == []
    project.save(photo, Annotation(done=["crack"]), author="test")
    assert [ready.name for ready in project.ready_photos("crack")] == ["a.png"]
    assert project.ready_photos("tongue") == []


def test_a_stale_edit_is_refused_but_a_repeated_one_is_not(project, photo):
    first = Annotation(shapes=[TRIANGLE])
    project.save(photo, first, author="ann", base=0)
    assert project.save(photo, first, author="ann", base=0).number == 1
    with pytest.raises(EditConflict, match="ann"):
        project.save(photo, Annotation(subject="7"), author="bo", base=0)
    assert project.annotation(photo) == first


def test_an_outside_edit_becomes_a_revision_and_unknown_keys_survive(project, photo):
    project.save(photo, Annotation(shapes=[TRIANGLE]), author="test")
    document = json.loads(photo.labelme_path.read_text())
    document["shapes"][0] |= {"label": "spot", "depth": 3}
    photo.labelme_path.write_text(json.dumps(document | {"ward": "B"}))

    assert project.photos()[0].shape_counts == {"spot": 1}
    assert "spot" in project.settings.labels
    assert project.revisions.get(photo, 1).annotation.shapes == (TRIANGLE,)
    project.save(photo, project.annotation(photo).changed(subject="7"), author="test", base=2)
    saved = json.loads(photo.labelme_path.read_text())
    assert (saved["ward"], saved["shapes"][0]["depth"]) == ("B", 3)


def test_a_damaged_file_is_named_and_can_be_repaired(project, photo):
    project.save(photo, Annotation(shapes=[TRIANGLE]), author="test")
    photo.labelme_path.write_text("{")
    with pytest.raises(UnreadableFile, match=r"a\.json: not valid JSON"):
        project.annotation(photo)
    project.revisions.repair(photo, author="test")
    assert project.annotation(photo).shapes == (TRIANGLE,)


def test_a_photo_copied_in_by_hand_is_listed(project):
    (project.photos_folder / "new.png").write_bytes(picture(5))
    assert [(photo.name, photo.size) for photo in project.photos()] == [("new.png", (12, 16))]


def test_photos_keep_their_split_as_the_project_grows(project):
    add_done(project, range(3))
    before = {photo.name: photo.split for photo in project.ready_photos("crack")}
    assert sorted(before.values()) == ["test", "train", "valid"]
    add_done(project, range(3, 40))
    after = {photo.name: photo.split for photo in project.ready_photos("crack")}
    assert before.items() <= after.items()
    assert Counter(after.values()) == {"train": 28, "valid": 6, "test": 6}


def test_repair_leaves_a_file_that_someone_has_mended(project, photo):
    mended = Annotation(subject="7").to_labelme(photo_name=photo.name, size=photo.size)
    photo.labelme_path.write_text(json.dumps(mended))
    project.revisions.repair(photo, author="test")
    assert project.annotation(photo).subject == "7"


def test_a_label_from_outside_is_added_whoever_reads_the_file_first(project, photo):
    photo.labelme_path.write_text('{"shapes": [{"label": "spot", "points": [[1, 1]]}]}')
    project.annotation(photo)
    assert "spot" in project.settings.labels


@pytest.mark.parametrize("by_hand", [True, False])
def test_a_deleted_photo_is_left_out_and_comes_back_with_its_labels(project, by_hand):
    add_done(project, range(3))
    before = project.ready_photos("crack")
    before[0].path.unlink()
    assert project.ready_photos("crack") == before[1:]
    assert project.catalog.count() == 2
    if by_hand:
        before[0].path.write_bytes(picture(0))
    else:
        project.catalog.add(picture(0), source="0.png")
    assert project.ready_photos("crack") == before


def test_another_photo_never_inherits_the_labels_of_a_deleted_one(project, photo):
    project.save(photo, Annotation(done=["crack"]), author="test")
    photo.path.unlink()
    project.refresh()
    other, _ = project.catalog.add(picture(9), source="a.png")
    assert project.annotation(other) == Annotation()


def test_a_photo_changed_by_hand_gets_its_new_size_and_hash(project, photo):
    photo.path.write_bytes(encode_image(np.zeros((160, 120, 3), np.uint8), "PNG"))
    (changed,) = project.photos()
    assert (changed.id, changed.size) == (photo.id, (160, 120))
    assert changed.sha256 != photo.sha256


def test_strays_among_the_photos_hold_up_nothing(project, photo):
    (project.photos_folder / "folder.jpg").mkdir()
    (project.photos_folder / "empty.jpg").touch()
    (project.photos_folder / "a.bmp").write_bytes(picture(3))
    assert project.photos() == [photo]


def test_a_copied_project_is_the_same(project, tmp_path):
    add_done(project, range(3))
    copy = Project(shutil.copytree(project.path, tmp_path / "copy", copy_function=shutil.copy))
    assert [(photo.revision, photo.done) for photo in copy.photos()] == [(1, ("crack",))] * 3
