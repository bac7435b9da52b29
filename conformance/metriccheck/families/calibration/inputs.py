"""The forms in which a function may take probabilities. Each is a task, and a function needs only one."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import partial

import numpy as np

from ...core.case import Case
from ...core.encoding import Array
from ...core.family import Behaviour
from ...core.metric import Choice, Convention, Support, Task
from ...core.scenarios import AS_DRAWN, Domain, Layout, Random, Sampler, Scenario, Tier, Trigger, never
from ..common.classes import class_count
from ..common.columns import AS_COLUMNS
from ..common.order import in_the_other_order
from ..scores.inputs import PROBABILITIES, PROBABILITY_TABLES, probabilities, table
from .family import CALIBRATION
from .reading import USUAL_BINS, has_parameter, has_usual_bins, reads_probabilities, with_top_confidence

#: Even a hundred bins hold two rows each, or the value would be the mean absolute error.
#: Each is a prime plus 1, so that no quantile falls on a row.
_PROBE_ROWS = (212, 224, 228, 230, 234, 240, 242, 252, 258, 264, 270, 282)
#: One bin decides the largest gap, so other bins give the same value on some probes.
_QUORUM = 0.75
#: The scores' scenarios that are replaced here, or that are about a logarithm's clip.
_NOT_TAKEN = ("agreement", "given-eps", "certain", "near-certain", "narrow-near-certain", "not-normalised")

#: Those that no confidence in a likeliest class can bring.
_NO_CONFIDENCES = ("zeros", "hard-scores", "other-labels", "tiny")


def _table(random: Random, rows: int) -> Case:
    """Half the lengths give confidences in every bin above chance, too high in some and too low in others.

    The rest give low ones, which share their bins with the other classes' probabilities if a function pools them.
    """
    case = table(random, rows)
    odds = case.prediction ** random.uniform(0.3, 6 if rows % 4 < 2 else 0.7, (case.rows, 1))
    return case.but(prediction=odds / odds.sum(axis=1, keepdims=True))


def _with_confidence(case: Case, confidence: Array, came_true: Array) -> Case:
    """The first rows get these confidences in their class 1, and that class or another."""
    y, p, rows = case.truth.copy(), case.prediction.copy(), slice(len(confidence))
    if p.ndim == 2:
        p[rows] = 0
        p[rows, 0], p[rows, 1], p[rows, 2] = (1 - confidence) / 2, confidence, (1 - confidence) / 2
    else:
        p[rows] = confidence
    y[rows] = came_true
    return Case(y, p)


def _beside_neighbours(
    sample: Sampler, edges: Sequence[float], outcomes: Sequence[int], random: Random
) -> Iterator[Case]:
    """A row on an edge. Its neighbours err the other way, or the bin that it falls in would make no difference."""
    for index in range(12):
        edge, outcome = edges[index % len(edges)], outcomes[index // len(edges) % len(outcomes)]
        side = 1 if edge == 0 else -1 if edge == 1 else random.choice([-1, 1])
        neighbours = edge + side * random.uniform(0.002, 0.009, 2)
        special = _with_confidence(sample(random, 5), np.r_[edge, neighbours], np.r_[outcome, [1 - outcome] * 2])
        others = sample(random, 5)
        yield Case(np.r_[special.truth[:3], others.truth], np.r_[special.prediction[:3], others.prediction])


def _scenarios(sample: Sampler, of_scores: Domain) -> list[Scenario]:
    def probes(random: Random) -> Iterator[Case]:
        return (sample(random, rows) for rows in _PROBE_ROWS)

    def at(*edges: float, outcomes: Sequence[int] = (0, 1)) -> Callable[[Random], Iterator[Case]]:
        return partial(_beside_neighbours, sample, edges, outcomes)

    def rounded(random: Random) -> Iterator[Case]:
        return (case.but(prediction=case.prediction.round()) for case in probes(random))

    def two_classes_of_three(random: Random) -> Iterator[Case]:
        return (case.but(truth=case.truth % 2) for case in (table(random, 9, classes=3) for _ in range(4)))

    of_tables = [
        Scenario(
            "two-of-three", Trigger.DEGENERATE, "when two of three classes occur", two_classes_of_three, Tier.UNUSUAL
        )
    ]
    of_vectors = [
        Scenario("zeros", Trigger.ZERO, "when a probability is 0", at(0.0)),
        Scenario("hard-scores", Trigger.ZERO, "when every probability is 0 or 1", rounded, Tier.EDGE),
    ]
    return [
        replace(of_scores.plain, make=probes),
        *(scenario for scenario in of_scores.scenarios if scenario.id not in _NOT_TAKEN),
        Scenario("edges", Trigger.TIES, "when a probability is on a bin's edge", at(0.5, 0.75, 0.5, 0.625)),
        Scenario("tenths", Trigger.TIES, "on probabilities such as 0.7", at(0.6, 0.7, 0.8, 0.9)),
        Scenario("ones", Trigger.ZERO, "when a probability is 1", at(1.0)),
        *(of_vectors if of_scores is PROBABILITIES else of_tables),
    ]


def _one_hot(case: Case) -> Case | None:
    if case.prediction.ndim == 1 or not np.isin(case.truth, range(case.prediction.shape[1])).all():
        return None
    return case.but(truth=np.eye(case.prediction.shape[1])[case.truth.astype(np.int64)])


def _logits(case: Case) -> Case | None:
    p = case.prediction
    if p.dtype != np.float64 or ((p <= 0) | (p >= 1)).any():
        return None
    return case.but(prediction=np.log(p) if case.prediction.size > len(p) else np.log(p / (1 - p)))


def _unless_named(pattern: str, plain: Behaviour) -> bool:
    return not has_parameter(pattern, plain) and reads_probabilities(plain)


def _reads_confidences(plain: Behaviour) -> bool:
    return has_parameter("conf", plain) and reads_probabilities(plain)


def _reads_logits(plain: Behaviour) -> bool:
    """A function of probabilities puts logits into bins too, so the names or the values must show more."""
    if has_parameter("logit", plain):
        return reads_probabilities(plain)
    return not has_parameter("prob|conf", plain) and has_usual_bins(plain)


def _reads_rows(plain: Behaviour) -> bool:
    """A function of vectors takes two tables cell by cell, and its largest gap is often the top label's too."""

    def with_the_rest_even(case: Case) -> Case:
        return with_top_confidence(case, case.prediction.max(axis=1))

    return bool(plain.answered) and plain.is_unmoved_by(with_the_rest_even) and _unless_named("logit", plain)


