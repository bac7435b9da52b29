"""Finds what can be checked in a loaded source."""

from __future__ import annotations

import ast
import dis
import functools
import inspect
from typing import Any, Callable, Iterator, Mapping

from .binding import Binding
from .classes import averages_given_values, bind_class, class_of, constructor_of, methods_of
from .origins import origin_of, signature_of
from .reading.code import reachable
from .reading.evidence import definition_of, shows_evidence
from .reading.sources import Source
from .reading.syntax import words_of
from .shapes.arguments import Wishes, given_for, offer_wrapper
from .shapes.callees import function_of, is_property, is_scorer
from .shapes.proposals import propose
from .shapes.words import may_have_a_shape
from .signatures import bind, hidden_by_decorator, named_as_pair, obstacle, other_purpose, parameters_of, takes_a_pair
from .wire import PLAIN_CALL


def _lacks(function: Any, source: Source) -> str | None:
    """A broken import is left for the call to show, since that is the file's own fault."""
    unrun = {name: why.reason for name, why in source.missing.items() if not why.broken_import}
    for code in reachable(function) if unrun else ():
        for step in dis.get_instructions(code):
            if step.opname == "LOAD_GLOBAL" and step.argval in unrun:
                return f"it needs {step.argval}: {unrun[step.argval]}"
    return None


def _is_callable_class(thing: Any) -> bool:
    return inspect.isclass(thing) and any("__call__" in vars(base) for base in thing.__mro__[:-1])


def _fresh_instance(kind: Any) -> Callable[..., Any]:
    method = getattr(kind, "forward", kind.__call__)
    signature = signature_of(method)

    def call(*arguments: Any, **keywords: Any) -> Any:
        return kind()(*arguments, **keywords)

    call.__signature__ = signature.replace(parameters=list(signature.parameters.values())[1:])  # type: ignore[attr-defined]
    return call


def _has_evidence(function: Any, returns: bool = True) -> bool:
    """That it computes a value from targets and predictions. Without its source, its parameters' names must do."""
    inner = inspect.unwrap(getattr(function, "func", function))
    if deeper := hidden_by_decorator(inner) or getattr(inner, "pyfunc", None):
        return _has_evidence(deeper, returns)
    kind = class_of(inner)
    method = inner if inspect.isroutine(inner) else getattr(kind, "forward", None) or _own_call(kind)
    code = getattr(inspect.unwrap(method), "__code__", None)
    if code and (shown := shows_evidence(code, returns)) is not None:
        return shown
    names = [parameter.name for parameter in parameters_of(function)]
    return len(names) > 1 and named_as_pair(*names[:2])


def _own_call(kind: Any) -> Any:
    """Keras puts a loss's formula in `call`."""
    return getattr(kind, "call", kind.__call__)


def _members(thing: Any, methods: dict[str, str]) -> list[Any]:
    """The functions that checking a streaming metric calls, with those beside them in its class."""
    kind = class_of(thing)
    inherited = [getattr(kind, name) for name in methods.values() if hasattr(kind, name)]
    called = {name for function in inherited for code in reachable(function) for name in code.co_names}
    own = [member for name, member in vars(kind).items() if name == "__init__" or name in called]
    return [getattr(member, "fget", member) for member in inherited + own]


def bind_object(thing: Any, name: str, setup: str = "", order: str | None = None) -> Binding:
    """A function, or a streaming metric's class or object, that is already at hand."""
    if methods_of(thing):
        return bind_class(thing, name, setup, Wishes(order))
    plain = bind(thing, name, setup, order=order)
    if inspect.isclass(thing):
        return plain
    called = plain.template.partition("(")[0]
    proposals = propose(thing, called, None, None if obstacle(thing) else plain, Wishes(order), ())
    for binding in proposals.bindings():
        binding.name = name
        _place(binding, thing, setup, {called: thing})
    return proposals.binding() or plain


def _place(binding: Binding, thing: Any, setup: str, namespace: dict[str, Any]) -> None:
    """Tells a binding where its function is."""
    origin = origin_of(thing._score_func if is_scorer(thing) else hidden_by_decorator(thing) or thing)
    if is_scorer(thing):
        origin["doc"] = ""  # What its function's docstring declares does not excuse what the scorer feeds it.
    vars(binding).update(origin, setup=setup, namespace=namespace)


def _bind_streaming(source: Source, thing: Any, path: str, wishes: Wishes, compute: str | None = None) -> Binding:
    """`compute` is the method that gives the value, in a meter that has one for each metric."""
    top, methods = path.partition(".")[0], methods_of(thing, compute)
    if not wishes.asked_for and averages_given_values(class_of(thing), methods["update"]):
        raise LookupError("it averages the values that it is given, and takes no targets")
    problem = next(filter(None, (_lacks(member, source) for member in _members(thing, methods))), None)
    if problem:
        raise LookupError(problem)
    safe = wishes.asked_for or _has_evidence(getattr(class_of(thing), methods["update"]), returns=False)
    name = path.rpartition(".")[0] if compute else path
    binding = bind_class(thing, name, source.setup(top), wishes, safe or source.names_a_metric(path), compute)
    binding.namespace = {**(binding.namespace or {}), top: getattr(source.module, top)}
    binding.name, binding.safe_to_try, binding.missing = path, safe, source.missing
    return binding


