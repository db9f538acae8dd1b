"""What a real Jupyter kernel sends to a notebook, and how Chromium then shows it."""

import sys

import pytest

from tests.samples import GALLERY, ROOT


@pytest.fixture(scope="module")
def display(tmp_path_factory):
    """Run a cell, and give the forms of its result by their MIME types."""
    manager = pytest.importorskip("jupyter_client.manager", reason="needs jupyter_client")
    pytest.importorskip("ipykernel", reason="needs ipykernel")
    folder = tmp_path_factory.mktemp("jupyter")
    kernel = manager.KernelManager(transport="ipc", ip=str(folder / "k"))
    # This environment's kernel, whatever else the machine has registered.
    kernel.kernel_spec.argv = [sys.executable, "-m", "ipykernel", "-f", "{connection_file}"]
    kernel.start_kernel(cwd=ROOT)
    client = kernel.client()

    def run(code):
        messages = []
        reply = client.execute_interactive(code, output_hook=messages.append, timeout=120)
        outputs = [m for m in messages if m["msg_type"] not in ("status", "execute_input")]
        assert reply["content"]["status"] == "ok", reply["content"]
        assert [m["msg_type"] for m in outputs] == ["execute_result"], outputs
        return outputs[0]["content"]["data"]

    try:
        client.start_channels()
        client.wait_for_ready(timeout=120)
        yield lambda code: run(f"import certify\n{code}")
    finally:
        client.stop_channels()
        kernel.shutdown_kernel(now=True)


@pytest.mark.slow
def test_an_expression_and_a_vector_arrive_as_latex(display):
    assert r"\Diamond P" in display("certify.parse('relu(agg(P))')")["text/latex"]
    certificate = str(GALLERY / "estar-truncated.locality.json")
    assert r"\mapsto" in display(f"certify.at({certificate!r}, '2/7,3/10,3/5')[0]")["text/latex"]


def test_a_wrong_certificate_arrives_as_a_refusal(display):
    shown = display("c = certify.prove('agg(P)')\nc.data['steps'][-1]['O'] = [['0', '3']]\nc")
    assert "Not verified" in shown["text/html"]


@pytest.mark.browser
def test_two_proofs_in_one_notebook_leave_its_own_text_alone(display, browser):
    outputs = [
        display(f"certify.{command}(certify.load({str(GALLERY / source)!r}))")["text/html"]
        for command, source in (("prove", "sliver.mpl"), ("separate", "estar.mpl"))
    ]
    page = browser.new_page()
    style = "(element) => JSON.stringify(getComputedStyle(element).font) + element.offsetHeight"
    own = "<h2 id=own>A heading</h2><dl><dt id=term>A term</dt></dl>"
    page.set_content(own)
    before = [page.locator(name).evaluate(style) for name in ("#own", "#term")]
    page.set_content(own + "".join(outputs))
    assert [page.locator(name).evaluate(style) for name in ("#own", "#term")] == before
    assert page.locator("h1 .verified").count() == 2
    assert page.locator("svg").first.bounding_box()["width"] > 400
    step = page.locator(".step").first
    step.locator("summary").first.click()
    assert not step.locator(".reason").first.is_visible()
    page.close()
