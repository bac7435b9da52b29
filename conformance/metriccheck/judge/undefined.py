"""What a target does where the metric has no value: recorded, and a finding only if it makes no sense."""

from collections import Counter, defaultdict
from collections.abc import Sequence

import numpy as np

from ..core.encoding import to_plain
from ..core.expectation import VISIBLE, factor
from ..core.scenarios import Tier, Trigger
from ..report import NO_NUMBER, Verdict, by_kind
from .evidence import Evidence, check_id, finding
from .observation import Observation, Status
from .profile import Profile
from .runner import Runner

#: An answer is recorded to five digits, which hides an epsilon and may move it by this much.
_ROUNDED = 1e-4


def _answer(seen: Observation) -> float | None:
    """None for every way of saying that there is no value."""
    return float(f"{seen.outcome.value:.5g}") if seen.outcome.finite else None


def _is_perfect(profile: Profile, seen: Observation) -> bool:
    y, p = seen.case.truth, seen.case.prediction
    counted = slice(None) if seen.case.sample_weight is None else seen.case.sample_weight > 0
    return bool(np.ptp((y - p)[counted]) == 0) if profile.metric.forgives_bias else bool(to_plain(y) == to_plain(p))


def review(runner: Runner, profile: Profile, observations: Sequence[Observation]) -> Evidence:
    groups: dict[str, list[Observation]] = defaultdict(list)
    for seen in observations:
        # An array, such as a training series, is more data and no other setting.
        has_settings = not all(isinstance(option, np.ndarray) for option in seen.drawn.options.values())
        plain = not has_settings and (seen.tier <= Tier.EDGE or seen.trigger is Trigger.DEGENERATE)
        if seen.status is Status.UNDEFINED and plain and not isinstance(seen.outcome.value, list):
            is_one_value = seen.case.rows == 1 and profile.metric.family.schema.is_dense
            reason = "one row" if is_one_value else seen.expectation.undefined
            groups[reason + (", predicted perfectly" if _is_perfect(profile, seen) else "")].append(seen)
    record, findings = {}, []
    for reason, group in groups.items():
        group.sort(key=lambda seen: seen.trigger is not Trigger.DEGENERATE)
        usual, times = Counter(map(_answer, group)).most_common(1)[0]
        typical = next(seen for seen in group if _answer(seen) == usual).outcome
        # With no usual answer, the target falls back on a formula, and there is nothing to be inconsistent with.
        settled = times > len(group) / 2
        record[reason] = "varies" if not settled else "raises" if typical.value is None else to_plain(typical.value)
        for seen in group:
            complaint = _complaint(profile, seen, usual if settled else _answer(seen), record[reason])
            if complaint := complaint or (None if settled else _order_matters(runner, profile, seen)):
                summary = f"Where the metric is undefined ({reason}), {complaint}."
                kind = Verdict.FRAGILE if seen.scenario.is_realistic(seen.drawn) else Verdict.LIMIT
                findings.append(finding(profile, seen, "undefined-value", kind, Trigger.DEGENERATE, summary))
                findings[-1].expected = record[reason] if settled and _answer(seen) != usual else NO_NUMBER
                findings[-1].checks = [check_id(profile, seen.check)]
                break
    return Evidence(findings=sorted(findings, key=by_kind)[:1], conventions={"undefined": record} if record else {})


def _order_matters(runner: Runner, profile: Profile, seen: Observation) -> str | None:
    (other,) = runner.run(profile, [seen.drawn.take(slice(None, None, -1))])
    if seen.outcome.finite and other.finite and not np.isclose(other.value or 0.0, seen.outcome.value or 0.0, VISIBLE):
        return f"it returns {other.value:.3g} once the rows are reversed" if isinstance(other.value, float) else None
    return None


def _complaint(profile: Profile, seen: Observation, usual: float | None, shown: object) -> str | None:
    metric, answer = profile.metric, _answer(seen)
    if answer is None:
        return None
    if answer != usual:
        elsewhere = "is refused" if shown == "raises" else f"gives {shown}"
        return f"it returns {answer:.3g} here, although other such input {elsewhere}"
    answer /= factor(profile.settings)
    if not metric.low - _ROUNDED <= answer <= metric.high + _ROUNDED:
        return f"it returns {answer:.3g}, outside the metric's range"
    if metric.best_only_if_perfect and answer == metric.best and not _is_perfect(profile, seen):
        return "it gives an imperfect prediction the perfect score"
    return None
