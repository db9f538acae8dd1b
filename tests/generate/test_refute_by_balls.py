"""`refute` on smooth expressions, against the kernel and against mpmath."""

import random
from fractions import Fraction

import pytest

import certify
from certify.language.activations import SMOOTH_NAMES
from tests.mutation.truth import falsehoods
from tests.samples import GALLERY
from tests.smooth_reference import random_network, random_text


def refuted(source, **options):
    certificate = certify.refute(source, **options)
    verdict = certify.check(certificate, against=source, kind="ball-refutation", **options)
    assert verdict, str(verdict)
    assert falsehoods(certificate.data, random.Random(0)) == []
    return certificate.data


@pytest.mark.parametrize("seed", range(12))
def test_random_expressions_and_networks(seed):
    rng = random.Random(seed)
    layers = [*rng.sample(SMOOTH_NAMES, 2), "relu", "id"]
    data = refuted(random_text(rng) if seed % 3 else random_network(rng, 6, layers))
    assert data["pair"] is None and data["version"] == 2


@pytest.mark.parametrize("text", ["tanh(P)", "relu(tanh(P - 1))", "pi", "-sigmoid(-1e9*agg(1))"])
def test_values_that_are_zero_or_tiny(text):
    assert refuted(text)["remarks"]["least"]


@pytest.mark.slow
def test_a_network_that_is_right_on_small_graphs():
    data = refuted("z = 2*agg(P) - agg(1) + 1\nagg(1e9*tanh(relu(z)/1e9)) - agg(1) + 7/2")
    assert 10**4 < int(data["graph"]["n"]) < 10**9 and not data["remarks"]["least"]


@pytest.mark.slow
def test_on_a_hub_family_and_on_a_small_graph():
    assert "family" in refuted("agg(tanh(agg(2P - 1)))", target=GALLERY / "imbalance.mpl")
    graph = refuted("tanh(agg(1))", target="1")["graph"]
    assert (graph["nodes"], graph["low"], graph["high"]) == (1, "0", "0")
    assert "edges" in refuted("erf(1 - P2)", target="1 - P2 - (total(1) == 2)")["graph"]


@pytest.mark.slow
@pytest.mark.parametrize("target", ["0", "1"])
def test_a_ball_that_holds_zero_gives_no_counterexample(target):
    with pytest.raises(certify.NoClaim, match="no counterexample found"):
        certify.refute("sqrt(2)^2*total(1) - 2*total(1)", target=target)


def test_the_target_must_be_exact():
    with pytest.raises(certify.InputError, match="the target"):
        certify.refute("P", target="tanh(P)")


def test_the_command_and_the_explanation(cli, tmp_path):
    path, graph = tmp_path / "c.json", tmp_path / "g.npz"
    (record,) = cli(
        "refute", "-e", "tanh(agg(P) - 3)", "-o", path, "--write-graph", graph, "--json"
    ).records
    assert record["graph"].keys() == {"n", "theta", "low", "high", "target", "least"}
    on_o = certify.eval("tanh(agg(P) - 3)", graph=graph)[0]
    assert Fraction(record["graph"]["low"]) < on_o < Fraction(record["graph"]["high"])
    assert "it is in [-0.761594" in cli("refute", "-e", "tanh(agg(P) - 3)", "-o", path).out
    assert "ball arithmetic at 256 bits" in cli("check", path).out
    assert "256 bits" in " ".join(cli("explain", path).out.split())
