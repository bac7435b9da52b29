"""A user's plain NumPy formula as a metric like any other."""

import contextlib
import dataclasses
import inspect
import math
import re
import textwrap
import time
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import cache
from typing import Any

import numpy as np

from metricref import InvalidInputError, UndefinedMetricError, inputs
from metricref.formulas import Formula, UnsupportedError, exact_value

from ..core.bounded import ROUNDOFF, Bounded
from ..core.bounding import bounded_value
from ..core.case import Case, Settings
from ..core.data import Data
from ..core.encoding import Array
from ..core.expectation import expect
from ..core.metric import Law, Metric, Task
from ..core.scenarios import Domain
from ..declaring import declaration_of
from ..errors import UsageError
from ..families.common import laws
from ..families.labels import inputs as labels
from ..families.regression import inputs as reals
from ..families.scores import inputs as scores
from ..worker.guard import Refused, ThreadGuard
from ..worker.origins import signature_of
from ..worker.signatures import SYNONYMS, leaning
from . import is_own, named

#: In the order in which they are tried for a formula that does not name one.
DOMAINS: dict[str, Domain] = {
    "real": reals.domains()[0],
    "probabilities": scores.PROBABILITIES,
    "binary": labels.BINARY,
    "positive": reals.domains(lambda case: bool(min(case.truth.min(), case.prediction.min()) > 0), signed=False)[0],
    "nonnegative": reals.domains(lambda case: bool(min(case.truth.min(), case.prediction.min()) >= 0), signed=False)[0],
    "multiclass": labels.MULTICLASS,
}
_TRIED_UNASKED = ("real", "probabilities", "binary")
#: Exact arithmetic takes microseconds a row. On a longer case, extended precision gives the value.
_MOST_EXACT_ROWS = 300
#: A formula with a Python loop gets no case on which it would take longer than this.
_SLOWEST_SECONDS = 0.2
#: Long enough for a loop to stand out from the fixed cost of a call.
_TIMED_ROWS = 400
#: A declared law is tried on cases of these lengths, the shortest first so that a counterexample is readable.
_DECLARATION_ROWS = (3, 3, 4, 4, 5, 6, 8, 12, 20, 40)
#: Two values that are meant to be equal may differ by this share. Rounding is far below it, and a false claim above.
_SLACK = 1e-9


