"""A table's score in a terminal."""

from rich.console import Console
from rich.text import Text

from ..scoring import Score
from .text import number, printable

_STYLES = {"right": "green", "convention": "cyan", "ambiguous": "yellow"}
_MOST_EXPLANATIONS = 8


def show(score: Score) -> None:
    console = Console(highlight=False, soft_wrap=True)

    def line(*parts: tuple[str, str] | str) -> None:
        styled = [(part, "") if isinstance(part, str) else part for part in parts]
        console.print(Text.assemble(*((printable(words), style) for words, style in styled)))

    columns = ", ".join(f"{role} {','.join(names)!r}" for role, names in score.columns.items())
    line((score.file, "bold"), f"   {score.rows:,} row{'s' * (score.rows != 1)}, {columns}\n")
    width = max(map(len, score.values))
    for name, value in score.values.items():
        options = ", ".join(f"{key}={setting}" for key, setting in score.options.get(name, {}).items())
        if value is None:
            line(f"  {name:{width}}  ", ("undefined", "yellow"), f"  {score.undefined[name]}")
        else:
            line(f"  {name:{width}}  ", (number(value), "bold"), (f"  {options}" if options else "", "dim"))
    for claim in score.claims:
        verdict = claim.verdict, _STYLES.get(claim.verdict, "bold red")
        line("\n", (f"{claim.name} = {claim.claimed}", "bold"), "  ", verdict, f"  {claim.summary}")
        for found in claim.explanations[:_MOST_EXPLANATIONS]:
            line(f"  {found.value:.12g}  {found.kind}: {found.text}")
        if (more := len(claim.explanations) - _MOST_EXPLANATIONS) > 0:
            line(f"  --json lists {more} more.")
    for warning in score.warnings:
        everything = len(warning.metrics) == len(score.values) > 2
        line("\n", ("Warning", "yellow"), "" if everything else f" ({', '.join(warning.metrics)})", f": {warning.text}")
    if score.notes:
        line(("\n" + "\n".join(score.notes), "dim"))
