"""The models that ship with the product, one folder for each label."""

from pathlib import Path

from tonguelab.files import safe_name
from tonguelab.runs.run import Run

_PACKAGE = Path(__file__).parents[1]
# Inside the package in a wheel, and at the root of a checkout.
FOLDER = (
    _PACKAGE / "weights" if (_PACKAGE / "weights").is_dir() else _PACKAGE.parents[1] / "weights"
)


def starter(label: str) -> Run | None:
    run = Run(FOLDER / safe_name(label))
    return run if (run.path / "settings.json").is_file() and run.label == label else None


def model_name(run: Run) -> str:
    """What to call a model in shapes and reports."""
    return f"starter-{run.name}" if run.path.parent == FOLDER else run.name


def make_starter(run: Run, folder: Path | None = None) -> Run:
    """Make a finished run the starter for its label, or write it to `folder` in that form."""
    return Run.finished(run).copy_model(folder or FOLDER / safe_name(run.label))
