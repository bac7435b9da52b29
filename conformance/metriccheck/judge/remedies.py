"""Finds the few lines that cure a function's fragile findings, by running it with them."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace

from ..core.advice import Remedy
from ..core.case import WIRE_NAMES
from ..core.family import Family
from ..core.scenarios import Scenario, Tier, Trigger
from ..report import Finding, Patch, Result, Verdict
from .diagnosis import LONG
from .observation import Observation, Status
from .runner import Runner

#: Of each check, so many failures are run again, and one pass.
_FAILURES_PER_CHECK = 3
#: Where no lines were seen to work, the trigger still says what to do.
_ADVICE = {
    Trigger.DTYPE: "Convert the arguments to 64 bits before any arithmetic.",
    Trigger.SHAPE: "Flatten the arguments, or refuse this shape.",
    Trigger.CONTAINER: "Convert the arguments to plain arrays first.",
    Trigger.SIZE: "Keep sums and counts in float64, and handle or refuse input of this size.",
    Trigger.DEGENERATE: "Test for this case, and then raise a ValueError or return one documented value.",
    Trigger.BATCHING: "Keep running totals in float64, and skip an empty batch.",
    Trigger.STATE: "Keep the rows in the window, and compute from them again after a large one leaves.",
}
_OTHER_ADVICE = "Handle this input, or refuse it with a ValueError."
#: What the worker calls the arguments.
_WORKER_NAMES = {
    "truth": f"_{WIRE_NAMES['truth']}",
    "prediction": f"_{WIRE_NAMES['prediction']}",
    "weights": "_sample_weight",
}


def add_fixes(runner: Runner, family: Family, result: Result, observations: Sequence[Observation]) -> None:
    """Gives every fragile finding a fix, and the result one piece of code for as many of them as can be cured."""
    fragile = [found for found in result.findings if found.kind is Verdict.FRAGILE]
    subject = runner.subject
    can_be_patched = subject.data_names and not subject.stream and not subject.budget and not runner.fatal
    remedies: list[Remedy] = []
    if fragile and can_be_patched and not result.failures():
        trial = _Trial(runner, fragile, observations)
        triggers = {found.trigger for found in fragile}
        usable = [one for one in family.remedies if "{weights}" not in one.code or "sample_weight" in subject.options]
        remedies, cured = trial.fewest([one for one in usable if triggers.intersection(one.triggers)])
        if cured:
            names = {**subject.data_names, "weights": subject.options.get("sample_weight", "")}
            result.patch = Patch(_code(remedies, names), [found.id for found in fragile if found.id in cured])
    for found in fragile:
        is_cured = result.patch is not None and found.id in result.patch.cures
        advice = [remedy.advice for remedy in remedies if is_cured and found.trigger in remedy.triggers]
        found.fix = found.fix or " ".join(dict.fromkeys(advice)) or _ADVICE.get(found.trigger, _OTHER_ADVICE)


def _code(remedies: Sequence[Remedy], names: Mapping[str, str]) -> str:
    return "\n".join(remedy.code for remedy in remedies).format(**names)


class _Trial:
    def __init__(self, runner: Runner, findings: Sequence[Finding], observations: Sequence[Observation]) -> None:
        self._runner = runner
        by_check: dict[tuple[Scenario, str], list[Observation]] = defaultdict(list)
        for seen in observations:
            by_check[seen.scenario, seen.variation].append(seen)
        self._failures = {found.id: _witnesses(found, by_check.values()) for found in findings}
        # What it refused before may be answered afterwards, and then has to be right.
        firsts = (
            next((seen for seen in group if seen.status is status and seen.case.rows < LONG), None)
            for group in by_check.values()
            for status in (Status.PASSED, Status.REFUSED)
        )
        self._passes = [seen for seen in firsts if seen and not seen.variation]
        # Scores that it thresholds come last among the plain cases, and must keep working too.
        self._passes += [group[-1] for group in by_check.values() if group[-1].scenario.plain and group[-1].passed]

    def fewest(self, candidates: Sequence[Remedy]) -> tuple[list[Remedy], set[str]]:
        """The remedies, and the ids of the findings that they cure."""
        chosen: list[Remedy] = []
        for remedy in candidates:
            chosen += [remedy] if self._is_harmless([*chosen, remedy]) else []
        cured = self._cured(chosen)
        for remedy in reversed(chosen):
            fewer = [other for other in chosen if other is not remedy]
            chosen = fewer if self._cured(fewer) >= cured and self._is_harmless(fewer) else chosen
        return chosen, cured

    def _again(self, remedies: Sequence[Remedy], observations: Sequence[Observation]) -> list[Observation]:
        preamble = "import numpy as np\n" + _code(remedies, _WORKER_NAMES)
        outcomes = self._runner.send([seen.sent for seen in observations], preamble)
        return [replace(seen, outcome=outcome) for seen, outcome in zip(observations, outcomes, strict=True)]

    def _is_harmless(self, remedies: Sequence[Remedy]) -> bool:
        return all(map(_is_no_worse, self._passes, self._again(remedies, self._passes), strict=True))

    def _cured(self, remedies: Sequence[Remedy]) -> set[str]:
        def is_sound(seen: Observation) -> bool:
            is_made_up = seen.status is Status.UNDEFINED and seen.outcome.finite
            return not (seen.failed or seen.outcome.mutated or is_made_up)

        return {
            name for name, seen in self._failures.items() if seen and all(map(is_sound, self._again(remedies, seen)))
        }


def _is_no_worse(before: Observation, after: Observation) -> bool:
    """Ordinary input that passed still passes. Other input may be refused instead, or become a limit."""
    if (
        before.passed
        and (before.tier <= Tier.EDGE or before.scenario.plain)
        and before.trigger is not Trigger.DEGENERATE
    ):
        return after.passed
    return not after.failed or after.kind is Verdict.LIMIT


def _witnesses(found: Finding, groups: Iterable[Sequence[Observation]]) -> list[Observation]:
    checks, witnesses = {check.partition("/")[2] for check in found.checks}, []
    for group in groups:
        if group[0].check in checks:
            failing = [seen for seen in group if seen.failed and seen.kind is Verdict.FRAGILE]
            made_up = [seen for seen in group if seen.status is Status.UNDEFINED and seen.outcome.answer == found.got]
            shown = failing or made_up or [seen for seen in group if seen.outcome.mutated]
            witnesses += shown[:: max(1, len(shown) // _FAILURES_PER_CHECK)]
    return witnesses
