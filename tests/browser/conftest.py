from itertools import count
from types import SimpleNamespace

import pytest
from playwright.sync_api import expect
from support.studio import EditorPage, chromium, serving

from tonguelab import Project
from tonguelab.annotation import Annotation
from tonguelab.photos import encode_image
from tonguelab.sample import render_tongue

expect.set_options(timeout=30_000)


@pytest.fixture(scope="session")
def browser():
    with chromium() as browser:
        yield browser


@pytest.fixture
def new_page(browser):
    """Each page has its own cookies. A script error or an outside request fails the test."""
    contexts, faults = [], []

    def note_outside(request):
        if not request.url.startswith(("http://127.0.0.1:", "blob:", "data:")):
            faults.append(request.url)

    def make(**options):
        context = browser.new_context(**{"viewport": {"width": 1400, "height": 860}} | options)
        context.set_default_timeout(90_000)
        context.on("weberror", lambda fault: faults.append(fault.error.stack))
        context.on("request", note_outside)
        contexts.append(context)
        return context.new_page()

    yield make
    for context in contexts:
        context.close()
    assert not faults


@pytest.fixture(scope="session")
def tongue():
    return render_tongue(3, cracks=True)


@pytest.fixture(scope="package")
def studio(tmp_path_factory, tongue):
    """One studio for many tests; each test adds a photo of its own."""
    project = Project(tmp_path_factory.mktemp("studio"), create=True)
    numbers = count()

    def add_photo(**fields):
        content = encode_image(tongue.rgb, "JPEG", quality=95)
        photo, _ = project.catalog.add(content, source=f"photo-{next(numbers)}.jpg")
        project.save(photo, Annotation(**fields), author="test")
        return photo

    with serving(project.path) as address:
        yield SimpleNamespace(project=project, address=address, add_photo=add_photo)


@pytest.fixture
def edit(studio, new_page):
    """Opens a new photo in the editor. `.stored()` is what has reached the disk."""

    def open_editor(page_options=None, **fields):
        # Done unless a test says otherwise, so that no proposals are in the way.
        photo = studio.add_photo(**{"done": ["crack", "tongue"]} | fields)
        editor = EditorPage(new_page(**(page_options or {}))).open(studio.address, photo)

        def stored():
            editor.wait_until_saved()
            return studio.project.annotation(photo)

        editor.photo, editor.stored = photo, stored
        return editor

    return open_editor
