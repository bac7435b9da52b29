"""The whole examination of one forest: which checks run, in what order, and what each needs first."""

import re
from collections.abc import Callable
from typing import NamedTuple

from ..core.case import Settings
from ..core.outcome import Reply
from ..core.scenarios import Trigger
from ..errors import UsageError
from ..judge.evidence import Evidence
from ..report import Result, Verdict
from ..targets import Subject, Target
from ..worker.failures import exception_in
from ..worker.models import REGRESSION
from . import (
    caps,
    designs,
    extras,
    features,
    independence,
    labels,
    learning,
    means,
    members,
    rows,
    splits,
    state,
    targets,
    votes,
)
from .facts import Fact
from .statistics import RATE
from .trials import ForestProfile, Halt, Model, Unanswered

#: The conventions that can be pinned, and their values. The first is the textbook's.
PINS = {"vote": ("hard", "soft")}
_NEEDS_PANDAS = re.compile(r"'numpy.ndarray' object has no attribute '(columns|index|i?loc|name|to_numpy|values)'")


class Check(NamedTuple):
    name: str
    run: Callable[[Model], None]
    needs: tuple[Fact, ...] = ()
    trigger: Trigger = Trigger.ORDINARY
    #: It runs only if the model's signature has this option.
    option: str | None = None
    #: Whether its data is so odd that the model may refuse it.
    unusual: bool = False
    #: Whether its data is so large that a slow model may run out of time.
    large: bool = False
    #: How many statistical tests it may make, each at the rate statistics.RATE.
    tests: int = 0


_CLASSIFIER, _REGRESSOR = Fact.CLASSIFIER, Fact.REGRESSOR
_SEEDED_TREE = (Fact.ONE_TREE_WORKS, Fact.FOLLOWS_ITS_SEED)
_FIRST_CHECK = Check("learning", learning.learns)
CHECKS = (
    Check("a constant target", means.keeps_a_constant, (_REGRESSOR,), unusual=True),
    _FIRST_CHECK,
    Check("separate instances", state.stands_alone, trigger=Trigger.STATE),
    Check("one tree", learning.one_tree_learns),
    Check("columns", learning.keeps_columns),
    Check("equal rows", learning.stops_at_equal_rows, trigger=Trigger.TIES),
    Check("pure leaves", means.has_exact_leaves, (_REGRESSOR,)),
    Check("the size of a one-tree forest", votes.one_tree_is_one, (Fact.ONE_TREE_WORKS,)),
    Check("a rare class", learning.survives_a_rare_class, (_CLASSIFIER,)),
    Check("repeatability", state.repeats, trigger=Trigger.STATE),
    Check("label renaming", labels.renames, (_CLASSIFIER,)),
    Check("a second fit", state.forgets, trigger=Trigger.STATE, unusual=True),
    Check("batches", learning.predicts_rows_apart, trigger=Trigger.BATCHING, unusual=True),
    Check("averaged labels", votes.never_averages, (_CLASSIFIER,)),
    Check("negative and fractional targets", targets.takes_any_number, (_REGRESSOR,), Trigger.SIGN),
    Check("integer targets", targets.takes_integers, (_REGRESSOR,), Trigger.DTYPE, unusual=True),
    Check("the targets' unit", targets.takes_any_unit, (_REGRESSOR,), Trigger.SCALE, unusual=True),
    Check("the targets' offset", targets.takes_any_offset, (_REGRESSOR,), Trigger.OFFSET, unusual=True),
    Check("leaf values", means.leaves_are_means, (_REGRESSOR, Fact.ONE_TREE_WORKS), unusual=True),
    Check("the bootstrap", rows.draws_a_bootstrap, _SEEDED_TREE, unusual=True, tests=3),
    Check("feature subsets", features.draws_features, _SEEDED_TREE, unusual=True, tests=1),
    Check("the choice of split", learning.splits_best, (_CLASSIFIER, Fact.STRICT, Fact.DRAWS_ONE_FEATURE_OF_THREE)),
    Check("the majority", votes.takes_the_majority, (_CLASSIFIER,), Trigger.TIES),
    Check("the mean of the trees", means.averages_its_trees, (_REGRESSOR, *_SEEDED_TREE), unusual=True, tests=1),
    Check("independence", independence.draws_independently, (_CLASSIFIER, *_SEEDED_TREE), unusual=True, tests=2),
    Check(
        "independence", independence.draws_features_independently, (_REGRESSOR, *_SEEDED_TREE), unusual=True, tests=1
    ),
    Check("hard or soft vote", votes.hard_or_soft, (Fact.TAKES_THE_MAJORITY, Fact.FOLLOWS_ITS_SEED), Trigger.TIES),
    Check(
        "the plurality",
        votes.takes_the_plurality,
        (Fact.TAKES_THE_MAJORITY, Fact.DRAWS_ONE_FEATURE_OF_THREE, Fact.NEVER_AVERAGES_LABELS),
        Trigger.TIES,
    ),
    Check(
        "ties between other labels",
        votes.breaks_ties_by_value,
        (Fact.STRICT, Fact.TAKES_THE_MAJORITY, Fact.DRAWS_ONE_FEATURE_OF_THREE, Fact.TAKES_ANY_LABELS),
        Trigger.TIES,
    ),
    Check("many trees", votes.counts_many_trees, (Fact.VOTES_HARD,), Trigger.SIZE, unusual=True),
    Check("probabilities", extras.gives_probabilities, (_CLASSIFIER,)),
    Check("weights", extras.follows_weights, option="sample_weight", trigger=Trigger.WEIGHTS, unusual=True),
    Check(
        "a tiny max_samples",
        extras.never_draws_nothing,
        (_CLASSIFIER,),
        Trigger.DEGENERATE,
        "max_samples",
        unusual=True,
    ),
    Check("the out-of-bag score", extras.scores_out_of_bag, option="oob_score", unusual=True),
    Check("class_weight", extras.weights_any_class, (_CLASSIFIER,), Trigger.DTYPE, "class_weight", unusual=True),
    Check("members' rows", members.exposes_its_rows, unusual=True),
    Check("members' votes", members.votes_as_its_members, (Fact.TAKES_THE_MAJORITY,)),
    Check("members' mean", members.averages_its_members, (Fact.AVERAGES_ITS_TREES,)),
    Check("the features' offset", learning.separates_offset_features, trigger=Trigger.OFFSET, unusual=True),
    Check("thresholds", splits.places_thresholds, (Fact.ONE_TREE_WORKS,), unusual=True),
    Check("the split criterion", splits.follows_a_criterion, _SEEDED_TREE, unusual=True, large=True, tests=1),
    Check("leaf size", caps.measures_leaves, (Fact.ONE_TREE_WORKS,), unusual=True),
    Check("depth", caps.measures_depth, (Fact.ONE_TREE_WORKS,), Trigger.SIZE, unusual=True, large=True),
    Check("a cap on the rows", caps.uses_many_rows, _SEEDED_TREE, Trigger.SIZE, unusual=True, large=True, tests=1),
    Check("a cap on the trees", caps.uses_many_trees, _SEEDED_TREE, Trigger.SIZE, unusual=True, large=True, tests=1),
)


