"""Renaming the classes, in the same order, renames the predictions and changes nothing else."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any, NamedTuple

from . import designs
from .bench import Bench, Unanswered, brief
from .facts import Fact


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


def renames(bench: Bench) -> None:
    refused = []
    for kind in _KINDS:
        if bench.found("labels", "label-indices", "labels-refused"):
            return
        try:
            for names in kind.namings:
                _compare(bench, names, kind.if_changed)
        except Unanswered as refusal:
            if refusal.kind != "refusal":
                raise
            refused.append(kind.name)
            # An ensemble may turn such labels down on purpose, and then says so with a ValueError.
            deliberate = not bench.strict and refusal.message.startswith("ValueError")
            if kind.if_refused and not deliberate:
                bench.report(kind.if_refused, [refusal.trial], refusal.message, "predictions")
    if refused:
        bench.profile["refused_labels"] = refused
    if _GAPS.name not in refused:
        bench.facts.add(Fact.TAKES_ANY_LABELS)


def _compare(bench: Bench, names: Sequence[Any], fault: str) -> None:
    # Only the two unanimous queries are the same in every fit of a forest that does not repeat itself.
    design = _BALLOT if Fact.FOLLOWS_ITS_SEED in bench.facts else designs.separable([0] * 3, [1] * 3)
    (seed,) = bench.seeds(1)
    renamed = design.relabelled(names).trial(3, seed)
    plain, got = bench.labels([design.trial(3, seed), renamed])
    expected = [names[label == 1] for label in plain]
    if got != expected and set(plain) <= {0, 1}:
        fault = "label-indices" if got == plain and fault == "labels" else fault
        bench.report(fault, [renamed], f"predicted {brief(got)}", brief(expected))
