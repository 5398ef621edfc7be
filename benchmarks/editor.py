"""How quickly the editor answers, measured inside Chromium from the input to the next frame.

python benchmarks/editor.py [DATA]
"""

import sys
import tempfile
from pathlib import Path

import cv2
import numpy as np
from rich.console import Console
from rich.table import Table

from tonguelab import Project
from tonguelab.annotation import Annotation
from tonguelab.photos import encode_image, load_photo
from tonguelab.shapes import Stroke

sys.path.insert(0, str(Path(__file__).parents[1] / "tests"))
from support.studio import EditorPage, chromium, serving

PHOTOS = 21
LARGE = (3000, 4000)
LOOKING_SECONDS = 3  # the least that a person spends on one photo

# Resolves to the milliseconds from the next `input` event to the frame that shows `outcome`.
STOPWATCH = """void (window.lap = new Promise((done) => addEventListener("%s", ({timeStamp}) => {
    let waiting = true;
    editor.on("%s", () => {
        const stop = () => done(performance.now() - timeStamp);
        if (waiting) requestAnimationFrame(() => setTimeout(stop));
        waiting = false;
    });
}, {once: true, capture: true})))"""
FRAME_CLOCK = """void (function tick(time) {
    window.frameTimes?.push(time);
    requestAnimationFrame(tick);
})()"""


def timed(editor, event, outcome, action, *arguments):
    editor.ask(STOPWATCH % (event, outcome))
    action(*arguments)
    return editor.page.evaluate("window.lap")


def make_project(folder, data, *, large):
    project = Project(folder, create=True)
    for path in sorted((data / "tonguexpert" / "photos").iterdir())[-PHOTOS:]:
        content = path.read_bytes()
        if large:
            enlarged = cv2.resize(load_photo(path), LARGE[::-1], interpolation=cv2.INTER_CUBIC)
            noise = np.random.default_rng(0).integers(0, 8, enlarged.shape, np.uint8)
            content = encode_image(cv2.add(enlarged, noise), "JPEG", quality=90)
        project.catalog.add(content, source=path.name)
    return project


def walk_the_queue(editor):
    laps = {name: [] for name in ("next photo", "first SAM click", "SAM click", "tracer preview")}
    rng = np.random.default_rng(0)
    editor.press("s")
    editor.wait_for("editor.tools.sam.status.state === 'ready'", timeout=600_000)
    for _ in range(PHOTOS - 1):
        editor.page.wait_for_timeout(1000 * LOOKING_SECONDS)
        laps["next photo"].append(timed(editor, "keydown", "photo", editor.press, "n"))
        size = np.array(editor.ask("editor.doc.size")[::-1])
        editor.page.wait_for_timeout(400)  # moving the hand to the tongue
        editor.press("s")
        for name in ("first SAM click", "SAM click", "SAM click"):
            spot = size * rng.uniform(0.4, 0.6, 2)
            laps[name].append(timed(editor, "pointerup", "shapes", editor.click, spot))
            editor.page.wait_for_timeout(300)
        editor.press("t")
        editor.click(size * (0.5, 0.25))
        for share in np.linspace(0.3, 0.75, 10):
            spot = size * (0.5 + rng.uniform(-0.03, 0.03), share)
            laps["tracer preview"].append(timed(editor, "pointermove", "traced", editor.move, spot))
        editor.press("Escape")
    return laps


def frames_while_dragging(editor, start):
    x, y = editor.on_screen(*start)
    editor.mouse.move(x, y)
    editor.mouse.down()
    editor.ask("window.frameTimes = []")
    for step in range(120):
        editor.mouse.move(x + 100 * np.sin(step / 10), y + 60 * np.sin(step / 7))
    times = editor.ask("window.frameTimes")
    editor.mouse.up()
    return np.diff(times)


def crowded_photo(editor, project, address):
    rng, photo = np.random.default_rng(0), project.photos()[0]
    strokes = [
        Stroke(
            rng.uniform(300, 2700, 2) * (1.33, 1) + rng.normal(10, 20, (15, 2)).cumsum(axis=0),
            rng.uniform(10, 30, 15),
        )
        for _ in range(300)
    ]
    shapes = [stroke.to_shape() for stroke in strokes]
    project.save(photo, Annotation(shapes=shapes, done=["crack", "tongue"]), author="benchmark")
    editor.open(address, photo).press("v")
    editor.page.wait_for_timeout(1000 * LOOKING_SECONDS)
    editor.ask(FRAME_CLOCK)
    laps = {"frame while panning, 300 shapes": frames_while_dragging(editor, (2000, 1500))}
    editor.press("f", ".")
    laps["frame while dragging, 300 shapes"] = frames_while_dragging(editor, strokes[0].points[3])
    editor.wait_until_saved()
    assert project.annotation(photo).shapes[0] != shapes[0], "the drag moved nothing"
    return laps


def main(data):
    table = Table("photos", "what", "count", "median ms", "95th percentile ms")
    with chromium() as browser:
        for large, title in ((False, "0.4 megapixels"), (True, "12 megapixels")):
            with tempfile.TemporaryDirectory() as folder:
                project = make_project(folder, data, large=large)
                with serving(project.path) as address:
                    page = browser.new_page(viewport={"width": 1440, "height": 900})
                    editor = EditorPage(page).open(address)
                    laps = walk_the_queue(editor)
                    if large:
                        laps |= crowded_photo(editor, project, address)
                    page.close()
            for name, times in laps.items():
                figures = (f"{value:.0f}" for value in np.percentile(times, [50, 95]))
                table.add_row(title, name, str(len(times)), *figures)
    Console(width=110).print(table)


if __name__ == "__main__":
    main(Path(sys.argv[1] if len(sys.argv) > 1 else "../shared/data"))
