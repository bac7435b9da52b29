"""Run by a new environment's Python, 3.8 or newer: fails unless what the target needs of the distributions imports.

The arguments, each joined by commas, are the distributions' names, the modules that the target imports, and the
distributions to try whole if it imports none of their modules.
"""

from __future__ import annotations

import importlib
import importlib.util
import sys
from importlib.metadata import files

#: Gone from newer environments, so their absence says that a release is too old for this one.
RETIRED = ("distutils", "imp", "pkg_resources")
NOT_THE_LIBRARY = {"test", "tests", "docs", "examples", "benchmarks"}


def try_module(name: str) -> None:
    try:
        importlib.import_module(name)
    except ModuleNotFoundError as error:
        missing = error.name or name
        # A module that this release lacks, or an optional dependency, is for the check itself to report.
        if f"{name}.".startswith(f"{missing}."):
            return
        if missing.partition(".")[0] in RETIRED or importlib.util.find_spec(missing.partition(".")[0]):
            raise


if __name__ == "__main__":
    distributions, modules, whole = (argument.split(",") for argument in sys.argv[1:])
    for distribution in filter(None, distributions):
        packages = {file.parts[0] for file in files(distribution) or () if file.parts[1:] == ("__init__.py",)}
        needed = [module for module in modules if module.partition(".")[0] in packages]
        everything = sorted(filter(str.isidentifier, packages - NOT_THE_LIBRARY)) if distribution in whole else []
        for module in needed or everything:
            try_module(module)
