"""SAM for a server: loads in the background and answers clicks from any thread."""

import logging
import threading
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal

import numpy as np

from tonguelab.arrays import Point, Rgb
from tonguelab.assist.sam.encoder import BackgroundEncoder
from tonguelab.assist.sam.geometry import Box, Crop, Framing, Prompts
from tonguelab.assist.sam.masks import tidy, to_patch
from tonguelab.assist.vectorize import mask_to_shapes
from tonguelab.errors import TongueLabError
from tonguelab.raster import Patch
from tonguelab.shapes import Shape

if TYPE_CHECKING:
    from tonguelab.assist.sam.backends import Backend

DEFAULT_MODEL = "facebook/sam2.1-hiera-tiny"

_PIXELS_PER_CELL = 4


@dataclass(frozen=True)
class SamStatus:
    state: Literal["idle", "downloading", "loading", "ready", "unavailable"]
    progress: float = 0  # the share of the weights' bytes that is on this machine
    reason: str = ""  # why SAM cannot answer; empty when it is ready


class SamAssistant:
    """`model` is a name on the hub, a folder with such a model, or a segment-anything checkpoint.

    A `key` names a photo's pixels, and `load` supplies them; it is called on another thread.
    """

    def __init__(self, model: str = DEFAULT_MODEL) -> None:
        self.model = model
        self._status = SamStatus("idle", reason="SAM has not been started.")
        self._starting = threading.Lock()
        self._backend: Backend | None = None
        self._encoder = BackgroundEncoder()

    def start(self) -> None:
        """Download and load in the background. After a failure, another call tries again."""
        with self._starting:
            if self._status.state in ("idle", "unavailable"):
                self._status = SamStatus("loading", reason="SAM is loading.")
                self._in_background(self._download, daemon=True)

    def status(self) -> SamStatus:
        return self._status

    def prepare(
        self, key: str, load: Callable[[], Rgb], view: Box | None = None, urgent: bool = False
    ) -> None:
        """Encode a view of a photo (None for all of it) in the background, once SAM is ready."""
        self._encoder.prepare(key, load, Framing.of(view), urgent)

    def segment(
        self,
        key: str,
        load: Callable[[], Rgb],
        *,
        points: Sequence[Point] = (),
        positive: Sequence[bool] = (),
        box: Box | None = None,
        view: Box | None = None,
    ) -> Patch:
        """The object that the clicks and the box point at. All coordinates are photo pixels."""
        return to_patch(*self._answer(key, load, Prompts.checked(points, positive, box), view))

    def shapes(
        self, key: str, load: Callable[[], Rgb], prompts: Prompts, view: Box | None, **keys: Any
    ) -> list[Shape]:
        """Like `segment`, as editable shapes with these `keys`, of which `label` is needed."""
        logits, (left, top, right, bottom) = self._answer(key, load, prompts, view)
        # Outlining a large photo's every pixel takes long, and finds no detail that SAM lacks.
        scale = max(1, max(right - left, bottom - top) // (_PIXELS_PER_CELL * max(logits.shape)))
        size = max(1, round((right - left) / scale)), max(1, round((bottom - top) / scale))
        patch = to_patch(logits, (0, 0, *size))
        left, top = left + patch.left * scale, top + patch.top * scale
        return mask_to_shapes(patch.pixels, left=left, top=top, scale=scale, **keys)

    def _answer(
        self, key: str, load: Callable[[], Rgb], prompts: Prompts, view: Box | None
    ) -> tuple[np.ndarray, Crop]:
        status = self._status
        if status.state != "ready" or self._backend is None:
            raise TongueLabError(status.reason)
        encoding = self._encoder.get(key, load, Framing.of(view, prompts))
        prompts = prompts.within(encoding.crop)
        with self._encoder.paused():
            logits = self._backend.predict(encoding.embedding, prompts)
            return tidy(logits, prompts), encoding.crop

    def _in_background(self, step: Callable[[], None], *, daemon: bool) -> None:
        def attempt() -> None:
            try:
                step()
            except TongueLabError as error:
                self._status = SamStatus("unavailable", reason=str(error))
            except Exception as error:  # the page must not show "loading" for ever
                if threading.main_thread().is_alive():  # loading fails when Python exits
                    logging.getLogger(__name__).exception("Loading %s failed", self.model)
                reason = f"{self.model} did not load: {error}"
                self._status = SamStatus("unavailable", reason=reason)

        threading.Thread(target=attempt, name="sam-loader", daemon=daemon).start()

    def _download(self) -> None:
        from tonguelab.assist.sam.download import model_folder

        def report(progress: float) -> None:
            self._status = SamStatus("downloading", progress, "SAM is still downloading.")

        path = Path(self.model).expanduser()
        if not path.exists():
            if path.suffix.lower() in (".pth", ".pt"):
                raise TongueLabError(f"The SAM checkpoint {path} does not exist.")
            path = model_folder(self.model, report)
        self._status = SamStatus("loading", 1, "SAM is loading.")
        # Python may exit during a download, but it aborts if a thread is inside torch.
        self._in_background(lambda: self._load(path), daemon=False)

    def _load(self, path: Path) -> None:
        from tonguelab.assist.sam.backends import load_checkpoint, load_pretrained

        self._backend = load_checkpoint(path) if path.is_file() else load_pretrained(path)
        self._backend.call_between_layers(self._encoder.give_way)
        self._encoder.start(self._backend.encode)
        self._status = SamStatus("ready", 1)
