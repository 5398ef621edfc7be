import numpy as np
import pytest

from tonguelab.analysis.comparison import compare
from tonguelab.sample import render_tongue


def verdicts(before, after, classes=None):
    return {each.measure.name: each.verdict for each in compare(before, after, classes or {})}


def lengths(*values):
    return [{"crack_length": value} for value in values]


@pytest.mark.parametrize(
    ("before", "after", "verdict"),
    [
        (lengths(1.0), lengths(1.05), "within"),
        (lengths(0.2), lengths(5.0), "beyond"),
        (lengths(5.0), lengths(0.2), "beyond"),
        (lengths(0.2), lengths(0.1, 9.9), "within"),  # its own shots disagree by more
        (lengths(0.2), [{"status": "retake: blurred"}], "unknown"),
    ],
)
def test_a_change_must_exceed_the_spread(before, after, verdict):
    assert verdicts(before, after)["crack_length"] == verdict


def test_the_band_that_is_shown_is_the_one_that_is_judged():
    (change,) = (c for c in compare(lengths(2.0), lengths(2.0), {}) if c.before is not None)
    low, high = change.measure.band(2.0, change.spread)
    judged = [verdicts(lengths(2.0), lengths(v)) for v in (low * 0.99, low * 1.01, high * 1.01)]
    assert [each["crack_length"] for each in judged] == ["beyond", "within", "beyond"]


def test_a_colour_is_never_called_changed():
    shots = ([{"body_l": lightness, "body_a": 30, "body_b": 10}] for lightness in (35, 80))
    assert verdicts(*shots)["body_colour_lab"] == "light"


def test_an_attribute_without_a_measured_spread_is_not_called_changed():
    shots = ([{"p_saliva_dry": dry, "p_saliva_wet": 1 - dry}] for dry in (0.0, 1.0))
    assert verdicts(*shots, {"saliva": ("dry", "wet")})["saliva"] == "unknown"


def test_other_light_is_no_change_and_new_cracks_are(analyzer, analysis):
    dimmer = analyzer((analysis.rgb * (0.85, 0.82, 0.78)).astype(np.uint8))
    smooth = analyzer(render_tongue(1, cracks=False).rgb)
    relit = verdicts([analysis.record()], [dimmer.record()], analyzer.classes)
    assert relit["crack_length"] == "within"
    assert "beyond" not in relit.values()
    assert verdicts([smooth.record()], [analysis.record()])["crack_length"] == "beyond"
