import numpy as np
import pytest
import torch
from scipy.special import softmax

from tonguelab.attributes.calibration import EVEN, fit_blend
from tonguelab.attributes.loop import answer_loss
from tonguelab.attributes.scoring import answer_scores


def test_a_missing_answer_teaches_nothing():
    logits = torch.zeros(2, 2, 5, requires_grad=True)
    answers = torch.tensor([[1.0, 0, 0, 0, 0], [0, 0, 0, 0, 1]])
    answer_loss(logits, answers, {"a": "xy", "b": "xyz"}).backward()
    learns = (logits.grad != 0).all(1).tolist()
    assert learns == [[True, True, False, False, False], [False, False, True, True, True]]


def test_the_blend_tames_an_overconfident_opinion_and_ignores_noise():
    rng = np.random.default_rng(0)
    logits = rng.normal(0, 2, (2000, 3))
    answers = rng.multinomial(1, softmax(logits, 1))
    opinions = np.stack([4 * logits, rng.normal(0, 2, logits.shape)], 1)
    assert fit_blend(opinions, answers, EVEN) == pytest.approx((0.25, 0.05), abs=0.03)
    assert fit_blend(opinions, 0 * answers, (0.8, 0.3)) == (0.8, 0.3)


@pytest.mark.parametrize(
    ("truth", "expected"),
    [
        ([0, 0, 1, 1], (1, 1, 0.2)),
        ([1, 1, 0, 0], (0, 0, 0.8)),
        ([0, 0, 0, 0], (None, 0.5, 0.5)),
    ],
)
def test_scores_of_known_cases(truth, expected):
    scores = answer_scores(np.array(truth), np.array([[0.8, 0.2]] * 2 + [[0.2, 0.8]] * 2))
    found = (scores["auc"], scores["accuracy"], scores["calibration_error"])
    assert found == pytest.approx(expected)
