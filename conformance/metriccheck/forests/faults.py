"""Everything that can be found in a forest, in words. The keys are permanent ids."""

from typing import NamedTuple

from ..core.scenarios import Trigger
from ..report import Verdict


class Wording(NamedTuple):
    kind: Verdict
    trigger: Trigger
    summary: str
    cause: str | None = None
    fix: str | None = None


def _wrong(
    summary: str, cause: str | None = None, fix: str | None = None, trigger: Trigger = Trigger.ORDINARY
) -> Wording:
    return Wording(Verdict.WRONG, trigger, summary, cause, fix)


def _fragile(trigger: Trigger, summary: str, cause: str | None, fix: str) -> Wording:
    return Wording(Verdict.FRAGILE, trigger, summary, cause, fix)


def _limit(trigger: Trigger, summary: str, cause: str | None, fix: str) -> Wording:
    return Wording(Verdict.LIMIT, trigger, summary, cause, fix)


_TAKE_THE_MEAN = "Add up the predictions of all the trees, and divide by their number."
_DRAW_ROWS = "Draw each tree's rows with rng.integers(0, n, size=n)."
_DRAW_FEATURES = "Draw each tree's features once, with rng.choice(m, math.isqrt(m), replace=False)."
_ONE_GENERATOR = "Make one generator from random_state at the start of fit, and draw everything from it."
_COUNT_VOTES = "Count one vote from each tree, and return the label with the most."
_ENCODE = "Encode labels with np.unique(y, return_inverse=True), and map predictions back."

_LEARNING = {
    "fails": Wording(Verdict.ERROR, Trigger.ORDINARY, "Raises, crashes or hangs on ordinary data."),
    "crashes": _limit(
        Trigger.DEGENERATE,
        "Crashes or hangs on unusual data.",
        None,
        "Make a leaf of any node that cannot be split, and raise a ValueError on data that it does not support.",
    ),
    "equal-rows": Wording(
        Verdict.ERROR,
        Trigger.TIES,
        "Never stops splitting rows that are equal but have different labels.",
        "It splits until a node is pure, although no split parts these rows.",
        "Make a leaf of a node whose best split leaves one side empty.",
    ),
    "feature-offset": _limit(
        Trigger.OFFSET,
        "Cannot separate feature values that have a large offset, such as timestamps.",
        None,
        "Keep features in float64, or subtract each column's minimum before they are cast to float32.",
    ),
    "mutation": Wording(
        Verdict.FRAGILE,
        Trigger.MUTATION,
        "Changes the arrays that it is given.",
        "It writes into its caller's data.",
        "Select rows and columns into a new array.",
    ),
    "prediction-count": _wrong("Does not return one label for each row."),
    "learning": _wrong("Misclassifies its own training rows, although one split separates the classes."),
    "rows-and-labels": _wrong(
        "Trees are right or wrong by chance on classes that one split separates.",
        "A tree's labels do not belong to its rows.",
        "Draw one array of row indices, and use it for both X and y.",
    ),
    "threshold-side": _wrong(
        "Misclassifies training rows, but not points beyond them.",
        "A row that equals a threshold goes one way in fit and the other way in predict.",
        "Use the same comparison in both, with thresholds midway between values.",
        Trigger.TIES,
    ),
    "columns": _wrong(
        "Is right when all columns are alike, and wrong when they differ.",
        "A tree is asked about other columns than those it was trained on.",
        "Keep each tree's feature indices, and select the same columns in the same order in predict.",
    ),
    "feature-values": _wrong("Cannot separate two feature values that are plainly different.", trigger=Trigger.SCALE),
    "missing-class": _wrong(
        "Confuses the common classes when another class is rare.",
        "A tree whose sample lacks a class has its outputs read against the full list of classes.",
        "Map each tree's classes to the forest's before combining them.",
    ),
    "split-choice": _wrong(
        "A tree splits on a worse feature although it has a better one.",
        fix="Try every feature of the patch, and take the split with the least impurity, weighted by the sides' sizes.",
    ),
    "split-unweighted": _wrong(
        "A tree prefers a split that takes off a few rows to one that is far better.",
        "The two sides' impurities are added without regard to their sizes.",
        "Weight each side's impurity by its number of rows.",
    ),
    "split-deviations": _wrong(
        "A tree does not take the split with the least squared error.",
        "It compares the sides' standard deviations, not their variances.",
        "Weight each side's variance by its number of rows, and take no root.",
    ),
    "batch": _wrong("A row's prediction depends on the rows that are predicted with it.", trigger=Trigger.BATCHING),
    "labels": _wrong("Predicts otherwise when the classes are renamed.", fix=_ENCODE),
    "label-indices": _wrong(
        "Predicts 0 and 1 whatever the classes are called.", "It returns a class's position for its label.", _ENCODE
    ),
    "labels-refused": Wording(
        Verdict.ERROR,
        Trigger.ORDINARY,
        "Raises on integer labels.",
        "It assumes that the labels are 0 to k-1.",
        _ENCODE,
    ),
    "negative-labels": Wording(
        Verdict.FRAGILE,
        Trigger.SIGN,
        "Raises on a negative label.",
        "It uses labels as indices or counts them so.",
        _ENCODE,
    ),
    "label-types": Wording(
        Verdict.FRAGILE, Trigger.DTYPE, "Predicts otherwise when the labels are not integers.", fix=_ENCODE
    ),
}

