import json
import random
import re
import subprocess
import sys
from itertools import product

import pytest

import certify
from certify.language.to_json import statement
from certify.screening.verdicts import VERDICTS, Kind
from tests import plain, samples


@pytest.mark.parametrize(
    ("layers", "matter"),
    [
        ("hardtanh, relu6, sign, id", []),
        ("relu", []),
        ("hardtanh, relu", []),
        ("clamp(0, 6), id, tanh", []),
        ("softshrink, hardshrink, id", []),
        ("leaky_relu(1), id", ["leaky_relu(1) in layer 1"]),
        ("relu+hardtanh, id", []),
        ("hardtanh+relu, hardsigmoid+gelu, id", []),
        ("relu, id", ["relu in layer 1"]),
        ("relu, hardtanh", ["relu in layer 1"]),
        ("relu+softshrink, id", ["relu in layer 1"]),
        ("hardtanh, abs, PReLU, relu", ["abs in layer 2", "PReLU in layer 3"]),
        ("leaky_relu, hardswish, id", ["leaky_relu in layer 1", "hardswish in layer 2"]),
    ],
)
def test_the_activations_that_matter(layers, matter):
    found = certify.architecture(layers)
    assert (list(found.activations), found.ruled_out) == (matter, not matter)


@pytest.mark.parametrize(
    ("layers", "place"),
    [
        (["hardtanh", "softsign", "id"], "softsign in layer 2"),
        (["relu", "exp+hardtanh", "id"], "exp in layer 2"),
        (["mean+relu", "id"], "layer 1"),
        (["gcn", "sum+max+relu"], "layer 1"),
        (["tanh+sign", "id"], "sign in layer 1"),
        (["tanh", "hardshrink", "id"], "hardshrink in layer 2"),
        (["sigmoid", "square"], "square in layer 2"),
    ],
)
def test_outside_the_theory_is_not_ruled_out(layers, place):
    found = certify.architecture(layers)
    assert (found.layer, found.ruled_out, found.outside) == (place, False, True)


@pytest.mark.parametrize(
    ("layers", "kind"),
    [
        ("tanh, id", Kind.SATURATING),
        ("sign, sigmoid, erf, gelu", Kind.SATURATING),
        ("gelu+hardtanh, relu+tanh, id", Kind.SATURATING),
        ("tanh, bool", Kind.SATURATING),
        ("hardtanh+tanh, sigmoid", Kind.LOCAL),
        ("tanh, relu, id", Kind.RELU),
        *((f"{name}, id", Kind.RELU) for name in ("gelu", "silu", "elu(2)", "softplus", "selu")),
        ("mean+relu, max+tanh, gcn, attention+elu", Kind.NEVER_COUNTS),
    ],
)
def test_the_class_of_a_list(layers, kind):
    found = certify.architecture(layers)
    assert (found.kind, found.verdict) == (kind, VERDICTS[kind])
    assert certify.screen(found)[0].verdict == found.verdict


def test_a_margin_is_that_of_one_final_threshold_and_not_of_several():
    layers = [{"neigh": [[1]], "act": "tanh"}, {"neigh": [[1], [2]], "act": "bool"}]
    network = certify.parse(json.dumps({"layers": [*layers, {"self": [[1, 1]], "act": "id"}]}))
    assert certify.architecture(network).outside
    one = certify.parse("bool(sqrt(2) * agg(tanh(agg(P))))")
    assert certify.architecture(one).kind is Kind.SATURATING


def test_the_manual_has_the_table_of_what_is_known():
    page = (samples.ROOT / "docs" / "uses.md").read_text("utf-8")
    for kind, verdict in VERDICTS.items():
        assert re.search(rf"(?m)^\| {kind} \|[^|]*\| {verdict} \|", page)


@pytest.mark.parametrize(
    "layers", ["", [], "relu,,id", "rleu", "clamp(1)", [3], "relu id", "mean+rleu"]
)
def test_a_misspelt_architecture_is_an_error(layers):
    with pytest.raises(certify.InputError):
        certify.architecture(layers)


@pytest.mark.parametrize(
    ("text", "ruled_out"),
    [
        ("agg(relu(3*P - 1))", True),
        ("agg(abs(trrelu(agg(P)) - P))", True),
        ("relu(agg(agg(P)) - agg(1))", True),
        ("agg(trrelu(relu(agg(P)) - relu(agg(1))))", True),
        ("f(x) = x + 1 if x > 0, x otherwise\nagg(f(agg(P)))", True),
        ("f(x) = x^2\nagg(f(agg(P)))", False),
        ("agg(leaky_relu(agg(P), 1))", False),
        ("total(relu(agg(P)))", False),
        ("agg(relu(trrelu(agg(P)) + agg(P)))", False),
        ("r = relu(agg(P))\nagg(trrelu(r) + r)", False),
    ],
)
def test_expressions_as_architectures(text, ruled_out):
    assert certify.architecture(certify.parse(text)).ruled_out == ruled_out


def test_no_separated_query_is_ruled_out():
    for name in ("estar.mpl", "weighted.mpl"):
        assert not certify.architecture(samples.GALLERY / name).ruled_out


def test_what_is_ruled_out_cannot_tell_the_sides_of_the_wall_apart():
    """Plain evaluation with random weights: equal values exactly where the test says so."""
    rng, n = random.Random(0), 10**40
    u1, u2 = 29_123 * n // 10**5, 30_417 * n // 10**5
    pair = [(f"{u1 + d}/{n}", f"{u2}/{n}", f"{u1 + u2}/{n}") for d in (-1, 1)]

    def matrix(rows, columns):
        return [[rng.uniform(-1, 1) for _ in range(columns)] for _ in range(rows)]

    def differs(first, second, last):
        layers, columns = [{"neigh": [[2, -1], [-2, 1], [1, 1]], "act": first}], 3
        for act, key, rows in ((second, "self", 3), (last, "neigh", 1)):
            layers.append({key: matrix(rows, columns), "bias": matrix(1, rows)[0], "act": act})
        network = certify.parse(json.dumps({"inputs": ["P", "1"], "layers": layers}))
        minus, plus = (plain.on_family(statement(network), theta, n)[0] for theta in pair)
        return minus != plus

    for acts in product(("relu", "hardtanh", "id"), ("abs", "trrelu", "id"), ("relu", "id")):
        ruled_out = certify.architecture("{}+{}, {}".format(*acts)).ruled_out
        assert any(differs(*acts) for _ in range(12)) != ruled_out, acts


def test_a_margin_is_said_to_be_that_of_what_a_final_threshold_reads():
    text = (
        "z = 2*agg(P) - agg(1) + 1\ny = relu(z) + 10*relu(-z)\n"
        "A = agg(sigmoid(-y))\nB = agg(sigmoid(-2*y))\n"
        "score = sigmoid(z)/2 + B - 2*silu(A) - 2*silu(-A)\n"
    )
    thresholded, raw = certify.screen(text + "bool(score)", text + "score", weights=False)
    assert "the values that its final threshold reads on two graphs" in thresholded.reason
    assert "its outputs on two graphs" in raw.reason


def test_a_list_of_layers_loads_nothing_that_reads_torch_s_files():
    code = "import sys, certify; certify.architecture(['relu', 'id']); print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert "certify.screening.induction" in loaded
    assert [name for name in loaded if name.startswith(("certify.pt2", "certify.bridge"))] == []
