"""Rebuild the starter attribute model: `python weights/build/attributes.py [DATA]`."""

import argparse
import tempfile
from dataclasses import replace
from pathlib import Path

from attributes_data import make_project

from tonguelab.labels import ATTRIBUTES
from tonguelab.runs import TrainRequest, make_starter
from tonguelab.training.recipes import ATTRIBUTE_RECIPE
from tonguelab.training.trainer import train

REQUEST = TrainRequest(label=ATTRIBUTES, use_starter=False)
RECIPE = replace(ATTRIBUTE_RECIPE, balanced=True, gpu_batch=16, steps=1078)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", nargs="?", type=Path, default=Path("../shared/data"))
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        project = make_project(Path(folder), parser.parse_args().data)
        print(make_starter(train(project, REQUEST, recipe=RECIPE)).path)


if __name__ == "__main__":
    main()