def _at(source: Source, path: str) -> Any:
    return functools.reduce(_member, path.split("."), source.module)


def _member(holder: Any, name: str) -> Any:
    """A scorer in a dict goes by the name SCORING.rmse, since brackets mean a part of a result."""
    return holder[name] if isinstance(holder, dict) and name in holder else getattr(holder, name)


def _owner_of(source: Source, path: str) -> Any:
    """The class of which it is a method or a property, if it needs an instance."""
    owner, _, name = path.rpartition(".")
    kind = _at(source, owner) if owner else None
    member = inspect.getattr_static(kind, name, None) if inspect.isclass(kind) else None
    return kind if inspect.isfunction(member) or is_property(member) else None


def bind_named(source: Source, path: str, hints: Mapping[str, Any], asked_for: bool = True) -> Binding:
    """`hints` are those of the opening request. Raises LookupError, with the reason, if it cannot be checked."""
    top = path.partition(".")[0]
    if why := source.missing.get(top):
        if not why.broken_import:
            raise LookupError(why.reason)
        # Each call fails with the import's error.
        template = path + PLAIN_CALL
        return Binding(
            path, template, setup=source.setup(top), safe_to_try=asked_for, namespace={}, missing=source.missing
        )
    try:
        thing = _at(source, path)
    except AttributeError:
        raise LookupError(f"it has no function called {path}") from None
    wishes, owner = Wishes(hints.get("order"), asked_for, *given_for(path, hints)), _owner_of(source, path)
    if methods_of(thing):
        return _bind_streaming(source, thing, path, wishes)
    if owner and methods_of(owner, method := path.rpartition(".")[2]):
        return _bind_streaming(source, owner, path, wishes, method)
    if not (callable(thing) or owner) or (inspect.isclass(thing) and not _is_callable_class(thing)):
        raise LookupError(f"{path} is not a function")
    return _bind_in_some_shape(source, thing, path, owner, wishes)


def _bind_in_some_shape(source: Source, thing: Any, path: str, owner: Any, wishes: Wishes) -> Binding:
    top, function = path.partition(".")[0], function_of(thing)
    try:
        plain, problem = _bind_plain(source, function, path, owner, wishes), ""
    except LookupError as reason:
        plain, problem = None, str(reason)
    is_in_a_dict = isinstance(getattr(source.module, top), dict)
    expression = f"{top}[{path.partition('.')[2]!r}]" if is_in_a_dict else path
    proposals = propose(thing, expression, owner, plain, wishes, source.interest.metric_names)
    if not proposals.candidates and not proposals.fallback:
        if not proposals.obstacle and (wishes.asked_for or may_be_a_metric(source, path)):
            problem += f"; {offer_wrapper(path, proposals.blank_call)}"
        raise LookupError(proposals.obstacle or problem)
    if lacking := _lacks(function, source):
        raise LookupError(lacking)
    setup, related_docs = source.setup(top), _docs_of_metrics_it_calls(function, source)
    for binding in filter(None, [*proposals.bindings(), proposals.fallback]):
        _place(binding, function, setup, {top: getattr(source.module, top)})
        binding.name, binding.doc = path, binding.doc + related_docs
        binding.missing, binding.blank_call = source.missing, proposals.blank_call
        if is_scorer(thing) and source.reading:
            # Its sign and its response method are chosen where it is made.
            file = source.module.__file__ or ""
            binding.file, binding.line = (file, source.reading.line_of(top)) if file.endswith(".py") else (None, None)
    return proposals.binding() or proposals.candidates[0].binding


def _bind_plain(source: Source, thing: Any, path: str, owner: Any, wishes: Wishes) -> Binding:
    """As a function of two arrays."""
    function, expression = (_fresh_instance(thing), f"{path}()") if inspect.isclass(thing) else (thing, path)
    if owner:
        class_path, _, method = path.rpartition(".")
        if any(p.default is p.empty and p.kind is p.POSITIONAL_OR_KEYWORD for p in parameters_of(owner)):
            raise LookupError(f"it is a method, and {class_path}() needs arguments")
        function, expression = functools.partial(thing, None), f"{class_path}().{method}"
    if is_scorer(thing):
        raise LookupError("it is a scorer")
    takes_nothing = inspect.isfunction(thing) and not parameters_of(function)
    problem = "it takes no arguments" if takes_nothing else obstacle(function)
    if problem := problem or (None if wishes.asked_for else other_purpose(function)):
        raise LookupError(problem)
    binding = bind(function, path, order=wishes.order)
    called = binding.template.partition("(")[0]
    binding.template = binding.template.replace(called, expression, 1)
    if inspect.isclass(thing):
        constructor = constructor_of(thing)
        if not binding.options:
            _pass_options_to_constructor(binding, constructor, path)
    binding.safe_to_try = wishes.asked_for or _has_evidence(thing)
    return binding


