"""The names by which parameters show a shape, and what in a definition makes it worth calling in one."""

from __future__ import annotations

import ast
import re
from typing import Collection

from ..reading.syntax import dotted, in_scope, mentions, returns_a_value, words_of

MODEL = r"(\w+_)?(model|net|network|estimator|classifier|regressor)|mdl|est|clf|reg|pipeline|pipe|predict(or|_fn)?"
LOADER = r"\w*(loader|batches|iterator|generator|data_?set)|(\w+_)?(dl|ds|iter|gen)|((val|valid|test|eval)_)?data"
FEATURES = r"x(_?(test|val|valid|eval))?|(test|val|valid)_x|features|inputs"
TARGETS = r"y(_?(true|test|val|valid|eval))?|(test|val|valid)_y|labels|targets?"
DATASET = r"d(train|valid|val|test|eval|matrix)|(train|eval|valid)_(data|set)|data_?set|data"
EVAL_PREDICTION = r"eval_?pred\w*"
FRAME = r"(?!train|hist|in_?sample|df_train)((\w+_)?(df|frame)|df_\w+|dataframe|data|table|results|lf)"
MATRIX = r"cm|conf(usion)?_?(mat\w*|table)|confusion|matrix|mat|hist|contingency(_table)?"
COUNTS = {
    "tp": r"(n_?|num_)?(tps?|true_?pos\w*)",
    "fp": r"(n_?|num_)?(fps?|false_?pos\w*)",
    "fn": r"(n_?|num_)?(fns?|false_?neg\w*)",
    "tn": r"(n_?|num_)?(tns?|true_?neg\w*)",
}
_OF_SOME_SHAPE = re.compile("|".join([MODEL, DATASET, EVAL_PREDICTION, FRAME, MATRIX, *COUNTS.values()]), re.IGNORECASE)

#: A name that begins so says that the function is there for its effect.
_ACTS = {
    *("train", "fit", "tune", "plot", "draw", "show", "print", "display", "visualize", "visualise", "save", "write"),
    *("export", "dump", "store", "upload", "send", "post", "publish", "load", "read", "fetch", "delete", "add"),
}
_EVALUATES = re.compile(r"f?eval\w*|valid(ate|ation)|val|test|scor(e|es|er|ing)|metrics?|assess\w*|loss|errors?")
_TRAINS = {"fit", "fit_transform", "partial_fit", "backward", "apply_gradients", "train_on_batch"}


def evaluates(function: ast.FunctionDef, metric_names: Collection[str]) -> bool:
    """It returns something, trains nothing unless it is told to, and speaks of a metric or of evaluating."""
    words, nodes = words_of(function.name), list(in_scope(ast.Module(function.body, [])))
    if _ACTS.intersection(words[:1]) or not returns_a_value(function):
        return False
    optional = {inner for node in nodes if isinstance(node, ast.If) for inner in ast.walk(node)}
    calls = [node for node in nodes if isinstance(node, ast.Call) and node not in optional]
    if any(_TRAINS.intersection(dotted(call.func)[-1:]) for call in calls):
        return False
    if mentions(function.name, metric_names) or any(map(_EVALUATES.fullmatch, words)):
        return True
    used = (getattr(node, field, None) for node in nodes for field in ("id", "attr", "arg", "value"))
    return any(isinstance(word, str) and word.isidentifier() and mentions(word, metric_names) for word in used)


def may_have_a_shape(function: ast.FunctionDef, metric_names: Collection[str]) -> bool:
    """From its source alone, so that what it depends on can be run first."""
    names = [parameter.arg for parameter in function.args.args]
    is_shaped = function.name == "compute_metrics" or any(map(_OF_SOME_SHAPE.fullmatch, names))
    return is_shaped and evaluates(function, metric_names)