def why_not_judged(target: Target, subject: Subject) -> str | None:
    """The checks are for a model that can be fitted here."""
    (reply,) = target.request("trial", subject, [learning.PLAIN.trial(1, 1)])
    if _NEEDS_PANDAS.search(reply.get("message", "")):
        return f"it needs pandas objects ({reply['message']}); wrap it in a class that takes NumPy arrays"
    return reply.get("blocked")


def task_of(target: Target, subject: Subject) -> Fact:
    """What its names say, or else whether it answers between two targets, in one leaf or as a mean of trees."""
    if subject.tasks:
        return _REGRESSOR if REGRESSION in subject.tasks else _CLASSIFIER
    one_leaf, noise = (d.relabelled([0.0, 1.0]) for d in (designs.unsplittable([0, 1] * 30), designs.noise()))
    replies = target.request("trial", subject, [one_leaf.trial(1, 1), noise.trial(6, 1)])
    predictions = [label for reply in replies for label in reply.get("labels", ())]
    return _REGRESSOR if any(isinstance(label, float) and label % 1 for label in predictions) else _CLASSIFIER


def judge_forest(target: Target, subject: Subject, seed: int = 0, pins: Settings | None = None) -> Result:
    """`subject.metric` says whether it is held to the random-patches algorithm, or may be any tree ensemble."""
    if pins and pins.get("vote", "hard") not in PINS["vote"]:
        raise UsageError(f"{pins['vote']!r} is no way to vote. Use vote=hard or vote=soft.")
    result = Result(target.name, str(subject.metric), subject.name)
    task = task_of(target, subject)
    profile = ForestProfile(
        subject, seed, frozenset([task, Fact.STRICT] if subject.metric == "random_patches" else [task])
    )
    other_task = _CLASSIFIER if task is _REGRESSOR else _REGRESSOR
    for check in (check for check in CHECKS if other_task not in check.needs):
        if not profile.facts.issuperset(check.needs) or check.option not in (None, *subject.options):
            if check.tests:
                result.left_out.append(f"{check.name}, which takes a one-tree forest that works and follows its seed")
            continue
        if check.tests:
            result.false_alarm_rates[check.name] = check.tests * RATE
        model = Model(target, profile, check.name)
        may_go_on = _run(model, check)
        profile = model.profile()
        model.evidence.record_in(result)
        if model.fits:
            result.cases += model.fits
            result.triggers[check.trigger.value] = result.triggers.get(check.trigger, 0) + model.fits
        if not may_go_on:
            result.left_out.append(f"every check after {check.name!r}, because that one failed")
            break
    result.conventions = dict(profile.choices)
    if pins is not None:
        result.findings = [finding for finding in result.findings if finding.kind is not Verdict.VARIANT]
        _hold_to_pins(Model(target, profile, "pinned conventions"), pins).record_in(result)
    return result


def _run(model: Model, check: Check) -> bool:
    """False if what it found would make nonsense of every later check."""
    try:
        check.run(model)
    except Halt:
        return False
    except Unanswered as failure:
        if failure.kind is Reply.UNSUPPORTED:
            model.evidence.left_out.append(f"{check.name}, because {failure.message}")
        elif model.found("equal-rows") and exception_in(failure.message) == RecursionError.__name__:
            model.evidence.left_out.append(f"{check.name}, whose data has equal rows with different labels")
        elif check.large and failure.kind is Reply.TIMEOUT:
            model.evidence.left_out.append(f"{check.name}, whose large data takes it too long")
        elif check.unusual and failure.kind is Reply.REFUSAL:
            model.evidence.left_out.append(f"{check.name}, whose data it refuses with {failure.message}")
        else:
            fault = "crashes" if check.unusual else "fails"
            model.report(fault, [failure.trial], f"in the check of {check.name}: {failure.message}", "predictions")
            return check is not _FIRST_CHECK and failure.kind is not Reply.TIMEOUT
    return True


def _hold_to_pins(model: Model, pins: Settings) -> Evidence:
    pinned, vote = pins.get("vote", PINS["vote"][0]), model.choices.get("vote")
    if vote and vote != pinned:
        # Two trees that disagree, of which the one that says 1 is surer.
        trials = designs.leaning(3, 1, False).trials(2, model.seeds(5))
        model.report("pinned-vote", trials, f"its vote is {vote}", pinned)
    return model.evidence
