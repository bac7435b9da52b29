"""The whole examination of one forest: which checks run, in what order, and what each needs first."""

from __future__ import annotations

from collections.abc import Callable
from typing import NamedTuple

from ..case import Settings
from ..errors import UsageError
from ..report import VERDICTS, Result
from ..targets import Subject, Target
from ..worker.models import REGRESSION
from . import designs, extras, features, independence, labels, learning, members, rows, state, votes
from .bench import Bench, Halt, Unanswered
from .facts import Fact
from .statistics import RATE

#: The conventions that can be pinned, and their values. The first is the textbook's.
PINS = {"vote": ("hard", "soft")}


class Check(NamedTuple):
    name: str
    run: Callable[[Bench], None]
    needs: tuple[Fact, ...] = ()
    trigger: str = "ordinary"
    #: It runs only if the model's signature has this option.
    option: str | None = None
    #: Whether its data is so odd that the model may refuse it.
    unusual: bool = False
    #: How many statistical tests it may make, each at the rate statistics.RATE.
    tests: int = 0


CHECKS = (
    Check("learning", learning.learns),
    Check("separate instances", state.stands_alone, trigger="state"),
    Check("one tree", learning.one_tree_learns),
    Check("columns", learning.keeps_columns),
    Check("the size of a one-tree forest", votes.one_tree_is_one, (Fact.ONE_TREE_WORKS,)),
    Check("a rare class", learning.survives_a_rare_class),
    Check("repeatability", state.repeats, trigger="state"),
    Check("label renaming", labels.renames),
    Check("a second fit", state.forgets, trigger="state", unusual=True),
    Check("batches", learning.predicts_rows_apart, trigger="batching", unusual=True),
    Check("averaged labels", votes.never_averages),
    Check("the bootstrap", rows.draws_a_bootstrap, (Fact.ONE_TREE_WORKS, Fact.FOLLOWS_ITS_SEED), unusual=True, tests=2),
    Check(
        "feature subsets", features.draws_features, (Fact.ONE_TREE_WORKS, Fact.FOLLOWS_ITS_SEED), unusual=True, tests=1
    ),
    Check("the choice of split", learning.splits_best, (Fact.STRICT, Fact.DRAWS_ONE_FEATURE_OF_THREE)),
    Check("the majority", votes.takes_the_majority, trigger="ties"),
    Check(
        "independence",
        independence.draws_independently,
        (Fact.ONE_TREE_WORKS, Fact.FOLLOWS_ITS_SEED),
        unusual=True,
        tests=2,
    ),
    Check("hard or soft vote", votes.hard_or_soft, (Fact.TAKES_THE_MAJORITY, Fact.FOLLOWS_ITS_SEED), "ties"),
    Check(
        "the plurality",
        votes.takes_the_plurality,
        (Fact.TAKES_THE_MAJORITY, Fact.DRAWS_ONE_FEATURE_OF_THREE, Fact.NEVER_AVERAGES_LABELS),
        "ties",
    ),
    Check(
        "ties between other labels",
        votes.breaks_ties_by_value,
        (Fact.STRICT, Fact.TAKES_THE_MAJORITY, Fact.DRAWS_ONE_FEATURE_OF_THREE, Fact.TAKES_ANY_LABELS),
        "ties",
    ),
    Check("many trees", votes.counts_many_trees, (Fact.VOTES_HARD,), "size", unusual=True),
    Check("probabilities", extras.gives_probabilities),
    Check("weights", extras.follows_weights, option="sample_weight", trigger="weights", unusual=True),
    Check("a tiny max_samples", extras.never_draws_nothing, option="max_samples", trigger="degenerate", unusual=True),
    Check("the out-of-bag score", extras.scores_out_of_bag, option="oob_score", unusual=True),
    Check("class_weight", extras.weights_any_class, option="class_weight", trigger="dtype", unusual=True),
    Check("members' rows", members.exposes_its_rows, unusual=True),
    Check("members' votes", members.votes_as_its_members, (Fact.TAKES_THE_MAJORITY,)),
)


def why_not_judged(target: Target, subject: Subject) -> str | None:
    """The checks are for classifiers, and for one that can be fitted here."""
    regressor = "it is a regressor, and only classification forests are judged"
    if REGRESSION in (subject.tasks or ()):
        return regressor
    # A lone tree that cannot split these rows predicts a label, or else their mean.
    (reply,) = target.request("trial", subject, [designs.unsplittable([0, 1] * 30).trial(1, 1)])
    predicts_mean = any(isinstance(label, float) and 0 < label < 1 for label in reply.get("labels", ()))
    return reply.get("blocked") or (regressor if predicts_mean and subject.tasks is None else None)


def judge_forest(target: Target, subject: Subject, seed: int = 0, pins: Settings | None = None) -> Result:
    """`subject.metric` says whether it is held to the random-patches algorithm, or may be any tree ensemble."""
    if pins and pins.get("vote", "hard") not in PINS["vote"]:
        raise UsageError(f"{pins['vote']!r} is no way to vote. Use vote=hard or vote=soft.")
    bench = Bench(target, subject, seed)
    result = bench.result
    for check in CHECKS:
        if not bench.facts.issuperset(check.needs) or check.option not in (None, *subject.options):
            if check.tests:
                result.left_out.append(f"{check.name}, which takes a one-tree forest that works and follows its seed")
            continue
        bench.begin(check.name, check.trigger)
        if check.tests:
            result.false_alarm_rates[check.name] = check.tests * RATE
        try:
            _run(bench, check)
        except Halt:
            result.left_out.append(f"every check after {check.name!r}, because that one failed")
            break
    if pins is not None:
        _hold_to_pins(bench, pins)
    result.findings.sort(key=lambda finding: VERDICTS.index(finding.kind))
    return result


def _run(bench: Bench, check: Check) -> None:
    try:
        check.run(bench)
    except Unanswered as failure:
        if failure.kind == "unsupported":
            bench.result.left_out.append(f"{check.name}, because {failure.message}")
            return
        if check.unusual and failure.kind == "refusal":
            bench.result.left_out.append(f"{check.name}, whose data it refuses with {failure.message}")
            return
        fault = "crashes" if check.unusual else "fails"
        bench.report(fault, [failure.trial], f"in the check of {check.name}: {failure.message}", "predictions")
        if check is CHECKS[0] or failure.kind == "timeout":
            raise Halt from None


def _hold_to_pins(bench: Bench, pins: Settings) -> None:
    pinned, vote = pins.get("vote", PINS["vote"][0]), bench.profile.get("vote")
    bench.result.findings = [finding for finding in bench.result.findings if finding.kind != "variant"]
    if vote and vote != pinned:
        # Two trees that disagree, of which the one that says 1 is surer.
        bench.begin("pinned conventions", "ties")
        bench.report(
            "pinned-vote", designs.leaning(3, 1, False).trials(2, bench.seeds(5)), f"its vote is {vote}", pinned
        )
