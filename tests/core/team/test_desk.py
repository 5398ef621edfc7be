import time

import numpy as np
import pytest
from sklearn.metrics import cohen_kappa_score

from tonguelab.annotation import Annotation
from tonguelab.errors import EditConflict, NotAllowed
from tonguelab.photos import encode_image
from tonguelab.shapes import Stroke
from tonguelab.team import review
from tonguelab.team.agreement import attribute_agreement, mask_agreement, submitted_pairs
from tonguelab.team.desk import HOLD_SECONDS, Desk
from tonguelab.team.listing import list_photos
from tonguelab.team.people import Person
from tonguelab.team.progress import progress, submissions
from tonguelab.team.usefulness import most_useful_first, rank_photos

SIZE = (40, 60)


def add_photos(project, shades):
    return [
        project.catalog.add(
            encode_image(np.full((*SIZE, 3), shade, np.uint8), "PNG"), source=f"{shade}.png"
        )[0]
        for shade in shades
    ]


def line(y):
    return Stroke([(5, y), (55, y)], [3, 3])


def hand_in(desk, photo, y=10, **fields):
    layer, revision = desk.open(photo)
    annotation = Annotation(shapes=[line(y).to_shape()], done=["crack"], **fields)
    desk.save(photo, annotation, base=revision.number, layer=layer)
    desk.submit(photo)


@pytest.fixture
def photos(project):
    return add_photos(project, range(4))


@pytest.fixture
def ann(project):
    return Desk(project, Person("ann", "annotator"))


@pytest.fixture
def bo(project):
    return Desk(project, Person("bo", "annotator"))


@pytest.fixture
def rae(project):
    return Desk(project, Person("rae", "reviewer"))


def test_next_hands_each_person_another_photo_until_a_hold_lapses(photos, ann, bo, monkeypatch):
    mine = ann.take_next("crack")
    assert ann.take_next("crack") == mine
    ann.open(mine)
    coming = ann.take_next("crack", after=mine)
    assert len({mine.id, coming.id, bo.take_next("crack").id}) == 3
    later = time.time() + HOLD_SECONDS + 1
    monkeypatch.setattr(time, "time", lambda: later)
    assert bo.take_next("crack") == mine


def test_skipped_photos_come_last_and_done_ones_never(photos, ann):
    hand_in(ann, photos[1])
    seen, photo = [], None
    for _ in range(4):
        photo = ann.take_next("crack", after=photo)
        ann.open(photo)
        seen.append(photo.name)
    assert seen == ["0.png", "2.png", "3.png", "0.png"]


def test_a_returned_photo_comes_first_and_only_to_its_author(project, photos, ann, bo, rae):
    hand_in(ann, photos[2])
    review.send_back(rae, review.next_to_review(rae), comment="longer", spot=(3, 4))
    assert project.ready_photos("crack") == []
    assert bo.take_next("crack").name == "0.png"
    assert ann.take_next("crack").name == "2.png"


def test_approval_needs_a_reviewer_and_holds_for_one_revision(project, photos, ann, rae):
    hand_in(ann, photos[0])
    with pytest.raises(NotAllowed):
        review.approve(ann, photos[0], revision=1)
    with pytest.raises(EditConflict):
        review.approve(rae, photos[0], revision=0)
    assert project.photo("0.png").review == "submitted"
    review.approve(rae, photos[0], revision=1)
    assert progress(project).review == {"approved": 1, "open": 3}
    ann.save(photos[0], Annotation(), base=1, layer="main")
    assert project.photo("0.png").review == "submitted"


def test_the_chosen_share_is_labelled_twice_and_blind(project, photos, ann, bo):
    project.change_settings(double_share=0.5)
    for photo in photos:
        hand_in(ann, photo)
    assert ann.take_next("crack") is None
    listed = list_photos(bo, label="crack")
    assert [entry.shape_counts for entry in listed] == [{"crack": 1}, {}, {"crack": 1}, {}]

    handed = []
    while photo := bo.take_next("crack"):
        assert bo.open(photo)[1].annotation == Annotation()
        with pytest.raises(EditConflict):
            bo.save(photo, Annotation(), base=1, layer="main")
        hand_in(bo, photo, y=30)
        handed.append(photo.name)
    assert handed == ["1.png", "3.png"]
    assert project.annotation(photos[1]).shapes == (line(10).to_shape(),)


