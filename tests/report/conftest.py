import pytest

import certify
from tests.report.browsing import CHROMIUM


@pytest.fixture(scope="module")
def browser():
    if not CHROMIUM:
        pytest.skip("needs Chromium")
    api = pytest.importorskip("playwright.sync_api", reason="needs playwright")
    with api.sync_playwright() as playwright:
        offline = ["--disable-background-networking", "--host-resolver-rules=MAP * ~NOTFOUND"]
        yield playwright.chromium.launch(executable_path=CHROMIUM, args=offline)


@pytest.fixture
def visit(browser, tmp_path):
    """Open a certificate's page. Any console message, error or outside request fails the test."""
    page, path, trouble = browser.new_page(), tmp_path / "proof.html", []
    page.set_default_timeout(20_000)
    page.on("console", lambda message: trouble.append(message.text))
    page.on("pageerror", lambda error: trouble.append(str(error)))
    page.on("dialog", lambda dialog: (trouble.append(dialog.message), dialog.dismiss()))
    page.on("request", lambda r: r.url.startswith(tmp_path.as_uri()) or trouble.append(r.url))

    def go(certificate, width=1280, height=800):
        certify.explain(certificate, path, signs="exact")
        page.set_viewport_size({"width": width, "height": height})
        page.goto(path.as_uri())
        return page

    yield go
    page.close()
    assert trouble == []
