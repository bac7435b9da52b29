"""Renaming the classes, in the same order, renames the predictions and changes nothing else."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from . import designs
from .bench import Bench, Unanswered, brief

_NAMES: dict[str, list[Sequence[Any]]] = {
    "integers with gaps": [(1, 2), (7, 300), (9, 10)],
    "negative integers": [(-1, 1), (-5, -2)],
    "strings": [("no", "yes"), ("10", "9")],
    "floats": [(1.0, 2.0)],
}
_BALLOT = designs.ballot(3)


def renames(bench: Bench) -> None:
    refused = []
    for kind, namings in _NAMES.items():
        if bench.found("labels", "label-indices", "labels-refused"):
            return
        try:
            for names in namings:
                _compare(bench, names, "labels" if "integers" in kind else "label-types")
        except Unanswered as refusal:
            if refusal.kind != "refusal":
                raise
            refused.append(kind)
            # An ensemble may turn such labels down on purpose, and then says so with a ValueError.
            deliberate = not bench.strict and refusal.message.startswith("ValueError")
            if "integers" in kind and not deliberate:
                fault = "negative-labels" if "negative" in kind else "labels-refused"
                bench.report(fault, [refusal.trial], refusal.message, "predictions")
    if refused:
        bench.profile["refused_labels"] = refused
    if "integers with gaps" not in refused:
        bench.facts.add("labels")


def _compare(bench: Bench, names: Sequence[Any], fault: str) -> None:
    # Only the two unanimous queries are the same in every fit of a forest that does not repeat itself.
    design = _BALLOT if "seeded" in bench.facts else designs.separable([0] * 3, [1] * 3)
    (seed,) = bench.seeds(1)
    renamed = design.relabelled(names).trial(3, seed)
    plain, got = bench.labels([design.trial(3, seed), renamed])
    expected = [names[label == 1] for label in plain]
    if got != expected and set(plain) <= {0, 1}:
        fault = "label-indices" if got == plain and fault == "labels" else fault
        bench.report(fault, [renamed], f"predicted {brief(got)}", brief(expected))
