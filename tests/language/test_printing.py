"""Printed text reads back as the same function."""

import json

import pytest
from msgspec.structs import replace

import certify
from certify.language.expression import Activate, Expression
from certify.language.printing import as_text
from certify.language.to_json import statement
from tests.samples import GALLERY, RELU_LIKE, SATURATING, random_expression, workload
from tests.small_graph import values


def reads_back(expression):
    return values(certify.parse(as_text(expression))) == values(expression)


def test_the_separating_expression():
    text = as_text(certify.load(GALLERY / "estar.mpl"))
    assert text == "z = 2*agg(P) - agg(1) + 1\nagg(relu(z)) - agg(1) + 4\n"


@pytest.mark.parametrize("seed", range(20))
def test_random_expressions(seed):
    assert reads_back(certify.parse(random_expression(seed, SATURATING + RELU_LIKE)))


@pytest.mark.parametrize(
    "text",
    [
        *("0", "1", "P", "-P", "-3/7", "a = agg(P)\na", "a = agg(P)\n(-2*agg(a))"),
        "a = 1 - P\nb = agg(a)\nc = agg(b) - a\n(-a + c)",
        "agg(" * 30 + "P" + ")" * 30,
        workload("dense-12x2"),
        json.dumps({"inputs": ["P", "P"], "layers": [{"total": [[1, "1/3"]], "act": "id"}]}),
        json.dumps({"layers": [{"bias": [2, -1], "act": "abs"}, {"neigh": [[1, 0]], "act": "id"}]}),
    ],
    ids=lambda text: text[:20],
)
def test_corner_cases(text):
    assert reads_back(certify.parse(text))


@pytest.mark.parametrize(
    "clauses",
    [
        "5",
        "-x^2 + x/3",
        "1 if x == 0, 0 otherwise",
        "-x if x < 1, 2 if x <= 2, -x^3 if x < 3, 9 if x == 3, 1/2 otherwise",
    ],
)
def test_activations_keep_their_definition(clauses):
    expression = certify.parse(f"f(x) = {clauses}\nf(P)")
    assert statement(certify.parse(as_text(expression))) == statement(expression)


@pytest.mark.parametrize(
    "name",
    [
        "P",
        "p",
        "agg",
        "ReLU",
        "relu",
        "clamp",
        "x",
        "e",
        "h1",
        "f1",
        "bump",
        "a b",
        "{}",
        "",
        "a\n1",
    ],
)
def test_any_names(name):
    expression = certify.parse(random_expression(1, ["bump({})", "sgn({})", "clamp({}, 0, 2)"]))
    steps = [
        replace(step, activation=replace(step.activation, name=name))
        if isinstance(step, Activate)
        else step
        for step in expression.steps
    ]
    assert reads_back(Expression(tuple(steps), dict.fromkeys(range(0, len(steps), 2), name)))


def test_deep_and_shared_expressions_take_linear_space():
    deep = certify.parse("abs(1 - " * 3000 + "agg(P)" + ")" * 3000)
    assert len(as_text(deep)) < 3000 * 20
    assert len(certify.parse(as_text(deep)).steps) == len(deep.steps)
    lines = [f"a{k + 1} = agg(a{k}) - abs(a{k})" for k in range(200)]
    shared = certify.parse("\n".join(["a0 = P", *lines, "a200"]))
    assert len(as_text(Expression(shared.steps, {}))) < 200 * 40
