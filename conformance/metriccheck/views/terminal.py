"""The report in a terminal: the counts, then the worst first."""

import textwrap
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace

from rich.console import Console
from rich.text import Text

from ..report import Finding, LawStatus, Report, Result, Verdict, at_least
from . import pictures, text
from .text import printable

STYLES = {
    "error": "bold red",
    "wrong": "bold red",
    "unstable": "bold magenta",
    "fragile": "yellow",
    "limit": "dim",
    "variant": "cyan",
    "conforms": "green",
    "unchecked": "bold yellow",
    "skipped": "dim",
}
#: Of the findings that one patch cures, so many get an example. The others need only be named.
_EXAMPLES = 1
#: The longest of the words that open a line.
_MARGIN = len("unchecked")


def show(report: Report, console: Console, fail_on: str, verbose: bool = False) -> None:
    page = _Page(console)
    page.line(_text(report.target, "bold"), "   ", text.counts(report))
    page.line(_text(text.circumstances(report), "dim"))
    results = report.worst_first()
    detailed = [result for result in results if _in_detail(result, fail_on, verbose)]
    first_patched = {result.patch.code: result for result in reversed(detailed) if result.patch}
    for first, *alike in _with_the_same_faults(detailed, verbose):
        _show_result(page, first, fail_on, verbose)
        same = ", ".join(text.brief(_told_apart(one, report)) for one in alike)
        _show_patch(page, first, first_patched, f"The same in {same}." if alike else "")
    _show_self_checks(page, report)
    page.paragraph(_one_line_each([result for result in results if result not in detailed], report))
    notes = [_text(note, "dim") for note in _notes(results, verbose)]
    page.paragraph([*notes, *map(_text, _what_is_not_shown(results, fail_on, verbose))])


def _text(words: str, style: str = "") -> Text:
    return Text(printable(words), style)


class _Page:
    def __init__(self, console: Console) -> None:
        self._console = console

    def line(self, *parts: str | Text) -> None:
        texts = (_text(part) if isinstance(part, str) else part for part in parts)
        self._console.print(Text.assemble(*texts), soft_wrap=True)

    def paragraph(self, lines: Iterable[Text]) -> None:
        for index, line in enumerate(lines):
            self.line("" if index else "\n", line)


def _in_detail(result: Result, fail_on: str, verbose: bool) -> list[Finding]:
    """Milder findings wait while worse ones stand, and a convention needs no example unless it fails the run."""
    if verbose:
        return result.every_finding
    failing = result.failures(fail_on if at_least(Verdict.UNSTABLE, fail_on) else Verdict.UNSTABLE)
    asked_for = result.limits if result.limits_count else []
    shown = failing or result.failures(Verdict.FRAGILE)
    return shown + [finding for finding in asked_for if finding not in shown]


def _with_the_same_faults(results: Sequence[Result], verbose: bool) -> Iterable[list[Result]]:
    """Functions that are fragile in the same ways, and have one cure, share one example."""
    groups: dict[object, list[Result]] = defaultdict(list)
    for index, result in enumerate(results):
        faults = tuple(finding.id.partition("/")[2] for finding in result.failures(Verdict.FRAGILE))
        can_share = result.verdict == Verdict.FRAGILE and not verbose
        groups[(faults, result.patch and result.patch.code) if can_share else index].append(result)
    return groups.values()


def _show_result(page: _Page, result: Result, fail_on: str, verbose: bool) -> None:
    place = f"{text.place(result)}  " if result.file else ""
    verdict, title = _text(result.verdict, STYLES[result.verdict]), _text(text.title(result), "bold")
    page.line("\n", verdict, "  ", place, title, f"   {text.remarks(result)}".rstrip())
    for index, finding in enumerate(_in_detail(result, fail_on, verbose)):
        is_cured = result.patch is not None and finding.id in result.patch.cures
        if is_cured and index >= _EXAMPLES and not verbose:
            page.line("  ", finding.summary, "  ", _text(finding.id, "dim"))
            continue
        _show_finding(page, finding, finding.kind != result.verdict, with_fix=verbose or not is_cured)
        for line in pictures.as_lines(pictures.of(result, finding)):
            page.line(f"      {line}")


def _show_patch(page: _Page, result: Result, first_patched: Mapping[str, Result], last_words: str) -> None:
    """A patch is written out once, under the first function that it cures."""
    if patch := result.patch:
        if (first := first_patched[patch.code]) is result:
            page.line(f"  {text.patch_title(result)}\n", textwrap.indent(patch.code, " " * 6))
        else:
            last_words = f"The lines given for {text.own_name(first)} fix {text.cured(result)}. {last_words}"
    if last_words:
        page.line("  ", last_words.rstrip())


