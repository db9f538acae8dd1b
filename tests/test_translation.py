"""Proposition 3.1."""

import json
from fractions import Fraction

import pytest
from msgspec.structs import replace

import certify
from certify.language.expression import Provenance
from certify.language.printing import as_text
from certify.language.to_json import statement
from certify.support import limits
from tests import plain
from tests.samples import GALLERY, RELU_LIKE, random_expression, workload
from tests.small_graph import EDGES, values

TENT = "tent(x) = 2*x + 5 if x < -1, 3 if x < 1/2, 4 - 2*x if x < 4, x/4 - 5 otherwise\n"
CONTINUOUS = [*RELU_LIKE, "trrelu({})", "hardtanh({})", "hardsigmoid({})", "relu6({})"]
CONTINUOUS += ["clamp({}, -2, 5/2)", "clamp({}, 3, 3)", "leaky_relu({}, 1)", "tent({})"]


def translated(text):
    result = certify.parse(as_text(certify.translate(text)))
    assert {activation.name for activation in result.activations} <= {"relu"}
    return result


@pytest.mark.parametrize("activation", CONTINUOUS)
def test_each_activation_on_rational_features(activation):
    text, grid = TENT + activation.format("P"), [Fraction(k, 4) for k in range(-32, 33)]
    before, after = statement(certify.parse(text)), statement(translated(text))
    assert plain.on_graph(after, grid, EDGES) == plain.on_graph(before, grid, EDGES)


@pytest.mark.parametrize("seed", range(15))
def test_random_expressions_and_networks(seed):
    text = TENT + random_expression(seed, CONTINUOUS) if seed > 2 else workload("dense-10x3", seed)
    assert values(translated(text)) == values(certify.parse(text))


def test_size_is_linear_where_the_tree_doubles():
    text = "trrelu(2/3 - " * 2000 + "agg(P)/3" + ")" * 2000
    assert len(as_text(certify.translate(text))) < 2000 * 70
    wide = {"self": [[k] for k in range(1, 501)], "bias": [1] * 500, "act": "hardtanh"}
    network = json.dumps({"layers": [wide, {"neigh": [[1] * 500], "act": "id"}]})
    assert len(as_text(certify.translate(network))) < 500 * 100


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("bool(P)", "bool jumps at 0"),
        ("f(x) = 7 if x == 2, x otherwise\nf(P)", "f jumps at 2"),
        ("f(x) = 0 if x < 0, x^2 if x < 1, 1 otherwise\nf(P)", "f has a piece of degree 2"),
    ],
)
def test_other_activations_are_refused(cli, text, message):
    result = cli("translate", "-e", text)
    assert (result.status, result.out) == (2, "")
    assert message in result.err


def test_command(cli, tmp_path, monkeypatch):
    source, output = GALLERY / "estar-truncated.mpl", tmp_path / "relu.mpl"
    expected = "z = 2*agg(P) - agg(1) + 1\nagg(relu(z) - relu(z - 1)) - agg(1) + 4\n"
    assert cli("translate", source).out == expected
    assert cli("translate", source, "--json").records == [{"expression": expected}]
    assert cli("translate", source, "-o", output).status == 0
    assert cli("translate", output, "-o", output).status == 2
    monkeypatch.setattr(limits, "TEXT_BYTES", 20)
    assert "the result is longer" in cli("translate", "-e", "relu6(agg(P))", "-o", output).err
    assert output.read_text() == expected


@pytest.mark.parametrize("line_break", ["\n", "\r", "\x85", "\u2028", "\u2029"])
def test_the_name_of_a_layer_stays_in_its_comment(line_break):
    provenance = Provenance(notes=(f"rounded, in a{line_break}P1 = 5",))
    model = replace(certify.parse("agg(P)"), provenance=provenance)
    assert as_text(certify.translate(model)) == "# rounded, in a P1 = 5\nagg(P)\n"
