import csv
import json

import cv2
import pytest
from playwright.sync_api import expect
from pypdf import PdfReader

from tonguelab.assist.pending import disputed_prediction
from tonguelab.photos import encode_image
from tonguelab.sample import render_tongue

PHONE = {"viewport": {"width": 375, "height": 740}, "has_touch": True, "is_mobile": True}
FAKE_WEBCAM = """navigator.mediaDevices.getUserMedia = async () => {
  const canvas = Object.assign(document.createElement("canvas"), { width: 640, height: 480 });
  const photo = await createImageBitmap(await (await fetch("/api/demo/examples/0")).blob());
  setInterval(() => canvas.getContext("2d").drawImage(photo, 0, 0, 640, 480), 100);
  return (window.stream = canvas.captureStream());
}"""
ON_SCREEN = """(svg, point) => {
  const { x, y } = new DOMPoint(...point).matrixTransform(svg.getScreenCTM());
  return [x, y];
}"""
HAND_OVER = """async (kind) => {
  const data = new DataTransfer();
  data.items.add(new File([await (await fetch("/api/demo/examples/1")).blob()], `${kind}.jpg`));
  document.dispatchEvent(kind === "paste"
    ? new ClipboardEvent(kind, { clipboardData: data })
    : new DragEvent(kind, { dataTransfer: data }));
}"""


@pytest.fixture
def open_demo(studio, new_page):
    def open_page(**options):
        page = new_page(**options)
        page.goto(f"{studio.address}/demo/")
        expect(page.get_by_text("no diagnosis")).to_have_count(1)
        return page

    return open_page


def upload(page, photos):
    page.locator("input[type=file]").set_input_files([
        {"name": name, "mimeType": "image/png", "buffer": content}
        for name, content in photos.items()
    ])  # fmt: skip


def png(rgb):
    return encode_image(rgb, "PNG")


def button(page, name):
    return page.get_by_role("button", name=name, exact=True)


def download(page, name):
    with page.expect_download() as started:
        button(page, name).click()
    return started.value.path()


def test_a_photo_is_measured_explained_reported_and_disputed(open_demo, studio, tongue):
    page = open_demo()
    with page.expect_response("**/api/demo/photos?*") as answer:
        upload(page, {"王芳.png": png(tongue.rgb)})
    found = answer.value.json()
    expect(page.locator("#crack-count")).to_have_text(str(found["record"]["crack_count"]))
    picture = page.locator("#viewer > svg")
    fitted = picture.get_attribute("viewBox")
    button(page, "Zoom in").click()
    assert float(picture.get_attribute("viewBox").split(",")[2]) < float(fitted.split(",")[2])
    page.get_by_label("Opacity").fill("0.2")
    expect(page.locator("#viewer g:has(.outline)")).to_have_attribute("opacity", "0.2")

    # The studio has forgotten the photo, and the page sends it again unasked.
    page.request.delete(f"{studio.address}/api/demo/photos/{found['token']}")
    page.locator("#show-doubt").click()
    expect(page.locator("#viewer .map")).to_be_visible()

    button(page, "Mark a scale").click()
    for x in (120, 520):
        page.mouse.click(*picture.evaluate(ON_SCREEN, [x, 60]))
    page.locator("#scale-length").fill("40")
    button(page, "Use it").click()
    expect(page.locator("#crack-length")).to_contain_text("mm")
    (record,) = json.loads(download(page, "JSON").read_bytes())
    assert record["crack_length_mm"] == pytest.approx(record["crack_length_px"] / 10, rel=0.01)
    assert "王芳.png" in PdfReader(download(page, "PDF report")).pages[0].extract_text()

    button(page, "This is wrong").click()
    button(page, "Send to labelling").click()
    link = page.get_by_role("link", name="Correct it now").get_attribute("href")
    photo = studio.project.catalog.get(int(link.partition("=")[2]))
    assert photo.path.read_bytes() == png(tongue.rgb)
    assert disputed_prediction(studio.project, photo)


def test_many_photos_are_checked_listed_and_compared_on_a_phone(open_demo, tongue):
    page = open_demo(**PHONE)
    photos = {
        "before.png": png(render_tongue(1, cracks=False).rgb),
        "after.png": png(render_tongue(1, cracks=True).rgb),
        "<b>shaky.png": png(cv2.GaussianBlur(tongue.rgb, (0, 0), 3.5)),
        "notes.png": b"no picture",
    }
    upload(page, photos)
    page.locator("#tab-all").click()
    rows = list(csv.DictReader(download(page, "CSV").read_text("utf-8-sig").splitlines()))
    assert [row["photo"] for row in rows] == list(photos)
    assert [row["status"].partition(":")[0] for row in rows] == ["ok", "ok", "retake", "unreadable"]

    page.locator("#overview").get_by_role("button", name="<b>shaky.png").click()
    expect(page.locator("#photo-check")).to_contain_text("Hold the camera still")
    expect(page.locator("#crack-count, #viewer .mask")).to_have_count(0)
    assert page.locator(".demo").evaluate("page => page.scrollWidth") <= PHONE["viewport"]["width"]

    page.locator("#tab-compare").click()
    expect(page.locator("[data-measure=crack_length] .badge")).to_have_text("Changed")


def test_photos_arrive_by_example_paste_drop_and_webcam(open_demo):
    page = open_demo()
    page.evaluate(f"() => {{ {FAKE_WEBCAM} }}")
    button(page, "Try an example").click()
    for kind in ("paste", "drop"):
        page.evaluate(HAND_OVER, kind)
    button(page, "Take a photo").click()
    button(page, "Take the photo").click()
    expect(page.locator(".thumbnail[data-grade=good]")).to_have_count(4)
    assert page.evaluate("stream.getTracks().every((track) => track.readyState === 'ended')")
