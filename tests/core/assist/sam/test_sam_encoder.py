import threading

import numpy as np
import pytest

from tonguelab.assist.sam.encoder import MAX_ENCODINGS, MAX_PREPARED, BackgroundEncoder
from tonguelab.assist.sam.geometry import Framing
from tonguelab.errors import UnreadableFile

WHOLE = Framing.of(None)


class Rig:
    """A stand-in model. Photo n is filled with n, and photo 0 encodes until it is released."""

    def __init__(self):
        self.encoder = BackgroundEncoder()
        self.finished = []
        self.slow_began, self.release = threading.Event(), threading.Event()
        self.progress = threading.Semaphore(0)

    def start(self):
        self.encoder.start(self.encode)

    def encode(self, image):
        number = int(image[0, 0, 0])
        self.encoder.give_way()
        while number == 0 and not self.release.wait(0.002):
            self.slow_began.set()
            self.encoder.give_way()
        self.finished.append(number)
        self.progress.release()
        return number

    def prepare(self, number, view=None, urgent=False):
        self.encoder.prepare(str(number), self.loader(number), Framing.of(view), urgent)

    def get(self, number, view=None):
        return self.encoder.get(str(number), self.loader(number), Framing.of(view))

    def loader(self, number):
        return lambda: np.full((400, 400, 3), number, dtype=np.uint8)

    def after(self, count):
        assert all(self.progress.acquire(timeout=20) for _ in range(count))
        return self.finished


@pytest.fixture
def rig():
    return Rig()


def test_urgent_and_new_requests_go_first_and_stale_ones_are_dropped(rig):
    rig.prepare(1, urgent=True)
    for number in range(2, 10):
        rig.prepare(number)
    rig.start()
    assert rig.after(MAX_PREPARED) == [1, 9, 8, 7]
    rig.get(20)
    assert rig.finished == [1, 9, 8, 7, 20]


def test_only_the_last_view_of_a_photo_is_encoded(rig):
    for left in (0, 100, 200):
        rig.prepare(1, (left, 0, left + 100, 100))
    rig.prepare(2, urgent=True)
    rig.start()
    rig.after(2)
    assert rig.get(1, (200, 0, 300, 100)).crop == (192, 0, 308, 108)
    assert rig.finished == [2, 1]


def test_a_click_overtakes_a_background_encode_which_then_resumes(rig):
    rig.start()
    rig.prepare(0)
    assert rig.slow_began.wait(20)
    assert rig.get(1).embedding == 1
    rig.release.set()
    assert rig.after(2) == [1, 0]


def test_encoding_waits_while_a_click_is_answered(rig):
    rig.start()
    with rig.encoder.paused():
        rig.prepare(1)
        assert not rig.progress.acquire(timeout=0.1)
    assert rig.after(1) == [1]


def test_the_least_recently_used_encoding_is_forgotten(rig):
    rig.start()
    for number in [*range(1, MAX_ENCODINGS + 1), 1, 99, 1, 2]:
        rig.get(number)
    assert rig.finished[MAX_ENCODINGS:] == [99, 2]


def test_an_unreadable_photo_fails_its_own_click_only(rig):
    def unreadable():
        raise UnreadableFile("damaged")

    rig.start()
    with pytest.raises(UnreadableFile):
        rig.encoder.get("bad", unreadable, WHOLE)
    assert rig.get(1).embedding == 1
