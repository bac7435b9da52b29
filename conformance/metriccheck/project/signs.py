"""What in a definition's source suggests a metric. A file with no such sign is never imported."""

import ast
import itertools
import re
from collections.abc import Collection
from enum import IntEnum

from ..catalogue import name_keys
from ..catalogue.naming import Certainty, claim_of
from ..worker.reading.syntax import DEFINITIONS, dotted, mentions, words_of
from ..worker.signatures import SURE, leaning, named_as_pair
from .sources import SourceFile

#: Words for a metric in general, or for code that computes some.
_GENERAL_WORD = re.compile(r"metrics?|scores?|scorer|scoring|loss|err|f?eval\w*|validat(e|ion)|meter|criterion")
#: The parameters of an evaluation loop, and of a function of a confusion matrix or its counts.
_MODEL = re.compile(r"\w*(model|net|network|estimator|clf|classifier|regressor)")
_BATCHES = re.compile(r"\w*(loader|batches|data_?set|iterator|_iter)|(\w+_)?(dl|ds)|y(_\w+)?")
_COUNTS = re.compile(r"tp|true_?pos\w*|cm|conf(usion)?_?mat\w*")
#: A metric turns many rows into one number, by a loop or by one of these.
_REDUCTION = re.compile(
    r"(nan|f|cum)?(sum|mean|median|max|min|std|var|prod|quantile|percentile)|average|norm|v?dot|inner|einsum|trace"
    r"|corr\w*|cov|count\w*|trapz|trapezoid|len|reduce\w*|dist|sumprod|\w+r|kendalltau"
)
#: Everyday functions that share a name with a metric.
_NO_METRICS = {"map", "rand", "rand_like", "map_blocks", "tree_map", "map_batches"}
_LOOPS = (ast.For, ast.While, ast.comprehension, ast.MatMult)


class Sign(IntEnum):
    NONE = 0
    #: It reduces two arguments to a value. Only its values can show a metric.
    ARITHMETIC = 1
    #: Its name, its parameters or what it calls speak of a metric.
    WORDS = 2


def signs_in(source: SourceFile) -> dict[str, Sign]:
    """For each name that the file defines."""
    keys = frozenset(name_keys())
    private = private_metrics(source)

    def sign(name: str, statement: ast.stmt) -> Sign:
        is_helper = name.startswith("_") and name not in private
        return Sign.NONE if is_helper else _sign(source, name, statement, keys)

    return {name: sign(name, statement) for name, statement in source.defined.items()}


def private_metrics(source: SourceFile) -> list[str]:
    """A private function often holds one step of a metric, so both its name and its parameters must say so."""
    functions = source.outline.functions
    claims = {name: claim_of(name) for name in functions if name.startswith("_") and _takes_a_pair(functions[name])}
    return [name for name, claim in claims.items() if claim and claim.certainty is Certainty.PLAIN]


def _sign(source: SourceFile, name: str, statement: ast.stmt, keys: Collection[str]) -> Sign:
    if isinstance(statement, ast.ClassDef):
        is_loss = mentions(name, keys) or _is_general(words_of(name)[-1:])
        methods = [node for node in statement.body if isinstance(node, ast.FunctionDef)]
        public = (method for method in methods if method.name == "__call__" or not method.name.startswith("_"))
        signs = (_of_function(source, method.name, method, keys) for method in public)
        # A network's layers combine two tensors too.
        return Sign.WORDS if is_loss or Sign.WORDS in signs else Sign.NONE
    if isinstance(statement, ast.FunctionDef):
        return _of_function(source, name, statement, keys)
    value = None if isinstance(statement, DEFINITIONS) else getattr(statement, "value", None)
    if isinstance(value, ast.Lambda):
        return _of_function(source, name, value, keys)
    if isinstance(value, ast.Call) and dotted(value.func)[-1:] == ["make_scorer"]:
        return Sign.WORDS
    return Sign.WORDS if value and mentions(name, keys) and _may_be_callable(value) else Sign.NONE


def _may_be_callable(value: ast.expr) -> bool:
    """An alias, an object or a partial function, as against a constant or a script's result."""
    if not isinstance(value, ast.Call):
        return isinstance(value, (ast.Name, ast.Attribute))
    called = "".join(dotted(value.func)[-1:])
    return bool(re.match(r"[A-Z]|partial|make_|get_|build_|create_|n?jit|vectorize", called))


def _of_function(source: SourceFile, name: str, function: ast.FunctionDef | ast.Lambda, keys: Collection[str]) -> Sign:
    parameters, nodes = _parameters(function), list(ast.walk(function))
    returns = isinstance(function, ast.Lambda) or any(isinstance(node, ast.Return) and node.value for node in nodes)
    if _takes_a_pair(function) and (returns or source.outline.computes_from_pair(function, returns=False)):
        return Sign.WORDS
    if not returns or not parameters:
        return Sign.NONE
    called = {"".join(dotted(node.func)[-1:]) for node in nodes if isinstance(node, ast.Call)} - _NO_METRICS
    reduces = any(isinstance(node, _LOOPS) for node in nodes) or any(
        _REDUCTION.fullmatch(one) or one in source.outline.functions for one in called
    )
    labels = {node.value for node in nodes if isinstance(node, ast.Constant) and isinstance(node.value, str)}
    names_one = any(mentions(word, keys) for word in (name, *called, *filter(str.isidentifier, labels)))
    is_loop = any(map(_MODEL.fullmatch, parameters)) and any(map(_BATCHES.fullmatch, parameters))
    takes_counts = any(map(_COUNTS.fullmatch, parameters))
    takes_predictions = any(leaning(parameter) >= SURE for parameter in parameters)
    if names_one or takes_counts or (reduces and (is_loop or takes_predictions or _is_general(words_of(name)))):
        return Sign.WORDS
    return Sign.ARITHMETIC if reduces and source.outline.computes_from_pair(function) else Sign.NONE


def _is_general(words: list[str]) -> bool:
    return any(map(_GENERAL_WORD.fullmatch, words))


def _parameters(function: ast.FunctionDef | ast.Lambda) -> list[str]:
    names = [one.arg for one in (*function.args.posonlyargs, *function.args.args, *function.args.kwonlyargs)]
    return [name for name in names if name not in ("self", "cls")]


def _takes_a_pair(function: ast.FunctionDef | ast.Lambda) -> bool:
    return any(itertools.starmap(named_as_pair, itertools.pairwise(_parameters(function))))
