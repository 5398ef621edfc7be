import numpy as np
import pytest
from PIL import Image

from tonguelab import TongueLabError
from tonguelab.annotation import Annotation
from tonguelab.formats.clean_photo import clean_photo
from tonguelab.formats.exporter import export_project
from tonguelab.formats.importer import import_into
from tonguelab.photos import load_photo


@pytest.fixture
def labelled(project, source):
    for seed, stem in enumerate("ab"):
        source.photo(f"photos/{stem}.jpg", seed)
        source.mask(f"crack_masks/{stem}.png")
    import_into(project, source.path)
    return project


def contents(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


@pytest.mark.parametrize("format", ["voc", "labelme", "masks"])
def test_a_second_export_drops_stale_labels_and_keeps_other_files(labelled, out, format):
    export_project(labelled, out, format)
    (out / "notes.txt").write_text("mine")
    labelled.save(labelled.photo("b.jpg"), Annotation(), author="Li")
    export_project(labelled, out, format)
    assert {path.stem for path in contents(out) if path.suffix in (".png", ".json")} == {"a"}
    assert (out / "notes.txt").read_text() == "mine"


@pytest.mark.parametrize("exported_before", [False, True])
def test_never_writes_over_someone_elses_work(labelled, out, exported_before):
    out.mkdir()
    if exported_before:
        export_project(labelled, out, "labelme")
    (out / "b.json").write_text("an afternoon's work")
    before = contents(out)
    with pytest.raises(TongueLabError, match=r"b\.json"):
        export_project(labelled, out, "labelme")
    assert contents(out) == before


def test_an_interrupted_export_leaves_the_earlier_one(labelled, out):
    def interrupt(done, total):
        raise KeyboardInterrupt

    export_project(labelled, out, "masks")
    before = contents(out)
    labelled.save(labelled.photo("a.jpg"), Annotation(done=("crack",)), author="Li")
    with pytest.raises(KeyboardInterrupt):
        export_project(labelled, out, "masks", progress=interrupt)
    assert contents(out) == before


@pytest.mark.parametrize("inside", [".", "photos", "photos/more", "runs"])
def test_refuses_the_projects_own_folders(labelled, inside):
    with pytest.raises(TongueLabError, match="project's own files"):
        export_project(labelled, labelled.path / inside, "labelme")


def test_a_lost_photo_is_named_and_left_out_of_the_lists(labelled, out):
    labelled.photo("a.jpg").path.unlink()
    report = export_project(labelled, out, "voc")
    assert (report.exported, [file for file, _ in report.problems]) == (1, ["a.jpg"])
    assert (out / "ImageSets/Main/trainval.txt").read_text() == "b\n"


@pytest.mark.parametrize("options", [{}, {"progressive": True}, {"restart_marker_blocks": 2}])
def test_a_jpeg_loses_its_metadata_and_no_pixel(source, options):
    exif = Image.Exif()
    exif[0x010F] = "SECRET maker"
    path = source.photo("a.jpg", exif=exif, comment="SECRET", xmp=b"SECRET", **options)
    path.write_bytes(path.read_bytes() + b"SECRET video")
    content, _ = clean_photo(path, jpeg_only=True)
    assert b"SECRET" not in content
    assert np.array_equal(load_photo(content), load_photo(path))
