"""Run by a new environment's Python, 3.8 or newer: fails unless the named distributions import."""

import importlib.util
import sys
from importlib.metadata import files

#: Gone from newer environments, so their absence says that a release is too old for this one.
RETIRED = ("distutils", "imp", "pkg_resources")

if __name__ == "__main__":
    for distribution in sys.argv[1:]:
        packages = {file.parts[0] for file in files(distribution) or () if file.parts[1:] == ("__init__.py",)}
        for package in sorted(packages - {"test", "tests", "docs", "examples", "benchmarks"}):
            try:
                # The star reaches the subpackages, where a clash with a newer dependency tends to show.
                exec(f"from {package} import *" if package.isidentifier() else "", {})
            except ModuleNotFoundError as error:
                missing = (error.name or package).partition(".")[0]
                if missing in RETIRED or importlib.util.find_spec(missing):
                    raise
