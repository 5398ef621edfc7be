import socket
import subprocess
import sys
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from http.server import BaseHTTPRequestHandler, HTTPServer

import cv2
import numpy as np
import pytest
import torch
from huggingface_hub import constants

from tonguelab import TongueLabError
from tonguelab.assist.sam import SamAssistant
from tonguelab.assist.sam.download import model_folder
from tonguelab.photos import load_photo


def settled(assistant):
    assistant.start()
    deadline = time.monotonic() + 600
    while assistant.status().state in ("downloading", "loading") and time.monotonic() < deadline:
        time.sleep(0.02)
    return assistant.status()


@pytest.fixture(scope="module")
def sam():
    assistant = SamAssistant()
    assert settled(assistant).state == "ready", assistant.status().reason
    return assistant


def disc(size, centre, radius):
    return cv2.circle(np.zeros(size, np.uint8), centre, radius, 1, -1) > 0


def photo_of(mask):
    return np.where(mask[..., None], np.uint8([200, 90, 100]), np.uint8([40, 60, 50]))


def iou(patch, truth):
    mask = np.zeros_like(truth)
    patch.paint(mask, True)
    return (mask & truth).sum() / (mask | truth).sum()


LEFT, RIGHT = disc((400, 700), (180, 230), 110), disc((400, 700), (520, 150), 80)


def test_clicks_and_boxes_from_several_threads_find_their_objects(sam):
    loads = []

    def load():
        loads.append(1)
        return photo_of(LEFT | RIGHT)

    cases = [
        ({"points": [(180, 230)], "positive": [True]}, LEFT),
        ({"box": (435, 65, 605, 235)}, RIGHT),
        ({"points": [(180, 230), (520, 150)], "positive": [False, True]}, RIGHT),
        ({"points": [(180, 230), (520, 150)], "positive": [True, True]}, LEFT | RIGHT),
    ]
    sam.prepare("discs", load)
    with ThreadPoolExecutor(4) as pool:
        scores = pool.map(lambda case: iou(sam.segment("discs", load, **case[0]), case[1]), cases)
    assert min(scores) > 0.95
    assert len(loads) == 1


def test_a_zoomed_view_resolves_a_thin_line_in_a_large_photo(sam):
    line = cv2.line(np.zeros((3000, 4000), np.uint8), (2020, 1520), (2140, 1590), 1, 3) > 0
    photo = photo_of(line)
    patch = sam.segment(
        "line", lambda: photo, points=[(2080, 1555)], positive=[True], view=(2000, 1490, 2160, 1620)
    )
    assert iou(patch, line) > 0.75


def test_one_click_outlines_a_real_tongue(sam, real_data):
    photo = load_photo(real_data / "biohit/photos/100.jpg")
    truth = load_photo(real_data / "biohit/tongue_masks/100.png")[..., 0] > 0
    y, x = np.argwhere(truth).mean(axis=0)
    assert iou(sam.segment("real", lambda: photo, points=[(x, y)], positive=[True]), truth) > 0.85


def test_cached_weights_load_offline_and_python_exits_cleanly_in_mid_encode(sam):
    script = """
import sys, threading, time, numpy
contacts = []
def refuse(event, arguments):
    if event in ("socket.connect", "socket.getaddrinfo"):
        contacts.append(arguments)
        raise OSError("offline")
sys.addaudithook(refuse)
from tonguelab.assist.sam import SamAssistant
assert "torch" not in sys.modules
sam, began = SamAssistant(), threading.Event()
sam.prepare("a", lambda: began.set() or numpy.zeros((9, 9, 3), "uint8"))
sam.start()
assert began.wait(200) and not contacts, (sam.status(), contacts)
time.sleep(0.1)
"""
    result = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True)
    assert result.returncode == 0, result.stderr


def test_segmenting_before_the_start_says_why_not():
    with pytest.raises(TongueLabError, match="not been started"):
        SamAssistant().segment("a", lambda: photo_of(LEFT), box=(0, 0, 9, 9))


