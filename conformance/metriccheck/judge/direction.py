"""Holds a scorer or a boosting callback to the direction that it declares, by which a search picks its best model."""

from dataclasses import replace

from ..core.case import Case
from ..core.scenarios import Trigger
from ..report import Verdict
from .evidence import Evidence, check_id, finding
from .observation import Observation
from .profile import Profile
from .runner import Runner

#: The positions of the value and of the direction in LightGBM's ("rmse", value, False).
_VALUE, _FLAG = "[1]", "[2]"
#: A signed metric, such as the mean error, does not stay on one side of its best value on so many cases.
_FEWEST_CASES = 6
#: How far a nearly perfect score stays from its label. Some shapes cannot carry a probability of 0 or 1.
_DOUBT = 0.001


def run(runner: Runner, profile: Profile) -> Evidence:
    subject = profile.subject
    is_main = profile.task is profile.metric.tasks[0]
    if not is_main or (subject.higher_is_better is None and not subject.name.endswith(_VALUE)):
        return Evidence()
    plain = [seen for seen in runner.on_plain(profile) if seen.passed]
    declared = _declared(runner, profile, plain[0]) if plain else None
    if declared is None:
        return Evidence()
    perfect = runner.run(profile, [_perfected(profile, seen.drawn) for seen in plain])
    pairs = [(best.value, seen.outcome.value) for best, seen in zip(perfect, plain, strict=True)]
    gains = [best - usual for best, usual in pairs if isinstance(best, float) and isinstance(usual, float)]
    gains = [gain for gain in gains if gain]
    if len(gains) < _FEWEST_CASES or not all(gain < 0 if declared else gain > 0 for gain in gains):
        return Evidence()
    said, true = ("higher", "lower") if declared else ("lower", "higher")
    summary = f"It says that {said} is better, but better predictions make its metric {true}."
    example = min(plain, key=lambda seen: seen.case.rows)
    found = finding(profile, example, "direction", Verdict.WRONG, Trigger.ORDINARY, summary)
    found.cause = "A search or early stopping that follows it keeps the worst model."
    found.checks, found.allowed = [check_id(profile, "direction")], None
    if subject.higher_is_better is None:
        found.fix = f"Return {not declared} as the third entry."
        found.expected, found.got = float(not declared), float(declared)
        found.call, found.snippet = (_with_flag(text) for text in (found.call, found.snippet))
    else:
        found.fix = f"Change its sign, as make_scorer(..., greater_is_better={not declared}) does."
        found.expected = -example.outcome.value if isinstance(example.outcome.value, float) else None
    return Evidence(findings=[found])


def _declared(runner: Runner, profile: Profile, seen: Observation) -> bool | None:
    subject = profile.subject
    if subject.higher_is_better is not None:
        return subject.higher_is_better
    whole = replace(subject, name=subject.name.removesuffix(_VALUE))
    (triple,), (flag,) = (Runner(runner.target, one).run(profile, [seen.drawn]) for one in (whole, whole.part(2)))
    return bool(flag.value) if triple.parts == (0, 1, 2) and "1" in triple.labels and flag.type == "bool" else None


def _perfected(profile: Profile, case: Case) -> Case:
    return case.but(prediction=abs(case.truth - _DOUBT) if profile.domain.scored else case.truth)


def _with_flag(source: str) -> str:
    before, found, after = source.rpartition(_VALUE)
    return before + _FLAG + after if found else source