def _of_logits(name: str, domain: Domain) -> Domain:
    """No logit puts a probability exactly on an edge."""
    return replace(
        domain,
        name=name,
        scenarios=[scenario for scenario in domain.scenarios if scenario.id not in ("edges", "ties", "tiny")],
        from_integers=None,
        layouts=[Layout("logits", _logits, gives_logits=True)],
        understood_by=_reads_logits,
    )


_OTHER_ORDER = Layout("probabilities first", in_the_other_order, outranks_a_wrong_value=True)
_TWO_COLUMNS = next(layout for layout in PROBABILITIES.layouts if layout.name == "two columns")
_BINARY = replace(
    PROBABILITIES,
    family=CALIBRATION,
    scenarios=_scenarios(probabilities, PROBABILITIES),
    layouts=(AS_DRAWN, _OTHER_ORDER, _TWO_COLUMNS, AS_COLUMNS),
    understood_by=partial(_unless_named, "conf|logit"),
    quorum=_QUORUM,
)
#: The confidence in the likeliest class, and whether that class was right. It is never 0.
_CONFIDENCES = replace(
    _BINARY,
    name="confidences",
    scenarios=[
        replace(scenario, tier=Tier.UNUSUAL, realistic=never) if scenario.id in _NO_CONFIDENCES else scenario
        for scenario in _BINARY.scenarios
    ],
    understood_by=_reads_confidences,
)
_TABLES = replace(
    PROBABILITY_TABLES,
    family=CALIBRATION,
    sample=_table,
    scenarios=_scenarios(_table, PROBABILITY_TABLES),
    layouts=(AS_DRAWN, _OTHER_ORDER),
    understood_by=partial(_unless_named, "logit"),
    quorum=_QUORUM,
)
_ONE_HOT = replace(_TABLES, name="one-hot", layouts=[Layout("one-hot targets", _one_hot)], understood_by=_reads_rows)

_TOP_LABEL = Convention(
    "confidence", [Choice({"confidence": "top label"}, "the confidence is that in the likelier class")], departs=False
)
_CLASSWISE = Convention("confidence", [Choice({"confidence": "each class"}, "it is the mean over the classes")])


def _task(domain: Domain, convention: Convention) -> Task:
    def offered(case: Case) -> dict[str, int]:
        return {"n_bins": USUAL_BINS, **(class_count(case) if case.prediction.ndim == 2 else {})}

    variations = [{"n_bins": count} for count in (2, 10, 15)]
    return Task(domain, Support.OPTIONAL, conventions=[convention], offered=offered, variations=variations)


TASKS = (
    _task(_BINARY, _TOP_LABEL),
    _task(_CONFIDENCES, _TOP_LABEL),
    _task(_TABLES, _CLASSWISE),
    _task(_ONE_HOT, _CLASSWISE),
    _task(_of_logits("logits", _TABLES), _CLASSWISE),
    _task(_of_logits("binary logits", _BINARY), _TOP_LABEL),
)
