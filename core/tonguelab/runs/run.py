"""One run's folder. A starter model is a folder of the same form."""

import json
import shutil
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Self, TypeVar

import psutil
from pydantic import TypeAdapter, ValidationError
from pydantic_core import to_json

from tonguelab.errors import NotFound, TongueLabError, describe_invalid
from tonguelab.files import write_atomically
from tonguelab.runs.records import CurvePoint, Owner, PhotoScore, Results, RunSettings, Status

T = TypeVar("T")

WEIGHTS, GRAPH = "weights.safetensors", "model.onnx"
_MODEL_FILES = (WEIGHTS, GRAPH, "settings.json", "trained_on.json")
_CLOCK_SLACK_SECONDS = 5  # a process's start time moves when the clock is set


@dataclass(frozen=True)
class Run:
    """Every property reads the disk anew, so it follows a run that is still training."""

    path: Path

    @classmethod
    def finished(cls, source: "str | Path | Run") -> "Run":
        """The model in a folder, checked to be usable."""
        run = source if isinstance(source, Run) else cls(Path(source).resolve())
        if not (run.path / "settings.json").is_file():
            raise NotFound(f"{run.path} is not a model. Give a folder such as PROJECT/runs/RUN.")
        if (state := run.status.state) != "done":
            raise TongueLabError(f"The run {run.name} has no model: its state is '{state}'.")
        return run

    @property
    def name(self) -> str:
        return self.path.name

    @property
    def settings(self) -> RunSettings:
        if found := self._read("settings", RunSettings):
            return found
        raise NotFound(f"There is no run at {self.path}.")

    @property
    def label(self) -> str:
        return self.settings.request.label

    @property
    def status(self) -> Status:
        alive = self._process() is not None  # asked first: it may finish between the two reads
        status = self._read("status", Status) or Status()
        if alive or not status.active:
            return status
        if self.cancel_requested:
            return Status(state="cancelled")
        return Status(
            state="failed",
            message="The training process ended unexpectedly. It may have run out of memory.",
        )

    @property
    def curves(self) -> list[CurvePoint]:
        path = self.path / "curves.jsonl"
        lines = path.read_bytes().split(b"\n") if path.exists() else []
        return [CurvePoint.model_validate_json(line) for line in lines[:-1]]  # whole lines only

    @property
    def results(self) -> Results:
        return self._read("scores", Results) or Results()

    @property
    def photo_scores(self) -> list[PhotoScore]:
        return self._read("photo_scores", list[PhotoScore]) or []

    @property
    def split(self) -> dict[str, list[dict[str, Any]]]:
        """For each part, its photos' `photo`, `sha256` and label `revision`."""
        return self._read("split", dict[str, list[dict[str, Any]]]) or {}

    @property
    def trained_on(self) -> frozenset[str]:
        """Hashes of the photos that this model and its starting weights learned from."""
        return self._read("trained_on", frozenset[str]) or frozenset()

    @property
    def outline(self) -> Self | None:
        """A copy of the outline model that it was scored with, unless that was the starter."""
        folder = self.path / "outline"
        return type(self)(folder) if folder.is_dir() else None

    @property
    def cancel_requested(self) -> bool:
        return (self.path / "cancel").exists()

    def prediction_path(self, photo_name: str) -> Path:
        """A test photo's predicted mask: a PNG of 0 and 255 at the photo's size."""
        return self.path / "predictions" / f"{Path(photo_name).stem}.png"

    def cancel(self) -> None:
        if not self.status.active:
            return
        (self.path / "cancel").touch()
        owner, process = self._read("owner", Owner), self._process()
        if owner and process and owner.dedicated:
            with suppress(psutil.NoSuchProcess):
                for each in (process, *process.children(recursive=True)):
                    each.terminate()

    def hand_to(self, pid: int, *, dedicated: bool) -> None:
        started_at = psutil.Process(pid).create_time()
        self.write("owner", Owner(pid=pid, started_at=started_at, dedicated=dedicated))

    def write(self, name: str, content: object) -> None:
        write_atomically(self.path / f"{name}.json", to_json(content, indent=1))

    def change_settings(self, **fields: Any) -> None:
        self.write("settings", self.settings.model_copy(update=fields))

    def add_to_curves(self, point: CurvePoint) -> None:
        with (self.path / "curves.jsonl").open("ab") as file:
            file.write(json.dumps(point.model_dump()).encode() + b"\n")

    def copy_model(self, folder: Path) -> "Run":
        """Copy what it takes to use the model, and nothing that names or shows a photo."""
        folder.mkdir(parents=True, exist_ok=True)
        for name in _MODEL_FILES:
            shutil.copyfile(self.path / name, folder / name)
        copy = Run(folder)
        copy.write("scores", self.results.model_copy(update={"notes": (), "comparison": None}))
        copy.write("status", Status(state="done", progress=1))
        return copy

    def _process(self) -> psutil.Process | None:
        if owner := self._read("owner", Owner):
            with suppress(psutil.Error):
                process = psutil.Process(owner.pid)
                same = abs(process.create_time() - owner.started_at) < _CLOCK_SLACK_SECONDS
                if same and process.status() != psutil.STATUS_ZOMBIE:
                    return process
        return None

    def _read(self, name: str, kind: type[T]) -> T | None:
        path = self.path / f"{name}.json"
        try:
            return TypeAdapter(kind).validate_json(path.read_bytes())
        except FileNotFoundError:
            return None
        except ValidationError as error:
            cause = describe_invalid(error.errors())
            raise TongueLabError(f"{path} is damaged: {cause}") from error
