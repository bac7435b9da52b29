"""Keywords and defaults that came or went."""

from __future__ import annotations

from collections.abc import Mapping

import numpy as np

from ..case import Outcome
from ..comparison.change import Change
from ..judge.examiner import Examiner
from .kinds import remarks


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
            changes.append(Change(name, subject, "api", "ordinary", summary, old=before, new=after))
    if [keyword for keyword in old if keyword in new] != [keyword for keyword in new if keyword in old]:
        summary = "Its parameters come in another order."
        changes.append(Change(name, subject, "api", "ordinary", summary, old=", ".join(old), new=", ".join(new)))
    return changes


def compare_positions(old: Examiner, new: Examiner) -> list[Change]:
    """A signature may promise less than a release accepts, so the weights are really passed by position."""
    subjects = old.subject, new.subject
    if any(s.stream or "sample_weight" not in s.options for s in subjects):
        return []
    keyword, plain = old.subject.options["sample_weight"], old.cases(old.task.domain.families[0])[:1]
    if not plain or list(old.subject.signature)[2:3] != [keyword]:
        return []
    case = plain[0].but(sample_weight=1.0 + np.arange(len(plain[0].y_true)) % 3)
    answers = []
    for examiner in (old, new):
        (reply,) = examiner.target.request("by_position", examiner.subject, [examiner.prepare(case).to_wire()])
        outcome = Outcome.from_wire(reply)
        answers.append((outcome, outcome.finite and outcome.value == examiner.run([case])[0].value))
    (before, worked), (after, works) = answers
    summaries = [f"{keyword} can {'now' if works else 'no longer'} be passed by position."] if worked != works else []
    if worked and works and not old.run([case])[0].warnings and not new.run([case])[0].warnings:
        summaries += [remark for remark in remarks(before, after) if remark.startswith("Warns")]
    name, subject = new.metric.name, new.subject.name
    return [
        Change(name, subject, "api", "weights", summary, old=before.value, new=after.value) for summary in summaries
    ]
