"""A finding's masks and boxes, as the templates draw them and as a terminal shows them."""

import itertools
from collections.abc import Sequence

import numpy as np

from ..catalogue import METRICS
from ..core.case import Case
from ..core.pictures import Box, Grid, Picture, Scene
from ..report import Finding, Result, Verdict

#: For the classes from 1 on, in turn. People who confuse red and green can tell them apart.
COLOURS = ("#0072b2", "#e69f00", "#009e73", "#cc79a7", "#56b4e9", "#d55e00")
#: By whether a cell is in a true box, and twice whether it is in a predicted one.
_MARKS = ".tp#"
_LEGEND = "t true, p predicted, # both"
#: A terminal's grid of boxes has at most this many cells along a side.
_MOST_CELLS = 20
_GAP = 4


def of(result: Result, finding: Finding) -> list[Picture]:
    metric = METRICS.get(result.name)
    if metric is None or not finding.case or not Case.is_stored_in(finding.case) or finding.kind == Verdict.VARIANT:
        return []
    return metric.family.pictures(Case.from_json(finding.case), finding.task, result.conventions.get("input", ""))


def as_lines(pictures: Sequence[Picture]) -> list[str]:
    """Two pictures stand side by side, so that a truth is beside its prediction."""
    lines = []
    for pair in itertools.batched(pictures, 2, strict=False):
        blocks = [[one.title, *(_of_labels(one) if isinstance(one, Grid) else _of_boxes(one))] for one in pair]
        width = max(map(len, blocks[0])) + _GAP
        lines += [
            "".join(part.ljust(width) for part in row).rstrip() for row in itertools.zip_longest(*blocks, fillvalue="")
        ]
    return lines + [_LEGEND] * any(isinstance(one, Scene) for one in pictures)


def _of_labels(grid: Grid) -> list[str]:
    width = max(len(str(label)) for row in grid.labels for label in row)
    return [" ".join(str(label or ".").rjust(width) for label in row) for row in grid.labels]


def _of_boxes(scene: Scene) -> list[str]:
    """A cell lies between two neighbouring edges, so the grid shows how the boxes lie and not their sizes."""
    every = np.array([*scene.true, *scene.predicted])
    across, down = (np.unique(every[:, axis::2]) for axis in (0, 1))
    if max(len(across), len(down)) > _MOST_CELLS + 1:
        return ["(too many boxes to show)"]

    def covered(boxes: Sequence[Box], x: float, y: float) -> bool:
        return any(x1 <= x < x2 and y1 <= y < y2 for x1, y1, x2, y2 in boxes)

    return [
        " ".join(_MARKS[covered(scene.true, x, y) + 2 * covered(scene.predicted, x, y)] for x in across[:-1])
        for y in down[:-1]
    ]
