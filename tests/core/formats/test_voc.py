import numpy as np
import pytest
from PIL import Image

from tonguelab import Project
from tonguelab.annotation import Annotation
from tonguelab.formats.exporter import export_project
from tonguelab.formats.importer import import_into
from tonguelab.formats.voc_writer import PALETTE
from tonguelab.shapes import Shape


def values(path):
    return np.asarray(Image.open(path))


@pytest.mark.parametrize("example", ["instance_segmentation", "semantic_segmentation"])
def test_gives_labelmes_expected_masks(project, real_data, out, example):
    folder = real_data / "labelme-examples/v7.1.0" / example
    import_into(project, folder)
    export_project(project, out, "voc")
    expected = sorted(folder.glob("data_dataset_voc/Segmentation*/*.png"))
    assert len(expected) >= 3
    for path in expected:
        ours = out / path.parent.name / path.name
        assert (values(ours) != values(path)).sum() <= 2
        assert Image.open(ours).getpalette()[:63] == Image.open(path).getpalette()[:63]


@pytest.mark.parametrize("in_colour", [False, True])
def test_an_import_comes_back_as_it_was(project, source, out, in_colour):
    rng = np.random.default_rng(0)
    classes = rng.choice(np.array([0, 1, 2, 3, 255], np.uint8), source.size)
    objects = np.where(np.isin(classes, (0, 255)), classes, classes * 2 + (np.arange(60) > 30))
    source.photo("JPEGImages/a b.jpg")
    source.picture("SegmentationClass/a b.png", PALETTE[classes] if in_colour else classes)
    source.picture("SegmentationObject/a b.png", objects.astype(np.uint8))
    source.photo("SegmentationClassVisualization/a b.jpg", 1)
    source.write("class_names.txt", "_background_\r\nspot\r\ntongue\r\ncrack\r\n")
    source.write("ImageSets/Segmentation/val.txt", "a b\r\n")
    report = import_into(project, source.path)
    assert (report.added, report.problems) == (1, [])
    export_project(project, out, "voc")
    assert np.array_equal(values(out / "SegmentationClass/a b.png"), classes)
    assert np.array_equal(values(out / "SegmentationObject/a b.png"), objects)
    assert (out / "ImageSets/Segmentation/val.txt").read_text() == "a b\n"


def test_class_numbers_in_use_are_kept(project, source):
    source.photo("first/a.jpg")
    source.labelme("first/a.json", [source.box("crack")])
    import_into(project, source.path / "first")
    source.photo("voc/JPEGImages/b.jpg", 1)
    source.picture("voc/SegmentationClass/b.png", source.ring().astype(np.uint8))
    source.write("voc/class_names.txt", "background\nspot\ncrack")
    import_into(project, source.path / "voc")
    assert project.settings.labels == ("crack", "tongue", "spot")
    assert np.array_equal(project.mask(project.photo("b.jpg"), "spot"), source.ring())


def test_labelimg_boxes_are_shapes_but_not_done(project, source):
    source.photo("a.jpg")
    box = "<bndbox><xmin>3</xmin><ymin>4</ymin><xmax>12</xmax><ymax>8</ymax></bndbox>"
    source.write("a.xml", f"<annotation><object><name>Crack</name>{box}</object></annotation>")
    assert import_into(project, source.path).problems == []
    photo = project.photo("a.jpg")
    assert (project.mask(photo, "crack").sum(), photo.done) == (50, ())


class TestProjectInProgress:
    @pytest.fixture
    def report(self, project, source, out):
        crack = Shape(label="crack", shape_type="rectangle", points=((8, 8), (10, 12)))
        tongue, both = Shape(**source.box("tongue")), ("crack", "tongue")
        states = {
            "cracked": Annotation(shapes=(crack, tongue), done=both),
            "smooth": Annotation(shapes=(tongue,), done=both),
            "outlined": Annotation(shapes=(tongue,), done=("tongue",)),
            "begun": Annotation(shapes=(crack,)),
            "unusable": Annotation(done=both, unusable=True),
            "unseen": Annotation(),
        }
        for seed, (stem, annotation) in enumerate(states.items()):
            content = source.photo(f"{stem}.jpg", seed).read_bytes()
            photo, _ = project.catalog.add(content, source=f"{stem}.jpg", split="train")
            project.save(photo, annotation, author="Li")
        return export_project(project, out, "voc")

    def test_lists_say_what_each_photo_is_done_for(self, report, out):
        written = {path.stem for path in out.glob("SegmentationClass/*")}
        assert written == {"cracked", "smooth", "outlined", "begun"}
        marks = (out / "ImageSets/Main/crack_train.txt").read_text().split()
        assert marks == ["cracked", "1", "outlined", "0", "smooth", "-1"]
        assert [f for n, f in report.notes.items() if "for crack" in n] == [["outlined.jpg"]]

    def test_torchvision_reads_it(self, report, out):
        from torchvision.datasets import VOCDetection, VOCSegmentation

        masks = VOCSegmentation(out, image_set="train")
        assert len(masks) == 3
        assert np.bincount(np.ravel(masks[0][1])).tolist() == [2400 - 176, 15, 176 - 15]
        found = VOCDetection(out, image_set="trainval")[0][1]["annotation"]["object"][1]
        assert (found["name"], *found["bndbox"].values()) == ("crack", "9", "9", "11", "13")

    def test_a_new_project_learns_what_is_done(self, report, out, tmp_path):
        other = Project(tmp_path / "other", create=True)
        assert import_into(other, out).problems == []
        done = {photo.stem: len(photo.done) for photo in other.photos()}
        assert done == {"begun": 0, "cracked": 2, "outlined": 1, "smooth": 2}
        assert other.mask(other.photo("cracked.jpg"), "tongue").sum() == 176

    def test_importing_it_back_changes_nothing(self, report, out, project):
        back = import_into(project, out)
        assert (back.added, back.labelled, back.problems) == (0, 0, [])
