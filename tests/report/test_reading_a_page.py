"""Finding one's way on a page: links, keys, the field, a phone and dark mode, in Chromium."""

import re

import pytest

from tests.report.browsing import click
from tests.report.reading import proved
from tests.samples import GALLERY

pytestmark = pytest.mark.browser
CROSSING = GALLERY / "crossing.locality.json"
MAJORITY = GALLERY / "some-majority.equivalence.json"


def is_on_screen(page, selector):
    box = page.locator(selector).first.bounding_box()
    return -1 <= box["y"] <= page.viewport_size["height"] - box["height"] + 1


@pytest.mark.parametrize("width", [1280, 390])
def test_the_first_screen_has_the_formula_and_a_link_to_the_rest(visit, width):
    page = visit(CROSSING, width, 720)
    assert "Q=◇(rising+falling+bowl+dome)" in page.locator("h2 + p").first.text_content()
    assert is_on_screen(page, "h2 + p")
    page.get_by_role("link", name="the definitions", exact=True).click()
    assert is_on_screen(page, "#definitions + p + dl dd")


@pytest.mark.parametrize(
    ("path", "links"),
    [
        (CROSSING, ["#step-27 > .reason a", "#step-26 > .reason a >> nth=-1"]),
        (MAJORITY, ["dd a[href='#lemma-8']", "#lemma-8 + dd a[href='#lemma-2']"]),
    ],
    ids=["steps", "lemmas"],
)
def test_back_returns_from_each_link(visit, path, links):
    page, places = visit(path, height=400), []
    for selector in links:
        link = page.locator(selector).first
        link.evaluate("(link) => link.scrollIntoView({ block: 'center' })")
        places.append((link, link.bounding_box()["y"]))
        link.click()
        assert is_on_screen(page, ":target > summary, dt:target")
        assert abs(link.bounding_box()["y"] - places[-1][1]) > 20
    for link, place in reversed(places):
        page.go_back()
        page.evaluate("new Promise((done) => requestAnimationFrame(() => setTimeout(done)))")
        assert link.bounding_box()["y"] == pytest.approx(place, abs=2)


def test_on_a_phone_a_tap_shows_its_cell_beside_the_map(visit):
    page = visit(CROSSING, 390, 720)
    click(page, 0.4, 0.9)
    for part in ("#cell h3", "#cell .vector", "#map .selection circle"):
        assert is_on_screen(page, part), part


def test_go_to_waits_for_the_whole_number_and_takes_its_error_back(visit):
    page = visit(CROSSING)
    field, before = page.locator("#go"), page.locator("#map").inner_text()
    for digit in "50":
        field.press(digit)
        assert page.locator("#map").inner_text() == before
    field.press("0")
    assert page.locator("#cell h3").inner_text() == "No such cell"
    assert page.locator("#alpha-value").inner_text() == "7/12"
    for _ in "500":
        field.press("Backspace")
    assert page.locator("#map").inner_text() == before
    field.press_sequentially("50\n")
    assert page.locator("#cell h3").inner_text() == "Cell 50"
    field.press("ArrowUp")
    assert page.locator("#cell h3").inner_text() == "Cell 51"


def test_an_equivalences_lemmas_are_folded_and_each_can_be_linked_to(visit):
    page = visit(MAJORITY)
    assert page.locator("dt[id^=step-]:visible").count() == 3
    assert page.locator("dt[id^=lemma-]").count() == 11
    assert page.locator("dt[id^=lemma-]:visible").count() == 0
    assert page.locator("mi", has_text=re.compile("^g$")).count() == 0
    address = page.url
    page.goto(address.replace("proof.html", "proof.html?again") + "#lemma-4")
    assert is_on_screen(page, "#lemma-4")


def test_a_layers_letters_and_a_pairs_colours_have_a_key(visit):
    page = visit(proved("dense-6x2"))
    key = page.locator("dd", has_text="a layer has matrices")
    assert key.locator("mi").all_text_contents() == ["A", "B", "C", "c"]
    picture = visit(GALLERY / "rings.indistinguishable.json").get_by_label("The graph G")
    colours = """(discs) => [...new Set(discs.map((disc) => disc.getAttribute("fill")))].sort()"""
    nodes, keys = (picture.locator(f"circle[r='{r}'][opacity]") for r in (13, 6))
    assert nodes.evaluate_all(colours) == keys.evaluate_all(colours)
    assert picture.locator("text", has_text="class").count() == keys.count() == 3


def test_the_other_classes_are_a_link_away(visit):
    page = visit(proved("fan-5"))
    page.locator("dt:text-is('other classes') + dd a").click()
    assert is_on_screen(page, ".step:target > summary")


# At each stop of the slider: the labels whose letters a line of their picture runs through.
CROSSED = """() => data.stops.flatMap((alpha) => {
  setAlpha(rational(alpha));
  return [...document.querySelectorAll("#map .overlay text")].filter((text) => {
    const { x, y, width, height } = text.getBBox();
    return [...text.ownerSVGElement.querySelectorAll("path")].some((line) => {
      for (let across = x; across <= x + width; across += 1.5) {
        for (const down of [0.25, 0.5, 0.75]) {
          if (line.isPointInStroke(new DOMPoint(across, y + height * down))) return true;
        }
      }
    });
  }).map((text) => [alpha, text.textContent]);
})"""


@pytest.mark.parametrize(
    "name",
    ["estar-clamped.refutation", "late.refutation", "estar.separation", "small-cell.separation"],
)
def test_no_line_runs_through_a_label_at_any_alpha(visit, name):
    assert visit(GALLERY / f"{name}.json").evaluate(CROSSED) == []


# The numbers at whose letters the topmost of all lines and fills is a line.
COVERED = """() => [...document.querySelectorAll("#map .numbers text")].filter((text) => {
  const { x, y, width, height } = text.getBoundingClientRect();
  for (let across = x; across <= x + width; across += 1.5) {
    for (const down of [0.25, 0.5, 0.75]) {
      const marks = document.elementsFromPoint(across, y + height * down);
      if (marks.find((mark) => mark.localName === "path").hasAttribute("stroke")) return true;
    }
  }
}).map((text) => text.textContent)"""


def test_no_line_shows_through_a_cells_number(visit):
    page = visit(GALLERY / "crossing.locality.json")
    for stop in ("9", "49", "70"):
        page.locator("#alpha").fill(stop)
        assert page.locator("#map .numbers text").count() > 5
        assert page.evaluate(COVERED) == []


def luminance(colour):
    parts = (int(x) / 255 for x in re.findall("[0-9]+", colour))
    linear = (x / 12.92 if x < 0.04045 else ((x + 0.055) / 1.055) ** 2.4 for x in parts)
    return sum(w * x for w, x in zip((0.2126, 0.7152, 0.0722), linear, strict=True))


@pytest.mark.parametrize("scheme", ["dark", "light"])
def test_links_have_contrast(visit, scheme):
    page = visit(CROSSING)
    page.emulate_media(color_scheme=scheme)
    link = page.locator("#step-27 > summary a")
    faded = """(link) => [...document.querySelectorAll("*")]
      .some((around) => around.contains(link) && getComputedStyle(around).opacity < 1)"""
    assert not link.evaluate(faded)
    ink = link.evaluate("(link) => getComputedStyle(link).color")
    paper = page.evaluate("getComputedStyle(document.body).backgroundColor")
    darker, lighter = sorted(map(luminance, (ink, paper)))
    assert (lighter + 0.05) / (darker + 0.05) >= 4.5
