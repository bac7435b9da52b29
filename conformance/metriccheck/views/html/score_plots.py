"""Residuals, confusion matrices and curves, in the style of the other plots."""

import itertools
import warnings
from typing import Any

from ...scoring.pictures import Confusion, Curves, Picture, Residuals
from ..text import printable
from .drawing import COLOURS, canvas, figure_uri

_COLOURS = (*COLOURS[:2], "#1a7f43", "#9333a8", "#a16207", "#0e7490")
_GUIDE = {"color": COLOURS[2], "linestyle": "--", "linewidth": 1}
_LONGEST_LABEL = 16


def picture_uri(picture: Picture) -> str:
    with canvas(3.9, 3.4) as figure, warnings.catch_warnings():
        # The browser sets the text, in its own fonts.
        warnings.filterwarnings("ignore", "Glyph .* missing from font")
        axes = figure.add_subplot()
        match picture:
            case Residuals():
                _residuals(axes, picture)
            case Confusion():
                _confusion(axes, picture)
            case Curves():
                _curves(axes, picture)
        return figure_uri(figure)


def _label(text: str) -> str:
    """A user's name for a class or a model. Its end stays, since that is where long names tend to differ."""
    text, half = " ".join(printable(text).split()), _LONGEST_LABEL // 2
    short = text if len(text) <= _LONGEST_LABEL else f"{text[: half - 1]}…{text[-half:]}"
    return short.replace("$", r"\$")


def _residuals(axes: Any, picture: Residuals) -> None:
    axes.plot(*picture.points, ".", color=COLOURS[0], alpha=0.5, markeredgewidth=0, markersize=7)
    axes.axhline(0, **_GUIDE)
    axes.set(xlabel="prediction", ylabel="target − prediction")
    axes.locator_params(nbins=6)


def _confusion(axes: Any, picture: Confusion) -> None:
    labels, size = list(map(_label, picture.classes)), len(picture.classes)
    edges = [place - 0.5 for place in range(size + 1)]
    axes.pcolormesh(edges, edges, picture.shares, cmap="Blues", vmin=0, vmax=1, edgecolors="white")
    texts = [[f"{n:.0f}" if n.is_integer() else f"{n:.3g}" for n in row] for row in picture.counts.tolist()]
    # A row of the matrix has room for about 280 points of font size times characters.
    font = min(11, 280 / size / max(len(text) for row in texts for text in row))
    for row, column in itertools.product(range(size), repeat=2):
        colour = "white" if picture.shares[row, column] > 0.6 else "black"
        axes.text(column, row, texts[row][column], ha="center", va="center", color=colour, fontsize=font)
    is_crowded = size * max(map(len, labels)) > 2 * _LONGEST_LABEL
    axes.set_xticks(range(size), labels, **({"rotation": 45, "ha": "right"} if is_crowded else {}))
    axes.set_yticks(range(size), labels)
    axes.set(xlabel="predicted", ylabel="true", ylim=(edges[-1], edges[0]))
    axes.grid(False)
    axes.spines[:].set_visible(False)
    axes.tick_params(length=0)


def _curves(axes: Any, picture: Curves) -> None:
    axes.plot((0, 1), picture.reference, **_GUIDE)
    styles = itertools.cycle(itertools.product(("-", ":", "-."), _COLOURS))
    drawn = [
        axes.plot(*line, linestyle=dashes, color=colour, marker="o" * picture.marks_points, markersize=4)[0]
        for line, (dashes, colour) in zip(picture.lines.values(), styles, strict=False)
    ]
    axes.set(xlabel=picture.x_label, ylabel=picture.y_label, xlim=(-0.02, 1.02), ylim=(-0.02, 1.02))
    if any(picture.lines):
        axes.legend(drawn, list(map(_label, picture.lines)), frameon=False, fontsize=9)
