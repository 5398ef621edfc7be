"""Fetch a model's files once. After that nothing is contacted."""

import io
from collections.abc import Callable
from pathlib import Path
from typing import Any

import huggingface_hub as hub
from huggingface_hub.errors import HfHubHTTPError
from tqdm.auto import tqdm

from tonguelab.errors import TongueLabError

_CONFIG, _WEIGHTS = "config.json", "model.safetensors"


def model_folder(repository: str, report: Callable[[float], None]) -> Path:
    """The cached folder of a hub model. `report` hears the share downloaded, if any is needed."""
    config, weights = (hub.try_to_load_from_cache(repository, name) for name in (_CONFIG, _WEIGHTS))
    if isinstance(config, str) and isinstance(weights, str):
        return Path(weights).parent

    report(0)
    hub.constants.HF_HUB_DISABLE_TELEMETRY = True
    _check_hub(repository)
    try:
        _fetch(repository, _CONFIG, lambda _: None)
        return _fetch(repository, _WEIGHTS, report).parent
    except Exception as error:  # the hub's HTTP client, and so its errors, vary by release
        raise TongueLabError(f"The download of {repository} stopped: {error}") from error


def _check_hub(repository: str) -> None:
    """A download would retry many times before it admitted that there is no network."""
    try:
        hub.get_hf_file_metadata(hub.hf_hub_url(repository, _WEIGHTS))
    except HfHubHTTPError as error:
        raise TongueLabError(
            f"The model hub did not supply {repository} (HTTP {error.response.status_code}). "
            "Check the model's name."
        ) from error
    except Exception as error:
        raise TongueLabError(
            f"SAM needs the network once, to download {repository}, "
            f"and the model hub cannot be reached ({error})."
        ) from error


def _fetch(repository: str, name: str, report: Callable[[float], None]) -> Path:
    class Progress(tqdm):
        def __init__(self, **options: Any) -> None:
            super().__init__(**options, file=io.StringIO())

        def update(self, n: float | None = 1) -> None:
            super().update(n)
            report(min(self.n / self.total, 1) if self.total else 0)

        def update_transfer(self, n: float) -> None:
            """Defining this stops the hub from opening a second bar, for compressed bytes."""

        def set_transfer_postfix_str(self, text: str, refresh: bool) -> None:
            """The hub calls this on a bar that has `update_transfer`."""

    return Path(hub.hf_hub_download(repository, name, tqdm_class=Progress))
