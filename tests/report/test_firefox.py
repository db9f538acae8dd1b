"""The mathematics, the script and printing in headless Firefox, through Marionette."""

import base64
import shutil
import socket

import pytest

import certify
from tests.report.browsing import assert_prints_the_whole_proof, printed_pages
from tests.report.reading import gallery
from tests.samples import GALLERY

FIREFOX = shutil.which("firefox-esr") or shutil.which("firefox")
pytestmark = [pytest.mark.browser, pytest.mark.skipif(not FIREFOX, reason="needs Firefox")]

OFFLINE = {
    "network.dns.disabled": True,
    "network.captive-portal-service.enabled": False,
    "network.connectivity-service.enabled": False,
}
# What is not set as mathematics: a numerator that is not above its denominator, a script on the
# line of its letter, or a formula that takes no room or leaves its row.
MISPLACED = """
const box = (element) => element.getBoundingClientRect();
const wrong = {
  mfrac: ([top, bottom]) => box(top).bottom > box(bottom).top + 1,
  msub: ([base, script]) => box(script).bottom <= box(base).bottom,
  msup: ([base, script]) => box(script).top >= box(base).top,
  msubsup: ([, below, above]) => box(below).top - box(above).top < box(above).height / 2,
  math: (parts) => box(parts[0]).width === 0 || box(parts.at(-1)).right > innerWidth,
};
document.querySelectorAll("details").forEach((each) => { each.open = true; });
const all = [...document.querySelectorAll(Object.keys(wrong).join())];
const found = all.filter((each) => wrong[each.localName]([...each.children]));
return [[...new Set(all.map((each) => each.localName))], found.map((each) => each.outerHTML)];
"""


@pytest.fixture(scope="module")
def firefox(tmp_path_factory):
    driver = pytest.importorskip("marionette_driver.marionette", reason="needs marionette-driver")
    with socket.create_server(("127.0.0.1", 0)) as spare:
        port = spare.getsockname()[1]
    folder = tmp_path_factory.mktemp("firefox")
    options = {"headless": True, "prefs": OFFLINE, "gecko_log": str(folder / "log")}
    client = driver.Marionette(port=port, bin=FIREFOX, workspace=str(folder), **options)
    try:
        client.start_session()
        yield client
    finally:
        client.cleanup()


@pytest.fixture
def visit(firefox, tmp_path):
    def go(name):
        certify.explain(GALLERY / f"{name}.json", tmp_path / "proof.html", signs="exact")
        firefox.navigate((tmp_path / "proof.html").as_uri())
        return firefox

    return go


@pytest.mark.parametrize("name", ["crossing.locality", "irrational-wall.separation"])
def test_fractions_and_scripts_are_set_as_mathematics(visit, name):
    kinds, misplaced = visit(name).execute_script(MISPLACED)
    assert {"mfrac", "msub", "msup", "msubsup"} <= set(kinds)
    assert misplaced == []


def test_a_cell_can_be_chosen(visit):
    page, point = visit("crossing.locality"), gallery("crossing.locality")["cells"][57]["point"]
    page.find_element("id", "go").send_keys("57\ue007")  # That key is Enter.
    assert page.find_element("css selector", "#cell h3").text == "Cell 57"
    assert ", ".join(point) in page.find_element("id", "cell").text
    assert page.find_element("id", "alpha-value").text == point[2]


def printed(page):
    return base64.b64decode(page._send_message("WebDriver:Print", {}, key="value"))


def test_the_printed_page_holds_the_whole_proof(visit):
    assert_prints_the_whole_proof(printed(visit("crossing.locality")), gallery("crossing.locality"))


def test_no_printed_heading_is_parted_from_its_picture(visit):
    page = visit("estar-truncated.refutation")
    headings = {heading.text for heading in page.find_elements("css selector", "h2")}
    pages = printed_pages(printed(page))
    assert any("Where the witnesses lie" in lines for lines in pages)
    assert headings.isdisjoint(lines[-1] for lines in pages)
