import re
from html.parser import HTMLParser
from xml.etree import ElementTree

import pytest

from metriccheck import catalogue
from metriccheck.teaching import explain
from metriccheck.views import html
from metriccheck.views.junit import render_junit
from pages import samples


class Parsed(HTMLParser):
    def __init__(self, page):
        super().__init__()
        self.tags, self.text = [], ""
        self.feed(page.encode().decode())

    def handle_starttag(self, tag, attributes):
        self.tags.append((tag, dict(attributes)))

    def handle_data(self, data):
        self.text += data

    def values(self, name):
        return [attributes[name] for _, attributes in self.tags if name in attributes]


@pytest.mark.parametrize("name", samples.PAGES)
def test_a_page_stands_alone_and_keeps_text_as_text(name):
    page = Parsed(samples.PAGES[name]())
    assert samples.MARKUP in page.text and "leak" not in page.values("id")
    assert not re.search(r"[\x00\x1b]|@import|url\(", page.text)
    assert not {"script", "link", "iframe"} & {tag for tag, _ in page.tags}
    assert all(source.startswith("data:") for source in page.values("src"))
    assert set(page.values("href")) <= {f"#{target}" for target in page.values("id")}


def test_the_worst_verdicts_come_first_and_a_curve_is_plotted():
    page = Parsed(html.render_report(samples.report()))
    assert [name for name in page.values("class") if name.startswith("badge")][3:6] == [
        "badge error",
        "badge unstable",
        "badge conforms",
    ]
    assert page.values("alt") == ["A plot of correct digits against offset added to every value"]


def test_a_fragment_styles_only_itself():
    style = re.search("<style>(.*)</style>", samples.PAGES["result"](), re.DOTALL)[1]
    selectors = [part.strip() for rule in re.findall(r"([^{}]+)\{", style) for part in rule.split(",")]
    assert all(selector.startswith((".mc", "@media")) for selector in selectors)


def test_a_history_says_when_a_finding_began_and_ended():
    assert "from 1.0, gone in 2.0" in samples.PAGES["history"]()


def test_an_explanation_has_its_formula_and_plots():
    page = Parsed(html.render_pages([explain("mape")]))
    assert page.values("aria-label") == ["mean(|y - p| / |y|)"]
    assert len(page.values("d")[0]) > 1000 and len(page.values("src")) == 2


@pytest.mark.slow
def test_every_link_of_the_site_leads_to_a_page(cli, tmp_path):
    assert cli("explain", "--html", "site").returncode == 0
    pages = {file.name: Parsed(file.read_text(encoding="utf-8")) for file in (tmp_path / "site").iterdir()}
    assert len(pages) == len(catalogue.METRICS) + 2
    assert {link for page in pages.values() for link in page.values("href")} == pages.keys()
    assert all(page.values("d") for name, page in pages.items() if name != "index.html")
    plotted = [name for name, metric in catalogue.METRICS.items() if metric.family.name in ("labels", "scores")]
    assert all(pages[f"{name}.html"].values("src") for name in plotted)


@pytest.mark.parametrize(("fail_on", "failures"), [("error", 0), ("unstable", 1), ("fragile", 2)])
def test_junit_fails_where_the_command_does(fail_on, failures):
    root = ElementTree.fromstring(render_junit(samples.report(), fail_on).encode())
    counts = {name: int(root.get(name)) for name in ("tests", "failures", "errors", "skipped")}
    assert counts == {"tests": 7, "failures": failures, "errors": 1, "skipped": 1}
    assert len(root.findall(".//failure")) == failures
    assert samples.MARKUP in root.find(".//error").text and samples.MARKUP in root.find(".//error").get("message")


@pytest.mark.slow
def test_check_writes_both_for_a_function_and_its_data(cli, tmp_path):
    (tmp_path / "mine.py").write_text("def mae(y_true, y_pred):\n    return abs((y_true - y_pred).mean())\n")
    (tmp_path / "data.csv").write_text("y;y_pred\n1,5;2\n3;2,25\n")
    assert cli("check", "mine.py", "--data", "data.csv", "--html", "r.html", "--junit", "r.xml").returncode == 1
    assert "absolute value is taken after" in (tmp_path / "r.html").read_text(encoding="utf-8")
    assert ElementTree.parse(tmp_path / "r.xml").find(".//failure").get("type") == "wrong"
