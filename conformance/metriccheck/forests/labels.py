"""Renaming the classes, in the same order, renames the predictions and changes nothing else."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from ..core.outcome import Reply
from . import designs
from .facts import Fact
from .trials import Model, Unanswered, brief


class _Kind(NamedTuple):
    name: str
    namings: list[Sequence[Any]]
    #: The fault if they change the predictions, and the fault, if it is one, of refusing them.
    if_changed: str
    if_refused: str | None = None


_GAPS = _Kind("integers with gaps", [(1, 2), (7, 300), (9, 10)], "labels", "labels-refused")
_KINDS = (
    _GAPS,
    _Kind("negative integers", [(-1, 1), (-5, -2)], "labels", "negative-labels"),
    _Kind("strings", [("no", "yes"), ("10", "9")], "label-types"),
    _Kind("floats", [(1.0, 2.0)], "label-types"),
)
_BALLOT = designs.ballot(3)


def renames(model: Model) -> None:
    refused = []
    for kind in _KINDS:
        if model.found("labels", "label-indices", "labels-refused"):
            return
        try:
            for names in kind.namings:
                _compare(model, names, kind.if_changed)
        except Unanswered as refusal:
            if refusal.kind is not Reply.REFUSAL:
                raise
            refused.append(kind.name)
            # An ensemble may turn such labels down on purpose, and then says so with a ValueError.
            deliberate = not model.strict and refusal.message.startswith("ValueError")
            if kind.if_refused and not deliberate:
                model.report(kind.if_refused, [refusal.trial], refusal.message, "predictions")
    if refused:
        model.choices["refused_labels"] = refused
    if _GAPS.name not in refused:
        model.facts.add(Fact.TAKES_ANY_LABELS)


def _compare(model: Model, names: Sequence[Any], fault: str) -> None:
    # Only the two unanimous queries are the same in every fit of a forest that does not repeat itself.
    design = _BALLOT if Fact.FOLLOWS_ITS_SEED in model.facts else designs.separable([0] * 3, [1] * 3)
    (seed,) = model.seeds(1)
    renamed = design.relabelled(names).trial(3, seed)
    plain, got = model.labels([design.trial(3, seed), renamed])
    expected = [names[label == 1] for label in plain]
    if got != expected and set(plain) <= {0, 1}:
        fault = "label-indices" if got == plain and fault == "labels" else fault
        model.report(fault, [renamed], f"predicted {brief(got)}", brief(expected))
