"""A diff and a history in a terminal."""

from collections import Counter

from rich.console import Console
from rich.text import Text

from ..changes.record import Diff, History
from ..comparison.change import KINDS, Change
from .changes_text import LEGEND, alike, drift_note, grid, mark, names, own_values, short, span_text, unchanged, values
from .terminal import STYLES
from .text import printable

_STYLES = {
    "regressed": "bold red",
    "changed": "bold red",
    "convention": "bold cyan",
    "fixed": "green",
    "api": "yellow",
    "drift": "dim",
}


def _line(console: Console, *parts: str | tuple[str, str]) -> None:
    texts = (Text(printable(part)) if isinstance(part, str) else Text(printable(part[0]), part[1]) for part in parts)
    console.print(Text.assemble(*texts), soft_wrap=True)


def show_diff(diff: Diff, console: Console, verbose: bool = False) -> None:
    basis = "from saved reports" if diff.cases is None else f"{diff.cases:,} identical cases"
    _line(console, (f"{diff.old} → {diff.new}", "bold"), f"   {len(diff.compared)} compared, {basis}, seed {diff.seed}")
    old, new = diff.old_versions, diff.new_versions
    if moved := [f"{name} {old[name]} → {new[name]}" for name in old if new.get(name, old[name]) != old[name]]:
        _line(console, (", ".join(moved), "dim"))
    shown = [change for change in diff.changes if verbose or change.kind != "drift"]
    show_changes(shown, console, verbose)
    if not verbose and (note := drift_note(diff)):
        _line(console, "\n", (f"{note} --verbose shows it.", "dim"))
    if diff.data:
        _line(console, "\nOn your data")
        rows = list(map(own_values, diff.data))
        for name, old_value, new_value in rows:
            _line(console, f"  {name:{max(len(row[0]) for row in rows)}}  {old_value} → {new_value}")
    if diff.not_compared:
        _line(console, "\nNot compared")
        for name, reason in diff.not_compared.items():
            _line(console, f"  {name}: {reason}")
    counts = Counter(change.kind for change in diff.changes)
    _line(console, "\n", ", ".join(f"{counts[kind]} {kind}" for kind in KINDS if counts[kind]) or unchanged(diff))


def show_changes(changes: list[Change], console: Console, verbose: bool = False) -> None:
    for group in [[change] for change in changes] if verbose else alike(changes):
        _show_change(group, console)


def _show_change(group: list[Change], console: Console) -> None:
    first = group[0]
    _line(console, "\n", (first.kind, _STYLES[first.kind]), "  ", (names(group), "bold"), "  ", first.summary)
    if first.case is not None:
        for line in filter(None, (first.call, values(first))):
            _line(console, f"  {line}")


def show_history(history: History, console: Console, verbose: bool = False) -> None:
    _line(console, (history.package, "bold"), f"   {len(history.releases)} releases, seed {history.seed}\n")
    lines, steady = grid(history, verbose)
    heads = short(history.releases)
    _line(console, (" ".join(heads), "bold"))
    for rows in lines:
        cells = zip(rows[0].cells, heads, strict=True)
        marks = [(mark(cell).center(len(head)) + " ", STYLES.get(cell or "", "dim")) for cell, head in cells]
        title = f" {rows[0].id.partition('/')[2]}: {names(rows)}"
        _line(console, *marks, title, (f"  {span_text(history, rows[0])}", "dim"))
    _line(console, "\n", (LEGEND, "dim"))
    if steady:
        _line(console, (f"--verbose shows {steady} limits that no release changed.", "dim"))
    for step in history.steps:
        if shown := [change for change in step.changes if verbose or change.kind != "drift"]:
            _line(console, "\n", (f"{step.old} → {step.new}", "bold"))
        for group in alike(shown):
            kind = group[0].kind
            _line(console, "  ", (kind.ljust(10), _STYLES[kind]), f" {names(group)}: {group[0].summary}")
    for release, reason in history.skipped.items():
        _line(console, f"\nSkipped {release}: {reason}")
