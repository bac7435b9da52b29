"""Evaluation loops, `(model, loader)`. The loader's inputs are the predictions, and the model hands them back."""

from __future__ import annotations

import itertools
from typing import Iterator, NamedTuple

from ..reading.code import keys_read
from ..signatures import leaning
from .calls import TRUTH, Call, Callee
from .outputs import LOGITS, Output, outputs_for
from .words import LOADER, MODEL

STAND_IN_MODEL = """\
class StandInModel:
    training, device = False, "cpu"

    def __call__(self, inputs=None, *others, **named):
        return next(iter(named.values())) if inputs is None else inputs

    def to(self, *arguments, **named):
        return self

    def parameters(self):
        import torch
        return iter([torch.zeros(1)])

    forward = predict = predict_on_batch = __call__
    eval = train = cpu = to
"""
_TRANSFORMER = """\
class StandInTransformer(StandInModel):
    def __call__(self, *inputs, **named):
        return SimpleNamespace(logits=super().__call__(*inputs, **named))
"""
_LOADER = """\
from copy import deepcopy
from types import SimpleNamespace

class Loader(list):
    def __init__(self, **options):
        self.options, self.sizes = options, []

    def add(self, batch):
        rows = len(next(iter(batch.values())) if isinstance(batch, dict) else batch[0])
        if not rows:
            raise ValueError("a loader gives no empty batch")
        self.append(deepcopy(batch))
        self.sizes.append(rows)
        self.dataset = self.sampler = range(sum(self.sizes))
        return self

    @property
    def batch_size(self):
        if len(set(self.sizes[:-1])) > 1 or self.sizes[-1] > self.sizes[0]:
            raise ValueError("with a batch size, only the last batch is smaller")
        return self.sizes[0]
"""
_SETTINGS = r"args|opts?|cfg|config|conf|hparams"
_ON_THE_CPU = "SimpleNamespace(device='cpu', cuda=False, amp=False, distributed=False, verbose=False)"
_CRITERION = r"criterion|crit|loss(_?f\w*)?|cost(_f\w*)?"
#: A loop that stops early on purpose is told to go on.
_CAP = r"(max|limit)_(\w+_)?(batches|steps|iters)"
_NO_CAP = "10**9"


class _Library(NamedTuple):
    imports: str
    #: How it holds the model's output and the targets.
    output: str = "{}"
    target: str = "{}"


_NUMPY = _Library("")
_TENSORFLOW = _Library("import tensorflow\n", "tensorflow.constant({})", "tensorflow.constant({})")
#: PyTorch's losses insist on types that agree.
_TORCH = [
    _Library("import torch\n", "torch.tensor({})", "torch.tensor({})"),
    _Library("import torch\n", "torch.tensor({}).double()", "torch.tensor({}).double()"),
    _Library("import torch\n", "torch.tensor({}).float()", "torch.tensor({}).float()"),
]


def evaluation_loop(callee: Callee) -> Iterator[Call]:
    model, loader = callee.called(MODEL), callee.called(LOADER)
    if not (model and loader):
        return
    fixed = {loader: "{metric}"}
    for pattern, source in ((_CAP, _NO_CAP), (_SETTINGS, _ON_THE_CPU)):
        if name := callee.called(pattern):
            fixed[name] = source
    models = ["StandInModel()", *(["StandInTransformer()"] if callee.mentions("logits") else [])]
    for library, output, stand_in in itertools.product(_libraries(callee), outputs_for(callee), models):
        helpers = library.imports + output.helpers + STAND_IN_MODEL + _LOADER
        helpers += _TRANSFORMER if stand_in != models[0] else ""
        for batch, criterion in itertools.product(
            _batches(callee, library, output), _criteria(callee, library, output)
        ):
            yield Call({model: stand_in, **fixed, **criterion}, helpers, batch=batch, examples=output.examples)


def _libraries(callee: Callee) -> list[_Library]:
    uses_torch = callee.uses("torch") or callee.mentions("cpu|detach")
    return [*(_TORCH if uses_torch else []), *([_TENSORFLOW] if callee.uses("tensorflow") else []), _NUMPY]


def _batches(callee: Callee, library: _Library, output: Output) -> Iterator[str]:
    """As a pair, and as a dict with the keys that it reads."""
    inputs = library.output.replace("{}", output.source)
    keys = [key for function in callee.functions for key in keys_read(function)]
    for truth in (TRUTH, f"{TRUTH}[:, None]") if output.is_column else (TRUTH,):
        targets = library.target.replace("{}", truth)
        yield f"({inputs}, {targets})"
        if target_keys := [key for key in keys if leaning(key) < 0]:
            input_keys = [key for key in keys if key not in target_keys] or ["input_ids"]
            entries = {**dict.fromkeys(input_keys, inputs), **dict.fromkeys(target_keys, targets)}
            yield "{" + ", ".join(f"{key!r}: {source}" for key, source in entries.items()) + "}"


def _criteria(callee: Callee, library: _Library, output: Output) -> list[dict[str, str]]:
    """The loop may expect a batch's mean loss or its sum. Either is its right."""
    criterion = callee.called(_CRITERION)
    if not criterion:
        return [{}]
    if library not in _TORCH:
        losses = [] if output.is_per_class else [f"lambda a, b: ((a - b) ** 2).{how}()" for how in ("mean", "sum")]
    elif output.is_per_class and output is not LOGITS:
        losses = []
    else:
        loss = "CrossEntropyLoss" if output.is_per_class else "MSELoss"
        losses = [f"torch.nn.{loss}(reduction={how!r})" for how in ("mean", "sum")]
    return [{criterion: loss} for loss in losses]
