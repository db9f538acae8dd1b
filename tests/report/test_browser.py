"""The page, driven in headless Chromium."""

import json
import re
import shutil
from fractions import Fraction

import pytest

import certify
from certify.report.cellmap import BOTTOM, LEFT, SIDE
from tests import plain
from tests.report.reading import AUXILIARY, CERTIFICATES, gallery, proved, with_remarks
from tests.report.test_names import HOSTILE
from tests.samples import GALLERY

CHROMIUM = shutil.which("chromium") or shutil.which("chromium-browser")
pytestmark = [pytest.mark.browser, pytest.mark.skipif(not CHROMIUM, reason="needs Chromium")]

# MathML in the certificate's spelling, so that the tests' own arithmetic can read it.
AS_PYTHON = """(elements) => elements.map(function read(node) {
  const [a, b, c] = [...node.children].map(read);
  const forms = {mfrac: `(${a}/${b})`, msub: a + b, msup: `${a}**${b}`, msubsup: `${a}${b}**${c}`,
                 mn: node.textContent, mi: node.textContent, mo: node.textContent};
  return forms[node.localName] ?? [...node.children].map(read).join(" ");
})"""


@pytest.fixture(scope="module")
def browser():
    api = pytest.importorskip("playwright.sync_api", reason="needs playwright")
    with api.sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=CHROMIUM)


@pytest.fixture
def visit(browser, tmp_path):
    """Open a certificate's page. Any console message, error or request fails the test."""
    page, path, trouble = browser.new_page(), tmp_path / "proof.html", []
    page.on("console", lambda message: trouble.append(message.text))
    page.on("pageerror", lambda error: trouble.append(str(error)))
    page.on("dialog", lambda dialog: (trouble.append(dialog.message), dialog.dismiss()))
    page.on("request", lambda r: r.url == path.as_uri() or trouble.append(r.url))

    def go(certificate):
        certify.explain(certificate, path, signs="exact")
        page.goto(path.as_uri())
        return page

    yield go
    page.close()
    assert trouble == []


def click(page, x, y):
    """At these fractions of the square, from its lower left."""
    svg = page.locator("#map svg")
    scale = svg.bounding_box()["width"] / float(svg.get_attribute("width"))
    svg.click(position={"x": (LEFT + SIDE * x) * scale, "y": (BOTTOM - SIDE * y) * scale})


def values(locator, theta, n):
    point = dict(zip(("N", "u1", "u2", "α"), map(Fraction, (n, *theta)), strict=True))
    results = []
    for text in locator.evaluate_all(AS_PYTHON):
        code = re.sub(r"(?<=[\w)]) +(?=[\w(])", "*", text.replace("−", "-"))
        results.append(eval(re.sub(r"\b[0-9]+", r"F(\g<0>)", code), {"F": Fraction}, point))
    return results


def assert_chosen_cell_is_right(page, data):
    """The point, signs and vector on show, against plain arithmetic on the certificate."""
    number = int(page.locator("#cell h3").inner_text().removeprefix("Cell "))
    theta = re.findall("[0-9]+/[0-9]+", page.locator("#cell p").first.inner_text())
    signs = data["cells"][number]["signs"]
    assert all(s * plain.polynomial_at(data["polynomials"][abs(s) - 1], theta) > 0 for s in signs)
    assert values(page.locator("#cell .signs dd"), theta, 0) == [True] * len(signs)
    stated = plain.stated_steps(data, theta, 1009)
    assert [values(page.locator("#cell .vector dd"), theta, 1009)] == stated[-1]
    return number, theta


def test_the_slider_moves_the_walls_and_a_click_shows_the_cell(visit):
    data, page = gallery("crossing.locality"), visit(GALLERY / "crossing.locality.json")
    seen = set()
    for stop, alpha in (("9", "31/60"), ("49", "7/12"), ("89", "13/20")):
        page.locator("#alpha").fill(stop)
        assert page.locator("#alpha-value").inner_text() == alpha
        for x, y in ((0.1, 0.4), (0.5, 0.95), (0.8, 0.2)):
            click(page, x, y)
            number, theta = assert_chosen_cell_is_right(page, data)
            assert theta[2] == alpha
            assert [12 * Fraction(u) - 3 for u in theta[:2]] == pytest.approx([x, y], abs=0.01)
            seen.add(number)
    assert len(seen) > 6


def test_the_script_draws_what_the_svg_file_shows(visit):
    path = GALLERY / "crossing.locality.json"
    page = visit(path)
    marks = "(root) => [...root.querySelectorAll('.cells text, .level path')]"
    marks += ".map((e) => [e.textContent, e.getBBox().x, e.getBBox().y, e.getBBox().width]).sort()"
    page.locator("#alpha").fill("19")
    scripted = page.locator("#map svg").evaluate(marks)
    svg = certify.explain(path, alpha="8/15", signs="exact").svg()
    page.locator("#map svg").evaluate("(old, svg) => { old.outerHTML = svg; }", svg)
    drawn = page.locator("#map svg").evaluate(marks)
    assert len(drawn) > 10
    assert scripted == [pytest.approx(mark, abs=1) for mark in drawn]


