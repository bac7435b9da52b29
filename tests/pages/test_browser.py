"""The pages as Chromium lays them out, wide and narrow."""

import json
import os
import re
import shutil
import subprocess
from html import escape, unescape

import pytest

from metriccheck.teaching import explain
from metriccheck.views import html
from metriccheck.views.html.score import render_score
from pages import samples

pytestmark = pytest.mark.browser
FLAGS = """--headless --disable-gpu --disable-quic --no-first-run --disable-background-networking
--disable-component-update --disable-sync"""
PAGES = samples.PAGES | {"explain": lambda: html.render_pages([explain(name) for name in ("mcc", "r2", "forest")])}
PAGES["score"] = lambda: render_score(samples.scored())
WIDTHS = (360, 1200)
MEASURE = """<output></output><script>
onload = () => {
  const seen = {};
  for (const frame of document.querySelectorAll("iframe")) {
    const page = frame.contentDocument, root = page.documentElement;
    page.querySelectorAll("details").forEach(details => details.open = true);
    seen[frame.name] = {
      overflow: root.scrollWidth - root.clientWidth,
      images: [...page.images].map(image => image.naturalWidth > 0),
      fetched: frame.contentWindow.performance.getEntriesByType("resource").length,
      leaked: page.querySelectorAll("#leak").length,
      styled: frame.contentWindow.getComputedStyle(page.querySelector(".mc")).fontSize,
      text: page.body.innerText,
    };
  }
  document.querySelector("output").textContent = JSON.stringify(seen);
};
</script>"""


@pytest.fixture(scope="module")
def seen(tmp_path_factory):
    browser = shutil.which("chromium") or shutil.which("chromium-browser") or shutil.which("google-chrome")
    assert browser, "These tests need Chromium on PATH."
    folder = tmp_path_factory.mktemp("browser")
    pages = {name: escape(render()) for name, render in PAGES.items()}
    frames = [
        f'<iframe name="{n}-{w}" width={w} srcdoc="{page}"></iframe>' for n, page in pages.items() for w in WIDTHS
    ]
    (file := folder / "frames.html").write_text('<meta charset="utf-8">' + "".join(frames) + MEASURE, encoding="utf-8")
    flags = [*FLAGS.split(), f"--user-data-dir={folder / 'profile'}", *["--no-sandbox"] * (os.geteuid() == 0)]
    dom = subprocess.run([browser, *flags, "--dump-dom", file.as_uri()], capture_output=True, timeout=120, check=True)
    return json.loads(unescape(re.search("<output>(.*?)</output>", dom.stdout.decode(), re.DOTALL)[1]))


@pytest.mark.parametrize("width", WIDTHS)
@pytest.mark.parametrize("name", PAGES)
def test_a_page_fits_its_window_and_needs_nothing(seen, name, width):
    page = seen[f"{name}-{width}"]
    assert (page["overflow"], page["fetched"], page["leaked"], page["styled"]) == (0, 0, 0, "15px")
    assert page["images"] == [True] * {"report": 1, "result": 1, "scoreboard": 1, "explain": 4, "score": 5}.get(name, 0)
    assert ("Worked example" if name == "explain" else samples.MARKUP) in page["text"]
