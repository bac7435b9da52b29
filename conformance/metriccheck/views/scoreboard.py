"""The scoreboard and the comparison in a terminal."""

from rich.console import Console
from rich.table import Column, Table
from rich.text import Text

from ..libraries.comparison import Comparison
from ..libraries.scoreboard import Cell, Library, Scoreboard
from ..report import Verdict, at_least
from .terminal import STYLES
from .text import number, printable

_UNLIMITED = 10_000
_STANDINGS = {"agrees": STYLES["conforms"], "convention": STYLES["variant"], "defect": STYLES["wrong"]}


def versions(library: Library) -> str:
    return ", ".join(f"{name} {version}" for name, version in library.versions.items() if name != "python")


def mark(cell: Cell) -> str:
    """A verdict that hides a convention gets a star."""
    return cell.verdict + "*" * (bool(cell.conventions) and cell.verdict != "variant")


def show_scoreboard(board: Scoreboard, console: Console) -> None:
    table = Table("", *(Column(Text(printable(library.name))) for library in board.libraries), box=None)
    for metric in board.metrics:
        cells = [library.cells.get(metric) for library in board.libraries]
        table.add_row(Text(printable(metric)), *(Text(mark(c), STYLES[c.verdict]) if c else "" for c in cells))
    # Wrapped verdicts could not be read.
    console.width = max(console.width, console.measure(table, options=console.options.update_width(_UNLIMITED)).maximum)
    console.print(table)
    for library in board.libraries:
        lines = [f"  {name}: {'; '.join(cell.conventions)}" for name, cell in library.cells.items() if cell.conventions]
        for defect in library.defects:
            if at_least((found := defect.example).kind, Verdict.UNSTABLE):
                more = f" and {len(defect.also)} more" if defect.also else ""
                lines.append(f"  {found.kind} in {defect.subject}{more}: {found.cause or found.summary}")
        console.print(Text(printable(f"\n{library.name}   {versions(library)}"), "bold"), soft_wrap=True)
        for line in lines:
            console.print(Text(printable(line)), soft_wrap=True)
    console.print("\n* It also follows a convention. --markdown FILE writes a reproducer for each finding.")


def show_comparison(comparison: Comparison, console: Console) -> None:
    table = Table(box=None, show_header=False)
    for kept_whole in (True, False, True, True, False):
        table.add_column(no_wrap=kept_whole, overflow="fold")
    settings = "".join(f", {name}={value}" for name, value in comparison.case.get("options", {}).items())
    exact = (comparison.metric + settings, number(comparison.exact), "", comparison.undefined)
    table.add_row(Text("exact", "bold"), *(Text(printable(text)) for text in exact))
    for answer in comparison.answers:
        value = "" if answer.value is None else number(answer.value)
        texts = [Text(printable(text)) for text in (answer.library, answer.subject, value, answer.explanation)]
        table.add_row(*texts[:3], Text(answer.standing, _STANDINGS.get(answer.standing, "")), texts[3])
    console.width = console.width if console.is_terminal else _UNLIMITED
    console.print(table)
