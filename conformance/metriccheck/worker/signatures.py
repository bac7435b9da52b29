"""Works out how to call a function from its parameters."""

from __future__ import annotations

import inspect
import re
from typing import Any, Callable, Collection, Mapping, TypedDict

from .binding import Binding
from .bounds import bounds_among, interval_options
from .origins import origin_of, signature_of
from .shapes.arguments import ask_for

#: Our name for each option, and the names that people give it. No one metric has two options that share a name.
SYNONYMS = {
    "sample_weight": "sample_weight sample_weights weights weight w case_weights wts sw importance importances",
    "alpha": "alpha quantile q tau",
    "beta": "beta b",
    "power": "power p variance_power rho",
    "k": "k top_k topk",
    "n_features": "n_features num_features n_predictors num_predictors n_regressors num_regressors n_params p k",
    "n_rows": "n n_samples num_samples n_obs",
    "y_train": "y_train train training_series train_series y_insample insample in_sample history y_hist y_history "
    "training train_y training_data train_data y_in_sample",
    "seasonality": "seasonality sp m season period seasonal_period season_length",
    "num_classes": "num_classes n_classes nb_classes n_class num_class num_labels n_labels",
    "pos_label": "pos_label positive_label positive_class positive",
    "average": "average averaging",
    **{
        name: name
        for name in (
            *("adjusted", "eps", "force_finite", "labels", "multi_class", "multioutput", "normalize"),
            *("scale_by_half", "weights", "zero_division"),
        )
    },
}
SIDE_DATA = SYNONYMS["y_train"].split()
#: Names of counts, rates, models, files and shapes, from which helpers that bear a metric's name work.
_NOT_ROWS = re.compile(
    r"[tf][pn]r?|(true|false)_?(pos|neg)\w*|prec(ision)?s?|rec(all)?s?|cm|conf(usion)?_?mat\w*|n_?(correct|total)"
    r"|\w*loader|data_?set|estimator|clf|classifier|regressor|net|network|x_(test|val|valid)|\w*(path|file|filename)"
    r"|(\w+_)?b?box\w*|(str|string|text|set|sentence)_?[12ab]?"
)

#: The names of the metrics that do take boxes.
_OF_BOXES = re.compile(r"iou|jaccard|over_?union|average_?precision|(^|_)m?ap(\d|_|$)", re.IGNORECASE)

#: The leaning of a word that can mean nothing else.
SURE = 4
#: How strongly a word in a parameter's name says "prediction" (positive) or "truth" (negative).
_LEANINGS = [
    (SURE, r"pred.*|y?hat|ypred.*|yh|yp|forecast.*|fc|fcst|frc|est|estim.*|sim|simul.*|fitted|guess.*|hyp.*|recon.*"),
    (-SURE, r"y?true|trues|truths?|ground.*|gts?|gold.*|act|actuals?|reals?|obs|observ.*|targ.*|tgts?|tar|yt|measured"),
    (2, r"outs?|outputs?|y?scores?|y?prob.*|logits?|inp|inputs?|model.*|approx.*|conf.*|decisions?|results?|p|f|mu"),
    (-2, r"labels?|lbls?|refs?|references?|expected|test|ytest|answers?|correct|orig.*|outcomes?|classes|t"),
    (-1, r"ys?"),
]


class Vocabulary(TypedDict):
    """What the families add to the names above."""

    options: dict[str, str]
    truth: list[str]
    prediction: list[str]


def learn(vocabulary: Vocabulary) -> None:
    for option, names in vocabulary["options"].items():
        SYNONYMS[option] = " ".join(dict.fromkeys(f"{SYNONYMS.get(option, option)} {names}".split()))
    added = [(-2, pattern) for pattern in vocabulary["truth"]] + [(2, pattern) for pattern in vocabulary["prediction"]]
    _LEANINGS.extend(entry for entry in added if entry not in _LEANINGS)


def leaning(name: str) -> int:
    words = re.findall(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])", name)
    # A trailing underscore stands for a hat.
    return name.endswith("_") + sum(
        weight for word in words for weight, pattern in _LEANINGS if re.fullmatch(pattern, word.lower())
    )


def named_as_pair(first: str, second: str) -> bool:
    """Whether one name says "targets" and the other "predictions"."""
    return leaning(first) * leaning(second) < 0


def hidden_by_decorator(function: Any) -> Any:
    """A decorator without functools.wraps takes *args, and keeps the function in its closure. None for any other."""
    if inspect.isfunction(function) and function.__code__.co_flags & inspect.CO_VARARGS:
        wrapped = [inner for inner in inspect.getclosurevars(function).nonlocals.values() if callable(inner)]
        if not function.__code__.co_argcount and len(wrapped) == 1 and wrapped[0] is not function:
            return wrapped[0]
    return None


def parameters_of(function: Callable[..., Any]) -> list[inspect.Parameter]:
    try:
        parameters = list(signature_of(getattr(function, "forward", function)).parameters.values())
    except (TypeError, ValueError):
        return []
    if parameters and parameters[0].kind is parameters[0].VAR_POSITIONAL and (inner := hidden_by_decorator(function)):
        return parameters_of(inner)
    return parameters


