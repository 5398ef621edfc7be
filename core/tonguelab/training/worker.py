"""The process that `jobs.start` launches."""

import sys
from pathlib import Path

import psutil

from tonguelab.project import Project
from tonguelab.runs import Run
from tonguelab.training.progress import Progress


def main(folder: Path) -> None:
    # Before torch starts its threads, which inherit the priority.
    psutil.Process().nice(getattr(psutil, "BELOW_NORMAL_PRIORITY_CLASS", 19))
    from tonguelab.training.trainer import carry_out

    carry_out(Project(folder.parents[1]), Progress(Run(folder)))


if __name__ == "__main__":
    main(Path(sys.argv[1]))
