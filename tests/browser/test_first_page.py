from playwright.sync_api import expect
from support.studio import EditorPage

from tonguelab.photos import encode_image


def test_a_folder_is_imported_and_an_unreadable_file_is_named(studio, tongue, tmp_path, new_page):
    (tmp_path / "ward 1").mkdir()
    (tmp_path / "ward 1" / "舌 1.jpg").write_bytes(encode_image(tongue.rgb[::2, ::2], "JPEG"))
    (tmp_path / "<b>broken.jpg").write_bytes(b"not a photo")
    (tmp_path / "._hidden.jpg").write_bytes(b"left by macOS")
    page = new_page()
    page.goto(studio.address)
    page.set_input_files("#folder-input", tmp_path)
    expect(page.locator("#import-result")).to_contain_text("Photos added: 1")
    expect(page.locator("#import-result li")).to_contain_text(["<b>broken.jpg: not a JPEG"])
    assert studio.project.photo("舌 1.jpg").size == (240, 320)
    assert not list((studio.project.cache_folder / "transfers").iterdir())


def test_a_dropped_photo_is_imported(studio, tongue, new_page):
    page = new_page()
    page.goto(studio.address)
    expect(page.locator("#photo-count")).not_to_be_empty()
    dropped = page.evaluate_handle(
        """(bytes) => {
            const transfer = new DataTransfer();
            transfer.items.add(new File([new Uint8Array(bytes)], "dropped.png"));
            return transfer;
        }""",
        list(encode_image(tongue.rgb[::8, ::8], "PNG")),
    )
    page.dispatch_event("#drop", "drop", {"dataTransfer": dropped})
    expect(page.locator("#import-result")).to_contain_text("Photos added: 1")
    assert studio.project.photo("dropped.png").size == (60, 80)


def test_the_sample_is_a_project_of_its_own_and_an_open_tab_stays_in_its_project(studio, edit):
    mine = edit()
    sample = EditorPage(mine.page.context.new_page())
    sample.page.goto(studio.address)
    sample.page.get_by_role("link", name="Open the sample project").click()
    sample.wait_for("editor.doc?.entry.name.startsWith('rendered')")
    expect(sample.page.get_by_text("Sample project: rendered tongues")).to_be_visible()

    mine.press("l")
    mine.click((10, 10), (90, 90))
    assert len(mine.stored().shapes) == 1
    assert not any(photo.name.startswith("rendered") for photo in studio.project.photos())


def test_settings_add_a_preset_and_refuse_a_bad_share(studio, new_page):
    page = new_page()
    page.goto(f"{studio.address}/settings/")
    page.get_by_role("button", name="Add the deep-rbfnn attributes").click()
    expect(page.locator("#attributes")).to_contain_text("tongue_surface")
    assert studio.project.settings.attributes["tongue_surface"].multiple
    page.fill("#double-share", "250")
    page.keyboard.press("Tab")
    expect(page.locator("#result")).to_contain_text("double_share")
    assert studio.project.settings.double_share == 0
