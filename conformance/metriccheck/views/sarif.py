"""The report as SARIF 2.1.0, from which code hosts put each finding on its line."""

from collections.abc import Iterator, Sequence
from importlib.metadata import version
from typing import Any, Literal, NamedTuple
from urllib.parse import quote

from ..comparison.change import Change
from ..project.checking import file_and_subject
from ..project.places import Place, Places
from ..report import Report, Verdict
from ..worker.loading import split_target
from .changes_text import describe_change
from .text import details, own_name, printable


class _Alert(NamedTuple):
    rule: str
    #: What holds for every alert of the rule.
    title: str
    level: Literal["error", "warning", "note"]
    subject: str
    message: str
    place: Place


def render_sarif(report: Report, fail_on: str, changes: Sequence[Change], places: Places) -> dict[str, Any]:
    """`changes` are those since a baseline."""
    alerts = list(_alerts(report.with_self_checks_as_results(), fail_on, changes, places))
    titles = {alert.rule: printable(alert.title) for alert in alerts}
    rules = [
        {"id": rule, **{key: {"text": _literal(title)} for key in ("shortDescription", "fullDescription", "help")}}
        for rule, title in titles.items()
    ]
    driver = {"name": "metriccheck", "version": version("metriccheck"), "rules": rules}
    return {
        "$schema": "https://json.schemastore.org/sarif-2.1.0.json",
        "version": "2.1.0",
        "runs": [{"tool": {"driver": driver}, "results": list(map(_result, alerts))}],
    }


def _alerts(report: Report, fail_on: str, changes: Sequence[Change], places: Places) -> Iterator[_Alert]:
    def located(name: str, file: str | None = None, line: int | None = None) -> tuple[str, Place]:
        own_file, subject = file_and_subject(name)
        return subject, places.of(file or own_file or split_target(report.target)[0], subject, line)

    for result in report.worst_first():
        subject, place = located(own_name(result), result.file, result.line)
        failures = result.failures(fail_on)
        for finding in result.counted:
            if finding in failures or finding.kind != Verdict.VARIANT:
                message = "\n".join([f"{subject} ({finding.kind}): {finding.summary}", *details(finding)])
                title = finding.cause or finding.summary
                yield _Alert(finding.id, title, "error" if finding in failures else "warning", subject, message, place)
    for change in changes:
        if change.fails:
            subject, place = located(change.subject, change.file)
            title = "A function that the baseline covers has changed."
            yield _Alert(f"baseline/{change.kind}", title, "error", subject, describe_change(change), place)
    for one in report.unchecked:
        subject, place = located(one.subject)
        title = "It may be a metric, but could not be called or identified."
        yield _Alert("unchecked", title, "note", subject, f"{subject} is unchecked: {one.reason}", place)


def _result(alert: _Alert) -> dict[str, Any]:
    physical = {"artifactLocation": {"uri": quote(alert.place.file)}, "region": {"startLine": alert.place.line}}
    return {
        "ruleId": alert.rule,
        "level": alert.level,
        "message": {"text": _literal(printable(alert.message))},
        "locations": [{"physicalLocation": physical, "logicalLocations": [{"name": alert.subject}]}],
    }


def _literal(text: str) -> str:
    """In SARIF, {0} is a placeholder and [words](address) a link."""
    return text.replace("{", "{{").replace("}", "}}").replace("](", "] (")
