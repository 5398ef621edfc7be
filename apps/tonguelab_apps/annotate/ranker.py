"""Keeps the queue in order of usefulness, working only while nobody waits for the processor."""

import threading
import time
from collections.abc import Hashable

from tonguelab.project import Project
from tonguelab.runs import list_runs
from tonguelab.team.progress import progress
from tonguelab.team.usefulness import POOL, rank_photos
from tonguelab_apps.server.run_summary import summarise

QUIET_SECONDS = 1.5


class Ranker:
    def __init__(self) -> None:
        self._last_use = time.monotonic()
        self._ranked: dict[Project, Hashable] = {}
        self._thread: threading.Thread | None = None

    def note_use(self) -> None:
        self._last_use = time.monotonic()

    def refresh(self, project: Project, label: str, models: Hashable) -> None:
        """Rank anew after an import, with a new model, or when much of the last round is done."""
        if self._thread and self._thread.is_alive():
            return
        counts = progress(project)
        state = (label, models, counts.photos, counts.done.get(label, 0) // (POOL // 6))
        if self._ranked.get(project) != state:
            self._ranked[project] = state
            self._thread = threading.Thread(
                target=lambda: rank_photos(project, label, pause=lambda: self._wait(project)),
                daemon=True,
            )
            self._thread.start()

    def _wait(self, project: Project) -> None:
        while time.monotonic() - self._last_use < QUIET_SECONDS or any(
            summarise(run).active for run in list_runs(project)
        ):
            time.sleep(QUIET_SECONDS / 3)
