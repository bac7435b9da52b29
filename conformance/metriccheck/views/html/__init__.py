"""Self-contained pages. They run no script and load nothing, and whatever a target says stays text."""

from collections import Counter
from collections.abc import Mapping, Sequence
from functools import cache
from typing import Any

import jinja2
from markupsafe import Markup

from ...changes.record import Diff, History
from ...comparison.change import KINDS, Change
from ...report import VERDICTS, Finding, Report, Result
from ...teaching import Page
from ...teaching.choosing import guides
from .. import changes_text, pictures, text
from . import drawing

MEANINGS = {
    "error": "It fails on ordinary input by its own fault.",
    "wrong": "It is wrong on ordinary input, or it contradicts its name or its parameters.",
    "unstable": "The formula is right, but it loses digits that the textbook formula keeps.",
    "fragile": "It is right on ordinary input, and silently wrong on input that people bring by accident.",
    "limit": "It fails on input that is extreme, or that no caller should pass. This is no verdict.",
    "unchecked": "It may be a metric, but could not be called or identified. This is no verdict.",
    "variant": "It follows a recognised convention other than the textbook's.",
    "conforms": "Nothing was found.",
    "regressed": "The old release was right, and the new one is not.",
    "changed": "The numbers differ, and no exact value can say which side is right.",
    "convention": "Both are defensible, but the numbers differ.",
    "fixed": "The old release was wrong, and the new one is right.",
    "api": "What can be called, or what is refused, has changed.",
    "drift": "Only the last digits moved.",
}


def _shown(value: Any) -> Any:
    return text.printable(value) if isinstance(value, str) and not isinstance(value, Markup) else value


def _tally(words: Sequence[str]) -> dict[str, int]:
    counts = Counter(words)
    return {word: counts[word] for word in (*VERDICTS, "unchecked", *KINDS) if counts[word]}


@cache
def _environment() -> jinja2.Environment:
    environment = jinja2.Environment(
        loader=jinja2.PackageLoader(__name__),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        finalize=_shown,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.globals.update(
        changes_text=changes_text, text=text, drawing=drawing, meanings=MEANINGS, tally=_tally, verdicts=VERDICTS
    )
    environment.globals.update(guides=guides, pictures=pictures)
    environment.filters["thousands"] = "{:,}".format
    return environment


def _render(template: str, **values: Any) -> str:
    return _environment().get_template(f"{template}.html").render(values) + "\n"


def render_report(report: Report, changes: Sequence[Change] = ()) -> str:
    """`changes` are those since a baseline."""
    return _render("report", report=report, changes=changes)


def render_result(result: Result) -> str:
    """A fragment for Jupyter. Its styles reach nothing outside it."""
    return _render("result", result=result)


def render_diff(record: Mapping[str, Any]) -> str:
    return _render("diff", diff=Diff.from_json(record))


def render_history(record: Mapping[str, Any]) -> str:
    return _render("history", history=History.from_json(record))


def render_scoreboard(record: Mapping[str, Any]) -> str:
    return _render("scoreboard", board=record, finding=lambda fields: Finding(**fields))


def render_pages(pages: Sequence[Page]) -> str:
    """Explanations in one file, with an index if there are several."""
    return _render("explain", pages=pages, index=pages if len(pages) > 1 else [], link="#{}".format, around=[])


def render_site(pages: Sequence[Page]) -> dict[str, str]:
    """Each file's name and text."""
    link = "{}.html".format
    site = {link(page.name): _render("explain", pages=[page], index=[], link=link, around=pages) for page in pages}
    return site | {link("index"): _render("explain", pages=[], index=pages, link=link, around=[])}
