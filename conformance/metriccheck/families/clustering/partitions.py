"""Two partitions of the same rows: their scenarios, and the laws that all their metrics keep."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial

import numpy as np

from ...core.case import Case
from ...core.encoding import Array
from ...core.family import Behaviour
from ...core.metric import Options, Task
from ...core.scenarios import Domain, Random, Scenario, Tier, Trigger, always
from ..common import laws
from ..common.changes import mapped, with_cell
from ..common.scenarios import in_runs, invalid_scenario
from . import shared
from .family import PARTITIONS
from .shared import changed, held, numbered, of_lengths, typed
from .textbook import sizes_in

#: No other field has these names, so they need no proof from the values.
_PLAIN_NAMES = re.compile(r"rand_?(index|score)|adjusted_?rand|v_?measure", re.IGNORECASE)
#: Pair counts leave float32's whole numbers at 5,793 rows and int32 at 46,341. Their products leave int64 at 77,937.
_LONG = (257, 1025, 4097, 10_001, 32_769, 70_001, 140_000, 300_007)


def _drawn(random: Random, rows: int, true: int, predicted: int, kept: float = 0.6) -> Case:
    """Uneven clusters under unrelated numbers. Given the rows, each occurs, and neither side refines the other."""
    y = random.choice(true, rows, p=random.dirichlet(np.full(true, 3.0)))
    p = np.where(random.random(rows) < kept, y % predicted, random.integers(predicted, size=rows))
    every = np.arange(max(true, predicted))
    seeds = np.array([[0, 1, 0, *every % true], [1, 0, 0, *every % predicted]])[:, :rows]
    y[: seeds.shape[1]], p[: seeds.shape[1]] = seeds
    return mapped(Case(y, random.permutation(predicted)[p]), numbered).take(random.permutation(rows))


def sample(random: Random, rows: int) -> Case:
    return _drawn(random, rows, *random.integers(2, 6 if rows > 12 else 4, 2))


def _probes(random: Random) -> Iterator[Case]:
    """Every other one has equally many clusters on both sides, which some faults need in order to hide."""
    shapes = (17, 3, 3), (19, 2, 4), (23, 4, 4), (14, 4, 3), (29, 3, 3), (31, 3, 5), (13, 2, 2), (22, 3, 2)
    return (_drawn(random, *shape) for shape in shapes)


def _grid(random: Random, spare: int) -> Case:
    """Each true cluster is spread evenly over the predicted ones, but for the spare rows."""
    true, predicted, times = random.integers(2, 4, 3)
    cells = np.r_[np.repeat(np.arange(true * predicted), times), np.zeros(spare, int)]
    return Case(*np.divmod(random.permutation(cells), predicted))


def _near_perfect(random: Random) -> Iterator[Case]:
    for rows in (12, 40):
        y = sample(random, rows).truth
        yield shared.renumbered(Case(y, y))
        yield Case(y, np.r_[y[:-1], y.max() + 1])
        yield Case(np.r_[y[:-1], y.max() + 1], y)


def _trivial(random: Random) -> Iterator[Case]:
    for rows in (5, 8):
        several, one, singletons = sample(random, rows).truth, np.zeros(rows, int), np.arange(rows)
        sides = several, one, singletons
        yield from (Case(y, p) for y in sides for p in sides if y is not several or p is not several)


def _against_singletons(random: Random) -> Iterator[Case]:
    for rows in range(5, 17):
        y = sample(random, rows).truth if rows % 2 else np.arange(rows) // (rows - 1)
        yield Case(y, np.arange(rows))


def _many_clusters(random: Random) -> Iterator[Case]:
    return (_drawn(random, 3 * count, count, count + 2) for count in (12, 17, 40, 270))


def _narrow(random: Random) -> Iterator[Case]:
    """A cell's number, and a cell's count, no longer fit in a byte."""
    for dtype in ("uint8", "int8"):
        yield typed(dtype, dtype)(_drawn(random, 60, 20, 21))
        yield typed(dtype, dtype)(in_runs(sample, random, 1500))


def _columns(case: Case) -> Case:
    return case.but(prediction=case.prediction[:, None])


def _from_integers(rows: Sequence[tuple[int, ...]]) -> Case:
    y, p, _ = np.array(rows).T % 4
    return mapped(Case(np.r_[0, 0, 1, y], np.r_[0, 1, 1, p]), numbered)


def _tier(case: Case) -> Tier:
    """With no information, some ways of writing these metrics meet 0/0."""
    if shared.skips_a_number(case.truth) or shared.skips_a_number(case.prediction):
        return Tier.UNUSUAL
    true, predicted, joint = sizes_in(case)
    is_full = len(joint) == len(true) * len(predicted)
    are_independent = is_full and np.array_equal(np.outer(true, predicted).ravel(), joint * case.rows)
    return Tier.EDGE if are_independent or joint.max() == 1 else Tier.ORDINARY


def _blurred(labels: Array) -> Array:
    """No two are equal any more, but a histogram still has each cluster in one bin."""
    return np.asarray(np.sqrt(labels + 1) / 8 + np.arange(len(labels)) * 1e-12)


def _takes_partitions(subject: Behaviour) -> bool:
    """Unlike the mutual information of two images, or the completeness of a catalogue of stars."""
    if _PLAIN_NAMES.search(subject.name):
        return True
    if not shared.ignores_cluster_numbers(subject):
        return False
    bins_its_input = shared.cases_unmoved(subject, partial(mapped, change=_blurred)) >= shared.QUESTIONS / 2
    return not bins_its_input


_ORDINARY = "on ordinary input"
_PROBES = Scenario("agreement", Trigger.ORDINARY, _ORDINARY, _probes, varied=4, plain=True)
OTHER_BETA = Scenario(
    "other-beta",
    Trigger.ORDINARY,
    _ORDINARY,
    lambda random: (case.with_options({"beta": beta}) for beta in (2.0, 0.5) for case in _probes(random)),
)
_SCENARIOS = (
    _PROBES,
    Scenario("ordinary", Trigger.ORDINARY, _ORDINARY, of_lengths(sample, *range(6, 60, 4)), plain=True),
    OTHER_BETA,
    Scenario(
        "below-chance",
        Trigger.ORDINARY,
        "when the partitions agree less than by chance",
        lambda random: (_grid(random, spare) for spare in (1, 1, 1, 2)),
    ),
    Scenario("near-perfect", Trigger.ORDINARY, "when the partitions are nearly equal", _near_perfect),
    Scenario(
        "independent",
        Trigger.DEGENERATE,
        "when the partitions are independent",
        lambda random: (_grid(random, 0) for _ in range(3)),
    ),
    Scenario("trivial", Trigger.DEGENERATE, "when a side has one cluster, or only singletons", _trivial),
    Scenario("few-rows", Trigger.SIZE, "on a few rows", of_lengths(sample, 1, 3, 4, 5, 5)),
    Scenario("many-clusters", Trigger.SIZE, "with many clusters", _many_clusters, grows=True),
    Scenario(
        "many-rows",
        Trigger.SIZE,
        "on long input",
        lambda random: (in_runs(sample, random, rows) for rows in _LONG),
        grows=True,
    ),
    *shared.other_names(sample, mapped),
    Scenario(
        "label-dtypes",
        Trigger.DTYPE,
        "when labels are not int64",
        changed(sample, typed("int32", "int32"), typed("float64", "int64"), typed("float32", "float32")),
        Tier.UNUSUAL,
    ),
    Scenario("narrow-labels", Trigger.DTYPE, "with 8-bit labels", _narrow, Tier.UNUSUAL),
    Scenario(
        "column-against-vector",
        Trigger.SHAPE,
        "when (n, 1) meets (n,)",
        changed(sample, _columns, _columns),
        Tier.UNUSUAL,
    ),
    Scenario(
        "sequences",
        Trigger.CONTAINER,
        "on lists or tuples",
        changed(sample, held("list", "list"), held("tuple", "array")),
        Tier.UNUSUAL,
    ),
    Scenario(
        "series-indexes",
        Trigger.CONTAINER,
        "when two Series have different indexes",
        changed(sample, held("series", "reversed_series"), held("shifted_series", "series")),
        Tier.UNUSUAL,
    ),
    invalid_scenario(
        sample,
        "unequal-lengths",
        "when the arguments differ in length",
        lambda case: case.but(prediction=case.prediction[:-1]),
        lambda case: case.but(truth=case.truth[:-1]),
    ),
    replace(
        invalid_scenario(sample, "nan", "when a label is NaN", lambda c: c.but(truth=with_cell(c.truth, np.nan))),
        realistic=always,
        documented_by=r"\bnan|\bna\b|missing|null|dropna",
    ),
)

LABELS = Domain(
    PARTITIONS,
    "partitions",
    sample,
    _SCENARIOS,
    _from_integers,
    lambda case: True,
    _tier,
    understood_by=_takes_partitions,
)
#: Only a metric that an option leaves undefined here needs this as a task of its own.
AGAINST_SINGLETONS = replace(
    LABELS,
    name="partitions against singletons",
    scenarios=(_PROBES, Scenario("singletons", Trigger.DEGENERATE, "against singletons", _against_singletons)),
)


def row_count(case: Case) -> dict[str, int]:
    return {"n_rows": case.rows}


def task(*variations: Options) -> Task:
    return Task(LABELS, offered=row_count, variations=variations)


RENAMING = laws.invariance("renaming", "Renumbering the predicted clusters changes nothing.", shared.renumbered)
LAWS = (laws.AGREEMENT, laws.ROW_ORDER, RENAMING)
