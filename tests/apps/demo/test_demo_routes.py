import tempfile

import pytest
from cachetools import TTLCache
from fastapi.testclient import TestClient

from tonguelab import Project
from tonguelab.assist.pending import disputed_prediction
from tonguelab.runs import starter
from tonguelab_apps.demo import shelf
from tonguelab_apps.server.app import create_app
from tonguelab_apps.server.studio import Studio

PASSWORD = "correct horse"


@pytest.fixture
def client(project):
    return TestClient(create_app(Studio(project)), base_url="http://localhost")


def analyse(client, **query):
    content = client.get("/api/demo/examples/0").content
    found = client.post("/api/demo/photos", content=content, params=query).json()
    return found, f"/api/demo/photos/{found['token']}"


def test_looking_at_a_photo_leaves_nothing_on_disk(client, project, tmp_path, monkeypatch):
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
    before = set(tmp_path.rglob("*"))
    found, path = analyse(client)
    answers = [client.get(f"{path}/pictures/{view}") for view in ("whole", "close")]
    answers += [client.get(f"{path}/maps/{number}") for number in range(len(found["maps"]))]
    answers.append(client.post(f"{path}/report", json={"name": "a"}))
    assert {(a.status_code, a.headers["Cache-Control"]) for a in answers} == {(200, "no-store")}
    assert not [path for path in set(tmp_path.rglob("*")) - before if path.is_file()]


def test_one_person_cannot_reach_anothers_photo(client):
    for name in ("ann", "bob"):
        client.app.state.studio.accounts.add(name, password=PASSWORD, role="admin")
    client.post("/login", data={"name": "ann", "password": PASSWORD})
    _, path = analyse(client)
    client.post("/login", data={"name": "bob", "password": PASSWORD})
    assert client.get(f"{path}/pictures/whole").status_code == 404
    assert client.post(f"{path}/dispute", json={"name": "a"}).status_code == 404
    client.delete(path)
    client.post("/login", data={"name": "ann", "password": PASSWORD})
    assert client.get(f"{path}/pictures/whole").status_code == 200


def test_photos_leave_memory_when_it_is_full_and_when_their_time_is_up(project, monkeypatch):
    now = [0]
    monkeypatch.setattr(shelf, "KEPT_BYTES", 8 * 2**20)
    monkeypatch.setattr(shelf, "TTLCache", lambda *a, **k: TTLCache(*a, lambda: now[0], **k))
    client = TestClient(create_app(Studio(project)), base_url="http://localhost")
    paths = [f"{analyse(client)[1]}/pictures/close" for _ in range(2)]
    assert [client.get(path).status_code for path in paths] == [404, 200]
    now[0] = shelf.KEPT_SECONDS + 1
    assert client.get(paths[1]).status_code == 404


def test_a_wrong_result_joins_the_queue_as_a_proposal(client, project):
    _, path = analyse(client)
    answer = client.post(f"{path}/dispute", json={"name": "../../王芳.jpg"}).json()
    photo = project.catalog.get(answer["photo"])
    assert photo.path.relative_to(project.path).as_posix() == "photos/王芳.jpg"
    assert not Project(project.path).annotation(photo).shapes
    assert {(shape.label, shape.author) for shape in disputed_prediction(project, photo)} == {
        ("tongue", "model:starter-tongue"),
        ("crack", "model:starter-crack"),
    }


@pytest.mark.parametrize(
    ("model", "used"), [("", "mine"), ("mine", "mine"), (":starter", "starter-crack")]
)
def test_a_projects_runs_can_be_chosen(client, project, model, used):
    assert client.get("/api/demo/page").json()["models"] == [[":starter", "Starter models"]]
    starter("crack").copy_model(project.runs_folder / "mine")
    assert model in dict(client.get("/api/demo/page").json()["models"])
    assert analyse(client, model=model)[0]["record"]["models"]["crack"] == used


@pytest.mark.parametrize(
    ("query", "status", "cause"),
    [({}, 422, "not a JPEG"), ({"model": "../weights/crack"}, 404, "no run")],
)
def test_bad_input_is_named(client, query, status, cause):
    answer = client.post("/api/demo/photos", content=b"text", params=query)
    assert (answer.status_code, cause in answer.json()["error"]) == (status, True)
