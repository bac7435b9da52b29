"""Class labels: binary, multiclass and multilabel."""

import itertools
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from typing import Any

import numpy as np

from ...core.case import Case
from ...core.scenarios import Domain, Random, Sampler, Scenario, Tier, Trigger
from ..common import scenarios as common
from .family import LABELS
from .layouts import LAYOUTS


def _sample(random: Random, rows: int, classes: int) -> Case:
    """Uneven classes and uneven errors. Given the rows, each class is hit once and missed once."""
    y = random.choice(classes, rows, p=random.dirichlet(np.full(classes, 3.0)))
    guesses = random.choice(classes, rows, p=random.dirichlet(np.full(classes, 2.0)))
    p = np.where(random.random(rows) < 0.4, y, guesses)
    every = np.arange(classes)
    seeded = min(rows, 2 * classes)
    y[:seeded] = np.r_[every, every][:seeded]
    p[:seeded] = np.r_[every, np.roll(every, 1)][:seeded]
    return Case(y, p).take(random.permutation(rows))


def binary(random: Random, rows: int) -> Case:
    return _sample(random, rows, 2)


def multiclass(random: Random, rows: int) -> Case:
    return _sample(random, rows, int(random.integers(3, 6)) if rows > 12 else 3)


def multilabel(random: Random, rows: int) -> Case:
    columns = [binary(random, rows) for _ in range(4 if rows == 3 else 3)]
    y, p = np.column_stack([c.truth for c in columns]), np.column_stack([c.prediction for c in columns])
    y[~y.any(axis=1), 0] = 1
    p[~p.any(axis=1), -1] = 1
    return Case(y, p)


def classes_in(case: Case) -> set[Any]:
    return {*case.truth.ravel().tolist(), *case.prediction.ravel().tolist()}


def renamed(case: Case, names: Sequence[Any]) -> Case:
    table = np.array(names)
    return case.but(truth=table[case.truth], prediction=table[case.prediction])


def _tier(case: Case) -> Tier:
    """EDGE if a class is never predicted rightly; UNUSUAL if one is never true, or only one is."""
    y, p = case.truth, case.prediction
    counted = np.ones(len(y), bool) if case.sample_weight is None else case.sample_weight > 0
    if y.size > len(y):
        full = ((y == 1) & (p == 1))[counted].any(axis=0).all() and y.any(axis=1).all() and p.any(axis=1).all()
        return Tier.ORDINARY if full else Tier.UNUSUAL
    y, p = y.ravel(), p.ravel()
    classes = len(classes_in(case))
    if len(set(y[counted].tolist())) < max(classes, 2):
        return Tier.UNUSUAL
    return Tier.ORDINARY if len(set(y[(y == p) & counted].tolist())) == classes else Tier.EDGE


def _cells(counts: Sequence[int]) -> Case:
    """The binary case with these true positives, false positives, false negatives and true negatives."""
    case = Case(np.array([1, 0, 1, 0]), np.array([1, 1, 0, 0]), repeats=np.array(counts))
    case = case.take(np.flatnonzero(counts))
    return case.expanded() if case.rows < 100 else case


def _few_counts(random: Random) -> Iterator[Case]:
    return (_cells((tp, fp, fn, tn)) for tp in (1, 2) for fp in (0, 1) for fn in (0, 2) for tn in (1, 3))


def _empty_cells(random: Random) -> Iterator[Case]:
    for pattern in range(1, 16):
        for _ in range(2):
            yield _cells([int(random.integers(1, 4)) * (pattern >> cell & 1) for cell in range(4)])


def _every_tiny_case(classes: int, random: Random) -> Iterator[Case]:
    """Of up to three rows, in one order each."""
    rows = list(itertools.product(range(classes), repeat=2))
    chosen = (some for count in (1, 2, 3) for some in itertools.combinations_with_replacement(rows, count))
    return (Case(*np.array(some).T.copy()) for some in chosen)


def _tiny(classes: int) -> Scenario:
    return Scenario(
        "tiny", Trigger.DEGENERATE, "on up to three rows", partial(_every_tiny_case, classes), Tier.EDGE, is_given=True
    )


def _unbalanced(random: Random) -> Iterator[Case]:
    for many in (300, 5000, 70_000):
        few = random.integers(1, 9, 3).tolist()
        yield _cells([*few, many])
        yield _cells([many, *few])
    yield _cells([90_001, 40_000, 60_000, 110_000])


def _extremely_unbalanced(random: Random) -> Iterator[Case]:
    return (_cells((1, 1, 1, many)) for many in (100_000, 400_000, 1_500_000))


def _poor(sample: Sampler, random: Random) -> Iterator[Case]:
    for _ in range(16):
        case = sample(random, int(random.integers(12, 30)))
        yield case.but(prediction=(case.prediction - 1) % (case.truth.max() + 1))


def _absent(random: Random) -> Iterator[Case]:
    for _ in range(5):
        case = _sample(random, 9, 4)
        yield case.but(prediction=np.minimum(case.prediction, 2))
        yield case.but(prediction=np.maximum(case.prediction, 1))
        yield case.but(prediction=np.where(case.truth == 1, 0, case.prediction))


def _only_predicted(random: Random) -> Iterator[Case]:
    for _ in range(4):
        case = _sample(random, 9, 4)
        yield case.but(truth=np.minimum(case.truth, 2))
        yield case.but(truth=np.maximum(case.truth, 1))


def _many_classes(random: Random) -> Iterator[Case]:
    return (_sample(random, 3 * classes + 20, classes) for classes in (7, 11, 12, 17, 40, 160, 330))


def _empty_labels(random: Random) -> Iterator[Case]:
    for _ in range(3):
        y, p = multilabel(random, 6).arrays().values()
        for blank in (np.arange(6)[:, None] != 2, np.arange(3) != 1):
            yield from (Case(y * blank, p), Case(y, p * blank), Case(y * blank, p * blank))