_STATE = {
    "repeatability": _wrong(
        "The same random_state gives different forests.",
        "Some draw ignores random_state.",
        _ONE_GENERATOR,
        Trigger.STATE,
    ),
    "global-generator": _wrong(
        "The same random_state gives different forests if other code draws random numbers.",
        "It draws from the global generator.",
        _ONE_GENERATOR,
        Trigger.STATE,
    ),
    "seed-zero": _wrong(
        "random_state=0 gives different forests, although other seeds repeat.",
        "It takes a seed of 0 for no seed.",
        "Test `random_state is None`, not its truth.",
        Trigger.STATE,
    ),
    "global-reseed": Wording(
        Verdict.FRAGILE,
        Trigger.STATE,
        "Resets the caller's random numbers.",
        "fit seeds the global generator.",
        _ONE_GENERATOR,
    ),
    "seed-ignored": _wrong(
        "Every random_state gives the same result.",
        "The draws do not depend on random_state.",
        _ONE_GENERATOR,
        Trigger.STATE,
    ),
    "refit": _wrong(
        "After a second fit it still predicts from the first.",
        "fit keeps trees, features or classes from the last call.",
        "Start every fit from nothing.",
        Trigger.STATE,
    ),
    "shared-state": _wrong(
        "Fitting one forest changes another.",
        "Instances share their trees, as through a class attribute or a default argument.",
        "Create the list of trees in fit.",
        Trigger.STATE,
    ),
}

