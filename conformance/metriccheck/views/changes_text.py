"""The wording and grouping that the views of a diff and a history share."""

from collections import defaultdict
from collections.abc import Sequence

from packaging.version import Version

from ..catalogue import named
from ..changes.record import Diff, History, OwnValue, Row
from ..comparison.change import Change
from ..report import Verdict
from .text import number, printable

LEGEND = "E error, W wrong, U unstable, F fragile, L limit, V variant, · not found; blank: no such function"


def alike(changes: Sequence[Change]) -> list[list[Change]]:
    """One change to shared code shows in many metrics."""
    groups = defaultdict(list)
    for change in changes:
        groups[change.kind, change.summary].append(change)
    return list(groups.values())


def names(group: Sequence[Change | Row]) -> str:
    """The metric's name, where that is enough to find the function."""

    def is_evident(one: Change | Row) -> bool:
        return not one.subject[:1].isupper() and named(one.name) is not None and named(one.name) is named(one.subject)

    def name(one: Change | Row) -> str:
        if isinstance(one, Change) and one.file:
            return f"{one.file}:{one.subject}"
        return one.name if is_evident(one) else one.subject

    return ", ".join(dict.fromkeys(map(name, group)))


def unchanged(diff: Diff) -> str:
    """What can be said when no change was found."""
    if not diff.not_compared:
        return "No change."
    return f"No difference in {', '.join(diff.compared)}; {len(diff.not_compared)} more could not be compared."


def values(change: Change) -> str:
    parts = {"was": change.old, "now": change.new, "exact value": change.exact}
    return "; ".join(f"{word} {number(value)[:120]}" for word, value in parts.items() if value is not None).replace(
        "\n", " "
    )


def own_values(value: OwnValue) -> tuple[str, str, str]:
    """The function, and what each side gave on the user's rows."""

    def said(side: str, answer: object) -> str:
        return number(answer) if answer is not None else f"({value.problems.get(side, 'absent')[:120]})"

    return ":".join(filter(None, [value.file, value.subject])), said("old", value.old), said("new", value.new)


def describe_change(change: Change) -> str:
    evidence = [change.call, values(change)] if change.case else []
    return printable("\n  ".join([f"{change.subject} ({change.kind}): {change.summary}", *filter(None, evidence)]))


def drift_note(diff: Diff) -> str:
    drifting = [change for change in diff.changes if change.kind == "drift"]
    return f"Harmless drift in {names(drifting)}." if drifting else ""


def mark(cell: str | None) -> str:
    return " " if cell is None else cell[:1].upper() or "·"


def short(releases: Sequence[str]) -> list[str]:
    """1.5 for 1.5.2, unless that would make two alike."""
    series = [".".join(map(str, Version(release).release[:2])) for release in releases]
    return series if len(set(series)) == len(series) else list(releases)


def span_text(history: History, row: Row) -> str:
    heads = dict(zip(history.releases, short(history.releases), strict=True))
    parts = []
    for began, ended in history.spans(row):
        parts += [f"began {heads[began]}"] if began != history.releases[0] else []
        parts += [f"ended {heads[ended]}"] if ended else []
    return ", ".join(parts) or "throughout"


def grid(history: History, everything: bool) -> tuple[list[list[Row]], int]:
    """Rows with one check and one pattern share a line. Also how many unchanging limits are left out."""
    lines, steady = defaultdict(list), 0
    for row in history.rows:
        if not everything and set(row.cells) <= {Verdict.LIMIT, None}:
            steady += 1
        else:
            lines[row.id.partition("/")[2], row.summary if Verdict.VARIANT in row.cells else "", *row.cells].append(row)
    return list(lines.values()), steady
