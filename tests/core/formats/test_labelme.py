import base64
import json

import numpy as np
import pytest
from PIL import Image, ImageOps

from tonguelab import Project
from tonguelab.annotation import Annotation
from tonguelab.formats.exporter import export_project
from tonguelab.formats.importer import import_into
from tonguelab.shapes import Shape, Stroke


def shapes_of(project):
    return project.annotation(project.photos()[0]).shapes


@pytest.mark.parametrize(
    "keys",
    [
        {"imagePath": "..\\images\\b.jpg"},
        {"imagePath": "C:\\Users\\li\\b.jpg"},
        {"imagePath": "/home/li/b.jpg", "imageData": "damaged"},
        {"imagePath": "../images/B.JPG", "imageHeight": 40, "imageWidth": 60},
    ],
)
def test_finds_the_photo(project, source, keys):
    source.photo("images/b.jpg")
    source.labelme("json/a.json", [source.box("crack")], **keys)
    assert import_into(project, source.path).problems == []
    assert project.mask(project.photo("b.jpg"), "crack").sum() == 11 * 16


@pytest.mark.parametrize(("seed", "photos"), [(0, 1), (1, 2)])
def test_an_embedded_photo_is_told_from_its_namesake(project, source, seed, photos):
    source.photo("images/a.png")
    data = base64.b64encode(source.encode(Image.fromarray(source.pixels(seed)), "a.bmp")).decode()
    source.labelme("json/a.json", [source.box("crack")], imageData=data)
    assert import_into(project, source.path).added == photos
    assert project.photos()[-1].done == ("crack",)


def test_image_path_cannot_reach_outside_the_source(project, source):
    outside = source.photo("private.jpg")
    source.labelme("inner/a.json", [], imagePath="../private.jpg")
    source.labelme("inner/b.json", [], imagePath=str(outside))
    report = import_into(project, source.path / "inner")
    assert (report.added, len(report.problems)) == (0, 2)


@pytest.mark.parametrize("orientation", range(1, 9))
def test_shapes_stay_on_an_embedded_photo(project, source, orientation):
    exif = Image.Exif()
    exif[0x0112] = orientation
    stored = np.zeros((*source.size, 3), dtype=np.uint8)
    stored[5:21, 5:16] = 200
    path = source.picture("elsewhere/a.png", stored, exif=exif)
    data = base64.b64encode(path.read_bytes()).decode()
    import_into(project, source.labelme("a.json", [source.box("crack")], imageData=data))
    upright = np.asarray(ImageOps.exif_transpose(Image.open(path)))[..., 0] > 0
    assert np.array_equal(project.mask(project.photos()[0], "crack"), upright)


def test_refuses_shapes_drawn_at_another_size(project, source):
    source.photo("a.jpg")
    source.labelme("a.json", [source.box("crack")], imageHeight=80, imageWidth=120)
    assert "120×80" in import_into(project, source.path).problems[0].cause
    assert shapes_of(project) == ()


@pytest.mark.parametrize("embedded", [False, True])
@pytest.mark.parametrize(
    ("label", "encoding", "option"),
    [
        ("裂纹", "utf-8", None),
        ("裂纹", "utf-8-sig", None),
        ("裂纹", "utf-16", None),
        ("裂纹", "gbk", None),
        ("舌", "gbk", None),
        ("瘀斑", "gbk", None),
        ("齒痕", "gbk", "gbk"),
        ("Zahneindrücke", "cp1252", "cp1252"),
        ("fissuré", "cp1252", None),
        ("Zahneindrücke", "utf-8", None),
        ("трещина", "cp1251", "cp1251"),
    ],
)
def test_reads_labels_in_common_encodings(project, source, label, encoding, option, embedded):
    content = source.photo("a.jpg").read_bytes()
    data = base64.b64encode(content).decode() if embedded else None
    source.labelme("a.json", [source.box(label)], encoding=encoding, imageData=data)
    import_into(project, source.path, encoding=option)
    assert [shape.label for shape in shapes_of(project)] == [label]


@pytest.mark.parametrize(("label", "encoding"), [("齒痕", "gbk"), ("Zahneindrücke", "cp1252")])
def test_asks_for_an_encoding_that_cannot_be_told(project, source, label, encoding):
    source.photo("a.jpg")
    source.labelme("a.json", [source.box(label)], encoding=encoding)
    assert "--encoding" in import_into(project, source.path).problems[0].cause
    assert shapes_of(project) == ()


def test_merges_spellings_of_one_label_and_nothing_else(project, source):
    source.photo("a.jpg")
    written = ["Crack", "crack ", "crack-1", "cracks", "grade-1", "grade-2"]
    source.labelme("a.json", [source.box(label) for label in written])
    import_into(project, source.path)
    assert [shape.label for shape in shapes_of(project)] == ["crack"] * 3 + written[3:]
    assert shapes_of(project)[2].group_id == 1