def _show_finding(page: _Page, finding: Finding, with_kind: bool = False, with_fix: bool = True) -> None:
    kind = _text(f"{finding.kind}: " if with_kind else "", STYLES[finding.kind])
    page.line("  ", kind, finding.summary, "  ", _text(finding.id, "dim"))
    example = [line for line in (finding.call, text.evidence(finding)) if line]
    advice = text.advice(finding) if with_fix else finding.cause and f"Cause: {finding.cause}"
    for line in filter(None, [advice, "  ".join(example)]):
        page.line(f"    {line}")


def _show_self_checks(page: _Page, report: Report) -> None:
    for one in report.self_checks:
        page.line("\n", _text(one.subject, "bold"), " is no known metric, so it was only held to itself.")
        for title, status in (("Keeps", LawStatus.HELD), ("Does not keep", LawStatus.BROKEN)):
            if names := [law for law, found in one.laws.items() if found == status]:
                page.line(f"  {title}: {', '.join(names)}")
        for finding in one.findings:
            _show_finding(page, finding, with_kind=True)


def _one_line_each(results: Sequence[Result], report: Report) -> Iterable[Text]:
    """For each thing that is said of functions which need no example."""

    def lines(word: str, said: Iterable[tuple[str, str]]) -> Iterable[Text]:
        for words, names in _names_by_words(said).items():
            yield _text(f"{word:{_MARGIN}}  ", STYLES[word]) + _text(f"{names}   {words}".rstrip())

    for verdict in dict.fromkeys(result.verdict for result in results):
        own = [_told_apart(result, report) for result in results if result.verdict == verdict]
        if verdict == Verdict.CONFORMS:
            yield from lines(verdict, [(text.brief(result), "") for result in own if not result.is_model])
            own = [result for result in own if result.is_model]
        yield from lines(verdict, [(text.title(result), text.remarks(result)) for result in own])
    yield from lines("unchecked", report.unchecked)
    yield from lines("skipped", report.not_metrics.items())


def _told_apart(result: Result, report: Report) -> Result:
    """With its file in front, if another file has a function of that name."""
    has_namesake = any(other.subject == result.subject and other.file != result.file for other in report.results)
    return replace(result, subject=f"{result.file}:{result.subject}") if has_namesake else result


def _names_by_words(said: Iterable[tuple[str, str]]) -> Mapping[str, str]:
    names = defaultdict(list)
    for name, words in said:
        names[words].append(name)
    return {words: ", ".join(dict.fromkeys(own)) for words, own in names.items()}


def _notes(results: Sequence[Result], verbose: bool) -> list[str]:
    said = [(text.own_name(result), note) for result in results for note in _notes_on(result, verbose)]
    notes = [f"{names}: {note}" for note, names in _names_by_words(said).items()]
    untried = _names_by_words((text.own_name(one), name) for one in results for name in one.untried_parameters)
    listed = "; ".join(f"{parameter} in {names}" for parameter, names in untried.items())
    return notes + ([f"Parameters that were left at their defaults: {listed}."] if untried else [])


def _notes_on(result: Result, verbose: bool) -> list[str]:
    notes = [f"left out {what}" for what in result.left_out if verbose or what not in result.tasks_left_out]
    if verbose:
        notes += filter(None, [text.accuracy(result)])
        notes += [f"{case}: {text.number(value)}" for case, value in result.conventions.get("undefined", {}).items()]
        notes += [f"law {law} is {status}" for law, status in result.laws.items() if status != LawStatus.HELD]
        notes += [f"{check}: false-alarm rate under {rate:g}" for check, rate in result.false_alarm_rates.items()]
    return notes


def _what_is_not_shown(results: Sequence[Result], fail_on: str, verbose: bool) -> Iterable[str]:
    hidden = [
        finding.kind
        for result in results
        for finding in result.every_finding
        if finding not in _in_detail(result, fail_on, verbose)
    ]
    if fragile := hidden.count(Verdict.FRAGILE):
        yield f"--verbose shows {text.counted(fragile, 'more finding')} on unusual input."
    if limits := hidden.count(Verdict.LIMIT):
        yield f"{text.counted(limits, 'limit')} at extreme or invalid input (--limits shows them)."
