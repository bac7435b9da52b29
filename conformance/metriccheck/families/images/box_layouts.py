"""The shapes in which functions take boxes. A box is always drawn by its corners, x1, y1, x2 and y2."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np

from ...core.case import Case
from ...core.encoding import Array, is_ragged, ragged
from .layouts import Step, alone, each, layout, only_one


class Format(NamedTuple):
    name: str
    #: A row of corners times this matrix is a row in this format.
    matrix: Sequence[Sequence[float]]

    def write(self, corners: Array) -> Array:
        return np.asarray(corners @ np.array(self.matrix), corners.dtype)

    def read(self, boxes: Array) -> Array:
        return np.asarray(boxes @ np.linalg.inv(self.matrix))


CORNERS = Format("x1, y1, x2, y2", [[1, 0, 0, 0], [0, 1, 0, 0], [0, 0, 1, 0], [0, 0, 0, 1]])
CORNER_AND_SIZE = Format("x, y, w, h", [[1, 0, -1, 0], [0, 1, 0, -1], [0, 0, 1, 0], [0, 0, 0, 1]])
CENTRE_AND_SIZE = Format("centre, w, h", [[0.5, 0, -1, 0], [0, 0.5, 0, -1], [0.5, 0, 1, 0], [0, 0.5, 0, 1]])
RANGES = Format("x1, x2, y1, y2", [[1, 0, 0, 0], [0, 0, 1, 0], [0, 1, 0, 0], [0, 0, 0, 1]])
FORMATS = (CORNERS, CORNER_AND_SIZE, CENTRE_AND_SIZE, RANGES)


def _first_alone(side: str) -> Step:
    def convert(case: Case) -> Case | None:
        single = only_one(case) if len(case.prediction) == 1 else None
        return single and single.but(**{side: single.arrays()[side][0]})

    return convert


ONE_BOX = [
    *(layout(f"one box as {one.name}", each(one.write), alone) for one in FORMATS),
    *(layout(f"one box against a table, as {CORNERS.name}", _first_alone(side)) for side in ("truth", "prediction")),
]
BOX_TABLES = [layout(f"tables of {one.name}", each(one.write)) for one in FORMATS]


def _in_each_image(tables: Array, change: Callable[[Array], Array]) -> Array:
    return ragged(change(table) for table in tables)


def _columns(true: Sequence[int], predicted: Sequence[int]) -> Step:
    """A true row is a box and its class, and a predicted row a box, its score and its class."""
    return lambda case: case.but(
        truth=_in_each_image(case.truth, lambda table: table[:, true]),
        prediction=_in_each_image(case.prediction, lambda table: table[:, predicted]),
    )


def _scores_apart(case: Case) -> Case:
    scores = _in_each_image(case.prediction, lambda table: table[:, 4])
    options = {name: value for name, value in case.options.items() if name != "box_scores"}
    containers = dict(case.containers) | ({"box_scores": case.containers["truth"]} if case.containers else {})
    return case.but(further={"box_scores": scores}, options=options, containers=containers)


def _one_image(case: Case) -> Case | None:
    single = only_one(case)
    if single is None:
        return None
    return single.but(**{name: tables[0] for name, tables in single.arrays().items() if is_ragged(tables)})


def _one_table(written: Format) -> Step:
    """Every row starts with its image's number, its class and its score. A true box has the score 1."""

    def table(tables: Array, are_scored: bool) -> Array:
        rows = np.concatenate(list(tables))
        images = np.repeat(np.arange(len(tables)), list(map(len, tables)))
        scores = rows[:, 4] if are_scored else np.ones(len(rows))
        return np.column_stack([images, rows[:, -1], scores, written.write(rows[:, :4])])

    def convert(case: Case) -> Case | None:
        whole, lists = case.expanded(), {"truth": "list", "prediction": "list"}
        flat = whole.but(truth=table(whole.truth, False), prediction=table(whole.prediction, True), containers=lists)
        return None if "batches" in case.stream else flat

    return convert


def _as_dicts(case: Case) -> Case:
    return case.but(containers={"truth": "true_boxes", "prediction": "scored_boxes"})


_BOX = [0, 1, 2, 3]
SCORE_FIRST, TABLE_OF_ALL = "score, box", "one table of image, class, score and"
_WITHOUT_CLASSES: dict[str, Sequence[Step]] = {
    "box, score": [_columns(_BOX, [*_BOX, 4])],
    "boxes, with the scores apart": [_scores_apart, _columns(_BOX, _BOX)],
    SCORE_FIRST: [_columns(_BOX, [4, *_BOX])],
}
ONE_IMAGE = [layout(f"rows of {name}", *steps, _one_image) for name, steps in _WITHOUT_CLASSES.items()]
ONE_CLASS = [layout(f"for each image, rows of {name}", *steps) for name, steps in _WITHOUT_CLASSES.items()]
WITH_CLASSES = [
    layout("for each image, rows of box, score, class"),
    layout("for each image, a dict of boxes, scores and labels", _as_dicts),
    *(layout(f"{TABLE_OF_ALL} {one.name}", _one_table(one)) for one in (CORNERS, CENTRE_AND_SIZE)),
]
