"""A trial as a program that can be pasted: it needs the target, and nothing of ours."""

import itertools
import textwrap
from collections.abc import Sequence
from typing import Any

from ..judge.snippets import literal
from ..targets import Subject
from ..worker.model_program import IMPORTS, construction, fitting, variables
from .designs import Trial

PREDICTION = "model.predict(queries)"


def _array(name: str, values: list[Any]) -> str:
    dtype = "" if name.startswith("y") else ", dtype=float"
    runs = [(value, len(list(run))) for value, run in itertools.groupby(values)]
    if 2 * len(runs) > len(values):
        return f"np.array({literal(values)}{dtype})"
    return f"np.array({literal([value for value, _ in runs])}{dtype}).repeat({[count for _, count in runs]}, axis=0)"


def snippet(subject: Subject, trials: Sequence[Trial], shown: str) -> str:
    """It prints `shown` once for each trial. Trials that differ only in their numbers share a loop."""
    lines = [IMPORTS, subject.setup.strip()]
    for (arrays, program), alike in itertools.groupby(
        trials, lambda t: (variables(t)[0], fitting(subject.template, t))
    ):
        numbers = [variables(trial)[1] for trial in alike]
        names, values = ", ".join(numbers[0]), [tuple(own.values()) for own in numbers]
        body = "\n".join([*(f"{name} = {_array(name, rows)}" for name, rows in arrays.items()), program])
        body += f"\nprint({shown})"
        if len(values) == 1:
            lines += [f"{names} = {values[0]}", body]
        else:
            lines += [f"for {names} in {values}:", textwrap.indent(body, "    ")]
    return "\n".join(filter(None, lines))


def call(subject: Subject, trials: Sequence[Trial]) -> str:
    first = trials[0]
    seeds = {trial["random_state"] for trial in trials}
    seed = first["random_state"] if len(seeds) == 1 else f"each of {len(seeds)} seeds"
    shape = f"{len(first['X'])} × {len(first['X'][0])}"
    arguments = construction(subject.template, first, first["n_estimators"], seed).partition("(")[2]
    return f"{subject.name}({arguments} on {shape} data"
