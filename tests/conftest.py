from pathlib import Path

import pytest
from hypothesis import settings

from tonguelab import Project
from tonguelab.runs import starters

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=40, database=None)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def real_data():
    folder = Path(__file__).parents[2] / "shared" / "data"
    if not folder.is_dir():
        pytest.skip("the real photos in ../shared/data are absent")
    return folder


@pytest.fixture
def project(tmp_path):
    return Project(tmp_path / "project", create=True)


@pytest.fixture
def no_starters(monkeypatch, tmp_path):
    monkeypatch.setattr(starters, "FOLDER", tmp_path / "weights")
