"""Compares one forest in two releases: its seeded predictions, and then its verdicts."""

from typing import Any

from ..comparison.change import Change, Kind
from ..core.outcome import Reply
from ..core.scenarios import Trigger
from ..engine import Job
from ..forests import fingerprints
from ..forests.snippets import call
from .reports import compare_results
from .sides import Side

#: Probabilities and a regressor's predictions are sums over a few trees.
_ROUNDING = 1e-12
_OTHER = {"proba": "Other probabilities", "oob": "Other out-of-bag estimates", "labels": "Other predictions"}


def compare_models(sides: tuple[Side, Side], jobs: tuple[Job, Job], seed: int) -> tuple[list[Change], int]:
    """The changes, and how many fits ran on both."""
    old, new = (fingerprints(side, job.subject, seed) for side, job in zip(sides, jobs, strict=True))
    shared, job = [name for name in new if name in old], jobs[1]
    changes: list[Change] = []
    for name in shared:
        if not (found := _difference(old[name]["outcome"], new[name]["outcome"])):
            continue
        kind, words, before, after = found
        # Once the plainest fit has changed, the others say nothing more.
        plain = next((c for c in changes if c.checks[0] == shared[0] and c.kind == kind), None)
        if plain:
            plain.cases, plain.checks = plain.cases + 1, [*plain.checks, name]
            continue
        trial = new[name]["case"]
        weighted = "sample_weight" in trial or "class_weight" in trial.get("options", {})
        summary = f"{words} in the seeded fit {name!r}."
        example = call(job.subject, [trial]) + (", with sample_weight" if "sample_weight" in trial else "")
        trigger = Trigger.WEIGHTS if weighted else Trigger.ORDINARY
        changes.append(
            Change(job.name, job.subject.name, kind, trigger, summary, trial, example, before, after, None, 1, [name])
        )
    verdicts = [side.examine(job, seed)[0] for side, job in zip(sides, jobs, strict=True)]
    return changes + compare_results(*verdicts), len(shared)


def _difference(old: dict[str, Any], new: dict[str, Any]) -> tuple[Kind, str, Any, Any] | None:
    """The kind of change, its words and both answers."""
    before, after = (outcome.get("message", outcome.get("labels")) for outcome in (old, new))
    if old["kind"] != new["kind"]:
        if {old["kind"], new["kind"]} == {Reply.VALUE, Reply.REFUSAL}:
            return Kind.API, "Now raises" if new["kind"] == Reply.REFUSAL else "No longer raises", before, after
        if new["kind"] in (Reply.CRASH, Reply.TIMEOUT):
            return Kind.REGRESSED, "Now crashes or hangs", before, after
        return (Kind.FIXED, "No longer crashes", before, after) if old["kind"] in (Reply.CRASH, Reply.TIMEOUT) else None
    if new["kind"] != Reply.VALUE:
        was, now = old["message"].partition(":")[0], new["message"].partition(":")[0]
        return (Kind.API, f"Raises {now} in place of {was}", before, after) if was != now else None
    drift = None
    for part in ("proba", "oob", "labels"):
        before, after = _numbers(old.get(part)), _numbers(new.get(part))
        if before == after or part not in old or part not in new:
            continue
        if not _close(before, after):
            return Kind.CONVENTION, _OTHER[part], *_from_first_difference(before, after)
        drift = Kind.DRIFT, "Other last digits", before, after
    return drift


def _from_first_difference(before: list[Any], after: list[Any]) -> tuple[list[Any], list[Any]]:
    first = next((index for index, (a, b) in enumerate(zip(before, after, strict=False)) if not _close([a], [b])), 0)
    return before[first:], after[first:]


def _numbers(value: Any) -> list[Any]:
    if isinstance(value, dict | list):
        return [number for item in (value.values() if isinstance(value, dict) else value) for number in _numbers(item)]
    return [] if value is None else [value]


def _close(before: list[Any], after: list[Any]) -> bool:
    return len(before) == len(after) and all(
        a == b or (isinstance(a, float) and isinstance(b, float) and abs(a - b) <= _ROUNDING)
        for a, b in zip(before, after, strict=True)
    )
