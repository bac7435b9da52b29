"""The wording that every view shares."""

from __future__ import annotations

from typing import Any

from ..report import MODEL_TASK, SELF_CHECK, Finding, Result, Verdict


def printable(text: str) -> str:
    """A target's words must not steer the terminal."""
    return "".join(c if c.isprintable() or c == "\n" else repr(c)[1:-1] for c in text)


def number(value: Any) -> str:
    if isinstance(value, list):
        return "[" + ", ".join(map(number, value[:6])) + (", ...]" if len(value) > 6 else "]")
    return "undefined" if value is None else str(value)


def profile(result: Result) -> str:
    """How a forest was seen to work."""
    facts = {name: ", ".join(v) if isinstance(v, list) else v for name, v in result.conventions.items()}
    return "; ".join(f"{name.replace('_', ' ')}: {value}" for name, value in facts.items())


def headline(result: Result) -> str:
    """The one line that follows the verdict."""
    variants = [finding.summary for finding in result.findings if finding.kind == Verdict.VARIANT]
    faults = [finding for finding in result.findings if finding.kind != Verdict.VARIANT]
    if faults and faults[0].kind != Verdict.FRAGILE:
        return faults[0].cause or faults[0].summary
    parts = [result.precision] if result.precision else []
    if result.worst_ulp is not None:
        parts = [f"{result.precision}, worst error {result.worst_ulp:g} ULP"]
    if result.is_model:
        parts, variants = [profile(result)] if result.conventions else [], []
    triggers = ", ".join(dict.fromkeys(finding.trigger for finding in faults))
    return "; ".join([*parts, *variants, *([f"trips on {triggers}"] if triggers else [])])


def evidence(finding: Finding) -> str:
    if finding.got is None:
        return ""
    if finding.task == MODEL_TASK:
        chance = "" if finding.p_value is None else f" (p ≤ {max(finding.p_value, 1e-300):.1g})"
        return f"{finding.got}; expected {finding.expected}{chance}"
    if finding.task == SELF_CHECK:
        return f"returned {number(finding.got)}, but {number(finding.expected)} on plain arrays"
    if finding.is_exception:
        return str(finding.got)
    if isinstance(finding.expected, str) or finding.id.endswith("/undefined-value"):
        return f"returned {number(finding.got)}, expected {number(finding.expected)}"
    allowed = f", allowed error {float(finding.allowed):.1g}" if finding.allowed is not None else ""
    return f"returned {number(finding.got)}, exact value {number(finding.expected)}{allowed}"


def details(finding: Finding) -> list[str]:
    cause = " ".join(filter(None, [f"Cause: {finding.cause}", finding.fix])) if finding.cause else finding.fix
    return [line for line in (finding.call, evidence(finding), cause) if line]


def describe(findings: list[Finding]) -> str:
    blocks = ["\n  ".join([f"{f.id} ({f.kind}): {f.summary}", *details(f)]) for f in findings]
    return printable("\n\n".join(blocks))