def data_parameters(parameters: list[inspect.Parameter]) -> list[inspect.Parameter]:
    named = [p for p in parameters if p.kind not in (p.VAR_POSITIONAL, p.VAR_KEYWORD)]
    bounds = bounds_among(named, leaning)
    # Beside times, a column of events says which of them are censored.
    has_times = any(re.search("time|duration", p.name) for p in named)
    side_data = SIDE_DATA + (SYNONYMS.get("event", "").split() if has_times else [])
    if any("box" in p.name for p in named):
        side_data += SYNONYMS.get("box_scores", "").split()
    others = [p for p in named if p.name not in side_data and not (bounds and p is bounds.upper)]
    return (others if len(others) >= 2 else named)[:2]


def is_not_rows(name: str) -> bool:
    return bool(_NOT_ROWS.fullmatch(name.lower()))


def options_among(names: Collection[str]) -> dict[str, str]:
    """Our name for each option that these parameters hold, and the parameter's."""
    keywords = {option: [one for one in synonyms.split() if one in names] for option, synonyms in SYNONYMS.items()}
    return {option: found[0] for option, found in keywords.items() if found}


def known_options() -> set[str]:
    return {name for names in SYNONYMS.values() for name in names.split()}


def classes_fixed_by(arguments: Mapping[str, Any]) -> int | None:
    """A function that has been told how many classes there are is owed no other number of them."""
    if "binary" in arguments.values():
        return 2
    counts = [arguments.get(name) for name in SYNONYMS["num_classes"].split()]
    return next((count for count in counts if isinstance(count, int) and count > 1), None)


def obstacle(function: Callable[..., Any]) -> str | None:
    """Why it cannot be called with targets and predictions, if it cannot."""
    parameters = parameters_of(function)
    data = data_parameters(parameters)
    if parameters and len(data) < 2 and not any(p.kind is p.VAR_POSITIONAL for p in parameters):
        return "it does not take two arguments"
    known = {*known_options(), *(p.name for p in bounds_among(parameters, leaning) or ())}
    needed = [p for p in parameters if p.default is p.empty and p.kind not in (p.VAR_POSITIONAL, p.VAR_KEYWORD)]
    unknown = [p.name for p in needed if p not in data and p.name not in known]
    return ask_for(unknown) if unknown else None


def takes_a_pair(function: Callable[..., Any]) -> bool:
    names = [parameter.name for parameter in parameters_of(function)]
    return any(named_as_pair(first, second) for first, second in zip(names, names[1:]))


def other_purpose(function: Callable[..., Any]) -> str | None:
    """Why its parameters show that it is not meant for targets and predictions, whatever it is called."""
    data = data_parameters(parameters_of(function))
    if _OF_BOXES.search(getattr(function, "__name__", "")) and any("box" in p.name.lower() for p in data):
        return None
    for index, parameter in enumerate(data):
        default = parameter.default
        optional = default is not parameter.empty and (default is not None or not leaning(parameter.name))
        if is_not_rows(parameter.name) or (optional and index and data[0].default is parameter.empty):
            return f"it takes {' and '.join(p.name for p in data)}, not targets and predictions; name it to check it"
    return None


def bind(
    function: Callable[..., Any], name: str, setup: str = "", metric: str | None = None, order: str | None = None
) -> Binding:
    """`order` is "truth-first" or "prediction-first"; by default the parameters' names decide."""
    parameters = parameters_of(function)
    data = data_parameters(parameters)
    extras = {p.name: p for p in parameters if p not in data and p.kind in (p.POSITIONAL_OR_KEYWORD, p.KEYWORD_ONLY)}
    options = options_among(extras)
    if bounds := bounds_among(parameters, leaning):
        options = interval_options(bounds, options, extras)
        order = "prediction-first" if data[0] is bounds.lower else "truth-first"
    fields = ["{y_true}", "{y_pred}"]
    roles = ["truth", "prediction"]
    if order == "prediction-first" or (not order and len(data) == 2 and leaning(data[0].name) > leaning(data[1].name)):
        fields.reverse()
        roles.reverse()
    if len(data) == 2 and (data != parameters[:2] or data[1].kind is data[1].KEYWORD_ONLY):
        fields = [f"{parameter.name}={fields[index]}" for index, parameter in enumerate(data)]
    called = re.sub(r"\W", "_", name.replace("<lambda>", "function"))
    return Binding(
        name=name,
        template=f"{called}({', '.join(fields)}{{keywords}})",
        metric=metric,
        setup=setup,
        options=options,
        required=[o for o, keyword in options.items() if extras[keyword].default is inspect.Parameter.empty],
        signature=shown_defaults(parameters),
        data_names={role: parameter.name for role, parameter in zip(roles, data)} if len(data) == 2 else {},
        namespace={called: function},
        **origin_of(hidden_by_decorator(function) or function),
    )


def shown_defaults(parameters: list[inspect.Parameter]) -> dict[str, str]:
    return {p.name: "" if p.default is p.empty else _shown(p.default) for p in parameters}


def _shown(default: Any) -> str:
    return re.sub(r" at 0x[0-9a-f]+", "", repr(default))[:80]
