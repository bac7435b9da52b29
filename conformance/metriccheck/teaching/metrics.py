"""A metric's page, drawn from the record that the judge uses."""

import inspect
import math
import re
from collections.abc import Iterator
from functools import partial
from typing import Any

import numpy as np

import metricfixtures
from metricref import UndefinedMetricError

from .. import catalogue
from ..core.case import Case
from ..core.encoding import to_plain
from ..core.expectation import FACTORS, exact, keywords
from ..core.metric import Metric
from .page import Example, Page, Refutation
from .plots import metric_plots

#: Few enough to follow by eye.
_EXAMPLE_ROWS = 5


def formula_page(metric: Metric) -> Page:
    """For a user's own formula, which has no fixture and no conventions."""
    plain = metric.tasks[0].domain.sample(np.random.default_rng(0), _EXAMPLE_ROWS)
    case = plain.but(truth=plain.truth.round(2), prediction=plain.prediction.round(2))
    try:
        example = _example(metric, case, "The formula is evaluated exactly, and the result is rounded once.")
    except UndefinedMetricError:
        example = None
    facts = {"Range": f"{_number(metric.low)} to {_number(metric.high)}", "Undefined": metric.undefined}
    if parameters := sorted(keywords(metric)):
        facts["Keywords"] = ", ".join(parameters)
    return Page(
        name=metric.name,
        title=metric.title,
        family="Your own formulas",
        formula=metric.formula,
        tex="",
        legend=metric.family.legend,
        lesson=metric.lesson,
        facts=facts,
        example=example,
        laws=[f"{law.statement} (Declared, and true on the cases tried.)" for law in metric.laws if law.relation],
        refutations=[],
        conventions={},
        mistakes={},
        command=f"metriccheck check my_metrics.py --against FILE.py:{metric.aliases[0]}",
        survey="",
    )


def metric_page(metric: Metric) -> Page:
    derived = next((fixture for fixture in metricfixtures.cases(metric.name) if "derivation" in fixture), None)
    case = Case.from_json(derived) if derived else None
    facts = {
        "Range": f"{_number(metric.low)} to {_number(metric.high)}; {_number(metric.best)} is best",
        "Unit": metric.unit,
        "Undefined": metric.undefined or "nowhere on valid input",
        "Reference": f"metricref.{metric.reference.__name__}",
    }
    if parameters := sorted(keywords(metric)):
        facts["Keywords"] = ", ".join(parameters)
    return Page(
        name=metric.name,
        title=metric.title,
        family=metric.family.title,
        formula=metric.formula,
        tex=metric.tex,
        legend=metric.family.legend,
        lesson=metric.lesson,
        facts=facts,
        example=_example(metric, case, derived["derivation"]) if derived and case else None,
        laws=[law.statement for law in metric.laws if law.relation is not None],
        refutations=[
            Refutation(claim.statement, [_call(metric, case) for case in claim.counterexample], claim.why)
            for claim in metric.claims
        ],
        conventions=_conventions(metric),
        mistakes=dict(_mistakes(metric)),
        command=f"metriccheck check my_metrics.py --metric {metric.name}",
        survey=f"metriccheck scoreboard sklearn torchmetrics keras --metric {metric.name}",
        plots=partial(metric_plots, metric, case) if case else list,
    )


def _number(value: Any) -> str:
    if isinstance(value, list):
        return f"[{', '.join(map(_number, value))}]"
    if isinstance(value, float):
        return str(value).removesuffix(".0") if math.isfinite(value) else "-∞" if value < 0 else "∞"
    return repr(value)


def _options(case: Case) -> list[str]:
    return [f"{name}={_number(to_plain(value))}" for name, value in case.options.items()]


def _call(metric: Metric, case: Case) -> str:
    for name, parameter in list(inspect.signature(metric.reference).parameters.items())[2:]:
        if parameter.default is parameter.empty and name not in case.options:
            case = case.with_options({name: metric.defaults[name]})
    arguments = [_number(to_plain(array)) for array in (case.truth, case.prediction)]
    if case.sample_weight is not None:
        arguments.append(f"sample_weight={_number(case.sample_weight.tolist())}")
    return f"{metric.name}({', '.join([*arguments, *_options(case)])}) = {_number(exact(metric, case))}"


def _example(metric: Metric, case: Case, derivation: str) -> Example:
    arrays = {"y": case.truth, "p": case.prediction, "weight": case.sample_weight, **case.further}
    inputs = {
        name: list(map(_number, to_plain(array))) for name, array in arrays.items() if isinstance(array, np.ndarray)
    }
    given = f", with {', '.join(_options(case))}" if case.options else ""
    return Example(inputs, _own_steps(metric, derivation), f"{metric.name} = {_number(exact(metric, case))}{given}")


def _own_steps(metric: Metric, derivation: str) -> str:
    """A fixture derives several metrics. The sentences after this one's last are not needed."""
    sentences = re.split(r"(?<=\.) (?=[A-Z])", derivation)

    def named_in(sentence: str) -> set[Metric | None]:
        words = re.findall(r"\w+", sentence)
        return {catalogue.named("".join(words[i : i + n])) for i in range(len(words)) for n in (1, 2, 3)}

    own = [index for index, sentence in enumerate(sentences) if metric in named_in(sentence)]
    return " ".join(sentences[: own[-1] + 1] if own else sentences)


def _conventions(metric: Metric) -> dict[str, list[str]]:
    found: dict[str, list[str]] = {}
    for convention in (*metric.conventions, *(c for task in metric.tasks for c in task.conventions)):
        texts = found.setdefault(convention.name.replace("_", " "), [])
        for choice in convention.choices:
            # A fitted parameter has no one value to fill in.
            text = re.sub(rf"\{{{choice.fit.name}[^}}]*\}}", "ε", choice.text) if choice.fit else choice.text
            if text == convention.name and text in FACTORS:
                text = f"the value is multiplied by {FACTORS[text]:g}"
            if (text := text.format(**choice.settings)) not in texts:
                texts.append(text)
    return found


def _mistakes(metric: Metric) -> Iterator[tuple[str, str]]:
    for mistake in metric.mistakes:
        settings = {**metric.defaults, **mistake.variants[0]}
        yield mistake.cause.format(**settings), mistake.fix.format(**settings)
