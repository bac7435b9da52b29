"""Plots and formulas as SVG inside the page, so that it needs no network, script or font."""

import base64
import contextlib
import io
import re
from collections.abc import Iterator, Mapping
from typing import Any

from markupsafe import Markup
lazy from matplotlib import style
lazy from matplotlib.figure import Figure
lazy from matplotlib.font_manager import FontProperties
lazy from matplotlib.path import Path
lazy from matplotlib.textpath import TextPath
lazy from matplotlib.ticker import MaxNLocator

from ...teaching.page import Plot

COLOURS = ("#1f5fbf", "#c2410c", "#52606d")
_AXES = {"offset": "offset added to every value", "scale": "scale of the values", "rows": "rows"}
_STYLE: Any = {
    "svg.fonttype": "none",
    "svg.hashsalt": "metriccheck",
    "font.size": 10,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.edgecolor": "#7b8794",
    "axes.grid": True,
    "grid.color": "#e9ecef",
}


def digits_plot(curve: Mapping[str, Any] | None) -> Plot | None:
    if not curve or len(curve["points"]) < 2:
        return None
    x, correct, owed = ([float(number) for number in column] for column in zip(*curve["points"], strict=True))
    caption = "Where the solid line is under the dashed one, rounding cannot account for the error."
    lines = {"returned": correct, "owed": owed}
    return Plot(caption, _AXES.get(curve["axis"], ""), "correct digits", x, dict(lines), log_x=min(x) > 0)


@contextlib.contextmanager
def canvas(width: float, height: float) -> Iterator[Figure]:
    # A bare Figure leaves pyplot, and so a notebook's own plots, alone.
    with style.context(["default", _STYLE]):
        yield Figure(figsize=(width, height), layout="constrained")


def plot_uri(plot: Plot) -> str:
    with canvas(4.8, 2.7) as figure:
        axes = figure.add_subplot(xlabel=plot.x_label, ylabel=plot.y_label)
        for (name, values), colour, dashes in zip(plot.lines.items(), COLOURS, ("-", "--", ":"), strict=False):
            axes.plot(plot.x, values, dashes, color=colour, linewidth=2, label=name)
        axes.set(xscale="log" if plot.log_x else "linear", yscale="log" if plot.log_y else "linear")
        if not plot.log_x and all(isinstance(x, int) for x in plot.x):
            axes.xaxis.set_major_locator(MaxNLocator(integer=True, steps=[1, 2, 5, 10]))
        if len(plot.lines) > 1:
            axes.legend(frameon=False)
        return figure_uri(figure)


def figure_uri(figure: Figure) -> str:
    svg = io.BytesIO()
    figure.savefig(svg, format="svg", metadata=dict.fromkeys(("Creator", "Date", "Format", "Type")))
    return "data:image/svg+xml;base64," + base64.b64encode(svg.getvalue()).decode()


def typeset(tex: str, spoken: str) -> Markup:
    """The formula's outlines, in the colour of the text around it."""
    # Mathtext sets fractions small, and leaves no room around a sum.
    spaced = re.sub(r"\\sum(_(\{.*?\}|\w))?(\^\{.*?\})?", r"\\,\g<0>\\,", tex)
    source = "$" + spaced.replace(r"\frac", r"\dfrac") + "$"
    outline = TextPath((0, 0), source, size=240, prop=FontProperties(math_fontfamily="cm"))
    letters = {Path.MOVETO: "M", Path.LINETO: "L", Path.CURVE3: "Q", Path.CURVE4: "C"}
    steps = [
        letters[code] + " ".join(f"{number:.0f}" for number in points) if code in letters else "Z"
        for points, code in outline.iter_segments(simplify=False)
    ]
    box = outline.get_extents().padded(10)
    return Markup(
        '<svg class="formula" role="img" aria-label="{}" width="{:.0f}" viewBox="{:.0f} {:.0f} {:.0f} {:.0f}">'
        '<path fill="currentColor" transform="scale(1 -1)" d="{}"/></svg>'
    ).format(spoken, box.width / 10, box.x0, -box.y1, box.width, box.height, "".join(steps))
