"""What a model offers beyond `fit` and `predict`: probabilities, weights and scikit-learn's usual options."""

from collections.abc import Container
from dataclasses import replace
from typing import Any

import numpy as np

from . import designs
from .designs import CLASS_ROWS, Trial
from .facts import Fact
from .learning import PLAIN
from .trials import ROUNDING, Model, Unanswered

_PROBABILITIES = "model.predict_proba(queries)"
_FLOAT32_EPSILON = 2.0**-23
_LOW, _HIGH = [0] * 4, [1] * 4
#: A given row is in every one of this many bootstrap samples once in 1e8.
_OOB_TREES = 41


def sampling_options(accepted: Container[str], **options: Any) -> dict[str, Any]:
    """These options, with the bootstrap that they presuppose."""
    return {**options, "bootstrap": True} if "bootstrap" in accepted else options


def _check_distribution(model: Model, fault: str, trial: Trial) -> Any:
    (reply,) = model.run([trial | {"observe": ["proba"]}])
    if "proba" not in reply:
        return None
    table, shape = np.array(reply["proba"], dtype=float), (len(trial["queries"]), len(set(trial["y"])))
    if table.shape != shape:
        # Some give only the second of two classes, which is a convention and proves nothing.
        if shape[1] > 2:
            model.report(fault, [trial], f"gave an array of shape {table.shape}", str(shape), _PROBABILITIES)
        return None
    # Each tree's share and each class's may be rounded once, in single precision.
    allowed = (trial["n_estimators"] + shape[1]) * _FLOAT32_EPSILON
    sound = (np.abs(table.sum(axis=1) - 1) <= allowed) & (table >= -allowed).all(axis=1)
    if not sound.all():
        model.report(fault, [trial], f"gave {table[sound.argmin()].tolist()}", "a sum of 1", _PROBABILITIES)
        return None
    return table


def gives_probabilities(model: Model) -> None:
    (seed,) = model.seeds(1)
    design = designs.noise(3)
    rare = replace(design, y=[0] + [1 + row % 2 for row in range(1, len(design.y))])
    for trial in (design.trial(7, seed), rare.trial(8, seed)):
        _check_distribution(model, "probabilities", trial)
    table = _check_distribution(model, "probabilities", trial := PLAIN.trial(5, seed))
    if table is not None and table.argmax(axis=1).tolist() != [0, 1]:
        model.report("probability-columns", [trial], f"gave {table.tolist()}", "class 0 first", _PROBABILITIES)


def follows_weights(model: Model) -> None:
    """At each of two points, the label that has fewer rows has far more weight."""
    parts = [(_LOW, 1, 2 * CLASS_ROWS), (_LOW, 0, CLASS_ROWS), (_HIGH, 0, 2 * CLASS_ROWS), (_HIGH, 1, CLASS_ROWS)]
    design = designs.blocks(parts, [_LOW, _HIGH])
    for light, heavy in ((0, 1), (0.25, 5)):
        weights = ([light] * 2 * CLASS_ROWS + [heavy] * CLASS_ROWS) * 2
        if not model.expect("weights", design.trials(3, model.seeds(3), sample_weight=weights), [0, 1]):
            return
    if Fact.BOOTSTRAPS in model.facts:
        # A draw that ignores the weights misses the heavy row of two a quarter of the time.
        trials = designs.unsplittable([0, 1]).trials(1, model.seeds(48), sample_weight=[1, 10_000])
        missed = len(model.mistaken(trials, [1]))
        model.choices["weights"] = "weight each tree's rows" if missed > 1 else "drive the draw of rows"


def never_draws_nothing(model: Model) -> None:
    options = sampling_options(model.subject.options, max_samples=0.01)
    _check_distribution(model, "empty-sample", designs.noise(rows=8).trial(3, model.seeds(1)[0], options=options))


def scores_out_of_bag(model: Model) -> None:
    (seed,) = model.seeds(1)
    options = sampling_options(model.subject.options, oob_score=True)

    def scored(design: designs.Design, more: dict[str, Any], **extras: Any) -> tuple[Trial, float | None]:
        trial = design.trial(_OOB_TREES, seed, options=options | more, observe=["oob"], **extras)
        (reply,) = model.run([trial])
        learnt = len(design.queries) > 2 or reply["labels"] == [0, 1]
        return trial, float(reply["oob"]) if "oob" in reply and learnt else None

    def report(fault: str, trial: Trial, score: float, expected: str) -> None:
        model.report(fault, [trial], f"oob_score_ was {score:.4g}", expected, "model.oob_score_")

    trial, score = scored(PLAIN, {})
    # A regressor's score of 0 is an error and no R².
    if score is None or (model.is_regressor and score == 0):
        return
    # Up to two rows may be in every sample by chance.
    if not score >= 1 - 2.5 / len(PLAIN.y):
        return report("oob-score", trial, score, "1, since every tree is right on every row")
    clean = score >= 1 - ROUNDING
    # Labels alternate along a line, so a row's neighbours say the opposite, and only a tree that drew it is right.
    places = [[row] for row in range(24)]
    trial, score = scored(designs.Design(places, [row % 2 for row in range(24)], places), {})
    if score is not None and score > 0.9:
        return report("oob-score", trial, score, "far less, since a row's neighbours have the other label")
    if clean and "sample_weight" in model.subject.options:
        design = designs.blocks([(_LOW, 0, CLASS_ROWS), (_HIGH, 1, CLASS_ROWS)], [_LOW, _HIGH])
        trial, score = scored(design, {}, sample_weight=[1] * (2 * CLASS_ROWS - 1) + [CLASS_ROWS // 2])
        if score is not None and score < 1 - ROUNDING:
            report("oob-no-vote", trial, score, "1, since every tree is right on every row")


def weights_any_class(model: Model) -> None:
    (seed,) = model.seeds(1)
    letters, digits = PLAIN.relabelled("ab"), PLAIN.relabelled("01")
    balanced = {"options": {"class_weight": "balanced"}}
    if model.labels([letters.trial(3, seed, **balanced), digits.trial(3, seed)]) != [["a", "b"], ["0", "1"]]:
        return
    try:
        model.expect("class-weight-labels", [digits.trial(3, seed, **balanced)], ["0", "1"])
    except Unanswered as refusal:
        model.report("class-weight-labels", [refusal.trial], refusal.message, "['0', '1']")
