"""The tests run beside the development tools, which would hide a missing dependency."""

import ast
import sys
import tomllib
from importlib.metadata import packages_distributions, requires
from pathlib import Path

from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

ROOT = Path(__file__).parents[1]


def plain_install():
    declared = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]["dependencies"]
    waiting, names = list(declared), set()
    while waiting:
        wanted = Requirement(waiting.pop())
        name = canonicalize_name(wanted.name)
        if name not in names and (not wanted.marker or wanted.marker.evaluate({"extra": ""})):
            names.add(name)
            waiting += requires(name) or []
    return names


def imported_modules():
    for path in (*ROOT.glob("core/**/*.py"), *ROOT.glob("apps/**/*.py")):
        for node in ast.walk(ast.parse(path.read_bytes())):
            if isinstance(node, ast.Import):
                yield from (alias.name.partition(".")[0] for alias in node.names)
            elif isinstance(node, ast.ImportFrom) and not node.level:
                yield node.module.partition(".")[0]


def test_a_plain_install_brings_everything_that_the_product_imports():
    installed, providers = plain_install(), packages_distributions()
    foreign = set(imported_modules()) - sys.stdlib_module_names - {"tonguelab", "tonguelab_apps"}
    missing = [
        module
        for module in foreign
        if installed.isdisjoint(map(canonicalize_name, providers.get(module, ())))
    ]
    assert missing == []
