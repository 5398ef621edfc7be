import numpy as np
import pytest

from tonguelab.annotation import Annotation
from tonguelab.assist.pending import disputed_prediction, queue_for_labelling, still_open
from tonguelab.photos import encode_image
from tonguelab.shapes import Stroke
from tonguelab.team.desk import Desk
from tonguelab.team.people import SOLE_USER

SIZE = (40, 60)


def line(y, label="crack"):
    return Stroke([(5, y), (55, y)], [4, 4]).to_shape(label)


def picture(shade):
    return encode_image(np.full((*SIZE, 3), shade, np.uint8), "PNG")


@pytest.mark.parametrize(
    ("annotation", "offered"),
    [
        (Annotation(), True),
        (Annotation(done=["crack"]), False),
        (Annotation(done=["tongue"]), True),
        (Annotation(shapes=[line(11)]), False),
        (Annotation(shapes=[line(30)]), True),
        (Annotation(shapes=[line(10, "tongue")]), True),
    ],
)
def test_a_proposal_is_offered_until_it_is_drawn_or_its_label_is_done(annotation, offered):
    assert still_open([line(10)], annotation, SIZE) == [line(10)] * offered


def test_a_photo_from_the_demo_comes_first_and_its_prediction_is_no_label(project):
    earlier, _ = project.catalog.add(picture(0), source="a.png")
    sent = queue_for_labelling(project, picture(1), name="b.png", prediction=[line(10)], author="x")
    assert Desk(project, SOLE_USER).take_next("crack") == sent
    assert disputed_prediction(project, sent) == (line(10),)
    assert disputed_prediction(project, earlier) is None
    assert project.annotation(sent) == Annotation()