def test_agreement_is_of_what_was_handed_in(project, photos, ann, bo, rae):
    project.change_settings(double_share=1)
    grades = [["none", "light", "light", "severe"], ["none", "light", "severe", "severe"]]
    for photo, first, second in zip(photos, *grades, strict=True):
        hand_in(ann, photo, y=10, attributes={"fissure": [first]})
        hand_in(bo, photo, y=11, attributes={"fissure": [second]})
    rae.save(photos[0], Annotation(done=["crack"]), base=1, layer="main")

    pairs = list(submitted_pairs(project))
    found = mask_agreement(pairs[0], "crack")
    assert found.f1 == 1
    masks = [line(y).mask(SIZE).ravel() for y in (10, 11)]
    assert found.kappa == pytest.approx(cohen_kappa_score(*masks))
    assert mask_agreement(pairs[0], "tongue") is None
    assert attribute_agreement(pairs, "fissure") == (pytest.approx(cohen_kappa_score(*grades)), 4)


def test_time_per_photo_leaves_out_breaks(project, photos, ann, monkeypatch):
    now = time.time()
    monkeypatch.setattr(time, "time", lambda: now)
    ann.open(photos[0])
    for base, pause in enumerate([20, 3600]):
        now += pause
        ann.save(photos[0], Annotation(subject=str(base)), base=base, layer="main")
    ann.submit(photos[0])
    assert submissions(project)[0].seconds == pytest.approx(20 + 120)


def test_doubted_photos_come_first_but_not_two_alike():
    looks = np.array([[0.0], [10], [10.1], [20]])
    assert most_useful_first(looks, np.array([0.1, 0.9, 0.8, 0.5]), known=[]) == [1, 3, 0, 2]


def test_next_prefers_a_photo_unlike_those_that_are_done(project, ann):
    photos = add_photos(project, [10, 12, 14, 240])
    hand_in(ann, photos[0])
    rank_photos(project, "crack")
    assert ann.take_next("crack").name == "240.png"


def test_next_passes_over_a_photo_whose_file_is_gone(photos, ann):
    photos[0].path.unlink()
    assert ann.take_next("crack").name == "1.png"


def test_returned_labels_that_were_imported_go_to_anyone(project, ann, bo, rae):
    (photo,) = add_photos(project, [0])
    project.save(photo, Annotation(done=["crack"]), author="import")
    review.send_back(rae, photo, comment="one is missing")
    assert ann.take_next("crack").id == photo.id
    assert bo.take_next("crack") is None


def test_a_reviewer_who_labels_first_does_not_see_the_second_opinion(project, photos, bo, rae):
    project.change_settings(double_share=1)
    rae.save(photos[0], Annotation(subject="7"), base=0, layer="main")
    hand_in(bo, photos[0])
    assert review.second_opinion(rae, project.photo("0.png")) is None
    rae.submit(photos[0])
    assert review.second_opinion(rae, project.photo("0.png")).author == "bo"


def test_getting_ready_does_not_make_a_reviewer_the_second_annotator(project, photos, ann, rae):
    project.change_settings(double_share=1)
    hand_in(ann, photos[0])
    assert rae.layer(rae.take_next("crack", ahead=True)) == "main"
    assert rae.layer(rae.take_next("crack")) == "second"


def test_a_settled_photo_stays_settled_through_later_edits(project, photos, ann, bo, rae):
    project.change_settings(double_share=1)
    hand_in(ann, photos[0])
    hand_in(bo, photos[0], y=30)
    review.approve(rae, photos[0], revision=1)
    for base in (1, 2):
        bo.save(project.photo("0.png"), Annotation(subject=str(base)), base=base, layer="main")
    assert list_photos(rae, label="crack", only="twice") == []
