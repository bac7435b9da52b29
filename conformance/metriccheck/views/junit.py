"""The report as JUnit XML: a suite for each result, and a test for each trigger, so names stay put between runs."""

from collections.abc import Sequence
from typing import Any
from xml.etree.ElementTree import Element, SubElement, indent, tostring

from ..comparison.change import Change
from ..report import DEFAULT_FAIL_ON, Report, Result
from .changes_text import describe_change
from .text import describe, headline, printable


def _add(parent: Element, tag: str, text: str = "", **attributes: object) -> Element:
    # XML has no way to write most control characters, not even escaped.
    child = SubElement(parent, tag, {name: printable(str(value)) for name, value in attributes.items()})
    child.text = printable(text) or None
    return child


def _class_name(target: str, name: str) -> str:
    """Jenkins takes what stands before the last dot for a package, so there is exactly one."""
    return ".".join(part.replace(".", "_") for part in (target, name))


def _add_result(root: Element, result: Result, fail_on: str) -> None:
    own = result.name if result.subject in ("", result.name) else f"{result.subject} ({result.name})"
    name = _class_name(result.file or result.target, own)
    place: dict[str, Any] = {key: value for key, value in {"file": result.file, "line": result.line}.items() if value}
    suite = _add(root, "testsuite", name=name)
    properties = _add(suite, "properties")
    for key, value in {"verdict": result.verdict, "summary": headline(result), "cases": result.cases}.items():
        _add(properties, "property", name=key, value=value)
    failures = result.failures(fail_on)
    for trigger in dict.fromkeys(["ordinary", *result.triggers, *(finding.trigger for finding in result.counted)]):
        test = _add(suite, "testcase", classname=name, name=trigger, **place)
        if failing := [finding for finding in failures if finding.trigger == trigger]:
            tag = "error" if failing[0].kind == "error" else "failure"
            _add(test, tag, describe(failing), message=failing[0].summary, type=failing[0].kind)
        if milder := [f for f in result.counted if f.trigger == trigger and f not in failing]:
            _add(test, "system-out", describe(milder))


def render_junit(report: Report, fail_on: str = DEFAULT_FAIL_ON, changes: Sequence[Change] = ()) -> str:
    """`changes` are those since a baseline."""
    root = Element("testsuites", name=printable(report.target))
    for result in report.worst_first():
        _add_result(root, result, fail_on)
    if failing := [change for change in changes if change.fails]:
        suite = _add(root, "testsuite", name=(name := _class_name(report.target, "baseline")))
        for subject in dict.fromkeys(change.subject for change in failing):
            own = [change for change in failing if change.subject == subject]
            test = _add(suite, "testcase", classname=name, name=subject)
            _add(test, "failure", "\n\n".join(map(describe_change, own)), message=own[0].summary, type=own[0].kind)
    if report.skipped:
        suite = _add(root, "testsuite", name=(name := _class_name(report.target, "skipped")))
        for subject, reason in report.skipped.items():
            _add(_add(suite, "testcase", classname=name, name=subject), "skipped", message=reason)
    for group in (root, *root):
        for attribute, tag in {
            "tests": "testcase",
            "failures": "failure",
            "errors": "error",
            "skipped": "skipped",
        }.items():
            group.set(attribute, str(len(group.findall(f".//{tag}"))))
    indent(root)
    return f'<?xml version="1.0" encoding="UTF-8"?>\n{tostring(root, encoding="unicode")}\n'
