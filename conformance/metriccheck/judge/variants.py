"""Reports the conventions that a target follows, and holds it to those that the user pinned."""

import math
from collections.abc import Collection, Sequence
from dataclasses import replace
from functools import partial
from typing import Any

from metricref import InvalidInputError

from ..catalogue.naming import conventions_in
from ..core.case import Settings
from ..core.expectation import CLEAR_ERROR, Expectation
from ..core.metric import Convention
from ..report import Finding, Verdict
from ..worker.signatures import named_as_pair
from .evidence import Evidence, finding
from .observation import Observation
from .profile import Profile

_AVERAGES = ("macro", "micro", "weighted")


#: A fitted parameter is known to about this share.
_SAME_SETTING = 0.01
#: An example is chosen among this many of the shortest cases.
_CANDIDATES = 40


def _same(a: Any, b: Any) -> bool:
    if isinstance(a, int | float) and isinstance(b, int | float):
        return math.isclose(a, b, rel_tol=_SAME_SETTING) or (math.isnan(a) and math.isnan(b))
    return bool(a == b)


def review(profile: Profile, observations: Sequence[Observation], pins: Settings | None) -> Evidence:
    """With pins, a convention that departs from the textbook must be among them."""
    reviews = (_review(profile, observations, convention, pins) for convention in profile.conventions)
    return Evidence(findings=list(filter(None, reviews)))


def _review(
    profile: Profile, seen: Sequence[Observation], convention: Convention, pins: Settings | None
) -> Finding | None:
    choice = dict(profile.picks).get(convention)
    if convention.last_resort and choice is None:
        return None
    names = {name for one in convention.choices for name in one.names}
    pinned = {name: value for name, value in (pins or {}).items() if name in names}
    actual, departs = {**profile.metric.defaults, **profile.settings}, choice is not None and convention.departs
    text = choice.text.format(**profile.settings) if choice else f"the textbook's {convention.name}"
    shown = partial(_shown, profile, seen, convention)
    if not pinned and (claimed := _contradicted(profile, names, actual)):
        ((name, value),) = claimed.items()
        if found := shown({**profile.without(names), **claimed}, Verdict.WRONG, "Contradicts its name."):
            found.cause = f"Its name says {name}={value}, but it computes {name}={actual.get(name)}."
            found.fix = f"Use {name}={value}, or rename it."
        return found
    breaks_a_pin = any(not _same(actual.get(name, False), value) for name, value in pinned.items())
    if breaks_a_pin or (pins is not None and departs and not pinned):
        intended = ", ".join(f"{name}={value}" for name, value in pinned.items()) or "the textbook"
        summary = f"Follows another convention ({text}) than the one pinned ({intended})."
        return shown(profile.without(names) | pinned, Verdict.WRONG, summary)
    return shown(profile.without(names), Verdict.VARIANT, text) if departs else None


def _contradicted(profile: Profile, names: Collection[str], actual: Settings) -> Settings:
    """What the function's name says of these settings, where the function does otherwise."""
    subject = profile.subject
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


def _shown(
    profile: Profile,
    observations: Sequence[Observation],
    convention: Convention,
    other: Settings,
    kind: Verdict,
    summary: str,
) -> Finding | None:
    """A finding with the plainest case on which the other settings give another value."""
    passed = [seen for seen in observations if seen.passed and seen.expectation.value is not None]
    passed = [seen for seen in passed if not seen.variation and not seen.scenario.is_given]
    revealing = [seen for seen in passed if seen.scenario.id in convention.probes]
    candidates = sorted(revealing or [seen for seen in passed if seen.scenario.plain], key=lambda seen: seen.case.rows)
    best: tuple[float, Observation, Expectation] | None = None
    for seen in candidates[:_CANDIDATES] or observations[:1]:
        try:
            expectation = profile.expect(seen.case, other)
        except InvalidInputError:
            continue
        gap = CLEAR_ERROR / 2 if expectation.value is None else replace(seen, expectation=expectation).visibility
        if best is None or gap > best[0]:
            best = gap, seen, expectation
        if gap == CLEAR_ERROR:
            break
    if best is None or (kind is Verdict.WRONG and best[2].admits(best[1].outcome.value)):
        return None
    found = finding(profile, best[1], f"convention-{convention.name}", kind, best[1].trigger, summary)
    found.expected, found.allowed = best[2].value, None
    return found
