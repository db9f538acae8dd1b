"""Where things stand on the page, on a desktop, on a phone and on paper, in headless Chromium."""

import json
import re

import pytest

import certify
from tests.report.browsing import assert_prints_the_whole_proof, printed_pages
from tests.report.reading import CERTIFICATES, gallery, proved
from tests.samples import GALLERY

pytestmark = pytest.mark.browser
CROSSING = GALLERY / "crossing.locality.json"

SMALLEST_LABEL = """Math.min(...[...document.querySelectorAll("svg text")].map((text) =>
  text.getAttribute("font-size") * text.getScreenCTM().a))"""
# What reaches past the screen's edge, or past the row, table cell or picture that holds it.
CUT_OFF = """[...document.querySelectorAll("math, td, svg, svg text, output")].filter((part) => {
  const own = part.getBoundingClientRect();
  const room = part.parentElement.closest("svg, dd, td, summary, body").getBoundingClientRect();
  const cut = own.right > Math.min(room.right, innerWidth) + 1 || own.left < room.left - 1;
  const overflows = part.localName === "output" && part.scrollWidth > part.clientWidth;
  return own.width > 0 && (cut || overflows);
}).map((part) => part.textContent.slice(0, 60))"""
NARROWEST_ROW = (
    """Math.min(...[...document.querySelectorAll(".reason dd")].map((dd) => dd.clientWidth))"""
)


def assert_fits_a_phone(page):
    page.evaluate("document.querySelectorAll('details').forEach((each) => { each.open = true; })")
    assert page.evaluate("document.documentElement.scrollWidth") <= 390
    assert page.evaluate(CUT_OFF) == []
    assert page.evaluate(SMALLEST_LABEL) >= 11
    assert page.evaluate(NARROWEST_ROW) >= 220


@pytest.mark.parametrize("path", CERTIFICATES, ids=lambda path: path.name)
def test_every_page_of_the_gallery_works_on_a_phone(visit, path):
    page = visit(path, width=390)
    assert_fits_a_phone(page)
    if page.locator("#map").count():
        before = page.locator("#map .square").inner_html()
        page.locator("#alpha").fill("3")
        assert page.locator("#map .square").inner_html() != before


def test_long_numbers_and_deep_steps_fit_a_phone(visit):
    assert_fits_a_phone(visit(proved("chain-12"), width=390))
    assert_fits_a_phone(visit(certify.refute("-agg(agg(agg(agg(agg(P)))))/7919"), width=390))


def test_the_map_is_on_the_first_screen_and_definitions_come_before_their_use(visit):
    page = visit(CROSSING, height=720)
    square = page.locator("#map .square").bounding_box()
    assert square["y"] + square["height"] <= 720
    rows = page.locator(".certify > dl").first
    defined = set()
    for label, formula in zip(rows.locator("dt").all(), rows.locator("dd").all(), strict=True):
        assert set(formula.locator(".name").all_text_contents()) <= defined
        defined.add(label.text_content())
    assert len(defined) > 10


def test_a_tiny_box_is_ringed_and_shown_enlarged(visit):
    page = visit(GALLERY / "small-cell.separation.json")
    assert page.locator("#map .square .overlay circle").bounding_box()["width"] > 20
    enlarged = page.locator("#map .enlarged .overlay")
    assert enlarged.locator("path").bounding_box()["width"] > 100
    assert {"accepts", "rejects"} <= set(enlarged.locator("text").all_text_contents())
    assert page.evaluate(CUT_OFF) == []
    page.locator("#alpha").fill("0")
    assert "outside the box" in enlarged.text_content()


def test_a_refutations_map_has_a_heading_and_a_caption_of_its_own(visit):
    page = visit(GALLERY / "estar-truncated.refutation.json")
    assert page.locator("h2:has(+ #map)").inner_text() == "Where the witnesses lie"
    assert not re.search("sign|vector", page.locator("#map figcaption").inner_text(), re.IGNORECASE)


def test_a_separation_names_its_class_of_graphs(visit):
    path = GALLERY / "estar.separation.json"
    graphs = "finite simple undirected graphs with 1 Boolean feature"
    assert graphs in visit(path).locator("article").inner_text()
    assert graphs in " ".join(certify.explain(path, signs="exact").latex().split())


def test_the_printed_page_holds_the_whole_proof_and_the_screen_is_as_it_was(visit):
    page = visit(CROSSING)
    before = page.locator(".steps").inner_html().split()
    assert_prints_the_whole_proof(page.pdf(format="A4"), gallery("crossing.locality"))
    assert "".join(page.locator(".steps").inner_html().split()) == "".join(before)


def test_without_scripts_too_every_step_is_printed(browser, tmp_path):
    certify.explain(CROSSING, tmp_path / "proof.html", signs="exact")
    page = browser.new_page(java_script_enabled=False)
    page.goto((tmp_path / "proof.html").as_uri())
    text = " ".join(line for lines in printed_pages(page.pdf(format="A4")) for line in lines)
    page.close()
    assert sorted(map(int, re.findall(r"step ([0-9]+) ·", text))) == list(range(28))


def test_a_printed_summary_says_what_it_leaves_out(visit):
    certificate = proved("stairs-20")
    first, *_ = pages = printed_pages(visit(certificate).pdf(format="A4"))
    assert "This is a summary" in " ".join(first)
    left_out = f"and {len(json.loads(certificate)['cells']) - 4} more cells"
    assert any(left_out in line for lines in pages for line in lines)


@pytest.mark.parametrize("paper", ["A4", "Letter", "A5"])
def test_no_printed_table_is_split(visit, paper):
    pdf = visit(GALLERY / "estar-truncated.refutation.json").pdf(format=paper)
    counts = []
    for lines in printed_pages(pdf):
        text = " ".join(lines)
        counts.append(text.count(" verdicts") - text.count("the verdicts"))
        rows = len(re.findall(r"[0-9] (?:agree|differ)", text))
        assert rows == 5 * counts[-1]
    assert sum(counts) == 3