_PATCHES = {
    "bootstrap": _wrong(
        "A tree's rows are not a bootstrap sample.",
        "Rows are not drawn with replacement, or not from all the rows at once.",
        _DRAW_ROWS,
    ),
    "bootstrap-law": _wrong("A tree's rows do not follow the law of n draws with replacement.", fix=_DRAW_ROWS),
    "repeats-dropped": _wrong(
        "A row that is drawn twice counts once.",
        "The repeats are dropped from each sample, as by np.unique, a set or a mask.",
        "Index the rows with the draws as they are.",
    ),
    "row-cap": _wrong(
        "In a large table, a tree gets only some of its draws.",
        "The number of rows or of draws has a hidden cap.",
        _DRAW_ROWS,
        Trigger.SIZE,
    ),
    "sample-size": _wrong(
        "Trees see too many or too few distinct rows.", "A tree does not get n draws from n rows.", _DRAW_ROWS
    ),
    "row-never-drawn": _wrong("Some rows never reach a tree.", "The range of the draw leaves rows out.", _DRAW_ROWS),
    "row-bias": _wrong("Some rows are drawn more often than others.", "The draw of rows is not uniform.", _DRAW_ROWS),
    "feature-count": _wrong(
        "Trees get the wrong number of features.", "A tree's subset does not hold floor(√m) features.", _DRAW_FEATURES
    ),
    "features-replacement": _wrong(
        "Some trees get fewer than floor(√m) features.", "Features are drawn with replacement.", _DRAW_FEATURES
    ),
    "features-per-split": _wrong(
        "One tree uses more than floor(√m) features.",
        "Features are drawn at each split, as in a random forest, and not once for each tree.",
        f"{_DRAW_FEATURES} If a random forest is meant, check it with --model forest.",
    ),
    "feature-never-drawn": _wrong(
        "Some features never reach a tree.", "The range of the draw leaves features out.", _DRAW_FEATURES
    ),
    "feature-bias": _wrong(
        "Some sets of features are drawn more often than others.",
        "The draw of features is not uniform.",
        _DRAW_FEATURES,
    ),
    "identical-trees": _wrong(
        "The forest predicts as one tree does.",
        "Every tree gets the same draws, or only one tree is asked.",
        "Seed once, outside the loop over trees, and let every tree vote.",
    ),
    "shared-rows": _wrong(
        "More trees do not average out the sampling of rows.",
        "The trees do not draw their rows independently, or only one of them is asked.",
        "Draw afresh from all the rows for each tree.",
    ),
    "shared-features": _wrong(
        "Two trees have the same features too often or too seldom.",
        "The trees do not draw their features independently.",
        "Draw afresh from all the features for each tree.",
    ),
}

_VOTES = {
    "vote": _wrong("The prediction is not the label that most trees vote for.", fix=_COUNT_VOTES),
    "tree-count": _wrong(
        "The vote is not that of n_estimators trees.",
        "A tree is left out, added or counted twice.",
        "Grow exactly n_estimators trees, and ask each of them once.",
    ),
    "tree-cap": _wrong(
        "Beyond some number, more trees change nothing.",
        "The number of trees has a hidden cap.",
        "Grow and ask n_estimators trees, or refuse a number that is too large.",
        Trigger.SIZE,
    ),
    "labels-averaged": _wrong(
        "Predicts a label that no tree votes for.", "It averages the trees' labels as numbers.", _COUNT_VOTES
    ),
    "labels-median": _wrong(
        "With three classes, the middle label wins too often.", "It takes the median of the labels.", _COUNT_VOTES
    ),
    "weighted-vote": _wrong(
        "One tree outvotes another.", "Votes are weighted by how well each tree fits.", _COUNT_VOTES, Trigger.TIES
    ),
    "many-trees": _wrong(
        "Loses a unanimous vote of 256 trees.", fix="Count votes in a wide integer.", trigger=Trigger.SIZE
    ),
    "tie-rule": _wrong(
        "A tied vote does not go to the smallest label.",
        "Ties are broken by another rule.",
        "Count the votes in the order of the sorted labels, and take the first maximum.",
        Trigger.TIES,
    ),
    "soft-vote": Wording(Verdict.VARIANT, Trigger.ORDINARY, "soft vote: the trees' probabilities are averaged"),
    "pinned-vote": _wrong("It does not vote in the way that was pinned."),
}

