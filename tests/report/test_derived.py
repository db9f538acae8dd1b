"""Certificates that leave their vectors to be derived show the values that they would state."""

import json
import re

import pytest

import certify
from certify.report.kinds import locality
from tests import plain
from tests.report import reading
from tests.report.browsing import assert_chosen_cell_is_right, click

STATED = reading.gallery("crossing.locality")
CELLS = len(STATED["cells"])
DERIVED = json.dumps(
    STATED
    | {
        "version": 2,
        "steps": [
            {key: step[key] for key in ("step", "adds", "local")} for step in STATED["steps"]
        ],
    }
).encode()


def explained(**options):
    return certify.explain(DERIVED, signs="exact", **options)


def shown_on(text, cell):
    point = STATED["cells"][cell]["point"]
    return [[list(reading.value(step[cell], point, 7))] for step in reading.vectors(text, CELLS)]


def stated_on(cell):
    return plain.stated_steps(STATED, STATED["cells"][cell]["point"], 7)


def test_in_full_every_vector_is_there_on_every_cell():
    text = explained(full=True).text()
    for cell in (0, 57, CELLS - 1):
        assert shown_on(text, cell) == stated_on(cell)


def test_a_chosen_cell_or_step_is_worked_out():
    assert shown_on(explained(cell=57).text(), 57) == stated_on(57)
    assert shown_on(explained(step=23).text(), 57) == [stated_on(57)[23]]


def test_a_summary_shows_an_example_and_says_so():
    text = explained().text()
    assert "For 28 steps the certificate states no vector" in text
    assert re.search(r"-- step 26\n.*\n    vector  \(.*\)   on cell 0\n", text)


@pytest.mark.browser
def test_the_page_gives_the_last_vector_on_every_cell(visit):
    page = visit(DERIVED)
    click(page, 0.3, 0.7)
    assert_chosen_cell_is_right(page, STATED)


@pytest.mark.browser
def test_no_value_is_shown_where_none_was_worked_out(visit, monkeypatch):
    monkeypatch.setattr(locality, "_QUICK_DEGREE", 0)
    assert "not worked out here; --step 27 shows it" in explained().text()
    page = visit(DERIVED)
    assert "value on" not in page.locator("#map").text_content()
    page.locator("#go").fill("57")
    assert "--cell 57" in page.locator("#cell").inner_text()
    assert page.locator("#cell .vector").count() == 0
