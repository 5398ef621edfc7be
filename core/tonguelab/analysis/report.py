"""One photo's results on one page of PDF. Its pictures are encoded anew, without metadata."""

import io
import unicodedata
from datetime import date
from html import escape
from itertools import groupby

import cv2
import numpy as np
from reportlab.lib.pagesizes import A4
from reportlab.lib.styles import ParagraphStyle
from reportlab.lib.units import mm
from reportlab.pdfbase import cidfonts, pdfmetrics
from reportlab.platypus import (
    Flowable,
    Image,
    KeepInFrame,
    Paragraph,
    SimpleDocTemplate,
    Table,
)

from tonguelab.analysis.pictures import overlay, reduced
from tonguelab.analysis.result import Analysis
from tonguelab.analysis.summary import Section, Text, summarise
from tonguelab.photos import encode_image

_MARGIN = 16 * mm
_WIDTH = A4[0] - 2 * _MARGIN - 12  # the page's frame has 6 points of padding
_PICTURE_HEIGHT, _PICTURE_PIXELS = 90 * mm, 1000
_LISTED_CRACKS = 8
_ACCENT, _FAINT, _RULE = "#0f766e", "#5c6b72", "#d9dfe2"

_BODY = ParagraphStyle("body", fontName="Helvetica", fontSize=9, leading=12)
_NOTE = ParagraphStyle("note", _BODY, fontSize=7.5, textColor=_FAINT, spaceBefore=2)
_WARNING = ParagraphStyle("warning", _BODY, textColor="#a15c07")
_HEADING = ParagraphStyle(
    "heading",
    fontName="Helvetica-Bold",
    fontSize=11,
    textColor=_ACCENT,
    spaceBefore=9,
    spaceAfter=4,
)
_TITLE = ParagraphStyle("title", _HEADING, fontSize=18, leading=22)
_NAME = ParagraphStyle("name", _BODY, fontSize=12, leading=16)
_PLAIN_TABLE = [("VALIGN", (0, 0), (-1, -1), "TOP"), ("LEFTPADDING", (0, 0), (-1, -1), 0)]
_RULED_TABLE = [*_PLAIN_TABLE, ("LINEBELOW", (0, 0), (-1, -1), 0.4, _RULE)]

# Fonts that PDF readers bring themselves, each with an encoding whose characters it has.
_FONTS = {"Helvetica": "cp1252", "STSong-Light": "gbk", "HYSMyeongJo-Medium": "euc_kr"}
for _name in list(_FONTS)[1:]:
    pdfmetrics.registerFont(cidfonts.UnicodeCIDFont(_name))


def pdf_report(
    analysis: Analysis, name: str, *, text: Text, mm_per_px: float | None = None
) -> bytes:
    """`text` is a catalogue of wording, such as `tonguelab_apps.text.text`."""
    summary = summarise(analysis, text, mm_per_px)
    made = text("report.made", date=date.today(), models=", ".join(analysis.models.values()))
    story = [
        _paragraph(text("report.title"), _TITLE),
        _paragraph(name, _NAME),
        _paragraph(text("common.research_only")),
        _paragraph(made, _NOTE),
        Table([_pictures(analysis)], _WIDTH / 2, style=_PLAIN_TABLE, spaceBefore=6),
        _paragraph(text("report.legend"), _NOTE),
    ]
    if warnings := summary.advice + summary.withheld:
        story.append(_paragraph(text("report.photo_check"), _HEADING))
        story += [_paragraph(warning, _WARNING) for warning in warnings]
    if sections := summary.sections:
        width = _WIDTH / max(2, len(sections))
        columns = [_section(section, width - 14) for section in sections]
        story.append(Table([columns], width, style=_PLAIN_TABLE, hAlign="LEFT", spaceBefore=10))
    if summary.cracks:
        headings, *cracks = summary.cracks
        rows = [[_paragraph(heading, _NOTE) for heading in headings]]
        rows += [list(map(_paragraph, crack)) for crack in cracks[:_LISTED_CRACKS]]
        story.append(Table(rows, _WIDTH / len(headings), style=_RULED_TABLE, spaceBefore=8))
        if (more := len(cracks) - _LISTED_CRACKS) > 0:
            story.append(_paragraph(text("report.more_cracks", count=more), _NOTE))
    file = io.BytesIO()
    margins = {f"{side}Margin": _MARGIN for side in ("left", "right", "top", "bottom")}
    title = name.encode(errors="replace").decode()
    document = SimpleDocTemplate(file, pagesize=A4, title=title, author="TongueLab", **margins)
    document.build([KeepInFrame(0, 0, story, mode="shrink")])
    return file.getvalue()


def _pictures(analysis: Analysis) -> list[Flowable]:
    """Cut to the tongue where the results allow it, which leaves the face out."""
    window = analysis.window
    rgb = np.ascontiguousarray(analysis.rgb[window])
    masks = {label: mask[window].copy() for label, mask in analysis.shown_masks.items()}
    drawn = overlay(rgb, masks, longest_side=_PICTURE_PIXELS)
    corner, size = [cut.start or 0 for cut in window[::-1]], max(drawn.shape) / 700
    cracks = analysis.measurements.cracks if analysis.measurements else ()
    for number, crack in enumerate(cracks[:_LISTED_CRACKS], 1):
        place = np.subtract(crack.centre, corner) * len(drawn) / len(rgb) + (10 * size, 0)
        x, y = place.astype(int).tolist()
        for shift, colour in ((1, (0, 0, 0)), (0, (255, 255, 255))):
            at = x + shift, y + shift
            cv2.putText(
                drawn, str(number), at, cv2.FONT_HERSHEY_DUPLEX, size, colour, 1, cv2.LINE_AA
            )
    files = (
        io.BytesIO(encode_image(pixels, "JPEG", quality=92, subsampling=0))
        for pixels in (reduced(rgb, _PICTURE_PIXELS), drawn)
    )
    return [Image(file, _WIDTH / 2 - 8, _PICTURE_HEIGHT, kind="bound") for file in files]


def _section(section: Section, width: float) -> list[Flowable]:
    rows = []
    for line in section.lines:
        swatch = f'<font backColor="{line.swatch}">{"&nbsp;" * 4}</font> ' if line.swatch else ""
        value = [Paragraph(swatch + _markup(line.value), _BODY), _paragraph(line.detail, _NOTE)]
        rows.append([_paragraph(line.label), value])
    table = Table(rows, [0.46 * width, 0.54 * width], style=_RULED_TABLE, hAlign="LEFT")
    return [_paragraph(section.title, _HEADING), table, _paragraph(section.note, _NOTE)]


def _paragraph(words: str, style: ParagraphStyle = _BODY) -> Paragraph:
    return Paragraph(_markup(words), style)


def _markup(words: str) -> str:
    """A character that no font has is written as its code point, so that it is not lost."""
    parts = []
    for font, run in groupby(unicodedata.normalize("NFC", words), _font_for):
        if font is None:
            parts += [f"[U+{ord(character):04X}]" for character in run]
        else:
            safe = escape("".join(run))
            parts.append(safe if font == "Helvetica" else f'<font name="{font}">{safe}</font>')
    return "".join(parts)


def _font_for(character: str) -> str | None:
    able = (font for font, encoding in _FONTS.items() if character.encode(encoding, "ignore"))
    return next(able, None) if character >= " " else None
