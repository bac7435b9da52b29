"""What the adapters' tables share."""

from __future__ import annotations

from importlib.util import find_spec
from typing import Any, Dict, Mapping, Tuple

from ..binding import Binding
from ..models import declare_model

#: In each row: the metric, the library's name for it, its tasks, and its keyword for each option.
Table = Tuple[Tuple[str, str, Tuple[str, ...], Dict[str, str]], ...]

ONE = ("one output",)
BINARY = ("binary",)
MULTICLASS = ("multiclass",)
MULTILABEL = ("multilabel",)
LABELS = BINARY + MULTICLASS
#: Leaves the kinds of input to be measured.
ANY = ()


def row(
    metric: str, name: str, tasks: tuple[str, ...], setup: str, options: Mapping[str, str], **fields: Any
) -> Binding:
    return Binding(name, metric=metric, tasks=list(tasks) or None, setup=setup, options=dict(options), **fields)


def constructor(call: str) -> str:
    """Makes room for the options in a call such as "AUC(curve='PR')", or in a bare name."""
    return f"{call[:-1]}{{keywords}})" if call.endswith(")") else f"{call}({{keywords}})"


def forest(name: str, setup: str) -> list[Binding]:
    """`setup` defines the factory `forest`. The boosting libraries offer theirs only beside scikit-learn."""
    return [declare_model(name, "forest", setup, "forest")] if find_spec("sklearn") else []
