"""Using a page as a reader would, and checking what it shows by plain arithmetic."""

import re
import shutil
import subprocess
from fractions import Fraction

from certify.report.figures.maps import SQUARE
from tests import plain

CHROMIUM = shutil.which("chromium") or shutil.which("chromium-browser")

# MathML in the certificate's spelling, so that the tests' own arithmetic can read it.
AS_PYTHON = """(elements) => elements.map(function read(node) {
  const [a, b, c] = [...node.children].map(read);
  const forms = {mfrac: `(${a}/${b})`, msub: a + b, msup: `${a}**${b}`, msubsup: `${a}${b}**${c}`,
                 mn: node.textContent, mi: node.textContent, mo: node.textContent};
  return forms[node.localName] ?? [...node.children].map(read).join(" ");
})"""


def values(locator, theta, n):
    point = dict(zip(("N", "u1", "u2", "α"), map(Fraction, (n, *theta)), strict=True))
    results = []
    for text in locator.evaluate_all(AS_PYTHON):
        joined = re.sub(r"(?<=[0-9]) +(?=[0-9])", "", text)  # The pieces of a long numeral.
        code = re.sub(r"(?<=[\w)]) +(?=[\w(])", "*", joined.replace("−", "-"))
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


def click(page, x, y):
    """At these fractions of the square, from its lower left."""
    svg = page.locator("#map .square svg")
    scale = svg.bounding_box()["width"] / float(svg.get_attribute("width"))
    across, down = SQUARE.at(x, y)
    svg.click(position={"x": across * scale, "y": down * scale})


def printed_pages(pdf):
    """The lines of each page of a PDF."""
    command = ["pdftotext", "-layout", "-", "-"]
    text = subprocess.run(command, input=pdf, capture_output=True, check=True).stdout.decode()
    pages = [[" ".join(line.split()) for line in page.splitlines()] for page in text.split("\f")]
    return [list(filter(None, lines)) for lines in pages[:-1]]


def assert_prints_the_whole_proof(pdf, data):
    """Of a locality certificate: every step in order, every cell, and no heading left behind."""
    pages = printed_pages(pdf)
    text = " ".join(line for lines in pages for line in lines)
    assert re.findall(r"step ([0-9]+) ·", text) == list(map(str, range(len(data["steps"]))))
    assert len(re.findall("Lemma 8.1[,:] ", text)) >= len(data["steps"])
    listed = {line.split()[1] for lines in pages for line in lines if line.startswith("cell ")}
    assert listed >= set(map(str, range(len(data["cells"]))))
    headings = ("Polynomials and cells", "Proof", "What was checked", "The cells", "have ")
    assert not [lines[-1] for lines in pages if lines[-1].startswith(headings)]
