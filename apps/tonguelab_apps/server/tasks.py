"""Imports and exports run in the background while the page asks how far they are."""

import logging
import threading
import uuid
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

from tonguelab.errors import TongueLabError
from tonguelab_apps.text import text


@dataclass
class Task:
    id: str = field(default_factory=lambda: uuid.uuid4().hex)
    done: int = 0
    total: int = 0
    finished: bool = False
    result: Any = None
    error: str | None = None

    def report_progress(self, done: int, total: int) -> None:
        self.done, self.total = done, total

    def start(self, work: Callable[["Task"], Any]) -> None:
        threading.Thread(target=self._run, args=[work], daemon=True).start()

    def _run(self, work: Callable[["Task"], Any]) -> None:
        try:
            self.result = work(self)
        except (TongueLabError, OSError) as error:
            self.error = str(error)
        except Exception:
            logging.exception("A background task failed")
            self.error = text("common.unexpected")
        finally:
            self.finished = True
