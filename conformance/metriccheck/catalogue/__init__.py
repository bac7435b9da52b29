"""Every metric that can be checked: those of each folder in `families`, and whatever a program adds."""

import contextlib
import difflib
import importlib
import pkgutil
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator

from .. import families
from ..core.family import Family
from ..core.metric import Metric
from ..core.probes import Form
from ..errors import UsageError
from ..families.common import claims, laws
from ..worker.signatures import Vocabulary, learn

__all__ = ["METRICS", "add", "claims", "find", "including", "laws"]


def _built_in() -> list[Metric]:
    folders = (
        importlib.import_module(f"{families.__name__}.{one.name}") for one in pkgutil.iter_modules(families.__path__)
    )
    metrics: list[Metric] = [metric for folder in folders for metric in getattr(folder, "METRICS", ())]
    return sorted(metrics, key=lambda metric: (metric.family.position, metric.family.name))


def _key(name: str) -> str:
    return re.sub(r"[^a-z0-9]", "", name.lower().replace("²", "2"))


def _by_key(metrics: Iterable[Metric]) -> dict[str, Metric]:
    return {_key(name): metric for metric in metrics for name in (metric.name, *metric.aliases)}


METRICS = {metric.name: metric for metric in _built_in()}
_BY_KEY = _by_key(METRICS.values())
_LOOSE = {_key(name): metric for metric in METRICS.values() for name in metric.loose_names}
_SHARING = {
    _key(name): [one for one in METRICS.values() if name in one.shared_names]
    for metric in METRICS.values()
    for name in metric.shared_names
}
#: Where a metric shares its own name, this has the name's first meaning.
_UNSHARED = _by_key(metric for metric in METRICS.values() if metric.name not in metric.shared_names)
#: The user's formulas and records that are in use, by the keys of their names.
_OWN: dict[str, Metric] = {}


def add(own: Iterable[Metric]) -> None:
    _OWN.update(_by_key(own))
    learn(vocabulary())


@contextlib.contextmanager
def including(own: Iterable[Metric]) -> Iterator[None]:
    before = dict(_OWN)
    add(own)
    try:
        yield
    finally:
        _OWN.clear()
        _OWN.update(before)


def in_use() -> list[Metric]:
    """The user's own come first."""
    return list(dict.fromkeys([*_OWN.values(), *METRICS.values()]))


def families_in_use() -> dict[Family, Metric]:
    """Each with its first metric, whose plain cases stand for the family."""
    firsts: dict[Family, Metric] = {}
    for metric in (*METRICS.values(), *_OWN.values()):
        firsts.setdefault(metric.family, metric)
    return firsts


def forms() -> dict[str, Form]:
    return {form.name: form for family in families_in_use() for form in family.forms}


def vocabulary() -> Vocabulary:
    """What a worker needs to read the signatures of every family's functions."""
    schemas = [family.schema for family in families_in_use()]
    options: dict[str, str] = defaultdict(str)
    for family in families_in_use():
        for name, spelt in family.parameters.items():
            options[name] += f" {spelt}"  # Several families may have one option, each with its own names.
    return {
        "options": dict(options),
        "truth": [schema.truth.spellings for schema in schemas if schema.truth.spellings],
        "prediction": [schema.prediction.spellings for schema in schemas if schema.prediction.spellings],
    }


def is_own(metric: Metric) -> bool:
    return METRICS.get(metric.name) is not metric


def name_keys() -> list[str]:
    return sorted({*_BY_KEY, *_OWN})


def named(name: str) -> Metric | None:
    return _BY_KEY.get(_key(name)) or _OWN.get(_key(name))


def meant_by(name: str) -> Metric | None:
    """In the user's code, a name that they gave to a formula means that formula."""
    return _OWN.get(_key(name)) or named(name)


def meanings_of(name: str) -> list[Metric]:
    """The usual one first. The user's own formula has no rival."""
    if (key := _key(name)) in _OWN:
        return [_OWN[key]]
    sharing = _SHARING.get(key, [])
    usual = _UNSHARED.get(key) or named(name)
    return [usual, *sharing] if usual else []


def is_loose(name: str) -> bool:
    return _key(name) in _LOOSE and _key(name) not in _OWN


def find(name: str) -> Metric:
    if metric := named(name) or _LOOSE.get(_key(name)):
        return metric
    near = difflib.get_close_matches(_key(name), _BY_KEY, 1)
    hint = f"Did you mean {_BY_KEY[near[0]].name}?" if near else f"Use one of: {', '.join(METRICS)}."
    raise UsageError(f"There is no metric called {name!r}. {hint}")


learn(vocabulary())
