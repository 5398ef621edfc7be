from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from fastapi.testclient import TestClient

from tonguelab.annotation import Annotation
from tonguelab.photos import encode_image
from tonguelab.runs import CurvePoint, Status, TrainRequest, create_run, list_runs
from tonguelab.training import jobs
from tonguelab_apps.server.app import create_app
from tonguelab_apps.server.studio import Studio


@pytest.fixture
def studio(project, monkeypatch, no_starters):
    # The run is accepted and stays active; the trainer's own tests cover its process.
    monkeypatch.setattr(jobs, "start", lambda *arguments: jobs.accept(*arguments).name)
    for shade in range(4):
        content = encode_image(np.full((40, 40, 3), shade, np.uint8), "PNG")
        photo, _ = project.catalog.add(content, source=f"{shade}.png")
        project.save(photo, Annotation(done=["tongue"], unsure=shade == 0), author="test")
    return Studio(project)


@pytest.fixture
def client(studio):
    return TestClient(create_app(studio), base_url="http://localhost")


def finished(project, name, label="tongue", state="done"):
    run = create_run(project, TrainRequest(label=label, name=name))
    run.write("status", Status(state=state))
    return run


def labels(client, field, part="labels"):
    return {label["name"]: label[field] for label in client.get("/api/training").json()[part]}


def test_only_photos_that_training_would_use_count_as_ready(client):
    assert labels(client, "ready") == {"crack": 0, "tongue": 3}


def test_clicks_at_the_same_moment_start_one_run(client, project):
    with ThreadPoolExecutor(4) as pool:
        replies = list(
            pool.map(lambda _: client.post("/api/runs", json={"label": "tongue"}), "1234")
        )
    assert sorted(reply.status_code for reply in replies) == [200, 422, 422, 422]
    assert len(list_runs(project)) == 1


def test_a_started_run_is_found_followed_and_cancelled(client, project):
    asked = {"label": "tongue", "minutes": 2, "from_scratch": True, "promote": True}
    name = client.post("/api/runs", json=asked).json()["name"]
    (run,) = list_runs(project)
    assert run.settings.request == TrainRequest(**asked)
    (listed,) = client.get("/api/training").json()["runs"]
    assert (listed["name"], listed["active"]) == (name, True)
    run.add_to_curves(CurvePoint(step=1, seconds=1, train_loss=0.7, learning_rate=0.1))
    assert client.get(f"/api/runs/{name}").json()["curves"][0]["train_loss"] == 0.7
    client.post(f"/api/runs/{name}/cancel")
    assert run.cancel_requested


def test_a_request_that_cannot_work_names_its_cause_and_leaves_no_run(client, project):
    for asked, cause in [
        ({"label": "crack"}, "nothing to train on"),
        ({"label": "tongue", "minutes": 0}, "above 0"),
        ({"label": "tongue", "model": "slow"}, "no model 'slow'"),
        ({"label": "tongue", "name": "../up"}, "cannot name a run"),
    ]:
        assert cause in client.post("/api/runs", json=asked).json()["error"]
    assert not list_runs(project)


def test_a_chosen_model_gives_the_prelabels_until_the_choice_is_dropped(client, project):
    finished(project, "old"), finished(project, "new")
    for choice, current in [("old", "old"), (":starter", None), (None, "new")]:
        client.post("/api/current-model", json={"label": "tongue", "run": choice})
        assert labels(client, "current", "prelabels")["tongue"] == current


def test_only_a_finished_run_of_the_label_can_be_chosen(client, project):
    finished(project, "other", label="crack"), finished(project, "broken", state="failed")
    for name, cause in [("other", "not a model for"), ("broken", "no model"), ("gone", "no run")]:
        reply = client.post("/api/current-model", json={"label": "tongue", "run": name})
        assert cause in reply.json()["error"]
    assert project.settings.current_models == {}


def test_a_damaged_run_is_listed_as_failed_beside_the_others(client, project):
    finished(project, "good")
    (finished(project, "damaged").path / "scores.json").write_text("{")
    runs = {run["name"]: run["status"] for run in client.get("/api/training").json()["runs"]}
    assert (runs["good"]["state"], runs["damaged"]["state"]) == ("done", "failed")
    assert "scores.json is damaged" in runs["damaged"]["message"]


def test_an_annotator_is_refused_everywhere(client, studio):
    studio.accounts.add("ann", role="annotator", password="correct horse")
    client.cookies[studio.login_cookie] = studio.accounts.log_in("ann", "correct horse")
    replies = [
        *(client.get(f"/api/{path}") for path in ("training", "runs/a")),
        *(
            client.post(f"/api/{path}", json={"label": "tongue"})
            for path in ("runs", "runs/a/cancel", "current-model")
        ),
    ]
    assert {reply.status_code for reply in replies} == {403}
