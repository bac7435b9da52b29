"""A table's score in a terminal."""

from rich.cells import cell_len
from rich.console import Console
from rich.text import Text

from ..scoring import Score
from ..scoring.record import ClaimResult
from . import score_tables as tables
from .text import number, printable

_STYLES = {"right": "green", "convention": "cyan", "ambiguous": "yellow", "unchecked": "yellow"}
_MOST_EXPLANATIONS = 8
_MOST_GROUPS = 20


def show(score: Score) -> None:
    console = Console(highlight=False, soft_wrap=True)
    _line(console, (score.file, "bold"), f"   {tables.circumstances(score)}")
    if score.models or score.groups:
        # Of several models, the groups would fill the screen.
        for grid in (*tables.overview(score), *(() if score.models else tables.groups(score, _MOST_GROUPS))):
            _grid(console, grid)
    else:
        _values(console, score)
    for claim in score.claims:
        _claim(console, claim)
    for about, warning in tables.warnings(score):
        _line(console, "\n", ("Warning", "yellow"), f" ({about})" if about else "", f": {warning.text}")
    if score.notes:
        _line(console, ("\n" + "\n".join(score.notes), "dim"))


def _line(console: Console, *parts: tuple[str, str] | str) -> None:
    styled = [(part, "") if isinstance(part, str) else part for part in parts]
    console.print(Text.assemble(*((printable(words), style) for words, style in styled)))


def _values(console: Console, score: Score) -> None:
    _line(console)
    width = max(map(len, score.values), default=0)
    for name, value in score.values.items():
        options = tables.options_text(score, name)
        if value is None:
            _line(console, f"  {name:{width}}  ", ("undefined", "yellow"), f"  {score.undefined[name]}")
        else:
            _line(console, f"  {name:{width}}  ", (number(value), "bold"), (f"  {options}" if options else "", "dim"))


def _grid(console: Console, grid: tables.Grid) -> None:
    """No cell is wrapped or cut short, however narrow the terminal."""
    rows = [[printable(cell).replace("\n", " ") for cell in row] for row in (grid.header, *grid.rows)]
    widths = [max(map(cell_len, column)) for column in zip(*rows, strict=True)]
    _line(console, "\n", (grid.title, "bold"))
    for place, row in enumerate(rows):
        padded = (cell + " " * (width - cell_len(cell)) for cell, width in zip(row, widths, strict=True))
        _line(console, (f"  {'  '.join(padded)}".rstrip(), "" if place else "dim"))
    for remark in grid.remarks:
        _line(console, (f"  {remark}", "dim"))


def _claim(console: Console, claim: ClaimResult) -> None:
    verdict = claim.verdict, _STYLES.get(claim.verdict, "bold red")
    _line(console, "\n", (tables.claim_text(claim), "bold"), "  ", verdict, f"  {claim.summary}")
    for found in claim.explanations[:_MOST_EXPLANATIONS]:
        _line(console, f"  {found.value:.12g}  {found.kind}: {found.text}")
    if (more := len(claim.explanations) - _MOST_EXPLANATIONS) > 0:
        _line(console, f"  --json lists {more} more.")
