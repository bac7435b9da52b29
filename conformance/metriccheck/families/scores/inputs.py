"""Labels with probabilities, ranking scores or margins."""

import itertools
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np

from ...core.case import Case
from ...core.encoding import Array
from ...core.scenarios import AS_DRAWN, Domain, Layout, Random, Sampler, Scenario, Tier, Trigger, always
from ..common import scenarios as common
from ..common.changes import with_cell
from ..common.columns import AS_COLUMNS, PER_ROW
from .family import SCORES


def margins(random: Random, rows: int) -> Case:
    """Both classes, unevenly, with scores that lean the right way and overlap."""
    y = (random.random(rows) < random.uniform(0.25, 0.7)).astype(np.int64)
    scores = random.normal(y - 0.5, 1.1).clip(-5, 5) + random.normal(0, 0.01, rows)
    if rows > 3:
        y[:4] = 0, 1, 0, 1
        scores[:4] = np.sort(scores[:4])
    return Case(y, scores).take(random.permutation(rows))


def probabilities(random: Random, rows: int) -> Case:
    case = margins(random, rows)
    return case.but(prediction=1 / (1 + np.exp(-case.prediction)))


def ranked(random: Random, rows: int) -> Case:
    """Scores that float32 holds exactly and keeps apart, so that no cast can make a tie."""
    case = probabilities(random, rows)
    if rows > 200:
        ranks = case.prediction.argsort().argsort()
        return case.but(prediction=((ranks + 0.37) / rows).astype(np.float32).astype(float))
    return case.but(prediction=case.prediction.astype(np.float32).astype(float))


def table(random: Random, rows: int, classes: int | None = None) -> Case:
    """A probability for each class. Every class occurs, and the table is never square."""
    classes = classes or (int(random.integers(6, 9)) if rows > 12 else 4 if rows > 5 else 3)
    rows = max(rows, classes + 1)
    y = np.r_[np.arange(classes), random.choice(classes, rows - classes, p=random.dirichlet(np.full(classes, 2.0)))]
    odds = np.exp(random.normal(0.8 * (y[:, None] == np.arange(classes)), 1))
    return Case(y, odds / odds.sum(axis=1, keepdims=True)).take(random.permutation(rows))


def _one_hot(case: Case) -> Case:
    return case.but(truth=np.eye(case.prediction.shape[1])[case.truth])


def _multilabel(random: Random, rows: int) -> Case:
    columns = [ranked(random, max(rows, 4)) for _ in range(3)]
    return Case(np.column_stack([c.truth for c in columns]), np.column_stack([c.prediction for c in columns]))


def _changed(sample: Sampler, count: int, *changes: Callable[[Array], Array]) -> Callable[[Random], Iterator[Case]]:
    def make(random: Random) -> Iterator[Case]:
        for change in changes * count:
            case = sample(random, int(random.integers(5, 15)))
            yield case.but(prediction=change(case.prediction))

    return make


def _relabelled(sample: Sampler, *tables: Sequence[Any]) -> Callable[[Random], Iterator[Case]]:
    def make(random: Random) -> Iterator[Case]:
        for names in tables * 3:
            case = sample(random, 5)
            yield case.but(truth=np.array(names)[case.truth])

    return make


def _typed(sample: Sampler, spread: float = 1.0) -> Scenario:
    def make(random: Random) -> Iterator[Case]:
        for label_type in ("bool", *common.INTEGER_TYPES, "float64", "float32", "float16"):
            for rows in (6, 700):
                case = sample(random, rows)
                if label_type != "bool" or case.truth.max() == 1:
                    yield case.but(truth=case.truth.astype(label_type))
        for score_type, times in (("float32", 1), ("float16", 1), ("float32", spread), ("float32", spread)):
            case = sample(random, 6)
            yield case.but(prediction=(case.prediction * times).astype(score_type))

    return Scenario("score-dtypes", Trigger.DTYPE, "on narrow labels or scores", make, Tier.UNUSUAL)


def _one_class(sample: Sampler, random: Random) -> Iterator[Case]:
    for label in (0, 1) * 3:
        case = sample(random, 4)
        yield case.but(truth=np.full(4, label))


def _every_tiny_case(random: Random) -> Iterator[Case]:
    """Of two or three rows, in one order each."""
    rows = list(itertools.product((0, 1), (0.1875, 0.4375, 0.8125)))
    for chosen in (some for count in (2, 3) for some in itertools.combinations_with_replacement(rows, count)):
        labels, scores = zip(*chosen, strict=True)
        yield Case(np.array(labels), np.array(scores))


