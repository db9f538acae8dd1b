"""Enclosures against values that mpmath computes, on the family and on graphs."""

import random
from concurrent.futures import ThreadPoolExecutor
from fractions import Fraction

import flint
import networkx as nx
import pytest

import certify
from certify.language.activations import SMOOTH_NAMES
from certify.language.printing import as_text
from certify.language.to_json import statement
from tests import plain, smooth_reference
from tests.smooth_reference import (
    FUNCTIONS,
    is_between,
    mp,
    random_network,
    random_text,
    rational,
    real,
)

THETA, N = ("2/7", "3/10", "3/5"), 70


def on_o(text):
    return certify.eval(text, THETA, N)["O"]


def assert_enclosed(found, references):
    for enclosure, reference in zip(found, references, strict=True):
        assert is_between(enclosure.low, reference, enclosure.high)
        assert enclosure.high - enclosure.low <= abs(reference) / 10**18 + smooth_reference.ERROR


def sample(seed, features=("P",)):
    rng = random.Random(seed)
    if seed % 4:
        return certify.parse(random_text(rng, features))
    return certify.parse(random_network(rng, 4, [*rng.sample(SMOOTH_NAMES, 2), "relu", "id"]))


@pytest.mark.parametrize("name", SMOOTH_NAMES)
def test_each_activation(name):
    for x in map(Fraction, ("-30", "-7/3", "-1e-9", "0", "1/3", "5", "400")):
        assert_enclosed([on_o(f"{name}({x}*(1 - P))")], [rational(FUNCTIONS[name](real(x)))])


@pytest.mark.parametrize(
    ("text", "value"),
    [
        ("sqrt(2)*agg(P) + pi", 2 * mp.sqrt(2) + mp.pi),
        (r"\frac{\sqrt{2}}{\pi}\Diamond P - √3", 2 * mp.sqrt(2) / mp.pi - mp.sqrt(3)),
        ("c = (1 + 5^(1/2))/2\nagg(P)/c + c^2 - c", 2 / mp.phi + 1),
        ("2π agg(P) + e^-2", 4 * mp.pi + mp.exp(-2)),
        ("tanh(1)*agg(P) + ln(2) + sin(1)*cos(1)", 2 * mp.tanh(1) + mp.log(2) + mp.sin(2) / 2),
        ("relu(pi - 3) + (agg(P) > sqrt(3)) + max(pi, agg(P))", 2 * mp.pi - 2),
        ("tanh(agg(1)) - 1", mp.tanh(88) - 1),
    ],
)
def test_real_constants(text, value):
    assert_enclosed([on_o(text), on_o(as_text(certify.parse(text)))], [rational(value)] * 2)


@pytest.mark.parametrize("name", SMOOTH_NAMES)
def test_sympy_has_the_same_function(name):
    term = certify.parse(f"2^(1/3)*{name}(P - 1/pi)").to_sympy()
    for p in (0, 1):
        due = mp.cbrt(2) * FUNCTIONS[name](p - 1 / mp.pi)
        assert float(term.subs("P", p)) == pytest.approx(float(due), rel=1e-12)


@pytest.mark.parametrize("seed", range(16))
def test_on_the_family(seed):
    expression = sample(seed)
    references = plain.on_family(statement(expression), THETA, N)
    assert_enclosed(certify.eval(expression, THETA, N).values(), references)
    assert_enclosed(certify.eval(as_text(expression), THETA, N).values(), references)


@pytest.mark.parametrize("seed", range(12))
def test_on_graphs(seed):
    rng, expression = random.Random(seed), sample(seed, ("P", "P2"))
    graph = nx.path_graph(30) if seed % 3 == 1 else nx.gnp_random_graph(14, 0.15, seed)
    features = [[int(rng.random() < 0.2) for _ in graph] for _ in range(2)]
    for name, row in zip(("P", "P2"), features, strict=True):
        nx.set_node_attributes(graph, dict(enumerate(row)), name)
    references = plain.on_graph(statement(expression), features[0], graph.edges, features[1])
    assert_enclosed(certify.eval(expression, graph=graph).values(), references)


def test_what_is_rational_stays_exact():
    assert on_o("sqrt(9/4)*agg(P) + 8^(2/3)") == Fraction(7)
    assert certify.parse("sqrt(9/4)*agg(P) + 8^(2/3)").exact
    assert on_o("tanh(P) + bool(agg(P)/3 - 2/3) + relu(tanh(P - 1))") == 0
    assert on_o("bool(tanh(1 - P))/3") == Fraction(1, 3)


def test_a_ball_that_holds_zero_decides_nothing():
    zero = on_o("sqrt(2)^2*agg(P) - 2*agg(P)")
    assert zero.low < 0 < zero.high < Fraction(1, 10**999)
    assert zero < 1e-9 and zero > -1 and zero != 1 and 0 in zero
    for comparison in (zero.__gt__, zero.__le__, zero.__eq__):
        with pytest.raises(certify.NoClaim):
            comparison(0)
    jump = on_o("bool(sqrt(2)^2*agg(P) - 2*agg(P))")
    assert 0 in jump and 1 in jump


def test_extreme_arguments():
    assert on_o("sigmoid(-1e900*agg(1))").high == Fraction(1, 10**1000)
    assert 88 * 10**900 in on_o("gelu(1e900*agg(1)) + mish(-1e900*agg(1)) + softplus(-1e90*agg(1))")
    with pytest.raises(certify.InputError, match="100,000 digits"):
        on_o("1e99999*silu(1e99*agg(1))")


def test_a_files_own_definition_wins():
    assert on_o("pi = 3\ne = 2\ntanh(x) = 2x\nsqrt = agg(P)\ntanh(sqrt) + pi + e") == 9


def test_threads_get_the_same_enclosures_and_leave_the_precision():
    texts = ["tanh(agg(1)) - 1", "sqrt(2)^2*agg(P) - 2*agg(P)", "erf(agg(P))"] * 20
    before = flint.ctx.prec
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(on_o, texts)) == list(map(on_o, texts))
    assert flint.ctx.prec == before


def test_the_command(cli):
    words = ("eval", "-e", "tanh(P)", "--theta", ",".join(THETA), "--n", N)
    assert "O    0\nW1+  [0.76159415595576488811, 0.76159415595576488812]\n" in cli(*words).out
    (record,) = cli(*words, "--json").records
    assert record["values"]["O"] == {"low": "0", "high": "0"}


@pytest.mark.parametrize(
    ("command", "text"),
    [
        *((command, "tanh(agg(P))") for command in ("prove", "separate", "translate")),
        *((command, "relu(pi*agg(P) - agg(1))") for command in ("separate", "translate")),
    ],
)
def test_what_is_exact_refuses_and_names_what_works(command, text):
    with pytest.raises(certify.InputError, match="`certify eval`, `refute` and `screen`"):
        getattr(certify, command)(text)
