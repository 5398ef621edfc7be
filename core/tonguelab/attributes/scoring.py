"""How well an attribute model's probabilities match people's answers."""

from collections.abc import Iterable
from statistics import fmean

import numpy as np
from sklearn.metrics import roc_auc_score

from tonguelab.attributes.answers import Answered, answered_photos, read_answers
from tonguelab.attributes.model import AttributeModel
from tonguelab.errors import TongueLabError, UnreadableFile
from tonguelab.evaluation.labelled import left_out
from tonguelab.evaluation.scoring import unseen
from tonguelab.labels import CRACK, TONGUE
from tonguelab.models.segmenter import Segmenter
from tonguelab.project import Project
from tonguelab.runs import Results, Run, current_model

Scores = dict[str, float | None]

_CALIBRATION_BINS = 5


def answer_scores(truth: np.ndarray, chances: np.ndarray) -> Scores:
    """From class numbers (photos,) and probabilities (photos, classes).

    The AUC is the mean of one class against the rest. The calibration error is the mean gap between
    confidence and accuracy, in groups of photos of like confidence.
    """
    present, right, confidence = np.unique(truth), chances.argmax(1) == truth, chances.max(1)
    groups = np.array_split((confidence - right)[confidence.argsort()], _CALIBRATION_BINS)
    aucs = [roc_auc_score(truth == each, chances[:, each]) for each in present if len(present) > 1]
    return {
        "auc": fmean(aucs) if aucs else None,
        "accuracy": float(right.mean()),
        "calibration_error": float(sum(abs(group.sum()) for group in groups) / len(truth)),
        "photos": len(truth),
    }


def evaluate_answers(run: Run, project: Project) -> Results:
    """Score a finished model against today's answers, on photos that are new to it."""
    photos = unseen(run, project, answered_photos(project))
    results = score_run(run, project, (read_answers(project, photo) for photo in photos))
    if not results.attributes:
        raise TongueLabError(
            f"{project.path} has no answered photo to score that is new to this model."
        )
    return results


def current_segmenter(project: Project, label: str) -> Segmenter | None:
    return Segmenter(run) if (run := current_model(project, label)) else None


def score_run(run: Run, project: Project, photos: Iterable[Answered]) -> Results:
    """As the model is applied: on the outlines and cracks that the project's models find."""
    model = AttributeModel(run)
    outline, cracks = (current_segmenter(project, label) for label in (TONGUE, CRACK))
    found: dict[str, list[tuple[int, list[float]]]] = {name: [] for name in model.classes}
    count, notes = 0, []
    for each in photos:
        try:
            rgb = each.rgb()
            if not (tongue := each.tongue(rgb, outline)).any():
                raise UnreadableFile("no tongue is found in it")
        except UnreadableFile as error:
            notes.append(left_out(each.photo, error))
            continue
        count += 1
        crack_mask = cracks.mask(rgb, tongue) if cracks else None
        for name, answer in model.predict(rgb, tongue, crack_mask).items():
            if each.answers.get(name) in model.classes[name]:
                truth = model.classes[name].index(each.answers[name])
                found[name].append((truth, [*answer.probabilities.values()]))
    scores = {
        name: answer_scores(*map(np.array, zip(*pairs, strict=True)))
        for name, pairs in found.items()
        if pairs
    }
    lines = [_described(*each) for each in scores.items()]
    return Results(attributes=scores, counts={"test": count}, notes=(*lines, *notes))


def _described(name: str, scores: Scores) -> str:
    auc = "none (one class only)" if scores["auc"] is None else f"{scores['auc']:.3f}"
    return (
        f"{name} on {scores['photos']:.0f} test photos: AUC {auc}, accuracy "
        f"{scores['accuracy']:.3f}, calibration error {scores['calibration_error']:.3f}."
    )
