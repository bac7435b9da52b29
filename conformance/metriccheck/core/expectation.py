"""What a right implementation may return for a case: the exact value and the allowed error."""

import inspect
import math
from functools import cache, partial
from typing import Any

import numpy as np

from metricref import InvalidInputError, UndefinedMetricError

from .case import Case, Settings
from .data import Data
from .encoding import Value
from .metric import Choice, Formula, Metric, Mistake

#: An error of this share of the value shows in a reported figure.
VISIBLE = 1e-3
#: A larger error convinces no better.
CLEAR_ERROR = 10 * VISIBLE
#: An allowance of this share of the value proves nothing.
TOO_WIDE = 5e-2
#: Conventions that only rescale the value, and by how much.
FACTORS = {"percent": 100.0, "halved": 0.5, "doubled": 2.0}
#: Any implementation may round a few times after the formula's last step: a cast, a factor, a conversion.
_FINAL_ROUNDINGS = 4
_LEAST = _FINAL_ROUNDINGS * 2.0**-53


class Expectation:
    def __init__(self, value: Value | None, allowed: Any = 0.0, size: Any = 0.0, undefined: str = "") -> None:
        #: None where the metric is undefined, and then `undefined` says why.
        self.value, self.undefined = value, undefined
        #: What errors are measured against: the value, or the scale of a score.
        self.size = size
        self._allowed = allowed

    @classmethod
    def around(cls, value: Value, allowed: Any = 0.0) -> Expectation:
        """To compare another answer with this one."""
        return cls(value, allowed, np.nan_to_num(np.abs(value), posinf=0.0))

    @property
    def allowed(self) -> Any:
        """Worked out on first use, because most answers are too close to need it."""
        if callable(self._allowed):
            self._allowed = self._allowed()
        return self._allowed

    def is_rounding_of(self, got: Value | None) -> bool:
        """Within the last roundings, which every allowance includes."""
        value = self.value
        return isinstance(got, float) and isinstance(value, float) and abs(got - value) <= _LEAST * self.size

    def error(self, got: Value | None) -> Any:
        """Infinite for another shape. NaN equals NaN, and an infinity itself."""
        if isinstance(got, float) and isinstance(self.value, float) and (gap := abs(got - self.value)) == gap:
            return gap
        if got is None or self.value is None or np.shape(got) != np.shape(self.value):
            return np.inf
        mine, theirs = np.asarray(self.value), np.asarray(got)
        with np.errstate(all="ignore"):
            same = (mine == theirs) | (np.isnan(mine) & np.isnan(theirs))
            return np.where(same, 0.0, np.nan_to_num(abs(theirs - mine), nan=np.inf, posinf=np.inf))

    def admits(self, got: Value | None, slack: float = 0.0) -> bool:
        if got is None or self.value is None or type(got) is not type(self.value):
            return False
        if isinstance(got, list) and np.shape(got) != np.shape(self.value):
            return False
        within = self.error(got) <= self.allowed + slack * self.size
        return within if isinstance(within, bool) else bool(within.all())

    def relative_error(self, got: Value | None) -> float:
        with np.errstate(all="ignore"):
            return float(np.max(self.error(got) / np.maximum(self.size, 5e-324)))

    @property
    def conclusive(self) -> bool:
        if isinstance(self.value, float):
            return bool(self.allowed <= TOO_WIDE * self.size or (self.size == 0 and self.allowed < np.inf))
        return bool(np.all(self.allowed <= TOO_WIDE * np.max(self.size)))


def factor(settings: Settings) -> float:
    result = 1.0
    for name, size in FACTORS.items():
        result *= size if settings.get(name) else 1.0
    return result


def exact(metric: Metric, case: Case, settings: Settings | None = None) -> Value:
    """The reference's value. It raises as the reference does."""
    arguments = {k: v for k, v in {**(settings or {}), **case.options}.items() if k in keywords(metric)}
    weights = case.sample_weight
    if (
        case.repeats is not None
        and weights is None
        and metric.weights_repeat_rows
        and "sample_weight" in keywords(metric)
    ):
        weights = case.repeats
    elif case.repeats is not None:
        case = case.expanded()
        weights = case.sample_weight
    if weights is not None:
        arguments["sample_weight"] = weights
    arguments |= case.further
    value = metric.reference(case.truth, case.prediction, **arguments)
    return _as_value(value)


