import numpy as np
import pytest

from tonguelab.models.geometry import WHOLE
from tonguelab.models.segmenter import Prediction


@pytest.mark.parametrize("side", [100, 400])
@pytest.mark.parametrize(("shortest", "kept"), [(0, (1, 1)), (0.05, (1, 0)), (0.3, (0, 0))])
def test_short_pieces_are_left_out_at_any_size_of_photo(side, shortest, kept):
    logits = np.full((100, 100), -5, np.float32)
    logits[40:60, 20:22] = logits[49:52, 70:73] = 5
    prediction = Prediction(
        label="crack",
        size=(side, side),
        window=WHOLE,
        logits=logits,
        within=None,
        threshold=0.5,
        shortest=shortest,
    )
    line, speck = np.hsplit(prediction.mask(), 2)
    assert (line.any(), speck.any()) == kept
    assert prediction.probability()[:, side // 2 :].max() > 0.9