_MEANS = {
    "pure-leaves": _wrong(
        "Does not predict a target that all the rows of a leaf have.",
        fix="Give a leaf the mean of its targets, and the forest the mean of its trees.",
    ),
    "constant-target": _fragile(
        Trigger.DEGENERATE,
        "Does not predict a constant target, although it learns two.",
        None,
        "Give a tree that makes no split the mean of its targets.",
    ),
    "divisor": _wrong(
        "Every prediction is off by a factor that depends on n_estimators.",
        "The sum of the trees is not divided by their number.",
        _TAKE_THE_MEAN,
    ),
    "leaf-values": _wrong(
        "A leaf does not predict the mean of its rows' targets.",
        fix="Give a leaf the mean of the targets that reach it, and count a row as often as it was drawn.",
    ),
    "median-of-trees": _wrong(
        "The prediction is that of one tree, which the targets pick.",
        "It takes the median of the trees, or another of their order statistics.",
        _TAKE_THE_MEAN,
    ),
    "mean-of-trees": _wrong("The prediction is not the plain mean of the trees.", fix=_TAKE_THE_MEAN),
    "member-mean": _wrong(
        "Its squared error is not its members' mean error less their spread.",
        "The prediction is not the mean of the members that it exposes.",
        _TAKE_THE_MEAN,
    ),
    "negative-targets": _wrong(
        "Mispredicts negative targets.",
        fix="Do not clip targets or predictions, or drop their sign.",
        trigger=Trigger.SIGN,
    ),
    "fractional-targets": _wrong(
        "Mispredicts targets that are not whole numbers.",
        fix="Keep targets, leaves and predictions as unrounded floats.",
    ),
    "integer-targets": _wrong(
        "Predicts otherwise when the same targets are integers.",
        None,
        "Convert y to float at the start of fit, so that no mean is stored as an integer.",
        Trigger.DTYPE,
    ),
    "target-unit": _fragile(
        Trigger.SCALE,
        "Stops splitting, or mispredicts, when the targets are in another unit.",
        None,
        "Compare impurities and gains with no fixed number, or divide y by its standard deviation before fit.",
    ),
    "target-offset": _limit(
        Trigger.OFFSET,
        "Stops splitting, or mispredicts, when the targets have a large offset.",
        None,
        "Subtract the mean from y before it is squared or cast to float32, and add it to the predictions.",
    ),
}

_EXTRAS = {
    "probabilities": _wrong("Probabilities are not one for each class, between 0 and 1, with a sum of 1."),
    "probability-columns": _wrong("The columns of predict_proba are not in the order of the sorted labels."),
    "weights": _wrong(
        "Light rows outvote heavy ones.", fix="Give each tree its own rows' weights.", trigger=Trigger.WEIGHTS
    ),
    "empty-sample": Wording(
        Verdict.LIMIT,
        Trigger.DEGENERATE,
        "With a tiny max_samples, probabilities do not sum to 1.",
        fix="Draw at least one row for each tree, or refuse.",
    ),
    "oob-score": _wrong(
        "The out-of-bag score is not the accuracy on unseen rows.",
        fix="Score each row with only the trees that did not draw it.",
    ),
    "oob-no-vote": Wording(
        Verdict.LIMIT,
        Trigger.WEIGHTS,
        "The out-of-bag score counts errors that no tree makes.",
        "A row so heavy that every tree draws it has no out-of-bag vote, and is scored all the same.",
        "Leave rows without a vote out of the score.",
    ),
    "class-weight-labels": Wording(
        Verdict.FRAGILE,
        Trigger.DTYPE,
        'With class_weight, it takes the labels "a" and "b" but not "0" and "1".',
        "Labels that look like numbers are treated as numbers.",
        "Look class weights up by the label as it is.",
    ),
    "member-count": _wrong("It does not hold n_estimators members."),
    "member-rows": _wrong(
        "estimators_samples_ is not the rows that the members were trained on.",
        "A member knows a row that its stated sample lacks.",
        "Record the rows as they are drawn, or replay the very same draws.",
    ),
    "member-vote": _wrong("The prediction is not the vote of the members that it exposes.", fix=_COUNT_VOTES),
    "theorem": _wrong("Its errors break a bound that every majority vote obeys.", fix=_COUNT_VOTES),
}

FAULTS = _LEARNING | _STATE | _PATCHES | _VOTES | _MEANS | _EXTRAS
