"""What the JSON files of a run hold."""

from typing import Any, Literal

from pydantic import BaseModel, ConfigDict

from tonguelab.labels import CRACK

State = Literal["preparing", "training", "scoring", "done", "cancelled", "failed"]


class Record(BaseModel):
    model_config = ConfigDict(frozen=True)


class TrainRequest(Record):
    label: str = CRACK
    model: str = "fast"
    name: str | None = None
    minutes: float | None = None  # without it, the recipe's own schedule
    whole_photo: bool = False
    from_scratch: bool = False
    use_starter: bool = True  # False starts from the ImageNet encoder even if there is a starter
    promote: bool = False  # become the current model only by beating it on validation photos

    @property
    def sees_crop(self) -> bool:
        # Other labels may lie outside the tongue, or on photos without one.
        return self.label == CRACK and not self.whole_photo


class RunSettings(Record):
    request: TrainRequest
    created_at: float
    # The rest is filled in as training settles it.
    size: int = 0  # the side of the network's square input
    threshold: float = 0.5
    shortest: float = 0.0  # of the input's side; shorter pieces are left out of the mask
    # For an outline model that knows tongues of any size and photos without one: it searches the
    # photo, and reports only what it is this sure of.
    least_confidence: float | None = None
    least_strength: float = 0.0  # the median logit that it needs of a find that is small
    classes: dict[str, tuple[str, ...]] = {}  # of an attribute model, in the order of its outputs
    blend: dict[str, tuple[float, float]] = {}  # by attribute: the encoder's say, and colour's
    recipe: dict[str, Any] = {}
    starting_weights: str = ""
    outline_model: str | None = None
    device: str = ""


class Status(Record):
    state: State = "preparing"
    message: str = ""
    progress: float = 0.0  # of the present state, from 0 to 1
    seconds_left: float | None = None

    @property
    def active(self) -> bool:
        return self.state in ("preparing", "training", "scoring")


class Owner(Record):
    """The process that trains. Its start time tells it from a later one with the same id."""

    pid: int
    started_at: float
    dedicated: bool  # it does nothing else, so cancelling may end it


class CurvePoint(Record):
    step: int
    seconds: float
    train_loss: float
    learning_rate: float
    valid_loss: float | None = None
    valid_iou: float | None = None  # at the network's resolution


class PhotoScore(Record):
    photo: str
    revision: int
    scores: dict[str, float | None]


class Comparison(Record):
    """A new model against the one that was current, on validation photos that neither saw."""

    current: str | None
    photos: int = 0
    current_iou: float | None = None
    new_iou: float | None = None
    promoted: bool


class Results(Record):
    test: dict[str, float | None] | None = None  # pooled; None if there was no photo to score
    valid: dict[str, float | None] | None = None  # flattering: the model was chosen on these
    attributes: dict[str, dict[str, float | None]] = {}  # an attribute model has these for `test`
    counts: dict[str, int] = {}  # photos in train, valid and test
    notes: tuple[str, ...] = ()
    comparison: Comparison | None = None
