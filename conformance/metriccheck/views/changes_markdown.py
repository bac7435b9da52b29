"""A diff and a history as Markdown, for a manual or a pull request."""

from ..changes.record import Diff, History
from .changes_text import LEGEND, alike, drift_note, grid, mark, names, own_values, short, span_text, unchanged, values
from .markdown import escaped, table
from .text import printable


def _changes(diff: Diff) -> list[str]:
    groups = alike([change for change in diff.changes if change.kind != "drift"])
    rows = [[g[0].kind, names(g), g[0].summary, values(g[0]) if g[0].case else ""] for g in groups]
    listed = table(["Kind", "In", "Change", "On the smallest input, for the first named"], rows) if rows else ""
    blocks = list(filter(None, [listed, escaped(drift_note(diff))])) or [escaped(unchanged(diff))]
    blocks += [table(["On your data", "Old", "New"], map(own_values, diff.data))] if diff.data else []
    left_out = [[name, reason] for name, reason in diff.not_compared.items()]
    return blocks + ([table(["Not compared", "Why"], left_out)] if left_out else [])


def render_diff(diff: Diff) -> str:
    return "\n\n".join([f"# {escaped(diff.old)} → {escaped(diff.new)}", *_changes(diff)]) + "\n"


def render_history(history: History, command: str) -> str:
    lines, steady = grid(history, everything=False)
    rows = [[names(line), line[0].summary, *map(mark, line[0].cells), span_text(history, line[0])] for line in lines]
    blocks = [
        f"# {escaped(history.package)} by release",
        f"Releases {', '.join(history.releases)}; seed {history.seed}. This page is written by:",
        f"    {printable(command)}",
        "## Findings",
        f"{LEGEND}. Left out: {steady} limits that no release changed.",
        table(["In", "Finding", *short(history.releases), "When"], rows),
    ]
    for step in history.steps:
        blocks += [f"## {escaped(step.old)} → {escaped(step.new)}", *_changes(step)]
    blocks += [escaped(f"Skipped {release}: {reason}") for release, reason in history.skipped.items()]
    return "\n\n".join(blocks) + "\n"
