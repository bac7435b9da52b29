"""Reports the conventions that a target follows, and holds it to those that the user pinned."""

from __future__ import annotations

import math
from collections.abc import Collection, Sequence
from typing import Any

from metricref import InvalidInputError

from ..case import Settings
from ..catalogue.expectation import Expectation
from ..catalogue.naming import conventions_in
from ..report import Finding
from ..worker.signatures import named_as_pair
from .examiner import Examiner
from .findings import finding
from .observation import Observation

_AVERAGES = ("macro", "micro", "weighted")


def record(examiner: Examiner) -> dict[str, Any]:
    return {name: examiner.settings[name] for _, choice in examiner.identified for name in choice.names}


def _same(a: Any, b: Any) -> bool:
    if isinstance(a, int | float) and isinstance(b, int | float):
        return math.isclose(a, b, rel_tol=0.01) or (math.isnan(a) and math.isnan(b))
    return bool(a == b)


def review(examiner: Examiner, observations: Sequence[Observation], pins: Settings | None) -> list[Finding]:
    """With pins, a convention that departs from the textbook must be among them."""
    findings, metric = [], examiner.metric
    defaults = {**metric.defaults, **examiner.task.defaults}
    for convention in (*examiner.task.conventions, *metric.conventions):
        own = {name for choice in convention.choices for name in choice.names}
        pinned = {name: value for name, value in (pins or {}).items() if name in own}
        choice = next((choice for known, choice in examiner.identified if known is convention), None)
        if convention.last_resort and choice is None:
            continue
        text = choice.text.format(**examiner.settings) if choice else f"the textbook's {convention.name}"
        actual = {**defaults, **examiner.settings}
        without = {name: value for name, value in examiner.settings.items() if name not in own} | {
            name: value for name, value in examiner.task.defaults.items() if name in own
        }
        departs = choice is not None and convention.departs
        if not pinned and (claimed := _contradicted(examiner, own, actual)):
            findings += _against_its_name(examiner, observations, convention.name, without, claimed, actual)
        elif any(not _same(actual.get(name, False), value) for name, value in pinned.items()) or (
            pins is not None and departs and not pinned
        ):
            intended = ", ".join(f"{name}={value}" for name, value in pinned.items()) or "the textbook"
            summary = f"Follows another convention ({text}) than the one pinned ({intended})."
            findings += _shown(examiner, observations, without | pinned, convention.name, "wrong", summary)
        elif departs:
            findings += _shown(examiner, observations, without, convention.name, "variant", text)
    return findings


def _contradicted(examiner: Examiner, names: Collection[str], actual: Settings) -> Settings:
    """What the function's name says of these settings, where the function does otherwise."""
    subject = examiner.subject
    # An adapter's names are the library's, and a parameter outranks a name.
    said = {} if subject.metric else conventions_in(subject.name)
    claimed = {name: value for name, value in said.items() if name in names and name not in subject.options}
    # A function for multi-hot rows takes a vector for one class, and `weighted` may speak of sample weights.
    if actual.get("average") not in _AVERAGES or "sample_weight" in subject.options:
        claimed.pop("average", None)
    # Swapped arguments turn alpha into 1 - alpha, so their order must be certain.
    if len(subject.signature) < 2 or not named_as_pair(*list(subject.signature)[:2]):
        claimed.pop("alpha", None)
    return {name: value for name, value in claimed.items() if not _same(actual.get(name), value)}


def _against_its_name(
    examiner: Examiner, seen: Sequence[Observation], convention: str, others: Settings, said: Settings, actual: Settings
) -> list[Finding]:
    ((name, value),) = said.items()
    findings = _shown(examiner, seen, {**others, **said}, convention, "wrong", "Contradicts its name.")
    for found in findings:
        found.cause = f"Its name says {name}={value}, but it computes {name}={actual.get(name)}."
        found.fix = f"Use {name}={value}, or rename it."
    return findings


def _shown(
    examiner: Examiner,
    observations: Sequence[Observation],
    other: Settings,
    name: str,
    kind: str,
    summary: str,
) -> list[Finding]:
    """A finding with the plainest case on which the other settings give another value."""
    passed = [seen for seen in observations if seen.status == "passed" and seen.expectation.value is not None]
    passed = [seen for seen in passed if not seen.variation and not seen.family.is_fixture]
    revealing = {
        p for c in (*examiner.task.conventions, *examiner.metric.conventions) if c.name == name for p in c.probes
    }
    candidates = [seen for seen in passed if seen.family.id in revealing] or [s for s in passed if s.family.plain]
    best: tuple[float, Observation, Expectation] | None = None
    for seen in sorted(candidates, key=lambda s: s.case.rows)[:40] or observations[:1]:
        try:
            expectation = examiner.expect(seen.case, other)
        except InvalidInputError:
            continue
        gap = 0.005 if expectation.value is None else min(expectation.relative_error(seen.outcome.value), 0.01)
        if best is None or gap > best[0]:
            best = gap, seen, expectation
        if gap == 0.01:
            break
    if best is None or (kind == "wrong" and best[2].admits(best[1].outcome.value)):
        return []
    result = finding(examiner, best[1], f"convention-{name}", kind, best[1].family.trigger, summary)
    result.expected, result.allowed = best[2].value, None
    return [result]