def test_cells_too_thin_to_see_are_listed(visit):
    data, page = gallery("sliver.locality"), visit(GALLERY / "sliver.locality.json")
    assert page.locator("#map .cells text").count() == 4
    assert page.locator("#cells button").count() == 9
    for number in range(9):
        page.locator("#cells button").nth(number).click()
        assert assert_chosen_cell_is_right(page, data) == (number, data["cells"][number]["point"])


def test_nothing_is_claimed_on_a_wall_that_no_float_would_find(visit):
    page = visit(GALLERY / "tangent.locality.json")
    page.locator("#alpha").fill("59")
    click(page, 0.8, 0.2)
    assert page.locator("#cell h3").inner_text() == "On a wall"
    assert "lies in a wall" in page.locator("#map .cells").text_content()
    page.locator("#alpha").press("ArrowRight")
    click(page, 0.8, 0.2)
    assert_chosen_cell_is_right(page, gallery("tangent.locality"))


def test_a_cell_without_a_point(visit):
    data = certify.prove(AUXILIARY).data
    data["cells"][1]["point"] = None
    page = visit(json.dumps(data).encode())
    page.locator("#go").fill("1")
    assert "not known to be non-empty" in page.locator("#cell").inner_text()


def test_the_steps_fold_and_follow_the_chosen_cell(visit):
    data, page = gallery("crossing.locality"), visit(GALLERY / "crossing.locality.json")
    step = next(int(i) for i, name in data["remarks"]["names"].items() if name == "bowl")
    assert page.locator(".step").count() == len(data["steps"])
    assert not page.locator(f"#step-{step}").is_visible()
    page.locator("#step-26 > summary").click()
    page.locator(f"#step-26 > .reason a[href='#step-{step}']").click()
    click(page, 0.5, 0.05)
    theta = assert_chosen_cell_is_right(page, data)[1]
    shown = page.locator(f"#step-{step} > .reason .chosen dd")
    assert [values(shown, theta, 7)] == plain.stated_steps(data, theta, 7)[step]
    page.get_by_text("Fold all", exact=True).click()
    assert page.locator(".step[open]").count() == 0
    page.get_by_text("Unfold all").click()
    assert page.locator("#step-0 .reason").is_visible()


def test_a_refutation_has_its_two_graphs_side_by_side(visit):
    pair = gallery("estar-truncated.refutation")["pair"]
    page = visit(GALLERY / "estar-truncated.refutation.json")
    graphs = [page.get_by_label(f"The quotient graph at θ{side}") for side in "⁻⁺"]
    left, right = (graph.bounding_box() for graph in graphs)
    assert left["y"] == right["y"]
    assert left["x"] + left["width"] <= right["x"]
    for graph, witness in zip(graphs, (pair["minus"], pair["plus"]), strict=True):
        n, (u1, u2, alpha) = int(witness["n"]), map(Fraction, witness["theta"])
        degrees = [
            2 * n * alpha,
            1,
            1,
            1,
            1,
            *(n * (1 + s * u) for u in (u1, u2) for s in (1, 1, -1)),
        ]
        shown = [int(text) for text in graph.locator("text").all_text_contents() if text.isdigit()]
        assert sorted(shown) == sorted(degrees)
    assert page.get_by_label("as N grows").count() == 3
    solid = page.locator("#map .overlay circle:not([fill=none])")
    assert solid.count() == 2
    page.locator("#alpha").fill("0")
    assert solid.count() == 0


@pytest.mark.parametrize("path", CERTIFICATES, ids=lambda path: path.name)
def test_every_page_of_the_gallery_works_on_a_phone(visit, path):
    page = visit(path)
    page.set_viewport_size({"width": 400, "height": 800})
    before = page.locator("#map .level path").first.get_attribute("d")
    page.locator("#alpha").fill("3")
    assert page.locator("#map .level path").first.get_attribute("d") != before
    assert page.evaluate("document.documentElement.scrollWidth") <= 400


def test_names_run_no_code(visit):
    names = dict(zip("234567", HOSTILE, strict=False))
    page = visit(with_remarks("estar-truncated.locality", {"names": names}))
    assert page.locator("img").count() == 0
    assert page.locator("script").count() == 2


def test_a_large_page_reaches_every_cell(visit):
    certificate = proved("stairs-40")
    data, page = json.loads(certificate), visit(certificate)
    assert page.locator("#cells button").count() == 101
    page.get_by_text("later").click()
    page.locator("#cells [data-cell='150']").click()
    assert assert_chosen_cell_is_right(page, data)[0] == 150
    last = len(data["cells"]) - 1
    page.locator("#go").fill(str(last))
    assert assert_chosen_cell_is_right(page, data)[0] == last


def test_dense_256x6_is_small_and_gives_whole_layers_on_request(visit, tmp_path):
    certificate = proved("dense-256x6")
    data, page = json.loads(certificate), visit(certificate)
    assert (tmp_path / "proof.html").stat().st_size < 5_000_000
    page.locator("#alpha").fill("20")
    click(page, 0.3, 0.7)
    number, _ = assert_chosen_cell_is_right(page, data)
    page.locator("#step-8 > summary").click()
    shown = page.locator("#step-8 > .reason .chosen dd").nth(1).text_content()
    cases = data["steps"][8]["W1+"]
    units = next(case[1:] for case in cases if number in plain.cell_numbers(case[0]))
    assert shown == f"[{', '.join(units)}]"
