"""The page's map, panel and steps, driven in headless Chromium."""

import json
from fractions import Fraction

import pytest

import certify
from tests import plain
from tests.report.browsing import assert_chosen_cell_is_right, click, values
from tests.report.names import HOSTILE
from tests.report.reading import AUXILIARY, gallery, proved, with_remarks
from tests.samples import GALLERY

pytestmark = pytest.mark.browser
CROSSING = GALLERY / "crossing.locality.json"


def test_the_slider_moves_the_walls_and_a_click_shows_the_cell(visit):
    data, page = gallery("crossing.locality"), visit(CROSSING)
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


def test_the_script_draws_what_python_draws(visit):
    page = visit(CROSSING)
    page.locator("#alpha").fill("19")
    marks = """(root) => [...root.querySelectorAll('.numbers text, .level > *')].map((mark) => {
      const { x, y, width, height } = mark.getBBox();
      return [mark.textContent.replaceAll("\\u00a0", " "), x, y, width, height];
    }).sort((a, b) => a[0].localeCompare(b[0]))"""
    scripted = page.locator("#map").evaluate(marks)
    html = certify.explain(CROSSING, alpha="8/15", signs="exact").html()
    still = html[html.index('<figure id="map"') : html.index("</figure>")]
    page.locator("#map").evaluate("(old, still) => { old.outerHTML = still; }", still)
    drawn = page.locator("#map").evaluate(marks)
    assert len(drawn) > 10
    assert scripted == [pytest.approx(mark, abs=1) for mark in drawn]


def test_cells_too_thin_to_see_are_listed(visit):
    data, page = gallery("sliver.locality"), visit(GALLERY / "sliver.locality.json")
    assert page.locator("#map .numbers text").count() == 4
    assert page.locator("#cells button").count() == 9
    for number in range(9):
        page.locator("#cells button").nth(number).click()
        assert assert_chosen_cell_is_right(page, data) == (number, data["cells"][number]["point"])


def test_nothing_is_claimed_on_a_wall_that_no_float_would_find(visit):
    page = visit(GALLERY / "tangent.locality.json")
    page.locator("#alpha").fill("59")
    click(page, 0.8, 0.2)
    assert page.locator("#cell h3").inner_text() == "On a wall"
    assert "lies in a wall" in page.locator("#map .numbers").text_content()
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
    data, page = gallery("crossing.locality"), visit(CROSSING)
    step = next(int(i) for i, name in data["remarks"]["names"].items() if name == "bowl")
    assert page.locator(".step").count() == len(data["steps"])
    assert not page.locator(f"#step-{step}").is_visible()
    page.locator("#step-26 > summary b").click()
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
    page = visit(GALLERY / "estar-truncated.refutation.json")
    graphs = [page.get_by_label(f"The graph at θ{side}") for side in "⁻⁺"]
    left, right = (graph.bounding_box() for graph in graphs)
    assert left["y"] == right["y"]
    assert left["x"] + left["width"] <= right["x"]
    for graph, verdict in zip(graphs, ("rejects", "accepts"), strict=True):
        assert f"on O, E⋆ {verdict}" in graph.locator("text").all_text_contents()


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
    page.locator("#step-8 > summary b").click()
    shown = page.locator("#step-8 > .reason .chosen dd").nth(1).text_content()
    cases = data["steps"][8]["W1+"]
    units = next(case[1:] for case in cases if number in plain.cell_numbers(case[0]))
    assert shown == f"[{', '.join(units)}]"


def test_the_panel_shows_all_of_a_cell_without_scrolling(visit):
    data, page = gallery("crossing.locality"), visit(CROSSING)
    longest = max(range(len(data["cells"])), key=lambda k: len(data["cells"][k]["signs"]))
    for number in (longest, 0):
        page.locator("#go").fill(str(number))
        assert assert_chosen_cell_is_right(page, data)[0] == number
        hidden = "(panel) => [panel.scrollHeight - panel.clientHeight, panel.scrollTop]"
        assert page.locator("#cell").evaluate(hidden) == [0, 0]
        expect_on_screen(page, "#cell h3", "#cell .vector dd >> nth=0")


def expect_on_screen(page, *selectors):
    for selector in selectors:
        box = page.locator(selector).bounding_box()
        assert 0 <= box["y"] <= page.viewport_size["height"] - box["height"], selector


