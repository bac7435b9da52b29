"""`pytest conformance/suite --target my_metrics.py` runs these tests on any code. The default is scikit-learn."""

import sys
from pathlib import Path

import pytest

from metriccheck import UsageError

# pytest's importlib mode, which the project uses, leaves a test's own folder off the path.
sys.path.insert(0, str(Path(__file__).parent))
from implementations import Suite

SUITE = pytest.StashKey[Suite]()
#: A test that takes one of these arguments runs once for each implementation of that metric.
METRICS = ("r2", "mape")


def pytest_addoption(parser):
    parser.addoption("--target", default="sklearn", help="What to test, as for `metriccheck check`.")
    parser.addoption("--baseline", help="Findings that are accepted. For scikit-learn, its known ones.")
    parser.addoption("--python", help="Run the target with this Python.")
    parser.addoption("--with", action="append", help="Run the target in an environment built with this requirement.")
    parser.addoption(
        "--model", choices=("random_patches", "forest"), help="Test the target's forests, not its metrics."
    )


def suite_of(config):
    return config.stash[SUITE]


def pytest_collection(session):
    config = session.config
    try:
        config.stash[SUITE] = Suite(*map(config.getoption, ("--target", "--baseline", "--model", "--python", "--with")))
    except UsageError as error:
        raise pytest.UsageError(str(error)) from None
    config.add_cleanup(suite_of(config).target.close)


@pytest.fixture
def suite(request):
    return suite_of(request.config)


def pytest_generate_tests(metafunc):
    suite = suite_of(metafunc.config)
    groups = {name: [one for one in suite.metrics if one.job.name == name] for name in METRICS}
    groups |= {"metric": suite.metrics, "forest": suite.forests, "implementation": suite.metrics + suite.forests}
    for argument in groups.keys() & set(metafunc.fixturenames):
        absent = [pytest.param(None, id="absent", marks=pytest.mark.skip(reason=f"the target has no {argument}"))]
        cases = getattr(metafunc.function, "for_each", None)
        if cases:
            name, values_of = cases
            pairs = [
                pytest.param(one, value, id=f"{one}-{value}") for one in groups[argument] for value in values_of(one)
            ]
            metafunc.parametrize((argument, name), pairs)
        else:
            metafunc.parametrize(argument, groups[argument] or absent, ids=str)


def pytest_terminal_summary(terminalreporter, config):
    if SUITE in config.stash:
        for name, reason in config.stash[SUITE].untested.items():
            terminalreporter.write_line(f"not tested: {name}: {reason}")
