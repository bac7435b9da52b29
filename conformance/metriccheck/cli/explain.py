"""metriccheck explain"""

import atexit
import gc
from pathlib import Path
from typing import Annotated

import typer

from . import options
lazy from .. import catalogue
lazy from ..files import write_text
lazy from ..outputs import require_own_pages, require_safe
lazy from ..teaching import every_page, explain
lazy from ..teaching.choosing import guide_named, guides
lazy from ..views import explain as view
lazy from ..views.html import render_pages, render_site


def command(
    name: Annotated[
        str | None, typer.Argument(help="A metric, a family, forest, or file.py:formula. With none, a guide by task.")
    ] = None,
    html: Annotated[
        str | None,
        typer.Option(metavar="FOLDER|FILE.html", help="Write a linked site of every page, or all in one file."),
    ] = None,
    verbose: Annotated[
        bool, typer.Option("--verbose", "-v", help="Also list the common mistakes, or every title.")
    ] = False,
) -> None:
    """Learn a metric: its formula, its laws, false claims about it, and how libraries differ."""
    if not html:
        # The wait is nearly all imports, which leave no garbage worth collecting, then or at exit.
        gc.disable()
        atexit.register(gc.freeze)

    if name and ":" in name:
        (name,) = options.selected([name])
    guide = guide_named(name) if name and not catalogue.named(name) else None
    page = explain(name) if name and not guide else None
    if not html:
        if page:
            print(view.page_text(page, verbose))
        elif verbose:
            print(view.index_text([one for one in every_page() if not guide or one.family == guide.title]))
        else:
            print(view.guide_text([guide] if guide else guides()))
        return

    if html == "-" or html.lower().endswith((".html", ".htm")):
        require_safe({"--html": html})
        write_text(html, render_pages([page] if page else every_page()))
        return
    site = {Path(html, file): text for file, text in render_site(every_page()).items()}
    require_own_pages(site)
    for path, text in site.items():
        write_text(path, text)
    print(f"Open {Path(html, f'{page.name}.html' if page else 'index.html')}")
