"""The whole check. For scikit-learn, a new finding of any kind fails, and so does a known one that has gone."""

import os

import pytest
from packaging.version import Version

from metriccheck.environments import minor_releases
from metriccheck.report import DEFAULT_FAIL_ON
from metriccheck.views.baseline import describe_replay
from metriccheck.views.changes_text import describe_change
from metriccheck.views.text import describe


def test_the_release_is_the_one_asked_for(suite):
    wanted = os.environ.get("SKLEARN_VERSION") or pytest.skip("tox sets SKLEARN_VERSION")
    found = suite.versions["scikit-learn"]
    assert found == (minor_releases("scikit-learn", since=Version(found))[-1] if wanted == "latest" else wanted)


def test_it_has_no_new_finding(suite, implementation):
    new = implementation.review.failures("variant" if suite.name == "sklearn" else DEFAULT_FAIL_ON)
    assert not new, describe(new)


def test_its_baseline_still_holds(suite, implementation):
    if not suite.baseline_name:
        pytest.skip("no --baseline was given")
    gone = list(map(describe_replay, implementation.review.gone))
    changed = [describe_change(change) for change in implementation.review.changes if change.fails]
    assert not gone + changed, "\n\n".join(gone + changed)


def test_no_covered_function_is_lost(suite):
    if not suite.baseline_name:
        pytest.skip("no --baseline was given")
    changed = [describe_change(change) for change in suite.other_changes() if change.fails]
    assert not changed, "\n\n".join(changed)
