"""What the suite's tests are given: the target's metrics and forests, with the few verbs that the tests use."""

from dataclasses import dataclass, replace
from functools import cached_property

import hypothesis
import numpy as np
import pytest
from hypothesis import strategies as st

import metricfixtures
from metriccheck import catalogue
from metriccheck.baseline import Baseline, read_baseline, review_job
from metriccheck.baseline.audit import unreviewed_changes
from metriccheck.baseline.coverage import functions_in, required_of
from metriccheck.cli.opening import opener
from metriccheck.cli.options import DEFAULT_TIMEOUT
from metriccheck.core.case import Case
from metriccheck.core.scenarios import Scenario, Tier, Trigger
from metriccheck.engine import Job, MetricJob, ModelJob, survey
from metriccheck.forests.designs import Design
from metriccheck.forests.facts import Fact
from metriccheck.forests.judge import task_of
from metriccheck.forests.trials import ForestProfile, Model
from metriccheck.formulas import declared_in
from metriccheck.judge import Plan, laws
from metriccheck.judge.calibration import calibrated
from metriccheck.judge.metric import main_profile
from metriccheck.judge.runner import Runner
from metriccheck.judge.snippets import call_and_snippet
from metriccheck.report import LawStatus
from metriccheck.views.text import describe
from metricref import r2_score

SEEDED = hypothesis.settings(
    max_examples=30,
    derandomize=True,
    database=None,
    deadline=None,
    suppress_health_check=list(hypothesis.HealthCheck),
)


def examples(domain, law):
    """The law with one of its amounts, and a case to try it on."""
    # One draw a row is three times quicker than three.
    row = st.binary(min_size=6, max_size=6).map(lambda raw: tuple(raw[i] % 4 * 256 + raw[i + 1] for i in (0, 2, 4)))
    cases = st.lists(row, min_size=3, max_size=10).map(domain.from_integers)
    return st.tuples(st.sampled_from([replace(law, amounts=[amount]) for amount in law.amounts]), cases)


class Suite:
    def __init__(self, name, baseline, model, python, requirements):
        names = [model] if model else []
        self.name, self.baseline_name = name, baseline or ("known:scikit-learn" if name == "sklearn" else None)
        self.baseline = read_baseline(self.baseline_name) if self.baseline_name else Baseline()
        catalogue.add(declared_in(name))
        open_target, _ = opener(name, None, python, requirements, DEFAULT_TIMEOUT, model=model)
        self.target = open_target(also=functions_in(required_of(self.baseline, name, names, {})))
        self._listing = survey(self.target, names)
        if not self._listing.jobs:
            raise self._listing.nothing_to_check(self.target, names)
        self.versions = self.target.contents().versions
        self._covered = required_of(self.baseline, name, names, self.versions)
        self.untested = self._listing.skipped
        self.metrics = [Metric(self, job) for job in self._listing.jobs if isinstance(job, MetricJob)]
        self.forests = [Forest(self, job) for job in self._listing.jobs if isinstance(job, ModelJob)]

    def other_changes(self):
        """Of functions that the baseline covers, and that are no longer checked as they were."""
        return unreviewed_changes(self.target, self._listing, self._covered)


@dataclass(eq=False)
class Implementation:
    suite: Suite
    job: Job

    def __str__(self):
        subject = self.job.subject.name
        return subject if subject == self.job.name else f"{subject}-{self.job.name}"

    @cached_property
    def review(self):
        """Its whole check, set against the baseline. The tests of its laws share it."""
        return review_job(
            self.suite.target,
            self.job,
            Plan(limits=self.suite.name == "sklearn"),
            self.suite.baseline,
            self.suite.versions,
        )


class Metric(Implementation):
    @cached_property
    def _runner(self):
        return Runner(self.suite.target, self.job.subject)

    @cached_property
    def _profile(self):
        """The conventions and the precision that the implementation follows."""
        return main_profile(self._runner, calibrated(self._runner, self.job.metric))

    def assert_keeps(self, law_id, amounts=None):
        """Hypothesis searches for a case that breaks the law, and shrinks it."""
        __tracebackhide__ = True
        (law,) = (law for law in self.job.metric.laws if law.id == law_id)
        law, statuses = replace(law, amounts=amounts or law.amounts), set()

        @SEEDED
        @hypothesis.given(examples(self._profile.domain, law))
        def holds(example):
            __tracebackhide__ = True
            evidence = laws.observe(self._runner, self._profile, example[0], example[1:])
            statuses.add(evidence.laws[law.id])
            if evidence.laws[law.id] is LawStatus.BROKEN:
                raise AssertionError("\n".join([law.statement, *map(self._shown, evidence.observations)]))

        holds()
        self._require_held(statuses)

    def assert_kept_in_its_check(self, law_id):
        __tracebackhide__ = True
        status = self.review.result.laws.get(law_id)
        if status == LawStatus.BROKEN:
            new = self.review.failures("fragile")
            if not new:
                pytest.xfail(f"{self.suite.baseline_name} accepts that it breaks this law")
            (law,) = (law for law in self.job.metric.laws if law.id == law_id)
            raise AssertionError(f"{law.statement}\n\n{describe(new)}")
        self._require_held({status})

    def assert_matches_fixture(self, fixture_id):
        __tracebackhide__ = True
        (fixture,) = (one for one in metricfixtures.cases(self.job.name) if one["id"] == fixture_id)
        cases = [Case.from_json(fixture)]
        scenario = Scenario(fixture_id, Trigger(fixture["trigger"]), "", lambda _: cases, Tier[fixture["tier"].upper()])
        (seen,) = self._runner.observe(self._profile, scenario, cases)
        if seen.failed:
            raise AssertionError(f"{fixture['reason']}\n{self._shown(seen)}")
        if not seen.passed:
            pytest.skip(f"the case is {seen.status.name.lower()}")

    def _require_held(self, statuses):
        if LawStatus.WAIVED in statuses:
            pytest.xfail(f"its conventions set this law aside: {self._profile.settings}")
        if LawStatus.HELD not in statuses:
            pytest.skip("no case could test this law")

    def _shown(self, seen):
        call, _ = call_and_snippet(self.job.subject, seen.sent)
        return f"  {call}\n  gave {seen.outcome.answer}; the exact value is {seen.expectation.value}"


class Forest(Implementation):
    @cached_property
    def is_regressor(self):
        return task_of(self.suite.target, self.job.subject) is Fact.REGRESSOR

    def scores(self, split, trees, seed):
        """The forest's R², or how many test rows it gets right, and the same for its trees, if it shows them."""
        X, y, X_test, y_test = split
        trial = Design(X.tolist(), y.tolist(), X_test.tolist()).trial(trees, seed, observe=["members"])
        (reply,) = Model(self.suite.target, ForestProfile(self.job.subject, seed)).run([trial])
        members = reply.get("members", {}).get("votes", [])
        score = r2_score if self.is_regressor else lambda truth, labels: np.sum(labels == truth)
        return score(y_test, reply["labels"]), [score(y_test, answers) for answers in members]


def for_each(argument, values_of):
    """Runs a test once for each of the values that `values_of` gives for an implementation."""

    def mark(test):
        test.for_each = argument, values_of
        return test

    return mark
