import re

import pytest
from fastapi.testclient import TestClient
from starlette.websockets import WebSocketDisconnect
from typer.testing import CliRunner

from tonguelab import TongueLabError
from tonguelab.photos import encode_image
from tonguelab.runs import TrainRequest
from tonguelab.runs.store import create_run
from tonguelab.sample import render_tongue
from tonguelab_apps.cli import app as commands
from tonguelab_apps.server.app import create_app
from tonguelab_apps.server.studio import Studio

PASSWORD = "correct horse"
MOUNTED = [
    "/static/api.js", "/annotate/", "/annotate/config", "/annotate/gradio_api/file=x", "/demo/",
    "/demo/gradio_api/upload", "/dashboard/", "/dashboard/media/x.png", "/no-such-page",
]  # fmt: skip
WEBSOCKET = "ws://localhost/dashboard/_stcore/stream"


@pytest.fixture
def studio(project):
    project.catalog.add(encode_image(render_tongue(0, size=(48, 64)).rgb, "PNG"), source="a.png")
    return Studio(project)


@pytest.fixture
def client(studio):
    return TestClient(create_app(studio), base_url="http://localhost", follow_redirects=False)


def log_in(client, name, password=PASSWORD):
    return client.post("/login", data={"name": name, "password": password}).status_code


def routes(client):
    return [
        (method, re.sub(r"\{\w+\}", "1", path))
        for path, methods in client.app.openapi()["paths"].items()
        for method in methods
        if path != "/login"
    ]


def test_alone_on_loopback_there_is_no_login(client):
    assert client.get("/api/photos?label=crack").json()[0]["name"] == "a.png"


@pytest.mark.parametrize(
    ("headers", "status"),
    [
        ({"Host": "clinic.example"}, 400),
        ({"Host": "localhost.clinic.example"}, 400),
        ({"Origin": "http://clinic.example"}, 403),
        ({"Origin": "http://localhost:81"}, 403),
        ({"Origin": "null"}, 403),
    ],
)
def test_foreign_hosts_and_origins_are_refused(client, headers, status):
    for path in ["/", "/api/progress", *MOUNTED]:
        assert client.get(path, headers=headers).status_code == status
    with (
        pytest.raises(WebSocketDisconnect) as refusal,
        client.websocket_connect(WEBSOCKET, headers=headers),
    ):
        pass
    assert refusal.value.code == 1008


def test_with_accounts_everything_needs_a_login(client, studio):
    studio.accounts.add("ann", role="admin", password=PASSWORD)
    walked = [*routes(client), *(("get", path) for path in MOUNTED)]
    assert len(walked) > 40
    assert {client.request(method, path).status_code for method, path in walked} == {401}
    assert client.get("/", headers={"Accept": "text/html"}).headers["location"] == "/login"
    with pytest.raises(WebSocketDisconnect), client.websocket_connect(WEBSOCKET):
        pass
    studio.accounts.remove("ann")
    assert client.get("/api/progress").status_code == 401


@pytest.mark.parametrize(
    ("role", "refused"),
    [("annotator", 6), ("reviewer", 1), ("admin", 0)],
)
def test_roles(client, studio, role, refused):
    studio.accounts.add("ann", role=role, password=PASSWORD)
    assert log_in(client, "Ann") == 303
    answers = [
        client.patch("/api/settings", json={"double_share": 0.1}),
        client.get("/train/"),
        client.get("/dashboard"),
        client.get("/api/tasks/none"),
        client.post("/api/photos/1/approve", json={"revision": 0}),
        client.post("/api/photos/1/return", json={"comment": "again"}),
        client.post("/api/photos/1/open"),
    ]
    assert [answer.status_code == 403 for answer in answers] == [n < refused for n in range(7)]


def test_failed_logins_are_limited_for_that_name_only(client, studio):
    for name in ("ann", "bo"):
        studio.accounts.add(name, role="annotator", password=PASSWORD)
    assert [log_in(client, "ann", "guess") for _ in range(6)] == [401] * 5 + [429]
    assert (log_in(client, "ANN"), log_in(client, "bo")) == (429, 303)


@pytest.mark.parametrize("ending", ["log out", "new password", "removal"])
def test_a_login_ends(client, studio, ending):
    studio.accounts.add("ann", role="annotator", password=PASSWORD)
    log_in(client, "ann")
    cookie = {"Cookie": f"{studio.login_cookie}={client.cookies[studio.login_cookie]}"}
    assert client.get("/api/progress", headers=cookie).status_code == 200
    {
        "log out": lambda: client.get("/logout"),
        "new password": lambda: studio.accounts.set_password("ANN", "another one"),
        "removal": lambda: studio.accounts.remove("ann"),
    }[ending]()
    assert client.get("/api/progress", headers=cookie).status_code == 401


def test_users_command_stores_no_password(project):
    runner, folder = CliRunner(), str(project.path)
    runner.invoke(commands, ["users", "add", folder, "ann"], input=f"{PASSWORD}\n")
    runner.invoke(commands, ["users", "role", folder, "ann", "reviewer"])
    assert runner.invoke(commands, ["users", "list", folder]).output == "ann\treviewer\n"
    assert Studio(project).accounts.log_in("ann", PASSWORD)
    stored = b"".join(path.read_bytes() for path in project.path.glob("project.*"))
    assert b"$argon2" in stored and PASSWORD.encode() not in stored


@pytest.mark.parametrize("options", [["--host", "0.0.0.0"], ["--allow-host", "clinic.example"]])
def test_serving_others_needs_accounts(project, options):
    error = CliRunner().invoke(commands, ["serve", str(project.path), *options]).exception
    assert isinstance(error, TongueLabError) and "tonguelab users add" in str(error)


def test_faults_get_a_message_and_labelling_goes_on(client, project):
    run = create_run(project, TrainRequest(label="crack", name="broken"))
    (run.path / "status.json").write_text("{")
    assert client.post("/api/next", json={"label": "crack"}).json()["name"] == "a.png"
    clicks = {"label": "crack", "clicks": [[10, 10], [30, 30]]}
    assert client.post("/api/photos/1/trace", json=clicks).json()["shape_type"] == "linestrip"
    assert "status.json" in client.get("/api/photos/1/proposals").json()["error"]
    assert client.post(f"/api/photos/{10**30}/open").status_code == 422
    project.photo("a.png").path.unlink()
    assert "a.png" in client.get("/api/photos/1/pictures/photo").json()["error"]