def modelled(metric: Metric, formula: Formula, case: Case, settings: Settings, roundoff: float) -> Expectation:
    """A formula's value in extended precision, with its allowance."""
    settings = {**metric.defaults, **settings, **case.options}
    scale = factor(settings)
    with np.errstate(all="ignore"):
        padded = case.sample_weight is not None or settings.get("weight_epsilon_on") == "rows"
        bounded = formula(Data(case, roundoff, settings.get("weight_epsilon", 0.0) if padded else 0.0), settings)
        value = _as_value(bounded.value * scale)
        size = _size(metric, value, scale)
        allowed = (bounded.radius + abs(bounded.value) * _FINAL_ROUNDINGS * bounded.u) * scale
        if isinstance(value, float):
            allowed = float(np.ravel(allowed)[0]) if np.ndim(allowed) else float(allowed)
            allowed = allowed if allowed == allowed else np.inf
        else:
            allowed = np.nan_to_num(np.ravel(allowed).astype(float), nan=np.inf, posinf=np.inf)
    if metric.fixed_scale:
        # A score may be found as one minus another.
        allowed = allowed + _FINAL_ROUNDINGS * bounded.u * scale
    return Expectation(value, allowed, size)


def mistaken(metric: Metric, mistake: Mistake, case: Case, settings: Settings, roundoff: float) -> Expectation:
    try:
        return modelled(metric, partial(mistake.formula, metric.textbook), case, settings, roundoff)
    except ValueError, LookupError, TypeError, ArithmeticError:
        # Mistaken formulas break on input that they were not meant for, as their authors' do.
        return Expectation(None)


def expect(metric: Metric, case: Case, settings: Settings, roundoff: float) -> Expectation:
    """The reference gives the value wherever it has the convention; the textbook formula gives the allowance."""
    merged = {**metric.defaults, **settings, **case.options}
    if case.rows > metric.most_exact_rows or not reference_has(metric, merged):
        try:
            model = modelled(metric, metric.textbook, case, settings, roundoff)
        except (ValueError, IndexError) as error:
            raise InvalidInputError(f"The input does not fit {metric.name} under these conventions.") from error
        assert model.value is not None
        return model if np.isfinite(model.value).all() else Expectation(None, undefined="no finite value")
    try:
        value = exact(metric, case, merged)
    except UndefinedMetricError as error:
        return Expectation(None, undefined=error.reason)
    if (scale := factor(merged)) != 1:
        value = _as_value(np.multiply(value, scale))

    def allowed() -> Any:
        width = modelled(metric, metric.textbook, case, settings, roundoff).allowed
        return (
            (width if math.isfinite(value) else 0.0)
            if isinstance(value, float)
            else np.where(np.isfinite(value), width, 0.0)
        )

    return Expectation(value, allowed, _size(metric, value, scale))


def reference_has(metric: Metric, settings: Settings) -> bool:
    taken, beyond = keywords(metric), _beyond_reference(metric)
    for name, value in settings.items():
        if name in taken:
            if isinstance(value, str) and (name, value) in beyond:
                return False
        elif name in _convention_names(metric) and name not in FACTORS and value != metric.defaults.get(name):
            return False
    return True


def _as_value(value: Any) -> Value:
    if isinstance(value, float) or not np.ndim(value):
        return float(value)
    flat = [float(item) for item in np.ravel(value)]
    return flat[0] if len(flat) == 1 else flat


def _size(metric: Metric, value: Value, scale: float) -> Any:
    floor = scale if metric.fixed_scale else 0.0
    if isinstance(value, float):
        return max(abs(value), floor) if abs(value) < np.inf else floor
    return np.maximum(np.nan_to_num(np.abs(value), posinf=0.0), floor)


@cache
def keywords(metric: Metric) -> frozenset[str]:
    return frozenset(list(inspect.signature(metric.reference).parameters)[2:])


def required_keywords(metric: Metric) -> set[str]:
    parameters = inspect.signature(metric.reference).parameters
    return {name for name in keywords(metric) if parameters[name].default is inspect.Parameter.empty}


def choices(metric: Metric) -> list[Choice]:
    conventions = [*metric.conventions, *(c for task in metric.tasks for c in task.conventions)]
    return [choice for convention in conventions for choice in convention.choices]


@cache
def _beyond_reference(metric: Metric) -> frozenset[tuple[str, Any]]:
    return frozenset(item for c in choices(metric) if c.beyond_reference for item in c.settings.items())


@cache
def _convention_names(metric: Metric) -> frozenset[str]:
    return frozenset(name for c in choices(metric) for name in c.names)