@pytest.fixture
def use_hub(tmp_path, monkeypatch):
    def use(port):
        url = f"http://127.0.0.1:{port}/{{repo_id}}/resolve/{{revision}}/{{filename}}"
        monkeypatch.setattr(constants, "HUGGINGFACE_CO_URL_TEMPLATE", url)

    monkeypatch.setattr(constants, "HF_HUB_CACHE", str(tmp_path))
    monkeypatch.setattr(constants, "HF_HUB_DISABLE_IMPLICIT_TOKEN", True)
    return use


@pytest.fixture
def hub_requests(use_hub):
    """A local hub whose files are all 25 MB of zeros."""
    requests = []

    class Hub(BaseHTTPRequestHandler):
        def do_HEAD(self):
            requests.append(self.path.rpartition("/")[2])
            self.send_response(404 if "missing" in self.path else 200)
            self.send_header("X-Repo-Commit", "a" * 40)
            self.send_header("ETag", ("b" if "config" in self.path else "c") * 40)
            self.send_header("Content-Length", "25000000")
            self.end_headers()

        def do_GET(self):
            self.do_HEAD()
            self.wfile.write(bytes(25_000_000))

    with HTTPServer(("127.0.0.1", 0), Hub) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        use_hub(server.server_port)
        yield requests
        server.shutdown()


def test_a_download_reports_its_bytes_and_happens_once(hub_requests):
    shares = []
    folder = model_folder("some/sam", shares.append)
    assert set(hub_requests) == {"config.json", "model.safetensors"}
    assert shares == sorted(shares) and shares[-1] == 1 and any(0 < s < 1 for s in shares)
    hub_requests.clear()
    assert model_folder("some/sam", shares.append) == folder and not hub_requests


def test_an_unknown_model_is_named(hub_requests):
    assert "did not supply some/missing" in settled(SamAssistant("some/missing")).reason


def test_without_a_network_sam_says_so(use_hub):
    with socket.socket() as not_listening:
        not_listening.bind(("127.0.0.1", 0))
        use_hub(not_listening.getsockname()[1])
        assistant = SamAssistant()
        assert settled(assistant).state == "unavailable"
    with pytest.raises(TongueLabError, match="network"):
        assistant.segment("a", lambda: photo_of(LEFT), box=(0, 0, 9, 9))


class Touches:
    def __init__(self, path):
        self.path = path

    def __reduce__(self):
        return self.path.touch, ()


@pytest.mark.parametrize(
    ("write", "message"),
    [
        (lambda path: path.write_text("<html>"), "not a file of plain PyTorch weights"),
        (lambda path: torch.save(Touches(path.with_name("ran")), path), "never run"),
        (lambda path: torch.save({"conv.weight": torch.ones(1)}, path), "ViT-B"),
        (lambda path: torch.save([1, 2], path), "ViT-B"),
    ],
)
def test_a_wrong_checkpoint_is_explained_on_each_start(tmp_path, write, message):
    assistant = SamAssistant(str(tmp_path / "mine.pth"))
    assert "does not exist" in settled(assistant).reason
    write(tmp_path / "mine.pth")
    assert message in settled(assistant).reason
    assert not (tmp_path / "ran").exists()


def test_a_checkpoint_is_recognised_and_run_by_segment_anything(tmp_path, monkeypatch):
    from segment_anything import sam_model_registry
    from segment_anything.build_sam import _build_sam

    def shallow():  # ViT-L's width with random weights and no blocks
        return _build_sam(1024, 0, 16, [])

    monkeypatch.setitem(sam_model_registry, "vit_l", shallow)
    torch.manual_seed(0)
    torch.save({"model": shallow().state_dict()}, tmp_path / "mine.pth")
    assistant = SamAssistant(str(tmp_path / "mine.pth"))
    assert settled(assistant).state == "ready"
    patch = assistant.segment(
        "a", lambda: photo_of(LEFT), points=[(9, 9)], positive=[True], box=(0, 0, 99, 99)
    )
    assert patch.pixels.any() and patch.window[0].stop <= 400 and patch.window[1].stop <= 700
