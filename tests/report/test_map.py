import json
import re
from fractions import Fraction
from xml.etree import ElementTree

import pytest
from flint import fmpq

import certify
from certify.algebra.polynomials import ALPHA, U1, U2
from certify.report.figures.maps import SQUARE, THETA, crossings, zero_set
from tests import plain
from tests.report.reading import CERTIFICATES, gallery, proved
from tests.samples import GALLERY, MARKERS, ROOT

SVG = "{http://www.w3.org/2000/svg}"


def layer(svg, name):
    return ElementTree.fromstring(svg).find(f"{SVG}g[@class='{name}']")


def us_at(svg, x, y):
    """The point of the square at these coordinates, found from the square's own outline."""
    corner = re.match("M([0-9.]+),([0-9.]+)", layer(svg, "frame")[0].get("d"))
    left, top = map(Fraction, corner.groups())
    across, up = Fraction(x) - left, top + SQUARE.height - Fraction(y)
    return tuple(Fraction(1, 4) + pixels / SQUARE.width / 12 for pixels in (across, up))


def test_the_manuals_map_is_what_the_product_draws():
    drawn = certify.explain(GALLERY / "crossing.locality.json", alpha="0.59").svg()
    kept = (ROOT / "docs" / "cells.svg").read_text(encoding="utf-8")
    # Another machine may round a coordinate the other way.
    ours, theirs = (re.split(r"([0-9]+\.[0-9]+)", svg) for svg in (drawn, kept))
    assert ours[::2] == theirs[::2]
    assert list(map(float, ours[1::2])) == pytest.approx(list(map(float, theirs[1::2])), abs=0.11)


@pytest.mark.parametrize("alpha", ["0.52", "7/12", "0.65"])
@pytest.mark.parametrize("name", ["crossing.locality", "tangent.locality", "fan-5", "tower-3"])
def test_each_number_stands_in_its_cell(name, alpha):
    data = gallery(name) if "." in name else json.loads(proved(name))
    svg = certify.explain(json.dumps(data).encode(), alpha=alpha, signs="exact").svg()
    numbers = layer(svg, "numbers").findall(f"{SVG}text")
    assert numbers
    for text in numbers:
        middle = float(text.get("y")) - float(text.get("font-size")) / 3
        theta = *us_at(svg, text.get("x"), middle), alpha
        for sign in data["cells"][int(text.text)]["signs"]:
            assert sign * plain.polynomial_at(data["polynomials"][abs(sign) - 1], theta) > 0


def test_curves_follow_the_zeros_also_where_no_sign_changes():
    def found(p):
        return [1 / 4 + x / 12 for x in sorted(crossings(zero_set(p, THETA, 0, 2), 0.6))]

    assert found(U1**2 - fmpq(1, 11)) == pytest.approx([11**-0.5], abs=1e-5)
    assert found((U1 - ALPHA / 2) ** 2) == pytest.approx([0.3])
    assert found(U1**400 - (ALPHA / 2) ** 399 * fmpq(3, 10)) == pytest.approx([0.3], abs=1e-3)
    circle = (U1 - fmpq(3, 10)) ** 2 + (ALPHA - fmpq(3, 5)) ** 2 - fmpq(1, 2500)
    assert found(circle) == pytest.approx([0.28, 0.32], abs=3e-4)
    assert found(U1 + ALPHA) == []
    assert zero_set(U1 + U2 - fmpq(7, 12), THETA, 0, 1) == [[(1, 0), (0, 1)]]


def test_a_square_inside_a_wall_shows_no_cells():
    svg = certify.explain(GALLERY / "tangent.locality.json", alpha="3/5").svg()
    assert len(layer(svg, "cells")) == 0
    assert "".join(layer(svg, "numbers").itertext()).strip() == "This whole square lies in a wall."


def test_the_map_does_not_open_inside_a_wall():
    source = "o = trrelu(3 - agg(P))\ntrrelu(agg(agg(o)) - 19/12*agg(1 - o))"
    certificate = certify.prove(source)
    assert "12*alpha - 7" in certificate.data["polynomials"]
    assert "lies in a wall" not in certify.explain(certificate).svg()


def test_a_multiple_of_a_parting_wall_is_not_said_to_part_nothing():
    certificate = certify.prove(MARKERS + "trrelu(agg(side) - 3/10*agg(w))", literal=True)
    assert len(certificate.data["cells"]) == 4
    assert "parts no cells" not in certify.explain(certificate, signs="exact").svg()


def test_witnesses_are_where_they_belong():
    data = gallery("estar-truncated.refutation")
    svg = certify.explain(GALLERY / "estar-truncated.refutation.json").svg()
    witnesses = [data["graph"], data["pair"]["minus"], data["pair"]["plus"]]
    discs = layer(svg, "overlay").findall(f"{SVG}circle")
    for disc, (u1, u2, alpha) in zip(discs, (w["theta"] for w in witnesses), strict=True):
        place = us_at(svg, disc.get("cx"), disc.get("cy"))
        assert place == pytest.approx((Fraction(u1), Fraction(u2)), abs=1e-4)
        assert (disc.get("fill") != "none") == (alpha == data["pair"]["plus"]["theta"][2])


@pytest.mark.slow
@pytest.mark.parametrize("path", CERTIFICATES, ids=lambda path: path.name)
def test_every_format_is_the_same_on_every_run(path):
    first, second = (certify.explain(path, signs="exact") for _ in range(2))
    assert (first.html(), first.latex()) == (second.html(), second.latex())
    if first.kind not in ("equivalence", "agreement", "symbolic-locality"):
        assert first.svg() == second.svg()


@pytest.mark.slow
def test_the_pdf_embeds_its_fonts_and_has_no_date():
    explanation = certify.explain(GALLERY / "sliver.locality.json")
    pdf = explanation.pdf()
    assert pdf.startswith(b"%PDF")
    assert b"/FontFile2" in pdf
    assert b"/CreationDate" not in pdf
    assert pdf == explanation.pdf()
