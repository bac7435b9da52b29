"""A fixed set of seeded fits, to compare two releases of one library by value. Never compare two libraries so."""

from collections.abc import Collection
from dataclasses import replace
from typing import Any

from ..targets import Subject, Target
from . import designs
from .designs import Trial
from .extras import sampling_options

#: The form under which a snapshot keeps a forest's predictions.
FORM = "fit"
_TREES = 10


def _trials(subject: Subject, seed: int) -> dict[str, Trial]:
    data = designs.noise(rows=18)
    data = replace(data, queries=data.queries[:6])
    rows = len(data.y)
    uneven = replace(data, y=[int(row % 6 == 0) for row in range(rows)])
    gaps = replace(data, X=[["nan", *row[1:]] if index % 5 == 0 else row for index, row in enumerate(data.X)])

    def fit(design: designs.Design = data, trees: int = _TREES, **extras: Any) -> Trial:
        return design.trial(trees, seed, observe=["proba", "oob"], **extras)

    def sampling(**options: Any) -> dict[str, Any]:
        return sampling_options(subject.options, **options)

    weights = [1 + row % 4 for row in range(rows)]
    return {
        "plain": fit(),
        "three-classes": fit(designs.noise(3, rows=12)),
        "missing-values": fit(gaps),
        "weighted": fit(sample_weight=weights),
        "unit-weights": fit(sample_weight=[1] * rows),
        "class-weight": fit(uneven, options={"class_weight": "balanced"}),
        "class-weight-digit-labels": fit(data.relabelled("01"), options={"class_weight": "balanced"}),
        "max-samples-fraction": fit(options=sampling(max_samples=0.7)),
        "max-samples-one": fit(options=sampling(max_samples=1.0)),
        "max-samples-tiny": fit(options=sampling(max_samples=0.01)),
        "max-samples-above-rows": fit(options=sampling(max_samples=rows + 6)),
        "max-samples-no-bootstrap": fit(options={"max_samples": 0.5, "bootstrap": False}),
        "max-samples-small-weights": fit(sample_weight=[1 / rows] * rows, options=sampling(max_samples=0.5)),
        "oob-score": fit(trees=30, options=sampling(oob_score=True)),
    }


def fingerprints(
    target: Target, subject: Subject, seed: int = 0, only: Collection[str] = ()
) -> dict[str, dict[str, Any]]:
    """Each fit that the model's signature allows, as {"case": the trial, "outcome": what came of it}.

    An outcome has a `kind`. A "value" has `labels`, and `proba` and `oob` if the model does; any other has a `message`.
    """
    found = {}
    for name, trial in _trials(subject, seed).items():
        needs = [*trial.get("options", {}), *({"sample_weight"} & trial.keys())]
        if all(option in subject.options for option in needs) and (name in only or not only):
            (reply,) = target.request("trial", subject, [trial])
            outcome = {key: reply[key] for key in ("kind", "labels", "proba", "oob", "message") if key in reply}
            found[name] = {"case": trial, "outcome": outcome}
    return found


def seeded_predictions(target: Target, subject: Subject) -> dict[str, Any]:
    """The few that a snapshot keeps, by probe id."""
    fits = fingerprints(target, subject, only=("plain", "three-classes", "weighted"))
    answers = {name: fit["outcome"]["labels"] for name, fit in fits.items() if "labels" in fit["outcome"]}
    # The last digits of a regressor's mean depend on the order in which threads finish.
    return {
        f"{FORM}/{name}": [round(label, 9) if isinstance(label, float) else label for label in labels]
        for name, labels in answers.items()
    }