class _Calls:
    """How a case's fields reach the formula. Its parameters' names say which is which."""

    def __init__(self, function: Callable[..., Any]) -> None:
        self.formula = Formula(function)
        parameters = signature_of(self.formula.function).parameters
        if len(parameters) < 2:
            raise UsageError(f"The formula {function.__name__} must take targets and predictions.")
        first, second, *others = parameters
        pair = (second, first) if leaning(first) > leaning(second) else (first, second)
        self.names = dict(zip(("truth", "prediction"), pair, strict=True))
        if weights := [name for name in others if name in SYNONYMS["sample_weight"].split()]:
            self.names["sample_weight"] = weights[0]
        self.constants = {name: parameters[name].default for name in others if name not in self.names.values()}
        if needed := [name for name, default in self.constants.items() if default is inspect.Parameter.empty]:
            raise UsageError(f"The formula {function.__name__} also needs {needed[0]}. Give that a default.")
        self._needs_weights = bool(weights) and parameters[weights[0]].default is inspect.Parameter.empty
        self._guard = ThreadGuard()

    def exact(self, y_true: Any, y_pred: Any, sample_weight: Any = None, **constants: Any) -> float:
        y, p = inputs.paired(inputs.reals("y_true", y_true), inputs.reals("y_pred", y_pred))
        if y.shape[1] > 1:
            raise InvalidInputError(f"y_true has {y.shape[1]} columns. A formula takes one output at a time.")
        arrays = {"truth": y[:, 0], "prediction": p[:, 0], "sample_weight": self._weights(sample_weight, len(y))}
        with self._guarded():
            return exact_value(self.formula, self._by_own_names(arrays), constants)

    def bounded(self, d: Data, s: Settings) -> Bounded:
        """The weights are the formula's own business, so runs of equal rows are written out."""
        weights = self._weights(d.case.sample_weight, len(d.truth), checked=False)
        bounded_weights = None if weights is None else Bounded.given(weights, d.u)
        arrays = self._by_own_names({"truth": d.y, "prediction": d.p, "sample_weight": bounded_weights})
        if d.case.repeats is not None:
            rows = np.repeat(np.arange(len(d.truth)), d.case.repeats)
            arrays = {name: array[rows] for name, array in arrays.items()}
        with self._guarded():
            return bounded_value(self.formula, arrays, {name: s[name] for name in self.constants if name in s})

    def in_floats(self, case: Case) -> float:
        """The function itself, as its author runs it."""
        arrays = {"truth": case.truth, "prediction": case.prediction, "sample_weight": self._weights(None, case.rows)}
        copies = {name: np.array(array, float) for name, array in self._by_own_names(arrays).items()}
        with self._guarded(), np.errstate(all="ignore"):
            return float(np.ravel(self.formula.call(self.formula.function, copies))[0])

    def reference(self) -> Callable[..., float]:
        """With the keywords that the formula has, under the reference's names."""

        def reference(y_true: Any, y_pred: Any, **keywords: Any) -> float:
            return self.exact(y_true, y_pred, **keywords)

        names = [*self.names, *self.constants]
        kind = inspect.Parameter.POSITIONAL_OR_KEYWORD
        reference.__signature__ = inspect.Signature([inspect.Parameter(name, kind, default=None) for name in names])  # type: ignore[attr-defined]
        return reference

    def _weights(self, given: Any, rows: int, checked: bool = True) -> Array | None:
        if given is None:
            return np.ones(rows) if self._needs_weights else None
        return inputs.sample_weights(given, rows) if checked else given

    def _by_own_names(self, arrays: dict[str, Any]) -> dict[str, Any]:
        return {self.names[name]: array for name, array in arrays.items() if array is not None and name in self.names}

    @contextlib.contextmanager
    def _guarded(self) -> Iterator[None]:
        try:
            with self._guard.watching():
                yield
        except (UnsupportedError, Refused, OSError, ImportError, NameError, AttributeError) as error:
            advice = "A formula only calculates, with the functions that docs/formulas.md lists."
            raise UsageError(f"{self.formula.function.__name__} is no formula: {error}\n{advice}") from None


@cache
def metric_of(function: Callable[..., Any]) -> Metric:
    """Raises UsageError if it cannot be evaluated exactly, or if what was declared of it is false."""
    try:
        calls = _Calls(function)
    except UnsupportedError as error:
        raise UsageError(str(error)) from None
    declared = declaration_of(function)
    name = declared.name or calls.formula.function.__name__.strip("<>")
    if not re.fullmatch(r"[A-Za-z]\w*", name.lstrip("_"), re.ASCII):
        raise UsageError(f"{name!r} cannot name a metric. Give it a name= of ASCII letters, digits and underscores.")
    standard = named(name)
    domain, (low, high) = _domain(calls, name, declared.domain), declared.range or (-math.inf, math.inf)
    title, _, lesson = (inspect.getdoc(function) or name).partition("\n")
    claimed = [*map(_law_named, declared.laws), *([laws.bounds(low, high)] if declared.range else [])]
    metric = Metric(
        # A report or a baseline must not take it for the standard metric of that name.
        name=f"own_{name}" if standard and not is_own(standard) else name,
        title=title.rstrip("."),
        aliases=(name,),
        formula=_source(calls.formula.function),
        tex="",
        reference=calls.reference(),
        textbook=calls.bounded,
        tasks=[Task(domain)],
        unit="",
        lesson=" ".join(lesson.split()),
        low=low,
        high=high,
        best=math.nan,
        undefined="where it divides by 0, or leaves a root's or logarithm's domain",
        laws=(laws.AGREEMENT, *claimed),
        weights_repeat_rows=False,
        most_exact_rows=_MOST_EXACT_ROWS,
        most_rows=_most_rows(calls, domain),
    )
    _require_same_meaning(calls, metric)
    for law in claimed:
        if example := _counterexample(calls, law, domain):
            raise UsageError(f"The formula {name} breaks what is declared of it. {law.statement}{example}")
    return metric


