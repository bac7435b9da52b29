"""How far each model is from the first, with a paired percentile bootstrap: all models meet the same resampled rows."""

import contextlib
import inspect
import math
from collections.abc import Callable
from dataclasses import replace

import numpy as np

from metricref import InvalidInputError, UndefinedMetricError, definitions

from ..core.encoding import Array
from ..core.expectation import exact
from ..families.labels.family import LABELS
from ..families.regression.family import REGRESSION
from .models import Answer, Model, finite
from .questions import Question
from .record import Bootstrap, Difference

type Progress = Callable[[int, int, str], None]
#: A metric's value on these rows, or NaN.
type Statistic = Callable[[Array], float]

#: With 1,000, each end of a 95% interval rests on 25 resamples. With 200 it rests on 5, the least that is of use.
_USUAL_RESAMPLES, _FEWEST_RESAMPLES = 1000, 200
#: A longer table gets fewer resamples, so that the wait stays at seconds for each model.
_MOST_ROWS_DRAWN = 20_000_000
#: An interval that leaves out more of its resamples than this no longer has its level.
_MOST_UNDEFINED = 0.05
#: Far below the interval's own sampling error, and far above the rounding errors of a sound formula.
_FLOAT_ERROR = 1e-12


def usual_resamples(rows: int) -> int:
    return max(_FEWEST_RESAMPLES, min(_USUAL_RESAMPLES, _MOST_ROWS_DRAWN // rows))


def differences(models: dict[str, Model], bootstrap: Bootstrap, progress: Progress | None) -> list[Difference]:
    (first, baseline), *others = models.items()
    rows = baseline.questions.table.case.rows
    found = [
        _difference(metric, name, first, answer, baseline.answers[metric], rows)
        for name, model in others
        for metric, answer in model.answers.items()
        if metric in baseline.answers
    ]
    wanted = [one for one in found if not one.note and bootstrap.resamples]
    needed = {(name, one.metric) for one in wanted for name in (one.model, first)}
    statistics = {(name, metric): _statistic(models[name].answers[metric]) for name, metric in needed}
    draws = {key: np.empty(bootstrap.resamples) for key in statistics}
    random = np.random.default_rng(bootstrap.seed)
    with np.errstate(all="ignore"):
        for number in range(bootstrap.resamples if wanted else 0):
            drawn = random.integers(rows, size=rows)
            for key, statistic in statistics.items():
                draws[key][number] = statistic(drawn)
            if progress:
                progress(number + 1, bootstrap.resamples, "bootstrap")
        return [
            _with_interval(one, draws[one.model, one.metric] - draws[first, one.metric], bootstrap.level)
            if one in wanted
            else one
            for one in found
        ]


def _difference(metric: str, model: str, first: str, own: Answer, baseline: Answer, rows: int) -> Difference:
    value, base = finite(own.value), finite(baseline.value)
    if value is None or base is None or not (own.question and baseline.question):
        return Difference(metric, model, first, None, note="One of the two has no single finite value.")
    if own.question.shown != baseline.question.shown:
        return Difference(metric, model, first, None, note="The two have other options. Set them with --option.")
    is_one_unit = own.question.case.rows < max(rows, 2)
    return Difference(
        metric, model, first, value - base, note="The table is one case, so it has no interval." * is_one_unit
    )


def _with_interval(difference: Difference, draws: Array, level: float) -> Difference:
    defined = draws[np.isfinite(draws)]
    note = f"It has no value in {len(draws) - len(defined):,} of {len(draws):,} resamples"
    if len(defined) < (1 - _MOST_UNDEFINED) * len(draws):
        return replace(difference, note=f"{note}, so there is no interval.")
    low, high = np.quantile(defined, [(1 - level) / 2, (1 + level) / 2]).tolist()
    return replace(difference, low=low, high=high, note=f"{note}, which are left out." * (len(defined) < len(draws)))


def _statistic(answer: Answer) -> Statistic:
    assert answer.question and isinstance(answer.value, float)
    question = _with_numbered_labels(answer.question)

    def exactly(rows: Array) -> float:
        with contextlib.suppress(UndefinedMetricError, InvalidInputError):
            value = exact(question.metric, question.case.take(rows), question.settings)
            return value if isinstance(value, float) else math.nan
        return math.nan

    return _in_floats(question, answer.value) or exactly


def _in_floats(question: Question, value: float) -> Statistic | None:
    """The reference's formula in float64, which is many times quicker, if it gives the exact value on this table."""
    case, formula = question.case, getattr(definitions, question.metric.name, None)
    if not formula or question.metric.family is not REGRESSION or question.fixed or case.truth.ndim > 1:
        return None
    parameters = inspect.signature(formula).parameters
    if [name for name, one in parameters.items() if one.default is one.empty] != ["y", "p", "w"]:
        return None
    y, p = case.truth.astype(float), case.prediction.astype(float)
    w = None if case.sample_weight is None else case.sample_weight.astype(float)

    def statistic(rows: Array) -> float:
        try:
            return float(formula(y[rows], p[rows], None if w is None else w[rows]))
        except ZeroDivisionError:
            return math.nan

    # Where rows repeat a target, a resample may hold no other, and rounding would hide that it has no variance.
    could_be_constant = (np.unique_counts(y).counts.max() / len(y)) ** len(y) > _FLOAT_ERROR
    with np.errstate(all="ignore"):
        is_accurate = math.isclose(statistic(np.arange(len(y))), value, rel_tol=_FLOAT_ERROR)
    return statistic if is_accurate and not could_be_constant else None


def _with_numbered_labels(question: Question) -> Question:
    """Sorting text in every resample would take most of the time."""
    case, settings = question.case, dict(question.settings)
    if question.metric.family is not LABELS or case.truth.dtype.kind != "U" or "labels" in settings:
        return question
    classes, codes = np.unique([case.truth, case.prediction], return_inverse=True)
    if settings.get("pos_label") in classes.tolist():
        settings["pos_label"] = classes.tolist().index(settings["pos_label"])
    return replace(question, case=case.but(truth=codes[0], prediction=codes[1]), settings=settings)
