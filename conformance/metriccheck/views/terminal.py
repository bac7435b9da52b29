"""The report in a terminal: verdicts first, then the evidence."""

from __future__ import annotations

from collections import defaultdict

from rich.console import Console
from rich.padding import Padding
from rich.table import Table
from rich.text import Text

from ..catalogue import named
from ..catalogue.naming import suggested_by
from ..report import Finding, LawStatus, Report, Verdict, at_least
from .text import details, headline, number, printable

STYLES = {
    "error": "bold red",
    "wrong": "bold red",
    "unstable": "bold magenta",
    "fragile": "yellow",
    "variant": "cyan",
    "conforms": "green",
}


def _text(words: str, style: str = "") -> Text:
    return Text(printable(words), style)


def show(report: Report, console: Console, fail_on: str, verbose: bool = False) -> None:
    count, cases = len(report.results), sum(result.cases for result in report.results)
    facts = [f"{count} checked", f"{cases:,} cases", f"seed {report.seed}"]
    if inconclusive := sum(result.inconclusive for result in report.results):
        facts[1] += f" ({inconclusive:,} inconclusive)"
    facts += [f"{name} {version}" for name, version in report.versions.items() if name != "python"]
    console.print(Text.assemble(_text(report.target, "bold"), "   ", _text(", ".join(facts))), "\n", soft_wrap=True)
    table = Table.grid(padding=(0, 2))
    for wraps in (True, False, True):
        table.add_column(no_wrap=not wraps, min_width=1)
    names = [result.name for result in report.results]
    for result in report.results:
        evident = result.is_model or suggested_by(result.subject) is named(result.name)
        label = result.name if evident and names.count(result.name) == 1 else f"{result.name} ({result.subject})"
        table.add_row(_text(label), _text(result.verdict, STYLES[result.verdict]), _text(headline(result)))
    if report.results:
        console.print(Padding(table, (0, 2), expand=False))
    _show_findings(report, console, fail_on, verbose)
    _show_notes(report, console, verbose)
    _show_self_checks(report, console)
    if report.skipped:
        console.print("\nSkipped")
        for name, reason in report.skipped.items():
            console.print(_text(f"  {name}: {reason}"), soft_wrap=True)


def _show_self_checks(report: Report, console: Console) -> None:
    for one in report.self_checks:
        console.print()
        console.print(_text(one.subject, "bold") + _text(" is no known metric, so it was only held to itself."))
        for title, status in (("Keeps", LawStatus.HELD), ("Does not keep", LawStatus.BROKEN)):
            if names := [law for law, found in one.laws.items() if found == status]:
                console.print(_text(f"  {title}: {', '.join(names)}"), soft_wrap=True)
        for finding in one.findings:
            _show_finding(finding, console)


def _show_findings(report: Report, console: Console, fail_on: str, verbose: bool) -> None:
    """Serious findings in full. Milder ones of one sort share one example, and wait while worse ones stand."""
    milder: dict[str, list[tuple[str, Finding]]] = defaultdict(list)
    waiting = 0
    for result in report.results:
        serious = [
            f for f in result.findings if verbose or at_least(f.kind, fail_on) or at_least(f.kind, Verdict.UNSTABLE)
        ]
        for finding in serious:
            _show_finding(finding, console)
        rest = [f for f in result.findings if f not in serious and f.kind != Verdict.VARIANT]
        waiting += len(rest) if serious else 0
        for finding in [] if serious else rest:
            milder[finding.id.partition("/")[2]].append((result.subject if result.is_model else result.name, finding))
    for (_, first), *others in milder.values():
        _show_finding(first, console)
        if names := dict.fromkeys(name for name, _ in others):
            console.print(_text(f"  Also in {', '.join(names)}."), soft_wrap=True)
    if waiting:
        console.print(f"\n--verbose shows {waiting} more, on unusual input.")


def _show_finding(finding: Finding, console: Console) -> None:
    title = Text.assemble(_text(finding.id, "bold"), "  ", _text(finding.kind, STYLES[finding.kind]), "  ")
    console.print()
    console.print(title + _text(finding.summary), soft_wrap=True)
    for line in details(finding):
        console.print(_text(f"  {line}"), soft_wrap=True)


def _show_notes(report: Report, console: Console, verbose: bool) -> None:
    notes = []
    for result in report.results:
        own = [f"left out {what}" for what in result.left_out if verbose or what not in result.tasks_left_out]
        if verbose:
            own += [f"{case}: {number(value)}" for case, value in result.conventions.get("undefined", {}).items()]
            own += [f"law {law} is {status}" for law, status in result.laws.items() if status != LawStatus.HELD]
            own += [f"{check}: false-alarm rate under {rate:g}" for check, rate in result.false_alarm_rates.items()]
        notes += [f"{result.name}: {note}" for note in own]
    if notes:
        console.print()
        console.print(_text("\n".join(notes), "dim"), soft_wrap=True)
