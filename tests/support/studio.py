"""A real studio process and a real Chromium, for the browser tests and the benchmarks."""

import os
import shutil
import socket
import subprocess
import sys
import time
from contextlib import contextmanager
from pathlib import Path

from playwright.sync_api import expect, sync_playwright

TONGUELAB = str(Path(sys.executable).with_name("tonguelab"))


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]


@contextmanager
def serving(project_path, *, program=TONGUELAB, **environment):
    """Yields the studio's address."""
    port = free_port()
    command = [program, "serve", str(project_path), "--port", str(port)]
    with subprocess.Popen(command, env=os.environ | environment) as server:
        try:
            while True:
                assert server.poll() is None, "the studio did not start"
                with socket.socket() as probe:
                    if probe.connect_ex(("127.0.0.1", port)) == 0:
                        break
                time.sleep(0.1)
            yield f"http://127.0.0.1:{port}"
        finally:
            server.terminate()


@contextmanager
def chromium():
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=shutil.which("chromium"))


class EditorPage:
    """The editor as a user handles it. Points are in photo pixels."""

    def __init__(self, page):
        self.page, self.mouse = page, page.mouse

    def open(self, address, photo=None):
        self.page.goto(f"{address}/annotate/" + (f"?photo={photo.id}" if photo else ""))
        self.wait_for("editor.doc")
        return self

    def ask(self, expression):
        return self.page.evaluate(_with_editor(expression))

    def wait_for(self, expression, timeout=60_000):
        self.page.wait_for_function(_with_editor(f"editor && ({expression})"), timeout=timeout)

    def on_screen(self, x, y):
        left, top, scale = self.ask(
            "(({left, top}, {offset, scale}) => [left + offset[0], top + offset[1], scale])"
            "(editor.stage.element.getBoundingClientRect(), editor.stage)"
        )
        return left + x * scale, top + y * scale

    def move(self, point):
        self.mouse.move(*self.on_screen(*point))

    def click(self, *points, **options):
        for point in points:
            self.mouse.click(*self.on_screen(*point), **options)

    def drag(self, start, *through):
        self.move(start)
        self.mouse.down()
        for point in through:
            self.mouse.move(*self.on_screen(*point), steps=3)
        self.mouse.up()

    def press(self, *keys):
        for key in keys:
            self.page.keyboard.press(key)

    def button(self, name):
        return self.page.get_by_role("button", name=name, exact=True)

    def wait_until_saved(self):
        self.wait_for("!editor.tools.sam.pending", timeout=180_000)
        self.ask("editor.doc.inTurn(() => {})")
        expect(self.page.locator("#save-status")).to_have_text("Saved")


def _with_editor(expression):
    return f"((editor) => ({expression}))(document.getElementById('editor')?.editor)"
