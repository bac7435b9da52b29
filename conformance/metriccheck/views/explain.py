"""An explanation as plain text. It does without Rich, whose import would double the wait."""

import shutil
import textwrap
from collections.abc import Iterable, Iterator, Sequence

from ..teaching import Page
from ..teaching.choosing import Guide

_WIDEST = 100


def _wrapped(text: str, first: str = "  ") -> str:
    width = max(min(shutil.get_terminal_size((_WIDEST, 24)).columns, _WIDEST), len(first) + 20)
    return textwrap.fill(text, width, initial_indent=first, subsequent_indent=" " * len(first), break_on_hyphens=False)


def _pairs(pairs: dict[str, str]) -> Iterator[str]:
    width = max(map(len, pairs), default=0)
    return (_wrapped(text, f"  {name:{width}}  ") for name, text in pairs.items())


def _example(page: Page) -> Iterator[str]:
    if example := page.example:
        width = max(len(cell) for cells in example.inputs.values() for cell in cells)
        label = max(map(len, example.inputs))
        for name, cells in example.inputs.items():
            yield f"  {name:{label}}" + "".join(f"  {cell:>{width}}" for cell in cells)
        yield from map(_wrapped, (example.steps, example.result))


def _refutations(page: Page) -> Iterator[str]:
    for refutation in page.refutations:
        yield _wrapped(f'"{refutation.claim}" {refutation.why}', "  - ")
        yield from (f"      {line}" for line in refutation.evidence)


def _conventions(page: Page) -> Iterator[str]:
    if page.conventions:
        yield from _pairs({name: "; ".join(texts) for name, texts in page.conventions.items()})
        yield f"  To see which does what: {page.survey}"


def page_text(page: Page, verbose: bool = False) -> str:
    formula = _wrapped(page.formula) if page.tex else textwrap.indent(page.formula, "  ")
    lesson = ["", _wrapped(page.lesson)] if page.lesson else []
    sections: dict[str, Iterable[str]] = {
        f"{page.title} ({page.name})": [formula, _wrapped(page.legend), *lesson],
        "Facts": _pairs(page.facts),
        "Worked example": _example(page),
        "Always true, wherever the formula has a value": (_wrapped(law, "  - ") for law in page.laws),
        "Tempting, but false": _refutations(page),
        "How libraries differ": _conventions(page),
        "Common mistakes": (_wrapped(" ".join(pair), "  - ") for pair in page.mistakes.items() if verbose),
        "Check your own": [f"  {page.command}"],
    }
    return "\n\n".join(f"{title}\n{body}" for title, lines in sections.items() if (body := "\n".join(lines)))


def _guide(guide: Guide) -> Iterator[str]:
    yield _wrapped(f"{guide.title}. {guide.task}" if guide.task else guide.title, "")
    yield from _pairs(guide.choices)
    if guide.others:
        yield _wrapped(" ".join(guide.others), "  Also: ")


def guide_text(guides: Sequence[Guide]) -> str:
    blocks = ["\n".join(_guide(guide)) for guide in guides]
    if len(guides) > 1:
        blocks = ["Find your task, and then the line that says what matters in it.", *blocks]
        blocks.append("Models\n  random_patches  How a forest grows its trees, and how they vote")
    return "\n\n".join(
        [*blocks, "Read one with: metriccheck explain NAME\nList every title with: metriccheck explain -v"]
    )


def index_text(pages: Sequence[Page]) -> str:
    blocks = [
        "\n".join([family, *_pairs({page.name: page.title for page in pages if page.family == family})])
        for family in dict.fromkeys(page.family for page in pages)
    ]
    return "\n\n".join([*blocks, "Read one with: metriccheck explain NAME"])
