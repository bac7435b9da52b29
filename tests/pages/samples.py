"""Records whose every free text is markup, as a target's names and messages may be."""

import json
import tempfile

from metriccheck.changes.record import Change, Diff, History, Row
from metriccheck.libraries.scoreboard import scoreboard
from metriccheck.report import Finding, Report, Result
from metriccheck.scoring import Claim, score
from metriccheck.tables import Request, read_table
from metriccheck.views import html

MARKUP = "\"'><b id=leak>]]></pre></title>{{7*7}}&amp;"
TEXT = MARKUP + "\x00\x1b[2J\udc80" + "W" * 120


def report():
    def finding(kind, trigger):
        texts = dict.fromkeys(("summary", "cause", "fix", "got", "call", "snippet"), TEXT)
        return Finding(f"r2/{TEXT}", kind, trigger, **texts)

    unstable = finding("unstable", "offset")
    unstable.curve = {"axis": "offset", "points": [[1, 16, 15], [1e4, 8, 11], [1e8, 0, 7]]}
    results = [
        Result(TEXT, "mae", "mae", cases=5, triggers={"ordinary": 3, "ties": 2}),
        Result(TEXT, "r2", TEXT, [unstable, finding("fragile", "dtype")], 9, left_out=[TEXT]),
        Result(TEXT, "mse", TEXT, [finding("error", "ordinary")], conventions={"undefined": {"constant": TEXT}}),
    ]
    return Report(TEXT, results, versions={TEXT: TEXT}, skipped={TEXT: TEXT})


def diff():
    change = Change("r2", TEXT, "regressed", "offset", TEXT, call=TEXT, old=0.5, new=TEXT, exact=0.5, cases=3)
    return Diff(TEXT, "2.0", [change], cases=100, compared=[TEXT], old_versions={TEXT: TEXT})


def history():
    row = Row("r2", TEXT, "r2/offset", "offset", TEXT, [None, "wrong", "wrong", ""], TEXT, TEXT, 0.5)
    return History(TEXT, ["0.9", "1.0", "1.1", "2.0"], [row], [diff()], skipped={"0.1": TEXT})


def scored():
    name, formula = MARKUP + "\x1b[2J" + "W" * 120, r"$\nope$ 猫"
    rows = [
        {"y": (name, formula)[i % 2], "fold": name * (i % 3 + 1), name: i / 12, formula: i % 5 / 5} for i in range(12)
    ]
    with tempfile.NamedTemporaryFile("w") as file:
        print(*map(json.dumps, rows), sep="\n", file=file, flush=True)
        table = read_table(file.name, Request("y", f"{name},{formula}", by="fold", each=True))
    return score(table, claims=[Claim(TEXT, TEXT, TEXT, place=TEXT)], threshold=0.5, resamples=5)


PAGES = {
    "report": lambda: html.render_report(report()),
    "result": lambda: html.render_result(report().results[1]),
    "diff": lambda: html.render_diff(diff().to_json()),
    "history": lambda: html.render_history(history().to_json()),
    "scoreboard": lambda: html.render_scoreboard(scoreboard([report()]).to_json()),
}
