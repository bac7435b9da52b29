"""Tells apart metrics that go by one name, as `f1` stands for the F1 of labels, of words and of entities."""

from collections.abc import Callable

from .catalogue import METRICS, find, is_loose, meant_by
from .catalogue.naming import Certainty, Claim, claim_of
from .core.metric import Metric
from .judge.calibration import calibrated
from .judge.profile import Profile
from .judge.recognition import is_meant_as, where_it_departs
from .judge.runner import Runner
from .worker.reading.syntax import runs_of

type RunnerFor = Callable[[Metric], Runner]


def names_a_part(key: str, metric: Metric) -> bool:
    """As "recall" and "r" do in the result of ROUGE."""
    named = claim_of(key)
    return any(key == name[0] or (named is not None and named.metric.name == name) for name in metric.borrowed_names)


def has_parts_of_its_own(function_name: str, key: str) -> bool:
    """The "recall" of a function called `rouge_w` is no recall of labels, though its metric is no known one."""
    mentioned = (find(run) if is_loose(run) else meant_by(run) for run in runs_of(function_name))
    return any(metric and names_a_part(key, metric) for metric in mentioned)


def claim_by_values(runner_for: RunnerFor, claim: Claim) -> Claim:
    """The claim, or one for another metric of that name which the subject's values favour."""
    other = _lender(runner_for, claim.metric) or _borrower(runner_for, claim.metric)
    return Claim(other, Certainty.AMBIGUOUS) if other else claim


def _profiles(runner_for: RunnerFor, metric: Metric) -> list[Profile]:
    return calibrated(runner_for(metric), metric)


def _lender(runner_for: RunnerFor, named: Metric) -> Metric | None:
    """A function called `exact_match` that gives the accuracy of labels is held to that."""
    if not named.borrowed_names:
        return None
    lender = METRICS[named.borrowed_names[0]]
    is_right = any(profile.matches for profile in _profiles(runner_for, lender))
    return lender if is_right and is_meant_as(runner_for(lender), lender) else None


def _borrower(runner_for: RunnerFor, named: Metric) -> Metric | None:
    """If the subject takes the named metric's input too, only right values show that it is another."""
    borrowers = [metric for metric in METRICS.values() if named.name in metric.borrowed_names]
    as_named = _profiles(runner_for, named) if borrowers else []
    if any(profile.matches for profile in as_named):
        return None
    matching = [one for metric in borrowers for one in _profiles(runner_for, metric) if one.matches]
    if any(profile.answers for profile in as_named):
        return next((one.metric for one in matching if not where_it_departs(runner_for(one.metric), one)), None)
    likeliest_first = dict.fromkeys([*(one.metric for one in matching), *borrowers])
    return next((metric for metric in likeliest_first if is_meant_as(runner_for(metric), metric)), None)
