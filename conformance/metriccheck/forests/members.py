"""Sharper checks for a model that exposes its members."""

from dataclasses import replace
from typing import Any

import numpy as np

from ..report import LawStatus
from . import designs
from .designs import Design, Trial
from .theorems import ambiguity_decomposition, hard_vote_theorems
from .trials import ROUNDING, Model, brief

_TREES = 7
#: A stated sample that is out of step by one draw shows in only a quarter of the members.
_MANY_TREES, _ROWS = 40, 16


def _members(model: Model, design: Design, trees: int = _TREES) -> tuple[Trial, list[Any], dict[str, Any]]:
    trial = design.trial(trees, model.seeds(1)[0], observe=["members"])
    (reply,) = model.run([trial])
    return trial, reply["labels"], reply.get("members", {})


def exposes_its_rows(model: Model) -> None:
    """Where each row has its own label, a member can predict only the labels of rows that it was trained on."""
    places = [[row] * 4 for row in range(_ROWS)]
    trial, _, members = _members(model, Design(places, list(range(_ROWS)), places), _MANY_TREES)
    if model.strict and members.get("count", _MANY_TREES) != _MANY_TREES:
        model.report("member-count", [trial], f"holds {members['count']}", str(_MANY_TREES), "len(model.estimators_)")
    if model.is_regressor:
        return  # A leaf's mean may equal the target of a row that is not in it.
    for index, (rows, votes) in enumerate(zip(members.get("rows", ()), members.get("votes", ()), strict=False)):
        # A member that numbers only its own classes does not speak in rows.
        if all(label in range(_ROWS) and votes[int(label)] == label for label in votes) and set(votes) - set(rows):
            got = f"member {index} knows the rows {brief(sorted(map(int, set(votes) - set(rows))))}"
            shown = f"np.unique(model.estimators_samples_[{index}])"
            model.report("member-rows", [trial], got, f"only {brief(sorted(set(rows)))}", shown)


def averages_its_members(model: Model) -> None:
    noise = designs.noise(5)
    design = Design(noise.X, [label + 1.0 for label in noise.y], noise.X)
    trial, predictions, members = _members(model, design)
    answers, truth = np.array(members.get("votes", []), dtype=float), np.array(design.y)
    # Members whose answers leave the targets' range were fitted to other targets, such as centred ones.
    if answers.shape != (_TREES, len(truth)) or not ((answers >= truth.min()) & (answers <= truth.max())).all():
        return
    _, mean_error, spread = ambiguity_decomposition(answers, truth)
    errors, slack = np.abs(predictions - truth), ROUNDING * truth.max()
    error, expected = float(np.mean(errors**2)), float(mean_error - spread)
    held = abs(error - expected) <= np.mean(slack * (2 * errors + slack))
    model.evidence.laws["ambiguity-decomposition"] = LawStatus.HELD if held else LawStatus.BROKEN
    if not held:
        model.report("member-mean", [trial], f"its squared error was {error:.6g}", f"{expected:.6g}")


def votes_as_its_members(model: Model) -> None:
    design = designs.noise(rows=96)
    trial, labels, members = _members(model, replace(design, queries=design.X[:48] + design.queries[:48]))
    votes = np.array(members.get("votes", []))
    if votes.shape != (_TREES, len(labels)) or not set(votes.flat) <= {0, 1}:
        return
    if model.choices.get("vote") == "hard":
        lead = votes.mean(axis=0) - 0.5
        for name, held in hard_vote_theorems(votes, np.array(labels), np.array(design.y)).items():
            model.evidence.laws[name] = LawStatus.HELD if held else LawStatus.BROKEN
            if not held:
                model.report("theorem", [trial], f"it broke {name}", "the bound to hold")
    elif model.choices.get("vote") == "soft" and all(len(p[0]) == 2 for p in members.get("probabilities", [[[]]])):
        lead = np.array(members["probabilities"], dtype=float)[..., 1].mean(axis=0) - 0.5
    else:
        return
    for row in np.flatnonzero((np.abs(lead) > _TREES * 2.0**-23) & (np.array(labels) != (lead > 0)))[:1]:
        got = f"on query {row} the members said {votes[:, row].tolist()} and the forest {labels[row]}"
        model.report("member-vote", [trial], got, str(int(lead[row] > 0)))