@pytest.mark.parametrize(("line_width", "rows"), [(None, 10), (3, 3)])
def test_a_line_without_a_width(project, source, line_width, rows):
    source.photo("a.jpg")
    line = {"label": "crack", "shape_type": "linestrip", "points": [[5, 20], [50, 20]]}
    source.labelme("a.json", [line, {"label": "spot", "points": [[1, 1], [9, 9]]}])
    import_into(project, source.path, line_width=line_width)
    assert project.mask(project.photos()[0], "crack")[:, 30].sum() == rows
    assert len(shapes_of(project)) == 1


def test_done_covers_the_labels_of_the_import(project, source):
    drawn = {"both/a": ["tongue", "crack"], "both/b": ["tongue"], "both/c": ["crack"]}
    for seed, (name, labels) in enumerate((drawn | {"outlines/d": ["tongue"]}).items()):
        source.photo(f"{name}.jpg", seed)
        source.labelme(f"{name}.json", [source.box(label) for label in labels])
    import_into(project, source.path / "both")
    import_into(project, source.path / "outlines")
    done = [sorted(photo.done) for photo in project.photos()]
    assert done == [["crack", "tongue"], ["crack", "tongue"], ["crack"], ["tongue"]]


def test_a_lacking_label_removes_only_what_labelme_brought(project, source):
    for seed, stem in enumerate("abc"):
        source.photo(f"photos/{stem}.jpg", seed)
    source.mask("crack_masks/a.png")
    source.labelme("photos/b.json", [source.box("crack")])
    import_into(project, source.path)
    for stem, shapes in {"a": [], "b": [], "c": [source.box("crack")]}.items():
        source.labelme(f"photos/{stem}.json", shapes)
    import_into(project, source.path / "photos")
    assert [bool(photo.shape_counts) for photo in project.photos()] == [True, False, True]


class TestOurExport:
    stroke = Stroke([(5, 10), (30, 14), (50, 30)], [1, 4, 2]).to_shape(author="Li", rank=3)

    @pytest.fixture
    def exported(self, project, source, out):
        exif = Image.Exif()
        exif[0x010F] = "CameraMaker"
        import_into(project, source.photo("a.jpg", exif=exif))
        shapes = (self.stroke, Shape(**source.box("tongue", author="Li")))
        annotation = Annotation(shapes=shapes, done=("tongue",), other={"ward": 7})
        project.save(project.photo("a.jpg"), annotation, author="Li")
        export_project(project, out, "labelme")
        return out / "a.json"

    def edit(self, path, change):
        document = json.loads(path.read_text())
        change(document["shapes"])
        path.write_text(json.dumps(document))

    def test_a_stroke_is_written_as_its_pixels_above_the_tongue(self, exported, project):
        shapes = json.loads(exported.read_text())["shapes"]
        assert [shape["shape_type"] for shape in shapes] == ["polygon", "mask"]
        assert Shape(**shapes[1]).pixels().sum() == project.mask(project.photos()[0], "crack").sum()

    def test_comes_back_whole_in_a_new_project(self, exported, tmp_path):
        other = Project(tmp_path / "other", create=True)
        import_into(other, exported.parent)
        annotation = other.annotation(other.photos()[0])
        assert annotation.of_label("crack") == (self.stroke,)
        assert (annotation.done, annotation.other) == (("tongue",), {"ward": 7})

    def test_edits_on_both_sides_survive(self, exported, project):
        photo = project.photo("a.jpg")
        annotation = project.annotation(photo)
        project.save(photo, annotation.changed(shapes=annotation.shapes[1:]), author="Li")
        self.edit(exported, lambda shapes: shapes[0]["points"].pop())
        report = import_into(project, exported.parent)
        assert (report.added, report.replaced) == (0, 1)
        assert [len(shape.points) for shape in shapes_of(project)] == [3]
        assert export_project(project, exported.parent, "labelme").exported == 1

    def test_a_moved_stroke_comes_back_moved(self, exported, project):
        before = project.mask(project.photos()[0], "crack")
        self.edit(exported, lambda s: s[1].update(points=np.add(s[1]["points"], 2).tolist()))
        import_into(project, exported.parent)
        assert np.array_equal(
            project.mask(project.photos()[0], "crack"), np.roll(before, 2, (0, 1))
        )

    def test_a_deleted_stroke_is_deleted(self, exported, project):
        self.edit(exported, list.pop)
        import_into(project, exported.parent)
        assert [shape.label for shape in shapes_of(project)] == ["tongue"]


@pytest.mark.parametrize("version", ["v3.16.7", "v4.5.13", "v7.1.0"])
def test_reads_every_shape_type_of_labelmes_examples(project, real_data, version):
    path = real_data / "labelme-examples" / version / "primitives/primitives.json"
    assert import_into(project, path).problems == []
    assert len(shapes_of(project)) == len(json.loads(path.read_text())["shapes"])


def test_labelmes_own_output_is_not_taken_for_photos(project, real_data):
    import_into(project, real_data / "labelme-examples/v3.16.7/tutorial")
    assert [photo.name for photo in project.photos()] == ["apc2016_obj3.jpg"]
