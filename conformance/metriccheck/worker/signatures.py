"""Works out how to call a function from its parameters."""

from __future__ import annotations

import inspect
from typing import Any, Callable

from .binding import Binding

#: Our name for each option, and the names that people give it.
SYNONYMS = {
    "sample_weight": ("sample_weight", "sample_weights", "weights", "weight", "w"),
    "multioutput": ("multioutput",),
    "force_finite": ("force_finite",),
    "normalize": ("normalize",),
}


def bind(function: Callable[..., Any], name: str, setup: str = "", metric: str | None = None) -> Binding:
    try:
        parameters = list(inspect.signature(function).parameters.values())
    except (TypeError, ValueError):
        parameters = []
    extras = {p.name: p for p in parameters[2:] if p.kind in (p.POSITIONAL_OR_KEYWORD, p.KEYWORD_ONLY)}
    options = {}
    for option, synonyms in SYNONYMS.items():
        keyword = next((synonym for synonym in synonyms if synonym in extras), None)
        if keyword:
            options[option] = keyword
    called = name if name.isidentifier() else "function"
    return Binding(
        name=name,
        template=called + "({y_true}, {y_pred}{keywords})",
        metric=metric,
        setup=setup,
        options=options,
        required=[o for o, keyword in options.items() if extras[keyword].default is inspect.Parameter.empty],
        signature={p.name: "" if p.default is p.empty else repr(p.default)[:80] for p in parameters},
        namespace={called: function},
    )
