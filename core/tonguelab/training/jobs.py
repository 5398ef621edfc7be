"""Training in the background. `tonguelab.runs` follows and cancels it; neither imports torch."""

import math
import subprocess
import sys
import threading

from tonguelab.errors import TongueLabError
from tonguelab.labels import ATTRIBUTES, TONGUE
from tonguelab.models.registry import architecture
from tonguelab.project import Project
from tonguelab.runs import Run, TrainRequest, create_run, current_model
from tonguelab.training.selection import select_photos

# On Windows, closing the server's console must not end the training.
_CREATION_FLAGS = getattr(subprocess, "CREATE_NO_WINDOW", 0)


def start(project: Project, request: TrainRequest) -> str:
    """Train in a process of its own, which outlives this one. Returns the run's name at once."""
    run = accept(project, request)
    with (run.path / "log.txt").open("wb") as log:
        process = subprocess.Popen(
            [sys.executable, "-P", "-m", "tonguelab.training.worker", str(run.path)],
            stdin=subprocess.DEVNULL,
            stdout=log,
            stderr=log,
            start_new_session=True,
            creationflags=_CREATION_FLAGS,
        )
    run.hand_to(process.pid, dedicated=True)
    threading.Thread(target=process.wait, daemon=True).start()  # leaves no zombie
    return run.name


def accept(project: Project, request: TrainRequest) -> Run:
    """Check what can be checked at once, and make the run's folder."""
    architecture(request.model)
    if request.label == ATTRIBUTES and (request.model != "fast" or request.whole_photo):
        raise TongueLabError("Attributes are learned by the model 'fast', on the tongue's crop.")
    if request.minutes is not None and not 0 < request.minutes < math.inf:
        raise TongueLabError("The minutes must be a number above 0.")
    photos, _ = select_photos(project, request.label, frozenset())
    outlined = any(photo.shape_counts.get(TONGUE) for photo in photos["train"])
    if request.sees_crop and not outlined and not current_model(project, TONGUE):
        raise TongueLabError(
            "A crack model sees the tongue's crop, and there is no labelled outline and no outline "
            "model. Label the tongue, or train with --whole-photo, which needs none."
        )
    return create_run(project, request)
