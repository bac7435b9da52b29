import os
import subprocess
import sys
from collections import defaultdict

import pytest
from hypothesis import HealthCheck, settings

settings.register_profile(
    "seeded",
    derandomize=True,
    deadline=None,
    database=None,
    max_examples=60,
    suppress_health_check=list(HealthCheck),
)
settings.register_profile("thorough", settings.get_profile("seeded"), max_examples=1000)
settings.load_profile(os.environ.get("HYPOTHESIS_PROFILE", "seeded"))


#: A slow test with more cases than this has only one in so many run on every change.
LONG_LIST, ONE_IN = 4, 4


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    """Marks the other cases `thorough`, so that CI stays within its half hour."""
    cases = defaultdict(list)
    for item in items:
        if item.get_closest_marker("slow") or item.get_closest_marker("releases"):
            cases[item.path, item.originalname].append(item)
    for own in cases.values():
        for index, item in enumerate(own if len(own) > LONG_LIST else ()):
            if index % ONE_IN:
                item.add_marker(pytest.mark.thorough)


@pytest.fixture
def cli(tmp_path):
    """Runs the real command in a scratch folder."""

    def run(*arguments, timeout=170):
        command = [sys.executable, "-m", "metriccheck", *map(str, arguments)]
        return subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, timeout=timeout)

    return run
