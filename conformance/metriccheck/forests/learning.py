"""What any tree ensemble owes on data that one split separates."""

from dataclasses import replace

from ..core.outcome import Reply
from ..worker.failures import exception_in
from . import designs
from .ballots import cast
from .facts import Fact
from .trials import Halt, Model, Unanswered

PLAIN = designs.separable([0] * 4, [1] * 4)
#: Each column's value in class 0 and in class 1. A threshold learnt on one column is useless on most others.
_COLUMNS = ((0.2, 0.4), (-3, -7), (10, 20), (0.004, 0.001), (1000, 1001), (0.75, -0.5), (1e6, 2e6), (50, 40), (5, 6))


def learns(model: Model) -> None:
    mistakes = model.mistaken(PLAIN.trials(5, model.seeds(6)), [0, 1])
    if mistakes:
        trial, got = mistakes[0]
        model.report(_why_it_does_not_learn(model), [trial], f"predicted {model.shown(got)}", model.shown([0, 1]))
        raise Halt


def _why_it_does_not_learn(model: Model) -> str:
    # One tree and one column leave the vote and the choice of features out of it.
    line = replace(designs.separable([0], [1]), queries=[[0], [1], [-1], [2]])
    try:
        trials = line.trials(1, model.seeds(40))
        answers, splits = model.classes(trials), any(len(set(labels)) > 1 for labels in model.labels(trials))
    except Unanswered:
        return "learning"
    if all(answer[2:] == [0, 1] and answer[:2] != [0, 1] for answer in answers):
        return "threshold-side"
    by_chance = all({answer[query] for answer in answers} == {0, 1} for query in (0, 1))
    return "rows-and-labels" if by_chance and splits else "learning"


def one_tree_learns(model: Model) -> None:
    if mistakes := model.mistaken(PLAIN.trials(1, model.seeds(8)), [0, 1]):
        trial, got = mistakes[0]
        model.report(_why_it_does_not_learn(model), [trial], f"predicted {model.shown(got)}", model.shown([0, 1]))
    else:
        model.facts.add(Fact.ONE_TREE_WORKS)


def keeps_columns(model: Model) -> None:
    (seed,) = model.seeds(1)
    alone = [designs.separable([low] * 4, [high] * 4).trial(3, seed) for low, high in _COLUMNS]
    if not model.expect("feature-values", alone, [0, 1]):
        return
    spread = designs.separable(*zip(*_COLUMNS, strict=True))
    trials = spread.trials(3, model.seeds(4)) + spread.trials(
        1, model.seeds(16 if Fact.ONE_TREE_WORKS in model.facts else 0)
    )
    if not model.expect("columns", trials, [0, 1]):
        raise Halt


def separates_offset_features(model: Model) -> None:
    """Timestamps half a minute apart. Near them, single precision has a value only every 128 seconds."""
    (seed,) = model.seeds(1)
    near_zero, late = (designs.separable([start] * 4, [start + 30] * 4).trial(3, seed) for start in (0, 1_700_000_000))
    if not model.mistaken([near_zero], [0, 1]):
        model.expect("feature-offset", [late], [0, 1])


def stops_at_equal_rows(model: Model) -> None:
    """No split parts the rows at 0, although their labels differ."""
    parts = [([0] * 4, 0, designs.CLASS_ROWS), ([0] * 4, 1, designs.CLASS_ROWS // 2), ([1] * 4, 1, designs.CLASS_ROWS)]
    try:
        model.run(designs.blocks(parts, [[0] * 4]).trials(1, model.seeds(1)))
    except Unanswered as failure:
        if failure.kind is not Reply.TIMEOUT and exception_in(failure.message) != RecursionError.__name__:
            raise
        model.report("equal-rows", [failure.trial], failure.message, "predictions")
        if failure.kind is Reply.TIMEOUT:
            raise Halt from None


def survives_a_rare_class(model: Model) -> None:
    """A third of all samples lack the one row of class 0. Class 2 stands alone, whatever the classes weigh."""
    low, high = [0] * 4, [1] * 4
    design = designs.blocks([(low, 0, 1), (low, 1, designs.CLASS_ROWS), (high, 2, designs.CLASS_ROWS)], [high])
    trials = design.trials(3, model.seeds(6)) + design.trials(
        1, model.seeds(12 if Fact.ONE_TREE_WORKS in model.facts else 0)
    )
    if not model.expect("missing-class", trials, [2]):
        model.facts.discard(Fact.ONE_TREE_WORKS)


def splits_best(model: Model) -> None:
    """One column's errors are among the next one's, so after a split on the best, no other can change a vote."""
    design = designs.leaning(4, 1, graded=True)
    mirrored = replace(design, X=[row[::-1] for row in design.X])
    for ballot in cast(model, design.trials(1, model.seeds(6)) + mirrored.trials(1, model.seeds(6))):
        if not ballot.follows_one_column:
            model.report("split-choice", [ballot.trial], "one tree answered from two columns", "its best one alone")


def predicts_rows_apart(model: Model) -> None:
    (seed,) = model.seeds(1)
    truth = [row % 3 % 2 for row in range(1031)]
    if not model.mistaken([PLAIN.trial(3, seed)], [0, 1]):
        model.expect("batch", [replace(PLAIN, queries=[[label] * 4 for label in truth]).trial(3, seed)], truth)
    design = designs.noise()
    trial = replace(design, queries=design.queries[:10]).trial(5, seed, observe=["singly"])
    (reply,) = model.run([trial])
    if not model.same(reply["singly"], reply["labels"]):
        shown = "model.predict(queries), [model.predict(row[None]) for row in queries]"
        model.report(
            "batch",
            [trial],
            f"predicted {model.shown(reply['singly'])} one by one",
            model.shown(reply["labels"]),
            shown,
        )
