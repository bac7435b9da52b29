"""The trees draw their rows and their features independently of one another."""

from . import designs, statistics
from .ballots import cast
from .designs import Design, Trial
from .facts import Fact
from .rows import chance_of_majority, small_votes_hold
from .statistics import TestResult, coin
from .trials import Model

_TREES = 15
_MINORITY = (1, 0, 0)


def _shared_rows(model: Model) -> tuple[TestResult | None, list[Trial]]:
    """One tree lets a minority win 7 times in 27. Independent trees outvote it, softly even more than by count."""
    places = [[row] for row in range(12)]
    recalled = model.labels(Design(places, list(range(12)), places).trials(25, model.seeds(2)))
    if sum(label != row for labels in recalled for row, label in enumerate(labels)) <= 1:
        return None, []  # No one sample holds nearly every row.
    if not model.strict and not small_votes_hold(model):
        return None, []
    chance = statistics.at_least(coin(chance_of_majority(_MINORITY)), _TREES, _TREES // 2 + 1)
    trials: list[Trial] = []

    def observe(count: int) -> list[bool]:
        trials.extend(designs.unsplittable(_MINORITY).trials(_TREES, model.seeds(count)))
        return [labels == [1] for labels in model.labels(trials[-count:])]

    def tests(wins: list[bool]) -> list[TestResult]:
        got = f"on identical rows labelled {list(_MINORITY)}, {sum(wins)} of {len(wins)} forests predicted 1"
        p_value = statistics.at_least(coin(chance), len(wins), sum(wins))
        return [TestResult("shared-rows", p_value, got, f"at most {chance:.1%} of them")]

    return statistics.sequential((40, 100, 300), observe, tests)[0], trials


def _shared_features(model: Model) -> tuple[TestResult | None, list[Trial], bool]:
    """Of three columns each tree has one, so two trees differ two times in three. Also: whether any two did."""
    trials: list[Trial] = []

    def observe(count: int) -> list[bool]:
        trials.extend(designs.ballot(3).trials(2, model.seeds(count)))
        return [not ballot.follows_one_column for ballot in cast(model, trials[-count:])]

    def tests(differ: list[bool]) -> list[TestResult]:
        got = f"in {sum(differ)} of {len(differ)} forests of two trees, both had a say through different features"
        p_value = statistics.two_sided(coin(2 / 3), len(differ), [sum(differ)])
        return [TestResult("shared-features", p_value, got, "two in three")]

    evidence, differ = statistics.sequential((18, 60, 240), observe, tests)
    return evidence, trials, any(differ)


def draws_features_independently(model: Model) -> None:
    """For a regressor, whose mean has already shown whether the trees share their rows."""
    if not model.facts >= {Fact.AVERAGES_ITS_TREES, Fact.DRAWS_ONE_FEATURE_OF_THREE}:
        return
    evidence, trials, ever_differ = _shared_features(model)
    if evidence and (model.strict or not ever_differ):
        model.reject(evidence, trials)


def draws_independently(model: Model) -> None:
    if Fact.TAKES_THE_MAJORITY not in model.facts:
        return  # These laws are those of a majority.
    rows, row_trials = _shared_rows(model) if Fact.BOOTSTRAPS in model.facts else (None, [])
    readable = Fact.DRAWS_ONE_FEATURE_OF_THREE in model.facts and model.choices.get("ties") in (None, "smallest label")
    features, trials, ever_differ = _shared_features(model) if readable else (None, [], True)
    if features and not ever_differ and Fact.USES_THREE_FEATURES in model.facts:
        # The trees do differ, so it is a tie between two that one of them always wins.
        model.choices["ties"] = "label of one tree"
        got = f"in {len(trials)} forests of two trees, one tree won every tie"
        if model.strict:
            model.reject(TestResult("tie-rule", features.p_value, got, "the smallest label"), trials)
    elif rows and Fact.TREES_DIFFER not in model.facts:
        return model.reject(TestResult("identical-trees", rows.p_value, rows.got, rows.expected), row_trials)
    elif features and (model.strict or not ever_differ):
        model.reject(features, trials)
    elif Fact.USES_THREE_FEATURES in model.facts:
        model.choices.setdefault("ties", "label of one tree")
    if rows:
        model.reject(rows, row_trials)
