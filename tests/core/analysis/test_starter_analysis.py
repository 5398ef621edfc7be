"""The starter models, from a photo to the files."""

import csv
import io
import json

import cv2
import numpy as np
import pytest
from PIL import Image
from pypdf import PdfReader

from tonguelab.analysis import tables
from tonguelab.analysis.analyzer import Analyzer
from tonguelab.analysis.batch import Batch
from tonguelab.analysis.report import pdf_report
from tonguelab.project.settings import STARTER_ATTRIBUTES
from tonguelab.runs import starter
from tonguelab_apps.text import text


def test_the_table_has_every_grade_and_leaves_out_what_a_photo_cannot_support(
    analyzer, rendered, tmp_path
):
    photos = {
        "good": rendered.rgb,
        "blurred": cv2.GaussianBlur(rendered.rgb, (0, 0), 3.5),
        "yellow": (rendered.rgb * (1, 0.95, 0.7)).astype(np.uint8),
        "wall": np.full((300, 400, 3), (90, 120, 150), np.uint8),
    }
    for name, rgb in photos.items():
        Image.fromarray(rgb).save(tmp_path / f"{name}.png")
    list(Batch(analyzer, [tmp_path], tmp_path / "out"))
    with (tmp_path / "out/results.csv").open() as file:
        rows = {row["stem"]: row for row in csv.DictReader(file)}
    columns = ("crack_count", "fissure", "tooth_marks", "body_color", "p_body_color_dark", "body_l")
    given = {
        name: (row["status"], row["withheld"], [bool(row[column]) for column in columns])
        for name, row in rows.items()
    }
    assert given == {
        "good": ("ok", "", [True] * 6),
        "blurred": ("retake: blurred", "detail", [False] * 3 + [True] * 3),
        "yellow": ("ok", "colour", [True] * 3 + [False] * 3),
        "wall": ("no tongue found", "", [False] * 6),
    }
    for name, attribute in STARTER_ATTRIBUTES.items():
        chances = {value: float(rows["good"][f"p_{name}_{value}"]) for value in attribute.values}
        assert sum(chances.values()) == pytest.approx(1, abs=1e-3)
        assert rows["good"][name] == max(chances, key=chances.get)
    records = {r["stem"]: r for r in json.loads((tmp_path / "out/results.json").read_bytes())}
    assert len(records["good"]["cracks"]) == int(rows["good"]["crack_count"]) > 0


def test_withholding_can_be_switched_off(rendered):
    analysis = Analyzer(withhold=False)(cv2.GaussianBlur(rendered.rgb, (0, 0), 3.5))
    assert (analysis.status, list(analysis.check.faults)) == ("ok", ["blurred"])
    assert analysis.measurements


def test_an_attribute_run_replaces_the_starter(rendered, tmp_path):
    run = starter("attributes").copy_model(tmp_path / "mine")
    analysis = Analyzer(run.path)(rendered.rgb)
    assert analysis.models["attributes"] == "mine"
    assert set(analysis.masks) == {"tongue", "crack"}


def test_doubt_lies_along_the_cracks_and_a_grades_heat_on_the_tongue(analyzer, analysis):
    near = cv2.dilate(analysis.masks["crack"].view(np.uint8), np.ones((9, 9), np.uint8)).view(bool)
    tongue, doubt = analysis.masks["tongue"], analysis.doubt()
    assert doubt[near].mean() > 5 * doubt[tongue & ~near].mean()
    heat = analyzer.attribute_heatmap(analysis, "fissure")
    assert heat[tongue].max() > heat[~tongue].max()


def test_an_attribute_cannot_take_a_column_or_run_as_a_formula():
    header = tables.files([], {"status": ["a"], "=x": ["a"]})["results.csv"].decode()
    assert header.rstrip().endswith(",attribute_status,p_status_a,'=x,p_=x_a")


@pytest.mark.parametrize(
    ("name", "shown"),
    [
        ("王芳 復診.jpg", "王芳 復診.jpg"),
        ("김민준 Müller", "김민준 Müller"),
        ('<img src="x"/> & co', '<img src="x"/> & co'),
        ("a😀", "a[U+1F600]"),
        ("long " * 190, "long"),
    ],
    ids=["Chinese", "Korean", "markup", "emoji", "long"],
)
def test_the_report_is_one_page_that_keeps_the_name(analysis, name, shown):
    pdf = PdfReader(io.BytesIO(pdf_report(analysis, name, text=text, mm_per_px=0.1)))
    (page,) = pdf.pages
    words = page.extract_text()
    assert shown in words
    assert pdf.metadata.title == name
    assert "no diagnosis" in words
    assert f"{analysis.measurements.reference_width_px / 10:.1f} mm" in words


def test_the_report_carries_none_of_the_photos_metadata(analyzer, rendered):
    file, exif = io.BytesIO(), Image.Exif()
    exif[0x013B] = "Jane Doe"
    Image.fromarray(rendered.rgb).save(file, "JPEG", exif=exif)
    (page,) = PdfReader(io.BytesIO(pdf_report(analyzer(file.getvalue()), "a", text=text))).pages
    pictures = [each.get_data() for each in page["/Resources"]["/XObject"].values()]
    assert [picture[:2] for picture in pictures] == [b"\xff\xd8"] * 2
    assert b"Jane Doe" not in b"".join(pictures)
