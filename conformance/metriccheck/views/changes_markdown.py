"""A diff and a history as Markdown, for a manual or a pull request."""

from __future__ import annotations

import re
from collections.abc import Iterable

from ..changes.record import Diff, History
from .changes_text import LEGEND, alike, drift_note, grid, mark, names, short, span_text, values
from .text import printable


def _text(words: str) -> str:
    return re.sub(r"([\\`*\[\]<>|&~]|(?<![^\W_])_|_(?![^\W_]))", r"\\\1", " ".join(printable(words).split()))


def _table(head: list[str], rows: Iterable[list[str]]) -> str:
    lines = [list(map(_text, head)), ["---"] * len(head), *(list(map(_text, row)) for row in rows)]
    return "\n".join(f"| {' | '.join(line)} |" for line in lines)


def _changes(diff: Diff) -> list[str]:
    groups = alike([change for change in diff.changes if change.kind != "drift"])
    rows = [[g[0].kind, names(g), g[0].summary, values(g[0]) if g[0].case else ""] for g in groups]
    table = _table(["Kind", "In", "Change", "On the smallest input, for the first named"], rows) if rows else ""
    return list(filter(None, [table, _text(drift_note(diff))])) or ["No change."]


def render_diff(diff: Diff) -> str:
    return "\n\n".join([f"# {_text(diff.old)} → {_text(diff.new)}", *_changes(diff)]) + "\n"


def render_history(history: History, command: str) -> str:
    lines, steady = grid(history, everything=False)
    rows = [[names(line), line[0].summary, *map(mark, line[0].cells), span_text(history, line[0])] for line in lines]
    blocks = [
        f"# {_text(history.package)} by release",
        f"Releases {', '.join(history.releases)}; seed {history.seed}. This page is written by:",
        f"    {printable(command)}",
        "## Findings",
        f"{LEGEND}. Left out: {steady} fragile findings that no release changed.",
        _table(["In", "Finding", *short(history.releases), "When"], rows),
    ]
    for step in history.steps:
        blocks += [f"## {_text(step.old)} → {_text(step.new)}", *_changes(step)]
    blocks += [_text(f"Skipped {release}: {reason}") for release, reason in history.skipped.items()]
    return "\n\n".join(blocks) + "\n"
