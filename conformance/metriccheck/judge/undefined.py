"""What a target does where the metric has no value: recorded, and a finding only if it makes no sense."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Sequence
from typing import Any

import numpy as np

from ..case import to_plain
from ..catalogue.expectation import factor
from ..inputs.family import Tier
from ..report import NO_NUMBER, Finding
from .examiner import Examiner
from .findings import finding
from .observation import Observation


def _answer(seen: Observation) -> float | None:
    """None for every way of saying that there is no value."""
    return float(f"{seen.outcome.value:.5g}") if seen.outcome.finite else None


def _is_perfect(examiner: Examiner, seen: Observation) -> bool:
    y, p = seen.case.y_true, seen.case.y_pred
    counted = slice(None) if seen.case.sample_weight is None else seen.case.sample_weight > 0
    return bool(np.ptp((y - p)[counted]) == 0) if examiner.metric.forgives_bias else bool(np.array_equal(y, p))


def review(examiner: Examiner, observations: Sequence[Observation]) -> tuple[dict[str, Any], list[Finding]]:
    groups: dict[str, list[Observation]] = defaultdict(list)
    for seen in observations:
        plain = not seen.variation and (seen.tier <= Tier.EDGE or seen.family.trigger == "degenerate")
        if seen.status == "undefined" and plain and not isinstance(seen.outcome.value, list):
            reason = "one row" if seen.case.rows == 1 else seen.expectation.undefined
            groups[reason + (", predicted perfectly" if _is_perfect(examiner, seen) else "")].append(seen)
    record, findings = {}, []
    for reason, group in groups.items():
        group.sort(key=lambda seen: seen.family.trigger != "degenerate")
        usual, times = Counter(map(_answer, group)).most_common(1)[0]
        typical = next(seen for seen in group if _answer(seen) == usual).outcome
        # With no usual answer, the target falls back on a formula, and there is nothing to be inconsistent with.
        settled = times > len(group) / 2
        record[reason] = "varies" if not settled else "raises" if typical.value is None else to_plain(typical.value)
        for seen in group:
            complaint = _complaint(examiner, seen, usual if settled else _answer(seen), record[reason])
            if complaint := complaint or (None if settled else _order_matters(examiner, seen)):
                summary = f"Where the metric is undefined ({reason}), {complaint}."
                findings.append(finding(examiner, seen, "undefined-value", "fragile", "degenerate", summary))
                findings[-1].expected = record[reason] if settled and _answer(seen) != usual else NO_NUMBER
                findings[-1].checks = [f"{examiner.task.domain.name}/{seen.check}"]
                break
    return record, findings[:1]


def _order_matters(examiner: Examiner, seen: Observation) -> str | None:
    (other,) = examiner.run([seen.drawn.take(slice(None, None, -1))])
    if seen.outcome.finite and other.finite and not np.isclose(other.value or 0.0, seen.outcome.value or 0.0, 1e-3):
        return f"it returns {other.value:.3g} once the rows are reversed" if isinstance(other.value, float) else None
    return None


def _complaint(examiner: Examiner, seen: Observation, usual: float | None, shown: object) -> str | None:
    metric, answer = examiner.metric, _answer(seen)
    if answer is None:
        return None
    if answer != usual:
        return f"it returns {answer:.3g} here, although other such input gives {shown}"
    answer /= factor(examiner.settings)
    if not metric.low - 1e-4 <= answer <= metric.high + 1e-4:
        return f"it returns {answer:.3g}, outside the metric's range"
    if metric.best_only_if_perfect and answer == metric.best and not _is_perfect(examiner, seen):
        return "it gives an imperfect prediction the perfect score"
    return None
