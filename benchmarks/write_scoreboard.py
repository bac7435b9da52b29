"""Writes docs/scoreboard.md. Empty the reports folder first to check the libraries again."""

import argparse

from library_reports import LIBRARIES, ROOT, add_arguments, report

from metriccheck.files import write_text
from metriccheck.libraries.scoreboard import scoreboard
from metriccheck.views.scoreboard_markdown import render_scoreboard

INTRODUCTION = """\
Written by `python benchmarks/write_scoreboard.py`. Each reproducer needs only its library.
[Libraries](libraries.md) says how each is called, and how to make such a page for other libraries or releases."""


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    add_arguments(parser)
    arguments = parser.parse_args()
    board = scoreboard([report(arguments, library) for library in LIBRARIES])
    write_text(ROOT / "docs/scoreboard.md", render_scoreboard(board, INTRODUCTION))


if __name__ == "__main__":
    main()