def _names(sample: Sampler, *tables: Sequence[Any]) -> Callable[[Random], Iterator[Case]]:
    return lambda random: (renamed(sample(random, 8), table) for table in tables * 3)


def _named_positive(random: Random) -> Iterator[Case]:
    for names in (("no", "yes"), ("spam", "ham")):
        yield renamed(binary(random, 8), names).with_options({"pos_label": names[1]})


def _dtypes(sample: Sampler, *extra: str) -> Scenario:
    def make(random: Random) -> Iterator[Case]:
        kinds = (*extra, *common.INTEGER_TYPES, "float64", "float32", "float16")
        pairs = [
            *((k, k) for k in kinds),
            *(("int64", k) for k in (*extra, "float64", "uint8")),
            ("float32", "int8"),
        ]
        for rows in (7, 700):
            for true_type, pred_type in pairs:
                case = sample(random, rows) if rows < 100 else common.in_runs(sample, random, rows)
                yield case.but(truth=case.truth.astype(true_type), prediction=case.prediction.astype(pred_type))

    return Scenario("label-dtypes", Trigger.DTYPE, "when labels are not int64", make, Tier.UNUSUAL)


def _narrow_classes(random: Random) -> Iterator[Case]:
    for dtype in ("uint8", "int8"):
        case = _sample(random, 60, 20)
        yield case.but(truth=case.truth.astype(dtype), prediction=case.prediction.astype(dtype))


def _from_integers(classes: int, rows: Sequence[tuple[int, ...]]) -> Case:
    every = np.arange(classes)
    y, p, _ = np.array(rows).T % classes
    return Case(np.r_[every, y], np.r_[every, p])


def _bits_from_integers(rows: Sequence[tuple[int, ...]]) -> Case:
    y, p, _ = np.array(rows).T
    return Case(y[:, None] >> np.arange(3) & 1, p[:, None] >> np.arange(3) & 1)


BINARY = Domain(
    LABELS,
    "binary",
    binary,
    (
        *common.plain(binary, 60),
        Scenario("poor-predictions", Trigger.ORDINARY, "when the predictions are poor", partial(_poor, binary)),
        Scenario("few-counts", Trigger.ORDINARY, "when the counts are small", _few_counts),
        Scenario(
            "empty-cells",
            Trigger.DEGENERATE,
            "when a cell of the confusion matrix is empty",
            _empty_cells,
            varied=30,
        ),
        _tiny(2),
        *common.sizes(binary),
        Scenario("unbalanced", Trigger.SIZE, "when the counts are large or unbalanced", _unbalanced, grows=True),
        *common.weights(binary),
        _dtypes(binary, "bool"),
        Scenario("text-labels", Trigger.DTYPE, "on text labels", _named_positive, Tier.UNUSUAL),
        Scenario(
            "other-labels",
            Trigger.SIGN,
            "on labels other than 0 and 1",
            _names(binary, (-1, 1), (2, 1)),
            Tier.UNUSUAL,
        ),
        Scenario(
            "rare-class", Trigger.SIZE, "when a class is very rare", _extremely_unbalanced, Tier.EXTREME, grows=True
        ),
        *common.shapes(binary),
        *common.containers(binary),
        *common.invalid(binary),
    ),
    partial(_from_integers, 2),
    admits=lambda case: len(classes_in(case)) <= 2,
    tier=_tier,
    layouts=LAYOUTS,
)

MULTICLASS = Domain(
    LABELS,
    "multiclass",
    multiclass,
    (
        *common.plain(multiclass, 40),
        Scenario("poor-predictions", Trigger.ORDINARY, "when the predictions are poor", partial(_poor, multiclass)),
        Scenario("many-classes", Trigger.SIZE, "with many classes", _many_classes, grows=True),
        Scenario("missed-class", Trigger.DEGENERATE, "when a class is never predicted rightly", _absent, varied=3),
        Scenario(
            "absent-class",
            Trigger.DEGENERATE,
            "when a class is only predicted",
            _only_predicted,
            Tier.UNUSUAL,
            varied=2,
        ),
        _tiny(3),
        *common.sizes(multiclass)[1:],
        *common.weights(multiclass)[:5],
        Scenario(
            "class-numbers",
            Trigger.ORDINARY,
            "when the classes are not numbered from 0",
            _names(multiclass, (1, 2, 3), (2, 5, 10), (-1, 0, 1)),
            Tier.UNUSUAL,
            unless_option="num_classes",
        ),
        Scenario(
            "large-labels",
            Trigger.OFFSET,
            "when the classes have large numbers",
            _names(multiclass, (100_001, 100_002, 100_003)),
            Tier.EDGE,
            unless_option="num_classes",
        ),
        Scenario(
            "text-labels",
            Trigger.DTYPE,
            "on text labels",
            _names(multiclass, ("ant", "bee", "beetle")),
            Tier.UNUSUAL,
        ),
        _dtypes(multiclass),
        Scenario("narrow-classes", Trigger.DTYPE, "with many classes in 8-bit labels", _narrow_classes, Tier.UNUSUAL),
    ),
    partial(_from_integers, 3),
    admits=lambda case: len(classes_in(case)) > 2,
    tier=_tier,
    layouts=LAYOUTS,
)

MULTILABEL = Domain(
    LABELS,
    "multilabel",
    multilabel,
    (
        *common.plain(multilabel, 10),
        Scenario("empty-labels", Trigger.DEGENERATE, "when a row or a column has no label", _empty_labels, varied=6),
        *common.weights(multilabel)[:1],
    ),
    _bits_from_integers,
    admits=lambda case: True,
    tier=_tier,
)
