import numpy as np
import pytest
from hypothesis import given
from hypothesis.extra.numpy import arrays
from scipy.spatial.distance import cdist
from skimage.metrics import hausdorff_distance
from sklearn import metrics as reference

from tonguelab.evaluation.metrics import (
    Confusion,
    centre_line_f1,
    match,
    pooled,
    selection_iou,
    tolerant_f1,
)

masks = arrays(bool, (9, 12)).filter(lambda mask: mask.any() and not mask.all())


def bar(top, thickness=1):
    mask = np.zeros((40, 100), bool)
    mask[top : top + thickness, 10:90] = True
    return mask


@given(masks, masks)
def test_scores_agree_with_independent_libraries(truth, prediction):
    flat = truth.ravel(), prediction.ravel()
    assert match(truth, prediction).scores() == pytest.approx(
        {
            "iou": reference.jaccard_score(*flat),
            "miou": reference.jaccard_score(*flat, average="macro"),
            "dice": reference.f1_score(*flat),
            "precision": reference.precision_score(*flat),
            "recall": reference.recall_score(*flat),
            "accuracy": reference.accuracy_score(*flat),
            "hausdorff": hausdorff_distance(truth, prediction),
        }
    )


@given(masks, masks)
def test_tolerant_f1_agrees_with_all_pairs_of_pixels(truth, prediction):
    near = cdist(np.argwhere(truth), np.argwhere(prediction)) <= 2
    recall, precision = near.any(1).mean(), near.any(0).mean()
    expected = 2 * precision * recall / (precision + recall) if near.any() else 0
    assert tolerant_f1(truth, prediction, 2) == pytest.approx(expected)


@pytest.mark.parametrize(("truth", "prediction", "expected"), [(0, 0, 1), (1, 0, 0), (0, 1, 0)])
def test_empty_masks_follow_the_stated_rule(truth, prediction, expected):
    truth, prediction = bar(5, truth), bar(5, prediction)
    scores = match(truth, prediction).scores()
    assert {scores[name] for name in ("iou", "dice", "precision", "recall")} == {expected}
    assert scores["hausdorff"] is None
    assert centre_line_f1(truth, prediction, 2) == expected


def test_ignored_pixels_count_neither_way():
    scores = match(bar(5) | bar(20), bar(5) | bar(22), ignore=bar(18, 8)).scores()
    assert (scores["iou"], scores["accuracy"], scores["hausdorff"]) == (1, 1, 0)


def test_pooling_weighs_pixels_and_not_photos():
    scores = pooled([match(bar(5, 9), bar(5, 9)), match(bar(5), bar(9))])
    assert (scores["iou"], scores["hausdorff"]) == pytest.approx((9 / 11, 2))


def test_width_plays_no_part_in_the_centre_line_score():
    assert centre_line_f1(bar(20), bar(15, 11), 2) > 0.9 > tolerant_f1(bar(20), bar(15, 11), 2)


def test_one_inverted_outline_does_not_favour_a_bloated_model():
    truth = bar(15, 8)
    exact, bloated = (
        selection_iou("tongue", [Confusion.of(each, mask) for each in (truth, truth, ~truth)])
        for mask in (truth, bar(10, 18))
    )
    assert exact > bloated
