"""Scoring a model on labelled photos, at their own resolution and as it is applied."""

from collections.abc import Iterable, Iterator

import numpy as np

from tonguelab.arrays import Mask
from tonguelab.errors import TongueLabError, UnreadableFile
from tonguelab.evaluation.labelled import Labelled, left_out, read_labels
from tonguelab.evaluation.metrics import Confusion, Match, match, pooled, selection_iou
from tonguelab.labels import TONGUE
from tonguelab.models.segmenter import Prediction, Segmenter
from tonguelab.project import Photo, Project
from tonguelab.runs import PhotoScore, Results, Run, starter

# From the middle outwards, so that a tie goes to the more neutral one.
_THRESHOLDS = (0.5, 0.4, 0.6, 0.3, 0.7, 0.2, 0.8, 0.1, 0.9)


class Scorer:
    def __init__(self, run: Run) -> None:
        self._model = Segmenter(run)
        outline = (run.outline or starter(TONGUE)) if self._model.sees_crop else None
        self._outline = Segmenter(outline) if outline else None
        self.problems: list[str] = []  # photos that could not be read

    def best_threshold(self, photos: Iterable[Labelled]) -> float:
        """The one with the best IoU; 0.5 if the photos do not show the label."""
        tried: dict[float, list[Confusion]] = {threshold: [] for threshold in _THRESHOLDS}
        for labelled, prediction in self._predictions(photos):
            if prediction:
                keep = ~labelled.ignore()
                truth = labelled.mask(self._model.label) & keep
                for threshold, counts in tried.items():
                    counts.append(Confusion.of(truth, prediction.mask(threshold) & keep))
        ious = {
            threshold: selection_iou(self._model.label, counts)
            for threshold, counts in tried.items()
            if any(each.hits for each in counts)
        }
        return max(ious, key=ious.__getitem__, default=0.5)

    def matches(self, photos: Iterable[Labelled]) -> Iterator[tuple[Labelled, Mask, Match]]:
        """Each photo with its predicted mask. Where no tongue is found, its cracks are missed."""
        for labelled, prediction in self._predictions(photos):
            mask = prediction.mask() if prediction else np.zeros(labelled.photo.size, bool)
            yield labelled, mask, match(labelled.mask(self._model.label), mask, labelled.ignore())

    def pooled(self, photos: Iterable[Labelled]) -> dict[str, float | None] | None:
        matches = [found for _, _, found in self.matches(photos)]
        return pooled(matches) if matches else None

    def _predictions(
        self, photos: Iterable[Labelled]
    ) -> Iterator[tuple[Labelled, Prediction | None]]:
        for labelled in photos:
            try:
                rgb = labelled.rgb()
            except UnreadableFile as error:
                self.problems.append(left_out(labelled.photo, error))
                continue
            tongue = labelled.tongue(rgb, self._outline) if self._model.sees_crop else None
            yield labelled, self._model.predict(rgb, tongue)


def photo_score(labelled: Labelled, found: Match) -> PhotoScore:
    return PhotoScore(photo=labelled.photo.name, revision=labelled.revision, scores=found.scores())


def unseen(run: Run, project: Project, photos: Iterable[Photo]) -> list[Photo]:
    """Those that `run` may be scored on: in its own project the test photos, in another all.

    Photos that it trained or was chosen on never count.
    """
    own = run.path.parent == project.runs_folder
    used = run.trained_on | {entry["sha256"] for entry in run.split.get("valid", [])}
    return [
        each for each in photos if each.sha256 not in used and (each.split == "test" or not own)
    ]


def evaluate(run: Run, project: Project) -> tuple[Results, list[PhotoScore]]:
    """Score a finished model against today's labels. The run is left as it is."""
    scorer, photos = Scorer(Run.finished(run)), []
    for photo in unseen(run, project, project.ready_photos(run.label)):
        try:
            photos.append(read_labels(project, photo))
        except UnreadableFile as error:
            scorer.problems.append(left_out(photo, error))
    scored = [(labelled, found) for labelled, _, found in scorer.matches(photos)]
    if not scored:
        own = run.path.parent == project.runs_folder
        raise TongueLabError(
            f"{project.path} has no {'test ' * own}photo that is done for {run.label!r} and new to "
            "this model."
        )
    results = Results(
        test=pooled([found for _, found in scored]),
        counts={"test": len(scored)},
        notes=tuple(scorer.problems),
    )
    return results, [photo_score(*each) for each in scored]