def _rare(sample: Sampler, random: Random) -> Iterator[Case]:
    for rows, label in ((12, 1), (12, 0), (40, 1), (300, 1), (300, 0)):
        case = sample(random, rows)
        yield case.but(truth=np.where(random.permutation(rows) < 1 + rows // 100, label, 1 - label))


def _close_scores(random: Random) -> Iterator[Case]:
    for width in (0.3, 0.05, 0.01, 0.003, 1e-3, 3e-4) * 2:
        case = ranked(random, 14)
        scores = random.uniform(0.02, 0.6) + width * (case.prediction.argsort().argsort() + random.random(14) / 2) / 14
        yield case.but(prediction=scores.astype(np.float32).astype(float))


def _ties(sample: Sampler) -> Scenario:
    def coarse(levels: int) -> Callable[[Array], Array]:
        return lambda scores: (np.floor(scores * levels) * 2 + 1) / 8 + 1 / 1024

    changes = coarse(2), coarse(3), coarse(4), lambda scores: np.full_like(scores, 0.3828125)
    return Scenario("ties", Trigger.TIES, "when scores are tied", _changed(sample, 8, *changes), varied=2)


def _near_certain(sample: Sampler, random: Random) -> Iterator[Case]:
    """One row gives its true class a tiny probability."""
    for power in (*range(2, 19), 25, 35):
        case = sample(random, 4)
        row = int(np.flatnonzero(case.truth == 1)[0])
        scores = case.prediction.copy()
        if scores.ndim == 1:
            scores[row] = 3 * 10.0**-power
        else:
            scores[row, 0] += scores[row, 1] - 3 * 10.0**-power
            scores[row, 1] = 3 * 10.0**-power
        yield case.but(prediction=scores)


def _certain(sample: Sampler, random: Random) -> Iterator[Case]:
    for label, guess in ((1, 0), (1, 1), (0, 0), (0, 1), (1, 0), (1, 1), (0, 0), (1, 0)):
        case = sample(random, 4)
        scores = case.prediction.copy()
        scores[np.flatnonzero(case.truth == label)[0]] = guess if scores.ndim == 1 else np.eye(scores.shape[1])[guess]
        yield case.but(prediction=scores)


def _narrow_near_certain(random: Random) -> Iterator[Case]:
    return (
        c.but(prediction=c.prediction.astype("float32")) for c in list(_near_certain(probabilities, random))[4:12:2]
    )


def _certainty(sample: Sampler) -> list[Scenario]:
    def given_eps(random: Random) -> Iterator[Case]:
        return (case.with_options({"eps": 1e-3}) for case in _certain(sample, random))

    return [
        Scenario("given-eps", Trigger.ZERO, "on probabilities of 0 or 1", given_eps, Tier.EDGE),
        Scenario("near-certain", Trigger.SCALE, "on tiny probabilities", partial(_near_certain, sample), Tier.UNUSUAL),
        Scenario("certain", Trigger.ZERO, "on probabilities of 0 or 1", partial(_certain, sample), Tier.EDGE, varied=4),
    ]


def _binary_scenarios(sample: Sampler, longest_random: int = 2049) -> list[Scenario]:
    return [
        *common.plain(sample, 60),
        Scenario("rare-class", Trigger.SIZE, "when a class is rare", partial(_rare, sample)),
        Scenario(
            "one-class", Trigger.DEGENERATE, "when only one class occurs", partial(_one_class, sample), Tier.UNUSUAL
        ),
        Scenario("tiny", Trigger.DEGENERATE, "on up to three rows", _every_tiny_case, Tier.UNUSUAL, is_given=True),
        *common.sizes(sample, longest_random),
        *common.weights(sample),
        *common.shapes(sample),
        *common.containers(sample),
        *common.invalid(sample),
    ]


def _table_scenarios(sample: Sampler) -> list[Scenario]:
    def absent(random: Random) -> Iterator[Case]:
        for merged in (1, 2, 3, 3):
            case = table(random, 9)
            case = case.but(truth=np.where(case.truth == merged, 0, case.truth))
            yield from (case, case.with_options({"labels": [0, 1, 2, 3]}))

    def many_classes(random: Random) -> Iterator[Case]:
        # The last two pass what int8 and uint8 hold.
        return (table(random, classes + 20, classes) for classes in (12, 160, 330))

    def unlisted(case: Case) -> Case:
        return case.but(truth=np.r_[case.truth[:-1], 7], options={"labels": list(range(case.prediction.shape[1]))})

    return [
        *common.plain(sample, 24),
        Scenario("absent-class", Trigger.DEGENERATE, "when a class never occurs", absent, Tier.UNUSUAL),
        *common.sizes(sample, longest_random=1025)[1:],
        Scenario("many-classes", Trigger.SIZE, "with many classes", many_classes, grows=True),
        *common.weights(sample)[:7],
        Scenario(
            "class-numbers",
            Trigger.ORDINARY,
            "when the classes are not numbered from 0",
            _relabelled(sample, (1, 2, 3), (2, 5, 10), ("ant", "bee", "cat")),
            Tier.UNUSUAL,
            unless_option="num_classes",
        ),
        _typed(sample),
        *common.containers(sample)[:2],
        *common.invalid(sample)[:3],
        common.invalid_scenario(sample, "unlisted-label", "when a label is not in `labels`", unlisted),
        common.invalid_scenario(
            sample,
            "one-score",
            "when three classes get one score a row",
            lambda c: c.but(prediction=c.prediction[:, 0]),
        ),
    ]


def _tier(case: Case) -> Tier:
    counted = case.truth if case.sample_weight is None else case.truth[case.sample_weight > 0]
    if counted.size > len(counted):
        return Tier.ORDINARY if (counted.min(axis=0) < counted.max(axis=0)).all() else Tier.UNUSUAL
    classes = case.prediction.shape[1] if case.prediction.size > len(case.prediction) else 2
    return Tier.ORDINARY if len(set(counted.ravel().tolist())) >= classes else Tier.UNUSUAL


def _is_probability(case: Case) -> bool:
    scores = case.prediction
    sums_to_one = scores.size == len(scores) or np.allclose(scores.sum(axis=1), 1, 0, 8 * np.finfo(scores.dtype).eps)
    return bool(sums_to_one and scores.min() >= 0 and scores.max() <= 1)


def _binary_from_integers(rows: Sequence[tuple[int, ...]]) -> Case:
    labels, scores, _ = np.array(rows).T
    return Case(np.r_[0, 1, labels[2:] % 2], (scores + 0.5) / 1024)


def _table_from_integers(rows: Sequence[tuple[int, ...]]) -> Case:
    drawn = np.array([*rows, rows[0]])
    odds = 3 * drawn + np.arange(1, 4)
    return Case(np.r_[0, 1, 2, drawn[3:, 0] % 3], odds / odds.sum(axis=1, keepdims=True))


def _beside_complement(case: Case) -> Case | None:
    """As `predict_proba` gives them: in the order of the classes, whichever is the positive one."""
    scores, positive = case.prediction, case.options.get("pos_label")
    if scores.ndim != 1:
        return None
    comes_first = positive is not None and any(label > positive for label in case.truth.ravel().tolist())
    return case.but(prediction=np.column_stack([scores, 1 - scores] if comes_first else [1 - scores, scores]))


_LAYOUTS = AS_DRAWN, PER_ROW, Layout("two columns", _beside_complement), AS_COLUMNS


def _binary(sample: Sampler, scenarios: Sequence[Scenario], admits: Callable[[Case], bool]) -> Domain:
    return Domain(SCORES, "binary", sample, scenarios, _binary_from_integers, admits, _tier, True, _LAYOUTS)


def _tables(name: str, sample: Sampler, scenarios: Sequence[Scenario], admits: Callable[[Case], bool]) -> Domain:
    return Domain(SCORES, name, sample, scenarios, _table_from_integers, admits, _tier, scored=True)


def converted(domain: Domain, name: str, convert: Callable[[Case], Case], scenarios: Sequence[Scenario]) -> Domain:
    """The same cases in another encoding."""

    build = domain.from_integers

    def convert_scenario(scenario: Scenario) -> Scenario:
        return replace(scenario, make=lambda random: map(convert, scenario.make(random)))

    return replace(
        domain,
        name=name,
        sample=lambda random, rows: convert(domain.sample(random, rows)),
        scenarios=[convert_scenario(scenario) for scenario in scenarios],
        from_integers=(lambda rows: convert(build(rows))) if build else None,
    )


_SIGNED_LABELS = Scenario(
    "other-labels", Trigger.SIGN, "on labels other than 0 and 1", _relabelled(ranked, (-1, 1)), Tier.UNUSUAL
)
_INVERTED = "when the scores lean the wrong way"
_NOT_PROBABILITIES = common.invalid_scenario(
    probabilities,
    "not-probabilities",
    "when a probability is outside [0, 1]",
    lambda c: c.but(prediction=with_cell(c.prediction, 1.5)),
    lambda c: c.but(prediction=with_cell(c.prediction, -0.5)),
)
_two_columns = partial(table, classes=2)

PROBABILITIES = _binary(
    probabilities,
    [
        *_binary_scenarios(probabilities),
        Scenario(
            "poor-predictions", Trigger.ORDINARY, _INVERTED, _changed(probabilities, 6, lambda p: 1 - p, lambda p: p**3)
        ),
        _ties(probabilities),
        *_certainty(probabilities),
        _SIGNED_LABELS,
        _typed(probabilities),
        Scenario(
            "narrow-near-certain", Trigger.DTYPE, "on tiny float32 probabilities", _narrow_near_certain, Tier.UNUSUAL
        ),
        _NOT_PROBABILITIES,
    ],
    _is_probability,
)
TWO_COLUMNS = replace(
    _tables("two columns", _two_columns, [*common.plain(_two_columns, 4), *_certainty(_two_columns)], _is_probability),
    from_integers=lambda rows: _binary_from_integers(rows).but(
        prediction=np.array([(1 - (row[1] + 0.5) / 1024, (row[1] + 0.5) / 1024) for row in rows])
    ),
)
PROBABILITY_TABLES = _tables(
    "multiclass",
    table,
    [
        *_table_scenarios(table),
        *_certainty(table),
        common.invalid_scenario(
            table, "not-normalised", "when rows do not sum to 1", lambda c: c.but(prediction=c.prediction / 2)
        ),
    ],
    _is_probability,
)
ONE_HOT = converted(
    PROBABILITY_TABLES,
    "one-hot",
    _one_hot,
    [*common.plain(table, 24), *common.sizes(table, 1025)[1:], *common.weights(table)[:5], *_certainty(table)],
)

RANKINGS = _binary(
    ranked,
    [
        *_binary_scenarios(ranked, longest_random=140_000),
        Scenario("poor-predictions", Trigger.ORDINARY, _INVERTED, _changed(ranked, 10, lambda s: 1 - s)),
        Scenario("close-scores", Trigger.SCALE, "when scores lie close together", _close_scores),
        _ties(ranked),
        Scenario("hard-scores", Trigger.TIES, "when every score is 0 or 1", _changed(ranked, 8, np.round)),
        Scenario(
            "signs", Trigger.SIGN, "when scores are negative", _changed(ranked, 5, np.log, lambda s: s - 0.5), Tier.EDGE
        ),
        Scenario(
            "units",
            Trigger.SCALE,
            "when scores are very small or large",
            _changed(ranked, 2, *(partial(np.multiply, 2.0**power) for power in (-30, -20, -10, 3, 7, 30))),
            Tier.EDGE,
        ),
        Scenario(
            "offsets",
            Trigger.OFFSET,
            "when scores differ beyond float32's digits",
            _changed(ranked, 3, lambda s: 0.5 + s * 2.0**-28),
            Tier.EXTREME,
        ),
        _SIGNED_LABELS,
        _typed(ranked, spread=64),
    ],
    always,
)
RANKING_TABLES = _tables(
    "multiclass", table, _table_scenarios(table)[:3] + common.containers(table)[:1], _is_probability
)
MULTILABEL = replace(
    RANKINGS,
    name="multilabel",
    sample=_multilabel,
    from_integers=None,
    scenarios=[*common.plain(_multilabel, 4), *common.weights(_multilabel)[:1]],
)

_LOGITS = _changed(table, 6, np.log, lambda p: np.log(p) * 8 + 12)
CLASS_SCORES = _tables(
    "multiclass",
    table,
    [
        *_table_scenarios(table),
        Scenario("signs", Trigger.SIGN, "when scores are negative", _LOGITS, Tier.EDGE, varied=2),
        Scenario(
            "ties",
            Trigger.TIES,
            "when scores are tied",
            _changed(table, 16, lambda p: np.round(p * 4) / 4),
            Tier.UNUSUAL,
        ),
    ],
    always,
)
MARGINS = _binary(
    margins,
    [
        *_binary_scenarios(margins),
        Scenario("poor-predictions", Trigger.ORDINARY, _INVERTED, _changed(margins, 6, np.negative)),
        Scenario("ties", Trigger.TIES, "when margins are exactly 0 or 1", _changed(margins, 8, np.round)),
        Scenario("units", Trigger.SCALE, "on large margins", _changed(margins, 4, lambda s: s * 30, lambda s: s * 1e9)),
        _typed(margins),
    ],
    lambda case: bool(case.truth.min() >= 0),
)
SIGNED_MARGINS = replace(
    converted(
        MARGINS,
        "labels of -1 and 1",
        lambda case: case.but(truth=case.truth * 2 - 1),
        [scenario for scenario in MARGINS.scenarios if scenario.id != "score-dtypes"],
    ),
    admits=always,
)
