"""What became of a baseline's entries, and a report as it reads beside one."""

import dataclasses
from collections import Counter
from collections.abc import Sequence
from typing import Any

from ..baseline import Review
from ..baseline.audit import Audit
from ..baseline.file import SHIPPED
from ..baseline.replay import Replay, State
from ..core.encoding import to_plain
from ..report import Report, Result, Verdict, at_least
from .text import number, printable

_WORDS: dict[State, str] = {State.STANDS: "known", State.FIXED: "now fixed", State.CHANGED: State.CHANGED}


@dataclasses.dataclass
class _Excused(Result):
    """It lists only what is new, and keeps the verdict that every finding together earns."""

    earned: Verdict = Verdict.CONFORMS

    @property
    def verdict(self) -> Verdict:
        return self.earned


def only_new(report: Report, reviews: Sequence[Review]) -> Report:
    results: list[Result] = []
    for review in reviews:
        results.append(_Excused(**vars(review.result), earned=review.result.verdict))
        results[-1].keep(finding for finding, _ in review.new)
    return dataclasses.replace(report, results=results)


def describe_replay(replay: Replay) -> str:
    entry, example = replay.entry, replay.example
    line = f"{_WORDS[replay.state]:9}  {entry.id} ({entry.kind}) in {entry.subject}: {entry.reason}"
    if example and replay.state != State.STANDS:
        line += f"\n{'':11}gave {number(example.got)}, now {number(replay.now)}; expected {number(example.expected)}"
    return printable(line)


def tally(replays: Sequence[Replay]) -> str:
    counts = Counter(replay.state for replay in replays)
    return ", ".join(f"{counts[state]} {word}" for state, word in _WORDS.items() if counts[state]) or "0 known"


def summary(name: str, audit: Audit, fail_on: str, verbose: bool, updated: bool) -> str:
    reviews, changed = audit.reviews, {change.subject for change in audit.changes if change.fails}
    replays = [replay for review in reviews for replay in review.replays]
    shown = [r for r in replays if verbose or r.state != State.STANDS or at_least(r.entry.kind, fail_on)]
    head = f"Baseline {printable(name)}: {tally(replays)}, {sum(len(review.new) for review in reviews)} new"
    head += f"; {len(changed)} covered function{' has' if len(changed) == 1 else 's have'} changed" if changed else ""
    stale = any(review.gone for review in reviews) and not name.startswith(SHIPPED)
    advice = ["The file now holds what was found."] if updated else ["--update drops what has gone."] if stale else []
    advice += ["If the changes are meant, --update records them."] if changed and not updated else []
    return "\n".join([head, *map(describe_replay, shown), *advice])


def replays_json(replays: Sequence[Replay]) -> list[dict[str, Any]]:
    return [
        {
            "name": r.entry.name,
            "subject": r.entry.subject,
            "id": r.entry.id,
            "standing": r.state,
            "now": to_plain(r.now),
        }
        for r in replays
    ]


def annotated(record: dict[str, Any], audit: Audit) -> dict[str, Any]:
    """Adds to a report's JSON which findings are known, what became of each entry, and what has changed."""
    reviews = audit.reviews
    for result, review in zip(record["results"], reviews, strict=True):
        findings = [*review.result.findings, *review.result.limits]
        for written, finding in zip([*result["findings"], *result["limits"]], findings, strict=True):
            written["known"] = all(finding is not new for new, _ in review.new)
    replays = replays_json([replay for review in reviews for replay in review.replays])
    return record | {"baseline": replays, "changes": [to_plain(vars(change)) for change in audit.changes]}
