import json
import pickle
from fractions import Fraction

import pytest
import workloads

import certify
from certify.language.activations import Refused
from certify.language.to_json import statement
from tests import plain

THETA, N = ("2/7", "3/10", "3/5"), 70


def values(network):
    text = network if isinstance(network, str) else json.dumps(network)
    return list(map(plain.fraction, certify.eval(text, THETA, N).values()))


@pytest.mark.parametrize("seed", range(3))
def test_a_network_equals_its_scalar_steps(seed):
    network = workloads.build("dense-5x3", seed)
    assert values(network) == values(workloads.unroll(network).text())


@pytest.mark.parametrize(
    ("layer", "text"),
    [
        ({"self": [[0.1]], "act": "id"}, f"{Fraction(0.1)}*P"),
        ({"self": [["0.1"]], "act": "id"}, "P/10"),
        ({"self": [[2**53 + 1]], "act": "id"}, f"{2**53}*P"),
        ({"neigh": [["-1/3"]], "bias": [20], "act": "ReLU"}, "relu(20 - agg(P)/3)"),
        ({"neigh": [[1]], "act": {"name": "clamp", "args": [0, 60]}}, "clamp(agg(P), 0, 60)"),
        ({"total": [[2]], "act": "id"}, "2total(P)"),
        ({"bias": ["1/2"], "act": "trrelu"}, "1/2"),
    ],
)
def test_one_layer(layer, text):
    assert values({"layers": [layer]}) == values(text)


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ('{"layers": []}', "non-empty list of layers"),
        ('{"layer": []}', "unknown key 'layer'"),
        ('{"layers": [{"self": [[1]]}]}', 'layer 1: the key "act" is missing'),
        ('{"layers": [{"act": "id"}]}', "none is given"),
        ('{"layers": [{"self": [[1, 2]], "act": "id"}]}', "row 1 has 2 entries"),
        ('{"layers": [{"self": [1], "act": "id"}]}', "numbers as row 1"),
        ('{"layers": [{"self": [[1]], "bias": [1, 2], "act": "id"}]}', "self has 1, bias has 2"),
        ('{"layers": [{"self": [[1], [2]], "act": "id"}]}', "must have one unit"),
        ('{"layers": [{"self": [[NaN]], "act": "id"}]}', "not a finite number"),
        ('{"layers": [{"self": [[1e999]], "act": "id"}]}', "not a finite number"),
        ('{"layers": [{"self": [[true]], "act": "id"}]}', "not an exact number"),
        ('{"layers": [{"self": [["1/0"]], "act": "id"}]}', "divides by zero"),
        ('{"layers": [{"self": [["1 2"]], "act": "id"}]}', "not an exact number"),
        ('{"layers": [{"self": [[1]], "self": [[2]], "act": "id"}]}', "occurs twice"),
        ('{"layers": [{"self": [[1]], "act": "max"}]}', "by sums alone"),
        ('{"layers": [{"self": [[1]], "act": "clamp"}]}', "clamp(e, low, high)"),
        ('{"inputs": ["Q"], "layers": [1]}', "input 1: line 1, column 1"),
        ('{"inputs": [1], "layers": [1]}', "input 1 is not an expression"),
        ('{"layers": [1,]}', "line 1, column 1"),
        ('{"layers": ' + "[" * 100_000, "nested too deeply"),
        ('{"format": "certify"}', "this is a certificate"),
    ],
    ids=lambda value: value[:50],
)
def test_errors_name_the_cause(text, words):
    with pytest.raises(certify.InputError) as error:
        certify.parse(text)
    assert words in str(error.value)


def test_a_refused_word_is_an_error_with_fields():
    network = '{"layers": [{"self": [[1]], "act": "relu"}, {"self": [[1]], "act": "Mean"}]}'
    for text, place in ((network, "layer 2"), ("x = P\nMean(x)", "line 2")):
        with pytest.raises(Refused) as caught:
            certify.parse(text)
        error = pickle.loads(pickle.dumps(caught.value))
        assert (error.word, error.place) == ("mean", place)
        assert error.reason in str(error)


def test_an_expression_pickles():
    layer = {"neigh": [["1/3"]], "bias": [0.1], "act": {"name": "clamp", "args": [0, 6]}}
    network = certify.parse(json.dumps({"inputs": ["hardsigmoid(agg(P))"], "layers": [layer]}))
    copy = pickle.loads(pickle.dumps(network))
    assert (statement(copy), copy.names) == (statement(network), network.names)
