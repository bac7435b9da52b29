"""A table's score as one page."""

from ...scoring import Score
from .. import score_tables
from . import _render
from .score_plots import picture_uri

#: Each verdict on a claim takes the colour of a verdict on code.
_COLOURS = {
    "right": "conforms",
    "convention": "variant",
    "ambiguous": "fragile",
    "mistake": "wrong",
    "unexplained": "wrong",
    "unchecked": "unchecked",
}
_MOST_GROUPS = 200


def render_score(score: Score) -> str:
    groups = list(score_tables.groups(score, _MOST_GROUPS))
    return _render("score", score=score, tables=score_tables, groups=groups, picture_uri=picture_uri, colours=_COLOURS)