def test_go_to_refuses_a_cell_that_is_not_there_and_follows_the_map(visit):
    data, page = gallery("crossing.locality"), visit(CROSSING)
    for typed in ("500", "-1", "1.5"):
        page.locator("#go").fill("")
        page.locator("#go").press_sequentially(typed)
        assert page.locator("#cell").inner_text().split() == [
            "No",
            "such",
            "cell",
            "The",
            "cells",
            "are",
            "0",
            "to",
            "101.",
        ]
        assert page.locator("#cells [aria-pressed=true], #map .selection circle").count() == 0
    click(page, 0.5, 0.5)
    assert page.locator("#go").input_value() == str(assert_chosen_cell_is_right(page, data)[0])


def test_the_panel_follows_the_marked_point_as_alpha_moves(visit):
    data, page = gallery("crossing.locality"), visit(CROSSING)
    click(page, 0.3, 0.6)
    first, (*us, _) = assert_chosen_cell_is_right(page, data)
    page.locator("#alpha").fill("5")
    number, theta = assert_chosen_cell_is_right(page, data)
    assert number != first
    assert theta == [*us, page.locator("#alpha-value").inner_text()]
    assert page.locator("#go").input_value() == str(number)
    assert page.locator("#cells [aria-pressed=true]").inner_text() == str(number)


def test_a_thin_cell_keeps_its_marker_as_alpha_moves(visit):
    data, page = gallery("sliver.locality"), visit(GALLERY / "sliver.locality.json")
    drawn = page.locator("#map .numbers text").all_text_contents()
    thin = next(k for k in range(9) if str(k) not in drawn)
    page.locator("#go").fill(str(thin))
    page.locator("#alpha").fill("5")
    assert assert_chosen_cell_is_right(page, data)[0] == thin
    assert page.locator("#map .selection circle").is_visible()


def test_the_panel_leaves_a_wall_with_the_map(visit):
    page = visit(GALLERY / "tangent.locality.json")
    page.locator("#alpha").fill("59")
    click(page, 0.8, 0.2)
    assert page.locator("#cell h3").inner_text() == "On a wall"
    page.locator("#alpha").press("ArrowRight")
    assert_chosen_cell_is_right(page, gallery("tangent.locality"))


@pytest.mark.parametrize("name", ["crossing.locality", "estar.separation"])
def test_slider_and_map_agree_after_back(visit, tmp_path, name):
    page = visit(GALLERY / f"{name}.json")
    page.locator("#alpha").fill("5")
    (tmp_path / "other.html").write_text("<!doctype html><link rel=icon href=data:,>")
    page.goto((tmp_path / "other.html").as_uri())
    page.go_back()
    stop = page.evaluate("data.stops[document.getElementById('alpha').value]")
    assert page.locator("#alpha-value").inner_text() == stop
    assert f"α = {stop}" in " ".join(page.locator("#map .square").text_content().split())


def test_a_link_to_a_step_unfolds_it_and_each_step_has_one(visit):
    page = visit(CROSSING)
    assert not page.locator("#step-18").is_visible()
    page.evaluate("location.hash = '#step-18'")
    page.locator("#step-18 > .reason").wait_for()
    expect_on_screen(page, "#step-18 > summary")
    own = "(steps) => steps.every((step) => step.querySelector('summary a').hash === '#' + step.id)"
    assert page.locator(".step").evaluate_all(own)
    page.locator("#step-27 > summary a").click()
    assert page.url.endswith("#step-27")
    assert page.locator("#step-27 > .reason").is_visible()


def test_the_chosen_cells_vector_is_right_under_its_step(visit):
    page = visit(CROSSING)
    click(page, 0.5, 0.5)
    heading = page.locator("#step-27 > summary").bounding_box()
    vector = page.locator("#step-27 > .reason .chosen").bounding_box()
    assert 0 <= vector["y"] - heading["y"] < 60


def test_the_list_scrolls_to_the_chosen_cell_and_is_one_tab_stop(visit):
    data, page = gallery("crossing.locality"), visit(CROSSING)
    page.locator("#go").fill("99")
    frame = page.locator("#cells").bounding_box()
    button = page.locator("#cells [aria-pressed=true]").bounding_box()
    assert frame["y"] <= button["y"] <= frame["y"] + frame["height"] - button["height"]
    page.keyboard.press("Tab")
    page.keyboard.press("ArrowRight")
    assert assert_chosen_cell_is_right(page, data)[0] == 100
    assert page.locator(":focus").inner_text() == "100"
    page.keyboard.press("Tab")
    assert page.locator("#cells :focus").count() == 0