def _require_same_meaning(calls: _Calls, metric: Metric) -> None:
    """A formula that tests types or writes through a view takes another path on exact numbers than on floats."""
    domain = metric.tasks[0].domain
    for case in domain.cases(domain.plain, 0):
        expected = expect(metric, case, {}, ROUNDOFF["float64"])
        if expected.value is not None and not expected.admits(got := calls.in_floats(case), slack=_SLACK):
            raise UsageError(
                f"The formula {metric.name} gives {got} in floats but {expected.value} in exact arithmetic. "
                "Write it without tests of types, and without changing one array through another."
            )


def _law_named(identifier: str) -> Law:
    if identifier not in laws.DECLARABLE:
        raise UsageError(f"There is no law called {identifier!r}. Use one of: {', '.join(laws.DECLARABLE)}.")
    return laws.DECLARABLE[identifier]


def _value(calls: _Calls, case: Case) -> float | None:
    with contextlib.suppress(UndefinedMetricError):
        return calls.exact(case.truth, case.prediction, case.sample_weight)
    return None


def _domain(calls: _Calls, name: str, declared: str | Callable[[Array, Array], Any] | None) -> Domain:
    """Where a formula ignores its predictions or has no value, any function would pass, so such a domain is refused."""
    candidates: Sequence[Domain] = [DOMAINS[key] for key in _TRIED_UNASKED]
    if isinstance(declared, str):
        if declared not in DOMAINS:
            raise UsageError(f"There is no domain called {declared!r}. Use one of: {', '.join(DOMAINS)}.")
        candidates = [DOMAINS[declared]]
    elif declared is not None:
        candidates = [_limited(domain, declared) for domain in candidates]
    for domain in candidates:
        if any(_heeds_predictions(calls, case) for case in domain.cases(domain.plain, 0)):
            return domain
    raise UsageError(
        f"On ordinary input, the formula {name} has no value or ignores its predictions. "
        f"Check it, or give it another domain=: {', '.join(DOMAINS)}."
    )


def _heeds_predictions(calls: _Calls, case: Case) -> bool:
    others = np.roll(case.prediction, 1), case.prediction[:1].repeat(case.rows)
    value = _value(calls, case)
    return value is not None and any(_value(calls, case.but(prediction=other)) not in (None, value) for other in others)


def _counterexample(calls: _Calls, law: Law, domain: Domain) -> str:
    """Two calls on which the formula itself breaks the law, or nothing."""
    generator = np.random.default_rng(0)
    for trial in replace(law, amounts=law.amounts[:1]).trials([domain.sample(generator, n) for n in _DECLARATION_ROWS]):
        if not (domain.admits(trial.before) and domain.admits(trial.after)):
            continue
        first, second = _value(calls, trial.before), _value(calls, trial.after)
        if first is None or second is None:
            continue
        if not trial.holds(first, second, second_error=_SLACK * max(abs(first), abs(second), 1)):
            shown = {trial.before: first, trial.after: second}.items()
            return "".join(f"\n  {c.truth.tolist()}, {c.prediction.tolist()} give {value}" for c, value in shown)
    return ""


def _limited(domain: Domain, holds: Callable[[Array, Array], Any]) -> Domain:
    def admits(case: Case) -> bool:
        return domain.admits(case) and case.truth.dtype.kind != "U" and bool(np.all(holds(case.truth, case.prediction)))

    return dataclasses.replace(domain, admits=admits)


def _most_rows(calls: _Calls, domain: Domain) -> float:
    def seconds(rows: int) -> float:
        data, started = Data(domain.sample(np.random.default_rng(0), rows), ROUNDOFF["float64"]), time.process_time()
        with np.errstate(all="ignore"):
            calls.bounded(data, {})
        return time.process_time() - started

    short, long = (min(seconds(rows) for _ in range(3)) for rows in (_TIMED_ROWS // 10, _TIMED_ROWS))
    return math.inf if long < 4 * short else max(_TIMED_ROWS, _TIMED_ROWS * _SLOWEST_SECONDS / long)


def _source(function: Callable[..., Any]) -> str:
    with contextlib.suppress(OSError):
        lines = textwrap.dedent(inspect.getsource(function)).strip().splitlines()
        start = next((index for index, line in enumerate(lines) if line.startswith("def ")), 0)
        return "\n".join(lines[start:])
    return function.__name__
