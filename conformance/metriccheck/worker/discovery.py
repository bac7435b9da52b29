"""Finds what can be checked in a loaded source."""

from __future__ import annotations

import contextlib
import dis
import functools
import inspect
from dataclasses import replace
from types import CodeType
from typing import Any, Callable, Iterator

from .binding import Binding
from .classes import bind_class, class_of, constructor_of, methods_of
from .origins import origin_of
from .reading.evidence import shows_evidence
from .reading.sources import Source
from .reading.syntax import words_of
from .signatures import bind, hidden_by_decorator, named_as_pair, obstacle, other_purpose, parameters_of, takes_a_pair
from .wire import PLAIN_CALL


def _reachable(function: Any, seen: set[CodeType] | None = None) -> Iterator[CodeType]:
    """Its code, and that of the functions beside it that it names."""
    seen = set() if seen is None else seen
    function = inspect.unwrap(getattr(function, "func", function))
    pending = [function.__code__] if hasattr(function, "__code__") else []
    while pending:
        code = pending.pop()
        if code in seen:
            continue
        seen.add(code)
        yield code
        pending += [constant for constant in code.co_consts if isinstance(constant, CodeType)]
        for other in map(function.__globals__.get, code.co_names):
            if inspect.isfunction(other) and other.__globals__ is function.__globals__:
                yield from _reachable(other, seen)


def _lacks(function: Any, source: Source) -> str | None:
    """A broken import is left for the call to show, since that is the file's own fault."""
    unrun = {name: why.reason for name, why in source.missing.items() if not why.broken_import}
    for code in _reachable(function) if unrun else ():
        for step in dis.get_instructions(code):
            if step.opname == "LOAD_GLOBAL" and step.argval in unrun:
                return f"it needs {step.argval}: {unrun[step.argval]}"
    return None


def _is_callable_class(thing: Any) -> bool:
    return inspect.isclass(thing) and any("__call__" in vars(base) for base in thing.__mro__[:-1])


def _fresh_instance(kind: Any) -> Callable[..., Any]:
    method = getattr(kind, "forward", kind.__call__)
    signature = inspect.signature(method)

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


def _members(thing: Any) -> list[Any]:
    """The functions that checking a streaming metric calls, with those beside them in its class."""
    kind = class_of(thing)
    inherited = [getattr(kind, name) for name in methods_of(thing).values()]
    called = {name for function in inherited for code in _reachable(function) for name in code.co_names}
    own = [member for name, member in vars(kind).items() if name == "__init__" or name in called]
    return [getattr(member, "fget", member) for member in inherited + own]


def bind_object(thing: Any, name: str, setup: str = "", order: str | None = None) -> Binding:
    """A function, or a streaming metric's class or object, that is already at hand."""
    if methods_of(thing):
        return bind_class(thing, name, setup, order)
    return bind(thing, name, setup, order=order)


def _bind_streaming(source: Source, thing: Any, path: str, order: str | None, asked_for: bool) -> Binding:
    top, members = path.partition(".")[0], _members(thing)
    problem = next(filter(None, (_lacks(member, source) for member in members)), None)
    if problem:
        raise LookupError(problem)
    safe = asked_for or _has_evidence(getattr(class_of(thing), methods_of(thing)["update"]), returns=False)
    binding = bind_class(thing, path, source.setup(top), order, safe or source.names_a_metric(path))
    binding.namespace = {**(binding.namespace or {}), top: getattr(source.module, top)}
    binding.safe_to_try, binding.missing = safe, source.missing
    return binding


def _at(source: Source, path: str) -> Any:
    return functools.reduce(getattr, path.split("."), source.module)


def _needs_instance(kind: Any, method: str) -> bool:
    return inspect.isclass(kind) and inspect.isfunction(inspect.getattr_static(kind, method, None))


def bind_named(source: Source, path: str, order: str | None, asked_for: bool = True) -> Binding:
    """Raises LookupError, with the reason, if it cannot be checked."""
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
    if methods_of(thing):
        return _bind_streaming(source, thing, path, order, asked_for)
    if not callable(thing) or (inspect.isclass(thing) and not _is_callable_class(thing)):
        raise LookupError(f"{path} is not a function")
    owner, _, method = path.rpartition(".")
    function, expression = (_fresh_instance(thing), f"{path}()") if inspect.isclass(thing) else (thing, path)
    if owner and _needs_instance(kind := _at(source, owner), method):
        if any(p.default is p.empty and p.kind is p.POSITIONAL_OR_KEYWORD for p in parameters_of(kind)):
            raise LookupError(f"it is a method, and {owner}() needs arguments; name the method of an object")
        function, expression = functools.partial(thing, None), f"{owner}().{method}"
    problem = obstacle(function) or _lacks(function, source) or (None if asked_for else other_purpose(function))
    if problem:
        raise LookupError(problem)
    setup = source.setup(top)
    binding = bind(function, path, setup, order=order)
    called = binding.template.partition("(")[0]
    binding.template = binding.template.replace(called, expression, 1)
    binding = replace(binding, **origin_of(thing))
    binding.doc += _docs_of_metrics_it_calls(thing, source)
    if inspect.isclass(thing) and not binding.options:
        _pass_options_to_constructor(binding, thing, path)
    binding.namespace = {top: getattr(source.module, top)}
    binding.safe_to_try, binding.missing = asked_for or _has_evidence(thing), source.missing
    return binding


def _docs_of_metrics_it_calls(function: Any, source: Source) -> str:
    """A formula that one of them declares is part of this one's too."""
    code, beside = getattr(function, "__code__", None), getattr(function, "__globals__", {})
    called = [beside.get(name) for name in code.co_names if source.names_a_metric(name)] if code else []
    own = [other for other in called if getattr(other, "__globals__", None) is beside and other is not function]
    return "".join(f"\n{origin_of(other)['doc']}" for other in own)


def _pass_options_to_constructor(binding: Binding, kind: Any, path: str) -> None:
    with contextlib.suppress(LookupError):
        constructor = constructor_of(kind)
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
    return is_function and (is_named_so or takes_a_pair(thing))


def own_names(source: Source) -> Iterator[str]:
    """What it defines or exports, as against what it imports for its own use."""
    module = source.module
    exported = getattr(module, "__all__", ())
    for name, thing in list(vars(module).items()):
        home = getattr(thing, "__module__", None) or ""
        own = name in exported or isinstance(thing, functools.partial) or f"{home}.".startswith(f"{module.__name__}.")
        if not own or not callable(thing) or (name.startswith("_") and not _is_private_metric(source, name, thing)):
            continue
        yield from _names_in(source, name, thing) if inspect.isclass(thing) and not methods_of(thing) else [name]


def _is_private_metric(source: Source, name: str, thing: Any) -> bool:
    """Private helpers often hold one step of a metric, so both the name and the parameters must say so."""
    is_named_so = "".join(words_of(name)) in source.interest.metric_names
    return is_named_so and inspect.isfunction(thing) and takes_a_pair(thing)


def _names_in(source: Source, name: str, kind: Any) -> list[str]:
    """A class that is a function or a model stands for itself. Of its methods, only a metric's name counts."""
    whole = _is_callable_class(kind) or hasattr(kind, "fit")
    methods = [
        f"{name}.{key}"
        for key, member in vars(kind).items()
        if not key.startswith("_")
        and (
            isinstance(member, (staticmethod, classmethod))
            or (inspect.isfunction(member) and (not whole or source.names_a_metric(key)))
        )
    ]
    return [name, *methods] if whole or not methods else methods
