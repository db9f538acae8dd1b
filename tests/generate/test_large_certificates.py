"""Certificates that leave vectors to be derived: when they are written, and that they are read."""

import json

import pytest
import shapes

import certify
from certify.generate.locality import wide
from tests import plain
from tests.networks import random_network, random_stream, random_sums


def stated(certificate):
    return ["O" in step for step in certificate.data["steps"]]


@pytest.fixture
def no_room(monkeypatch):
    monkeypatch.setattr(wide, "ROOM", 0)
    monkeypatch.setattr(wide, "ROOM_FOR_A_WEIGHT", 0)
    monkeypatch.setattr("certify.generate.locality.prove.MANY_TERMS", 0)


@pytest.mark.parametrize("name", ["idmid-8x3", "total-8x3", "linear-4x5", "dense-64x4"])
def test_a_small_certificate_states_every_vector_in_version_1(name):
    certificate = certify.prove(shapes.build(name, 1))
    assert all(stated(certificate))
    assert certificate.data["version"] == 1


@pytest.mark.slow
@pytest.mark.parametrize("name", ["linear-16x40", "idalt-64x6", "res-48x4", "total-48x4+int"])
def test_a_certificate_is_never_much_larger_than_its_network(name):
    text = shapes.build(name, 1)
    certificate = certify.prove(text)
    assert len(bytes(certificate)) < 2 * len(text) + 10**6
    assert certificate.data["version"] == (1 if all(stated(certificate)) else 2)
    assert certify.check(certificate, against=text, signs="exact")


@pytest.mark.slow
@pytest.mark.parametrize("make", [random_network, random_sums, random_stream])
@pytest.mark.parametrize("seed", range(6))
def test_any_derived_vector_on_any_cell_is_the_true_one(no_room, make, seed):
    certificate = certify.prove(make(seed))
    assert not any(stated(certificate))
    claim, expression = (
        certify.check(certificate, signs="exact").claim,
        certificate.data["expression"],
    )
    for cell in range(0, len(claim.cells), 1 + len(claim.cells) // 3):
        theta = certificate.data["cells"][cell]["point"]
        (result,) = certify.at(certificate, theta, signs="exact")
        n = result.first_admissible
        for step, units in enumerate(plain.steps_on_family(expression, theta, n)):
            derived = zip(*claim.vector(step, cell), strict=True)
            assert [[plain.polynomial_at(str(q), theta, n) for q in u] for u in derived] == units
        values = [sum(c * n**k for k, c in enumerate(row)) for row in result.coefficients.values()]
        assert [values] == units


def test_explain_shows_a_derived_vector_as_it_shows_a_stated_one(cli, tmp_path, request):
    first = {"neigh": [["7/10", "-13/10"], [-2, 1]], "act": "trrelu"}
    layers = [first, {"neigh": [[1, 2]], "bias": [5], "act": "id"}]
    text = json.dumps({"inputs": ["P", "1 - P"], "layers": layers})
    certify.prove(text).write(tmp_path / "stated.json")
    request.getfixturevalue("no_room")
    certify.prove(text).write(tmp_path / "derived.json")

    def explained(name, *options):
        result = cli("explain", tmp_path / f"{name}.json", *options)
        assert result.status == 0
        return result.out

    for step in "34":
        texts = (explained(name, "--step", step, "--cell", "2") for name in ("stated", "derived"))
        stated_step, derived_step = (text.partition("have ")[2].split("\n\n")[0] for text in texts)
        assert derived_step == stated_step
        assert "on cell 2" in derived_step
    assert "the certificate states no vector" in explained("derived")
    for suffix in ("html", "tex"):
        explained("derived", "-o", tmp_path / f"proof.{suffix}")
    as_sympy = [
        certify.explain(tmp_path / f"{name}.json").to_sympy() for name in ("stated", "derived")
    ]
    assert as_sympy[0] == as_sympy[1]
