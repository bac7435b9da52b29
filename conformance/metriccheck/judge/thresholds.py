"""For a label metric that is given scores: where it cuts them, and whether that is what its parameters say."""

import math
import re
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from ..core.expectation import TOO_WIDE
from ..core.scenarios import AS_DRAWN, Tier, Trigger
from ..report import Finding, Verdict
from .evidence import Evidence, check_id, finding
from .observation import Observation
from .profile import Profile
from .runner import Runner

_SAYS_PROBABILITY = re.compile("prob", re.IGNORECASE)
_SAYS_SCORE = re.compile("prob|score|conf|logit", re.IGNORECASE)
#: So many plain cases do not keep their values by chance.
_CASES = 5
#: Each halves the interval, which ends well below the four decimals that are shown.
_BISECTIONS = 24
#: A logit beyond this is certain in float32.
_SURE_LOGIT = 20.0
#: Any threshold that people use lies between these probabilities.
_NEARLY_0, _NEARLY_1 = 0.001, 0.999
#: How far from a threshold a score is put, to be clearly on one side.
_MARGIN = 0.002
_THRESHOLDS_TRIED = (0.3, 0.7)


def run(runner: Runner, profile: Profile) -> Evidence:
    family, takes_logits = profile.metric.family, profile.layout.gives_logits
    is_plain_layout = takes_logits or profile.layout is profile.domain.layouts[0]
    if not family.thresholded_forms or profile.task is not profile.metric.tasks[0] or not is_plain_layout:
        return Evidence()
    scores = _Scores(runner, profile)
    if not scores.hard:
        return Evidence()
    name = profile.subject.data_names.get("prediction", "")
    threshold = scores.threshold()
    if (
        _SAYS_PROBABILITY.search(name)
        and not takes_logits
        and (found := scores.misread_as_probabilities(threshold, name))
    ):
        return Evidence(findings=[found])
    if threshold is None or not (threshold or takes_logits or _SAYS_SCORE.search(name)):
        return Evidence()
    evidence = Evidence(scores.around(threshold), recovered={"threshold": f"{threshold:g}"})
    return evidence + scores.follows_its_parameter(threshold) if "threshold" in profile.subject.options else evidence


class _Scores:
    def __init__(self, runner: Runner, profile: Profile) -> None:
        self.hard = [seen for seen in runner.on_plain(profile) if seen.passed][:_CASES]
        self._runner, self._profile = runner, profile
        self._ends = (-_SURE_LOGIT, _SURE_LOGIT) if profile.layout.gives_logits else (0.0, _NEARLY_1)

    def _given(self, negative: float, positive: float, **options: float) -> list[Observation]:
        """The plain cases with these scores for their predicted labels. The right value stays that of the labels."""
        cases = [seen.case.but(prediction=np.where(seen.case.prediction, positive, negative)) for seen in self.hard]
        cases = [case.with_options(options) for case in cases]
        trials = zip(self.hard, cases, self._runner.send(cases), strict=True)
        return [
            replace(seen, case=case, outcome=outcome, tier=Tier.EDGE, layout=AS_DRAWN) for seen, case, outcome in trials
        ]

    def _is_right(self, negative: float, positive: float) -> bool:
        return all(seen.passed for seen in self._given(negative, positive))

    def around(self, cut: float, **options: float) -> list[Observation]:
        return self._given(max(cut - _MARGIN, self._ends[0]), cut + _MARGIN, **options)

    def threshold(self) -> float | None:
        """None if it does not cut the scores at one fixed place."""
        lowest, high = self._ends
        if not self._is_right(lowest, high):
            return None
        low = lowest
        for _ in range(_BISECTIONS):
            middle = (low + high) / 2
            low, high = (low, middle) if self._is_right(lowest, middle) else (middle, high)
        threshold = round(high, 4) + 0.0
        return threshold if all(seen.passed for seen in self.around(threshold)) else None

    def misread_as_probabilities(self, threshold: float | None, name: str) -> Finding | None:
        """Probabilities of nearly 0 and 1 must give nearly the value of the labels, whether they are cut or not."""
        nearly_sure = self._given(_NEARLY_0, _NEARLY_1)
        # A count metric may keep its value on a case by chance.
        misread = [seen for seen in nearly_sure if seen.failed and seen.outcome.finite and seen.severity > TOO_WIDE]
        if 2 * len(misread) <= len(nearly_sure):
            return None
        summary = f"Wrong value on probabilities, although its parameter is called {name}."
        found = self._finding(self._given(0.1, 0.9), "probabilities-misread", summary)
        values = [[seen.outcome.value for seen in one] for one in (nearly_sure, self._given(0, 0))]
        if threshold == 0:
            found.cause = "Every probability above 0 counts as positive."
        elif values[0] == values[1]:
            found.cause = "Every probability below 1 counts as negative, as when it is cut to a whole number."
        found.fix = f"Compare with a threshold, as in {name} >= 0.5."
        return found

    def follows_its_parameter(self, usual: float) -> Evidence:
        evidence = Evidence()
        for given in _THRESHOLDS_TRIED:
            # The threshold may be meant for the scores as they are, or for their sigmoid.
            attempts = [self.around(cut, threshold=given) for cut in (given, math.log(given / (1 - given)))]
            seen = next((one for one in attempts if not any(each.failed for each in one)), attempts[0])
            keyword = self._profile.subject.options["threshold"]
            has_no_effect = given != usual and all(one.passed for one in self.around(usual, threshold=given))
            if has_no_effect and keyword not in self._profile.subject.unused:
                # It may be a threshold on something else, such as the overlap of two events.
                return Evidence(left_out=[f"{keyword}={given}, which changes nothing on vectors"])
            evidence.observations += seen
            if all(one.failed for one in seen):
                found = self._finding(seen, "parameter-threshold", f"It does not cut the scores at {keyword}={given}.")
                if keyword in self._profile.subject.unused:
                    found.cause, found.fix = f"It never reads {keyword}.", f"Compare the scores with {keyword}."
                return evidence + Evidence(findings=[found])
        return evidence

    def _finding(self, seen: Sequence[Observation], identifier: str, summary: str) -> Finding:
        example = min(seen, key=lambda one: (not one.failed, one.case.rows))
        found = finding(self._profile, example, identifier, Verdict.WRONG, Trigger.ORDINARY, summary)
        found.checks = [check_id(self._profile, identifier)]
        return found
