"""Writes the program that feeds a streaming metric. The worker runs it, and a report prints it.

A style holds source text: `new`, `update` and `compute`, and whichever of `reset`, `merge`, `revert` and `forward`
the metric has. With `rows`, `update` takes one row at a time. With `reset_first`, a new object has no state until
it is reset. docs/streaming.md describes the plans.
"""

from __future__ import annotations

import itertools
import re
from typing import Any, Mapping

#: Rows that must leave no trace. Pairing each target with another row's prediction keeps them valid.
_DECOYS = {"y_true": "[1:]", "y_pred": "[:-1]", "sample_weight": "[1:]"}


def fill(template: str, **fields: str) -> str:
    """As str.format, but any other braces are left alone. Keywords bring their own leading comma."""
    if "keywords" in fields:
        template = template.replace("({keywords}", "(" + fields["keywords"][len(", ") :])
    return re.sub(r"\{(\w*)\}", lambda field: fields.get(field.group(1), field.group()), template)


def spans(sizes: list[int], rows: int) -> list[tuple[int, int]]:
    """The sizes are used in turn until the rows run out."""
    found, start = [], 0
    for size in itertools.cycle(sizes):
        found.append((start, min(start + size, rows)))
        start += size
        if start >= rows:
            break
    return found


def _indented(lines: list[str]) -> list[str]:
    return [f"    {line}" for line in lines]


class Program:
    """Its statements use the variables y_true, y_pred and, if `weights` names their keyword, sample_weight."""

    def __init__(self, style: Mapping[str, Any], keywords: str, weights: str | None) -> None:
        self._style, self._weights = style, weights
        self.new = fill(style["new"], keywords=keywords)
        self._whole = {name: name for name in ("y_true", "y_pred", *(["sample_weight"] if weights else []))}

    def call(self, method: str, data: Mapping[str, str], metric: str = "metric") -> str:
        keywords = f", {self._weights}={data['sample_weight']}" if self._weights else ""
        return fill(self._style[method], metric=metric, keywords=keywords, **data)

    def compute(self, metric: str = "metric") -> str:
        return fill(self._style["compute"], metric=metric)

    def statements(self, plan: Mapping[str, Any], rows: int) -> list[str]:
        """What comes before the last `compute`."""
        action = plan.get("action")
        decoys = {name: name + _DECOYS[name] for name in self._whole}
        if "scale" in plan:
            decoys["y_pred"] += f" * {plan['scale']!r}"
        before, after = self._create("metric"), []
        if action == "reset":
            before += [*self._feed("update", decoys), self.compute(), fill(self._style["reset"], metric="metric")]
        elif action == "revert":
            before += self._feed("update", decoys)
            after = self._feed("revert", decoys)
        elif action == "beside":
            after = [*self._create("other"), *self._feed("update", decoys, "other")]
        elif action == "repeat":
            after = [self.compute()]
        elif action == "reuse":
            before += ["from copy import deepcopy", *(f"{name}_buffer = deepcopy({name})" for name in self._whole)]
        sizes = plan.get("batches")
        if not sizes:
            return before + self._feed("update", self._whole) + after
        if len(sizes) == 1:
            loop = [f"for start in range(0, {rows}, {sizes[0]}):", f"    stop = min(start + {sizes[0]}, {rows})"]
        else:
            loop = [f"for start, stop in {spans(sizes, rows)}:"]
        return before + loop + _indented(self._batch(action)) + after

    def _create(self, name: str) -> list[str]:
        reset = [fill(self._style["reset"], metric=name)] if self._style.get("reset_first") else []
        return [f"{name} = {self.new}", *reset]

    def _batch(self, action: str | None) -> list[str]:
        batch = {name: f"{name}[start:stop]" for name in self._whole}
        if action == "reuse":
            held = {name: f"{name}_buffer[: stop - start]" for name in batch}
            return [*(f"{held[name]} = {batch[name]}" for name in batch), *self._feed("update", held)]
        if action == "merge":
            return [
                *self._create("part"),
                *self._feed("update", batch, "part"),
                f"merged = {fill(self._style['merge'], metric='metric', other='part')} if start else part",
                "metric = merged if isinstance(merged, type(metric)) else metric",
            ]
        lines = self._feed("forward" if action == "forward" else "update", batch)
        return [*lines, self.compute()] if action == "peek" else lines

    def _feed(self, method: str, data: Mapping[str, str], metric: str = "metric") -> list[str]:
        if not self._style.get("rows"):
            return [self.call(method, data, metric)]
        row = dict(zip(data, "ypw"))
        return [
            f"for {', '.join(row.values())} in zip({', '.join(data.values())}):",
            f"    {self.call(method, row, metric)}",
        ]
