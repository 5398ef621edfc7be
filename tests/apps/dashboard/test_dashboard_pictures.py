import numpy as np
import pytest
from fastapi.testclient import TestClient

from tonguelab.annotation import Annotation
from tonguelab.photos import load_photo
from tonguelab_apps.server.app import create_app
from tonguelab_apps.server.studio import Studio


@pytest.fixture
def client(project):
    return TestClient(create_app(Studio(project)), base_url="http://localhost")


def test_pictures_show_the_scored_labels_pixel_for_pixel(client, project, add_run, line):
    add_run("first", {"a.png": 25})
    photo = project.photo("a.png")
    project.save(photo, Annotation(), author="later")
    for side, length in [("truth", 40), ("prediction", 25)]:
        picture = load_photo(client.get(f"/api/test-photos/{photo.id}/{side}?run=first").content)
        assert np.array_equal((picture != 100).any(axis=2), line(length))


def test_a_photo_that_the_run_was_not_scored_on_has_no_picture(client, add_run, add_photo):
    add_run("first", {"a.png": 25})
    reply = client.get(f"/api/test-photos/{add_photo('b.png').id}/truth?run=first")
    assert (reply.status_code, reply.json()["error"]) == (404, "first was not scored on b.png.")
