"""After the last step: the threshold, the scores, and whether the model becomes current."""

import numpy as np

from tonguelab.evaluation.labelled import Labelled
from tonguelab.evaluation.metrics import pooled
from tonguelab.evaluation.scoring import Scorer, photo_score
from tonguelab.photos import encode_image
from tonguelab.project import Project, Split
from tonguelab.runs import Comparison, Results, Run, current_model
from tonguelab.runs.starters import model_name
from tonguelab.training.progress import Progress

_SEARCH_TRIALS = 12  # photos
_SEARCH_MAY_COST = 0.01  # of IoU


def conclude(
    project: Project, parts: dict[Split, list[Labelled]], notes: list[str], progress: Progress
) -> None:
    run, valid = progress.run, parts["valid"]
    if run.settings.least_confidence is not None:
        _check_search(run, (valid or parts["train"])[:_SEARCH_TRIALS], notes)
    run.change_settings(threshold=Scorer(run).best_threshold(progress.through("scoring", valid)))
    scorer, matches, photo_scores = Scorer(run), [], []
    for labelled, mask, found in scorer.matches(progress.through("scoring", parts["test"])):
        path = run.prediction_path(labelled.photo.name)
        path.parent.mkdir(exist_ok=True)
        path.write_bytes(encode_image(mask * np.uint8(255), "PNG", compress_level=1))
        matches.append(found)
        photo_scores.append(photo_score(labelled, found))
    if not valid:
        notes.append("No photo was left for validation: these are the last weights, cut at 0.5.")
    if not matches:
        notes.append("This run is not scored: there is no test photo that is new to the model.")
    comparison = _compare(project, run, scorer, valid) if run.settings.request.promote else None
    if comparison and comparison.current and not comparison.photos:
        notes.append(f"{comparison.current} stays current: no validation photo is new to both.")
    results = Results(
        test=pooled(matches) if matches else None,
        valid=scorer.pooled(valid),
        counts={"train": len(parts["train"]), "valid": len(valid), "test": len(matches)},
        notes=(*notes, *scorer.problems),
        comparison=comparison,
    )
    run.write("photo_scores", photo_scores)
    run.write("scores", results)
    if comparison and comparison.promoted:
        project.change_settings(
            current_models=project.settings.current_models | {run.label: run.name}
        )


def _check_search(run: Run, photos: list[Labelled], notes: list[str]) -> None:
    """Keep the starter's way of finding tongues only if it suits this project's photos."""
    least, ious = run.settings.least_confidence, []
    for setting in (None, least):
        run.change_settings(least_confidence=setting)
        ious.append((Scorer(run).pooled(photos) or {}).get("iou") or 0)
    if ious[1] < ious[0] - _SEARCH_MAY_COST:
        run.change_settings(least_confidence=None)
        notes.append(
            "The starter's search for a tongue loses tongues in these photos, so this model takes "
            "one look at the whole photo. It is likelier to outline something that is no tongue."
        )


def _compare(project: Project, run: Run, scorer: Scorer, valid: list[Labelled]) -> Comparison:
    current = current_model(project, run.label)
    if current is None:
        return Comparison(current=None, promoted=True)
    seen = current.trained_on
    fair = [labelled for labelled in valid if labelled.photo.sha256 not in seen]
    old, new = Scorer(current).pooled(fair) or {}, scorer.pooled(fair) or {}
    return Comparison(
        current=model_name(current),
        photos=len(fair),
        current_iou=old.get("iou"),
        new_iou=new.get("iou"),
        promoted=(new.get("iou") or 0) > (old.get("iou") or 0),
    )
