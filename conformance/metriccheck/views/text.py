"""The wording that every view shares."""

from collections import Counter
from typing import Any

from ..catalogue import named
from ..catalogue.naming import suggested_by
from ..report import MODEL_TASK, SELF_CHECK, Finding, Report, Result, Verdict, at_least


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


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def counts(report: Report) -> str:
    tally = Counter(result.verdict for result in report.worst_first())
    plurals = {Verdict.ERROR: "errors", Verdict.VARIANT: "variants", Verdict.CONFORMS: "conform"}
    parts = [f"{count} {verdict if count == 1 else plurals.get(verdict, verdict)}" for verdict, count in tally.items()]
    checked = f"{len(report.results)} checked" + (f": {', '.join(parts)}" if parts else "")
    return checked + (f"; {len(report.unchecked)} unchecked" if report.unchecked else "")


def circumstances(report: Report) -> str:
    cases = counted(sum(result.cases for result in report.results), "case")
    if inconclusive := sum(result.inconclusive for result in report.results):
        cases += f" ({inconclusive:,} inconclusive)"
    versions = [f"{name} {version}" for name, version in report.versions.items() if name != "python"]
    return ", ".join([cases, f"seed {report.seed}", *versions])


def own_name(result: Result) -> str:
    return result.subject or result.name


def title(result: Result) -> str:
    """Its own name, and what it was held to unless that is evident."""
    is_evident = result.name == SELF_CHECK or suggested_by(own_name(result)) is named(result.name) is not None
    return own_name(result) if is_evident or result.subject == result.name else f"{result.subject} (as {result.name})"


def place(result: Result) -> str:
    return ":".join(str(part) for part in (result.file, result.line) if part)


def _recovered(result: Result) -> list[str]:
    return [f"{name} = {value}" for name, value in result.recovered.items()]


def brief(result: Result) -> str:
    """For a list of functions."""
    return f"{title(result)} [{remarks(result)}]" if remarks(result) else title(result)


def remarks(result: Result) -> str:
    """The conventions and the fixed parameters that it was seen to use."""
    if result.is_model:
        return profile(result)
    variants = [finding.summary for finding in result.findings if finding.kind == Verdict.VARIANT]
    return "; ".join([*variants, *_recovered(result)])


def accuracy(result: Result) -> str:
    if result.worst_ulp is None:
        return result.precision or ""
    return f"{result.precision}, worst error {result.worst_ulp:g} ULP"


def cured(result: Result) -> str:
    count = len(result.patch.cures) if result.patch else 0
    fragile = sum(finding.kind == Verdict.FRAGILE for finding in result.findings)
    return f"{count} of them" if count < fragile else {1: "it", 2: "both"}.get(count, f"all {count}")


def patch_title(result: Result) -> str:
    return f"These lines at the top of the function were run, and fix {cured(result)}:"


def headline(result: Result) -> str:
    """The one line that follows the verdict."""
    faults = [finding for finding in result.counted if finding.kind != Verdict.VARIANT]
    if faults and at_least(faults[0].kind, Verdict.UNSTABLE):
        return faults[0].cause or faults[0].summary
    triggers = ", ".join(dict.fromkeys(finding.trigger for finding in faults))
    return "; ".join(filter(None, [triggers and f"fails on: {triggers}", remarks(result), accuracy(result)]))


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


def advice(finding: Finding) -> str:
    return " ".join(filter(None, [finding.cause and f"Cause: {finding.cause}", finding.fix]))


def details(finding: Finding) -> list[str]:
    return [line for line in (finding.call, evidence(finding), advice(finding)) if line]


def describe(findings: list[Finding]) -> str:
    blocks = ["\n  ".join([f"{f.id} ({f.kind}): {f.summary}", *details(f)]) for f in findings]
    return printable("\n\n".join(blocks))
