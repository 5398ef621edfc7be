import zipfile

import numpy as np
import pytest

from tonguelab import TongueLabError
from tonguelab.formats import zips
from tonguelab.formats.importer import import_into


def counts(report):
    return report.added, report.already_there, report.labelled, report.replaced


def zipped(path, members):
    path.parent.mkdir(exist_ok=True)
    with zipfile.ZipFile(path, "w") as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return path


def test_takes_photos_of_every_kind_and_passes_over_strays(project, source):
    names = ["舌 1.v2.JPG", "a/x.png", "b/x.png", "c.bmp", "d.tiff", "e.webp"]
    for seed, name in enumerate(names):
        source.photo(name, seed)
    source.write("f.dat", source.photo("f.jpg", 9).read_bytes())
    (source.path / "f.jpg").unlink()
    for stray in (".DS_Store", "._c.jpg", "Thumbs.db", "__MACOSX/c.jpg", "notes.txt"):
        source.write(stray, "junk")
    first, second = import_into(project, source.path), import_into(project, source.path)
    assert (counts(first), counts(second)) == ((7, 0, 0, 0), (0, 7, 0, 0))
    assert first.problems == []
    assert not any(photo.done for photo in project.photos())


def test_names_an_unreadable_file_and_goes_on(project, source):
    source.photo("good.jpg")
    source.write("cut.jpg", source.photo("cut.jpg", 1).read_bytes()[:900])
    source.write("good.json", "{")
    steps = []
    report = import_into(project, source.path, progress=lambda *step: steps.append(step))
    assert report.added == 1
    assert [file for file, _ in report.problems] == ["cut.jpg", "good.json"]
    assert steps == [(1, 2), (2, 2)]


def test_a_repeated_import_keeps_later_edits(project, source):
    source.photo("photos/a.jpg")
    source.mask("crack_masks/a.png")
    import_into(project, source.path)
    photo = project.photo("a.jpg")
    project.save(photo, project.annotation(photo).changed(shapes=(), done=()), author="Li")
    assert counts(import_into(project, source.path)) == (0, 1, 0, 0)
    assert project.annotation(photo).shapes == ()


def test_other_shapes_replace_their_label_only(project, source):
    source.photo("photos/a.jpg")
    source.mask("crack_masks/a.png")
    source.mask("tongue_masks/a.png")
    import_into(project, source.path)
    source.mask("crack_masks/a.png", ~source.ring())
    assert counts(import_into(project, source.path)) == (0, 1, 1, 1)
    photo = project.photo("a.jpg")
    assert photo.revision == 2
    assert np.array_equal(project.mask(photo, "crack"), ~source.ring())
    assert np.array_equal(project.mask(photo, "tongue"), source.ring())


def test_reports_files_that_disagree(project, source):
    for folder, left in (("li", 5), ("wang", 30)):
        source.photo(f"{folder}/a.jpg")
        source.labelme(f"{folder}/a.json", [source.box("crack", left)])
    [(file, cause)] = import_into(project, source.path).problems
    assert file == "wang/a.json" and "li/a.json" in cause
    assert project.annotation(project.photo("a.jpg")).shapes[0].points[0] == (5, 5)


def test_keeps_a_supplied_split_for_good(project, source):
    for seed, part in enumerate(("train", "val", "Test", "train_images")):
        source.photo(f"{part}/{seed}.jpg", seed)
    import_into(project, source.path)
    (source.path / "val/1.jpg").rename(source.path / "train/1.jpg")
    import_into(project, source.path)
    splits = {photo.stem: photo.split for photo in project.photos()}
    assert splits == {"0": "train", "1": "valid", "2": "test", "3": "train"}


@pytest.mark.parametrize(("sibling", "split"), [("train", "test"), ("other", None)])
def test_a_source_named_test_is_a_split_only_beside_another(project, source, sibling, split):
    source.photo("test/a.jpg")
    source.photo(f"{sibling}/b.jpg")
    import_into(project, source.path / "test")
    assert [photo.split for photo in project.photos()] == [split]


@pytest.mark.parametrize("encoding", ["gbk", "utf-8"])
def test_reads_unmarked_chinese_names_in_a_zip(project, source, tmp_path, encoding):
    name = "舌象\\裂纹.jpg".encode(encoding)
    members = {"x" * len(name): source.photo("a.jpg").read_bytes(), "__MACOSX/._a.jpg": "junk"}
    archive = zipped(tmp_path / "photos.zip", members)
    archive.write_bytes(archive.read_bytes().replace(b"x" * len(name), name))
    assert import_into(project, archive).problems == []
    assert [photo.name for photo in project.photos()] == ["裂纹.jpg"]


def test_pairs_zips_dropped_into_one_folder(project, source, tmp_path):
    zipped(tmp_path / "drop/photos.zip", {"a.jpg": source.photo("a.jpg").read_bytes()})
    zipped(tmp_path / "drop/crack_masks.zip", {"a.png": source.mask("a.png").read_bytes()})
    assert counts(import_into(project, tmp_path / "drop")) == (1, 0, 1, 0)
    assert list(project.cache_folder.iterdir()) == []


@pytest.mark.parametrize("name", ["../a.jpg", "..\\a.jpg", "C:\\a.jpg"])
def test_refuses_a_zip_path_that_leads_outside(project, source, tmp_path, name):
    archive = zipped(tmp_path / "drop/a.zip", {name: source.photo("a.jpg").read_bytes()})
    report = import_into(project, archive)
    assert report.added == 0 and "outside" in report.problems[0].cause


@pytest.mark.parametrize("limit", ["MAX_ZIP_FILES", "MAX_ZIP_GIGABYTES"])
def test_refuses_a_zip_over_a_limit(project, source, tmp_path, monkeypatch, limit):
    monkeypatch.setattr(zips, limit, 0)
    archive = zipped(tmp_path / "a.zip", {"a.jpg": source.photo("a.jpg").read_bytes()})
    report = import_into(project, archive)
    assert report.added == 0 and "limit" in report.problems[0].cause


def test_does_not_import_the_project_into_itself(project, source, tmp_path):
    source.photo("a.jpg")
    project.cache_folder.mkdir()
    (project.cache_folder / "thumbnail.jpg").write_bytes(source.photo("t.jpg", 1).read_bytes())
    (source.path / "t.jpg").unlink()
    assert import_into(project, tmp_path).added == 1


@pytest.mark.parametrize("option", [{"encoding": "nope"}, {"line_width": 0}, {"label": " "}])
def test_refuses_a_bad_option_by_name(project, source, option):
    with pytest.raises(TongueLabError, match=next(iter(option)).replace("_", "-")):
        import_into(project, source.photo("a.jpg"), **option)
