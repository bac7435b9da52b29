"""The scoreboard as a Markdown page, with a reproducer for each sort of finding."""

import re

from ..libraries.scoreboard import Defect, Library, Scoreboard
from ..report import Verdict, at_least
from .markdown import escaped, table
from .scoreboard import mark, versions
from .text import evidence, printable

_KEY = """\
A cell gives the worst verdict among the library's functions and classes for that metric, so one may be wrong and
another right. An empty cell was not checked. A star means that it also follows a convention, which is no defect.

| Verdict | Meaning |
|---|---|
| error | It raised, crashed or hung on ordinary input |
| wrong | A wrong value on ordinary input, or one that depends on how the rows are fed |
| unstable | The right formula, but it loses digits that the textbook formula keeps |
| fragile | Right on ordinary input. On unusual or invalid input it crashes or gives a misleading number, which a \
library that leaves such checks to its caller may intend |
| variant | It follows a recognised convention throughout |
| conforms | None of these |"""


def _defect(defect: Defect) -> str:
    found = defect.example
    words = [found.summary, found.cause or "", f"Here: {evidence(found).rstrip('.')}."]
    if defect.also:
        words.append(f"Also in {', '.join(defect.also)}.")
    paragraph = f"**{escaped(found.kind)}: {escaped(defect.subject)}.** {escaped(' '.join(filter(None, words)))}"
    code = printable(found.snippet or found.call)
    fence = "`" * max([3, *(len(run) + 1 for run in re.findall("`+", code))])
    return f"{paragraph}\n\n{fence}{'python' * code.startswith('import ')}\n{code}\n{fence}"


def _library(library: Library) -> list[str]:
    blocks = [
        f"## {escaped(library.name)}",
        escaped(", ".join(filter(None, [versions(library), f"seed {library.seed}."]))),
    ]
    conventions = [(name, "; ".join(cell.conventions)) for name, cell in library.cells.items() if cell.conventions]
    if conventions:
        blocks.append(table(["Metric", "Convention"], conventions))
    unusual = [defect for defect in library.defects if not at_least(defect.example.kind, Verdict.UNSTABLE)]
    blocks += [_defect(defect) for defect in library.defects if defect not in unusual]
    if mild := [_defect(defect) for defect in unusual]:
        blocks += [f"<details><summary>On unusual input ({len(mild)})</summary>", *mild, "</details>"]
    return blocks


def render_scoreboard(board: Scoreboard, introduction: str = "") -> str:
    rows = [
        [metric, *(mark(own.cells[metric]) if metric in own.cells else "" for own in board.libraries)]
        for metric in board.metrics
    ]
    verdicts = table(["Metric", *(library.name for library in board.libraries)], rows)
    sections = [block for library in board.libraries for block in _library(library)]
    return "\n\n".join(filter(None, ["# Scoreboard", introduction, verdicts, _KEY, *sections])) + "\n"
