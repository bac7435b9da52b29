"""The vote: how many trees take part, who wins, who wins a tie, and whether probabilities count."""

from collections.abc import Callable, Sequence

import numpy as np

from . import designs
from .ballots import Ballot, cast
from .designs import CLASS_ROWS
from .facts import Fact
from .trials import Model, brief

_WIDTH = 6
#: Sizes of forest, and how many of each.
_SIZES = {2: 14, 3: 10, 4: 4, 5: 5}
#: The same among three classes. From five trees on, the winner may have under half the votes.
_THREE_WAY = {4: 9, 5: 14, 7: 12}
_MISCOUNTS: dict[str, Callable[[int], int]] = {
    "one tree fewer": lambda trees: max(1, trees - 1),
    "one tree more": lambda trees: trees + 1,
    "half as many trees": lambda trees: max(1, trees // 2),
}


def _ballots(model: Model, trees: int, count: int) -> list[Ballot]:
    # Either class may come first, in case ties go to the label that was seen first.
    orders = [designs.ballot(_WIDTH, order) for order in ((1, 0), (0, 1))]
    return cast(model, [orders[index % 2].trial(trees, seed) for index, seed in enumerate(model.seeds(count))])


def _report(model: Model, fault: str, ballot: Ballot, got: str, expected: str) -> None:
    shown = "np.column_stack([queries, model.predict(queries)])"
    model.report(fault, [ballot.trial], f"where each tree follows one column, {got}", expected, shown)


def one_tree_is_one(model: Model) -> None:
    if model.is_regressor and Fact.EXACT_LEAVES not in model.facts:
        return  # Its answers are no votes.
    for ballot in _ballots(model, 1, 8):
        if not ballot.follows_one_column:
            _report(model, "tree-count", ballot, "n_estimators=1 answered from several columns", "one")
            model.facts.discard(Fact.ONE_TREE_WORKS)


def never_averages(model: Model) -> None:
    """At 0 the trees disagree between the labels 0 and 2, and none says 1."""
    parts = [([0] * 4, 0, CLASS_ROWS // 2), ([0] * 4, 2, CLASS_ROWS // 2), ([1] * 4, 1, CLASS_ROWS)]
    trials = designs.blocks(parts, [[0] * 4]).trials(7, model.seeds(6))
    for trial, labels in zip(trials, model.labels(trials), strict=True):
        if labels not in ([0], [2]):
            model.report("labels-averaged", [trial], f"predicted {brief(labels)}", "[0] or [2]")
            return
    model.facts.add(Fact.NEVER_AVERAGES_LABELS)


def takes_the_majority(model: Model) -> None:
    if model.found("tree-count"):
        return
    ballots = [ballot for trees, count in _SIZES.items() for ballot in _ballots(model, trees, count)]
    if misfits := [ballot for ballot in ballots if not ballot.is_plurality()]:
        # Boosted trees have unequal say, and are no worse for it.
        if not model.strict and Fact.BOOTSTRAPS not in model.facts:
            model.choices["vote"] = "weighted"
            return
        expected = f"the majority of {misfits[0].trees}"
        for miscount, size in _MISCOUNTS.items():
            if all(ballot.is_plurality(size(ballot.trees)) for ballot in ballots):
                return _report(model, "tree-count", misfits[0], f"every answer was that of {miscount}", expected)
        return _report(model, "vote", misfits[0], "no choice of columns explains the answers", expected)
    model.facts.add(Fact.TAKES_THE_MAJORITY)
    even = [ballot for ballot in ballots if ballot.trees % 2 == 0]
    if not all(ballot.follows_one_column for ballot in ballots):
        model.facts.add(Fact.TREES_DIFFER)
    if any(not ballot.follows_one_column and ballot.trees % 2 for ballot in ballots):
        model.facts.add(Fact.USES_THREE_FEATURES)
    if rule := _tie_rule(even):
        model.choices["ties"] = rule
    if model.strict and (exceptions := [ballot for ballot in even if not ballot.ties_to_smallest]):
        _report(model, "tie-rule", exceptions[0], f"ties went to the {rule}", "the smallest label")


def _tie_rule(ballots: Sequence[Ballot]) -> str | None:
    if all(ballot.follows_one_column for ballot in ballots):
        return None
    if all(ballot.ties_to_smallest for ballot in ballots):
        return "smallest label"
    if all(ballot.ties_to_largest for ballot in ballots):
        return "largest label"
    if all(ballot.ties_to_largest if ballot.trial["y"][0] else ballot.ties_to_smallest for ballot in ballots):
        return "label seen first"
    return "label that one tree or chance picks"


def takes_the_plurality(model: Model) -> None:
    """With three columns a random patch has one, so a tree follows it among three classes too."""
    design = designs.ballot(3, (1, 2, 0))
    if not all(ballot.follows_one_column for ballot in cast(model, design.trials(1, model.seeds(3)), 3)):
        model.evidence.left_out.append("the vote among three classes, because its trees cannot tell three apart")
        return
    ballots = cast(
        model, [t for trees, count in _THREE_WAY.items() for t in design.trials(trees, model.seeds(count))], 3
    )
    if misfits := [ballot for ballot in ballots if not ballot.is_plurality()]:
        odd = [ballot for ballot in ballots if ballot.trees % 2]
        median = all(ballot.is_one_of(np.median(ballot.votes(), axis=2)) for ballot in odd)
        got = "a label won although another had more votes"
        _report(model, "labels-median" if median else "vote", misfits[0], got, "the most votes to win")
    elif model.strict and (exceptions := [ballot for ballot in ballots if not ballot.ties_to_smallest]):
        _report(model, "tie-rule", exceptions[0], "a tie among three classes went to a larger label", "the smallest")


def breaks_ties_by_value(model: Model) -> None:
    """As text, 10 comes before 9; in a set, 8 comes before 7."""
    design, seeds = designs.ballot(3), model.seeds(6)
    tied = [ballot for ballot in cast(model, design.trials(2, seeds)) if not ballot.follows_one_column]
    for ballot in tied[:1]:
        for names in ((9, 10), (7, 8)):
            trial = design.relabelled(names).trial(2, ballot.trial["random_state"])
            model.expect("tie-rule", [trial], [names[label == 1] for label in ballot.labels])


def hard_or_soft(model: Model) -> None:
    """When two trees disagree, a soft vote sides with the surer one, and a hard vote does not notice."""
    graded = Fact.DRAWS_ONE_FEATURE_OF_THREE in model.facts
    width = 3 if graded else _WIDTH
    pure = cast(model, designs.ballot(width).trials(2, model.seeds(14)))
    tied = [ballot for ballot in pure if not ballot.follows_one_column][:5]
    seeds = [ballot.trial["random_state"] for ballot in tied or pure]
    to_zero, to_one = (cast(model, designs.leaning(width, sure, graded).trials(2, seeds)) for sure in (0, 1))
    pairs = list(zip(to_zero, to_one, strict=True))
    soft = [one for zero, one in pairs if zero.ties_to_smallest and one.ties_to_largest and zero.labels != one.labels]
    outvoted = [one for zero, one in pairs if zero.follows_one_column and one.follows_one_column]
    if len(soft) > len(tied) / 2:
        model.choices["vote"] = "soft"
        if model.strict:
            _report(model, "soft-vote", soft[0], "the surer of two trees won", "a tie")
    elif graded and tied and len(outvoted) >= 3:
        model.choices["vote"] = "weighted"
        if model.strict:
            _report(model, "weighted-vote", outvoted[0], "one of two trees always won on noisy data", "a tie")
    elif Fact.TREES_DIFFER in model.facts:
        model.choices["vote"] = "hard"
        model.facts.add(Fact.VOTES_HARD)


def counts_many_trees(model: Model) -> None:
    model.expect("many-trees", designs.unsplittable([0] + [1] * 39).trials(256, model.seeds(1)), [1])
