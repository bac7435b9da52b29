"""Keywords and defaults that came or went."""

from collections.abc import Mapping

import numpy as np

from ..comparison.change import Change, Kind
from ..core.outcome import Outcome
from ..core.scenarios import Trigger
from .kinds import new_warnings
from .pairs import Release


def compare_signatures(name: str, subject: str, old: Mapping[str, str], new: Mapping[str, str]) -> list[Change]:
    """Each maps a parameter to its default as text, which is empty if it has none."""
    changes = []
    for keyword in {**old, **new}:
        before, after = old.get(keyword), new.get(keyword)
        if before is None or after is None:
            summary = f"The keyword {keyword}= is {'gone' if after is None else 'new'}."
        elif not before or not after:
            summary = f"The keyword {keyword}= is now {'optional' if after else 'required'}."
        else:
            summary = f"The default of {keyword}= went from {before} to {after}."
        if before != after:
            changes.append(Change(name, subject, Kind.API, Trigger.ORDINARY, summary, old=before, new=after))
    if [keyword for keyword in old if keyword in new] != [keyword for keyword in new if keyword in old]:
        summary = "Its parameters come in another order."
        changes.append(
            Change(name, subject, Kind.API, Trigger.ORDINARY, summary, old=", ".join(old), new=", ".join(new))
        )
    return changes


def compare_positions(old: Release, new: Release) -> list[Change]:
    """A signature may promise less than a release accepts, so the weights are really passed by position."""
    if any(
        subject.stream or "sample_weight" not in subject.options
        for subject in (old.profile.subject, new.profile.subject)
    ):
        return []
    keyword, plain = old.profile.subject.options["sample_weight"], old.profile.cases(old.profile.domain.plain)[:1]
    if not plain or list(old.profile.subject.signature)[2:3] != [keyword]:
        return []
    case = plain[0].but(sample_weight=1.0 + np.arange(plain[0].stored_rows) % 3)
    by_name = [runner.run(profile, [case])[0] for runner, profile in (old, new)]
    replies = (
        runner.target.request("by_position", runner.subject, [profile.prepare(case).to_wire()])
        for runner, profile in (old, new)
    )
    before, after = by_position = [Outcome.from_wire(reply) for (reply,) in replies]
    worked, works = (one.finite and one.value == named.value for one, named in zip(by_position, by_name, strict=True))
    summaries = [f"{keyword} can {'now' if works else 'no longer'} be passed by position."] if worked != works else []
    if worked and works and not any(outcome.warnings for outcome in by_name):
        summaries += new_warnings(before, after)
    name, subject = new.profile.metric.name, new.profile.subject.name
    return [
        Change(name, subject, Kind.API, Trigger.WEIGHTS, summary, old=before.value, new=after.value)
        for summary in summaries
    ]