def _docs_of_metrics_it_calls(function: Any, source: Source, depth: int = 2) -> str:
    """A formula that one of them declares is part of this one's too. A method often only hands on to a function."""
    code, beside = getattr(function, "__code__", None), getattr(function, "__globals__", {})
    called = [beside.get(name) for name in code.co_names if source.names_a_metric(name)] if code else []
    own = [other for other in called if getattr(other, "__globals__", None) is beside and other is not function]
    further = [_docs_of_metrics_it_calls(other, source, depth - 1) for other in own] if depth > 1 else []
    return "".join([*(f"\n{origin_of(other)['doc']}" for other in own), *further])


def _pass_options_to_constructor(binding: Binding, constructor: Binding, path: str) -> None:
    binding.options = {name: keyword for name, keyword in constructor.options.items() if name != "sample_weight"}
    binding.required = [name for name in constructor.required if name in binding.options]
    binding.signature.update(list(constructor.signature.items())[2:])
    binding.template = binding.template.replace("{keywords}", "").replace(f"{path}()", f"{path}({{keywords}})", 1)


def may_be_a_metric(source: Source, path: str) -> bool:
    """For what could not be bound: its name or its parameters say so."""
    is_named_so = source.names_a_metric(path.rpartition(".")[2])
    try:
        thing = _at(source, path)
    except AttributeError:
        return is_named_so
    is_function = callable(thing) and not (inspect.isclass(thing) and not methods_of(thing))
    return is_function and (is_named_so or takes_a_pair(thing) or _may_have_a_shape(source, thing))


def _may_have_a_shape(source: Source, function: Any) -> bool:
    definition = definition_of(function.__code__) if inspect.isfunction(function) else None
    return isinstance(definition, ast.FunctionDef) and may_have_a_shape(definition, source.interest.metric_names)


def own_names(source: Source) -> Iterator[str]:
    """What it defines or exports, as against what it imports for its own use."""
    module = source.module
    exported = getattr(module, "__all__", ())
    for name, thing in list(vars(module).items()):
        is_imported = source.reading is None or name in source.reading.outline.imports
        if isinstance(thing, dict) and not is_imported and not name.startswith("_"):
            yield from (f"{name}.{key}" for key, one in thing.items() if is_scorer(one) and str(key).isidentifier())
        home = getattr(thing, "__module__", None) or ""
        own = name in exported or isinstance(thing, functools.partial) or f"{home}.".startswith(f"{module.__name__}.")
        own = own or (is_scorer(thing) and not is_imported)
        if not own or not callable(thing) or (name.startswith("_") and not _is_private_metric(source, name, thing)):
            continue
        yield from _names_in(source, name, thing) if inspect.isclass(thing) else [name]


def _is_private_metric(source: Source, name: str, thing: Any) -> bool:
    """Private helpers often hold one step of a metric, so both the name and the parameters must say so."""
    is_named_so = "".join(words_of(name)) in source.interest.metric_names
    return is_named_so and inspect.isfunction(thing) and takes_a_pair(thing)


def _names_in(source: Source, name: str, kind: Any) -> list[str]:
    """A class that is a function or a model stands for itself. Of its methods, only a metric's name counts."""
    members = _public_members(kind)
    if roles := methods_of(kind):
        further = [key for key in members if source.names_a_metric(key) and key not in roles.values()]
        return [name, *(f"{name}.{key}" for key in further if methods_of(kind, key))]
    whole = _is_callable_class(kind) or hasattr(kind, "fit")
    methods = [
        f"{name}.{key}"
        for key, member in members.items()
        if isinstance(member, (staticmethod, classmethod))
        or (inspect.isfunction(member) and not whole)
        or source.names_a_metric(key)
    ]
    return [name, *methods] if whole or not methods else methods


def scoring_methods(source: Source, name: str) -> list[str]:
    """Of a class that is no metric itself, the methods that take targets and predictions."""
    kind = vars(source.module).get(name)
    if not inspect.isclass(kind) or methods_of(kind) or _is_callable_class(kind) or hasattr(kind, "fit"):
        return []
    return [f"{name}.{key}" for key, member in _public_members(kind).items() if takes_a_pair(member)]


def _public_members(kind: Any) -> dict[str, Any]:
    """Its methods and properties. A subclass that only changes settings has those of the class beside it."""
    for base in kind.__mro__:
        members = {
            key: member
            for key, member in vars(base).items()
            if not key.startswith("_")
            and (inspect.isfunction(member) or is_property(member) or isinstance(member, (staticmethod, classmethod)))
        }
        if members and base.__module__ == kind.__module__:
            return members
    return {}
