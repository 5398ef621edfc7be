import numpy as np
import pytest

from tonguelab.annotation import Annotation
from tonguelab.evaluation.metrics import match, pooled
from tonguelab.photos import encode_image
from tonguelab.runs import CurvePoint, PhotoScore, Results, Status, TrainRequest, create_run
from tonguelab.shapes import Shape

SIZE = (40, 60)


@pytest.fixture
def line():
    def draw(length, row=10):
        mask = np.zeros(SIZE, bool)
        mask[row, :length] = True
        return mask

    return draw


@pytest.fixture
def add_photo(project):
    def add(name):
        content = encode_image(np.full((*SIZE, 3), 100, np.uint8), "PNG")
        return project.catalog.add(content, source=name)[0]

    return add


@pytest.fixture
def add_run(project, add_photo, line):
    """A scored run. Each photo has a line of 40 pixels, of which the run found `found[photo]`."""

    def add(name, found, *, label="crack", notes=()):
        run = create_run(project, TrainRequest(name=name, label=label))
        (run.path / "predictions").mkdir()
        truth = Annotation(shapes=[Shape.from_pixels(line(40), label=label)], done=[label])
        matches, scores = [], []
        for source, length in found.items():
            photo = add_photo(source)
            revision = project.save(photo, truth, author="test").number
            picture = encode_image(line(length) * np.uint8(255), "PNG")
            run.prediction_path(photo.name).write_bytes(picture)
            matches.append(match(line(40), line(length)))
            scores.append(
                PhotoScore(photo=photo.name, revision=revision, scores=matches[-1].scores())
            )
        run.add_to_curves(CurvePoint(step=1, seconds=1, train_loss=0.7, learning_rate=0.1))
        run.write("photo_scores", scores)
        run.write("scores", Results(test=pooled(matches), counts={"test": len(found)}, notes=notes))
        run.write("status", Status(state="done"))
        return run

    return add
