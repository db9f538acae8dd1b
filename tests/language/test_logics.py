"""Graded modal logic and counting, as the literature spells them; and tests printed as such."""

import json
import operator
import random
import re

import networkx as nx
import pytest

import certify
from certify.bridge.interface import read_encoding
from certify.checking.expected import digest_of
from certify.language.printing import as_text
from certify.language.to_json import statement
from tests import plain
from tests.samples import telling_graphs

RELATIONS = {
    operator.ge: ["≥", ">=", r"\geq ", "⩾"],
    operator.le: ["≤", "<=", r"\le "],
    operator.eq: ["=", "=="],
    operator.gt: [">"],
    operator.lt: ["<"],
    operator.ne: ["≠", "!="],
}
CONNECTIVES = {
    (lambda a, b: a and b): ["∧", "and"],
    (lambda a, b: a or b): ["∨", r"\lor"],
    (lambda a, b: b or not a): ["→", "->", r"\to", "implies", "⇒"],
    operator.eq: ["↔", "<->", r"\leftrightarrow", "iff"],
}
GRADED = ["◇{}{} ", "◇^{{{}{}}}", r"\Diamond_{{{}{}}} ", "diamond{}{} "]


def formula(rng, depth):
    """Its text, and its truth as a function of the features, the neighbours and a node."""
    if depth == 0:
        text, truth = rng.choice(
            [
                ("Red", lambda x, _, v: x[0][v] == 1),
                ("Tall", lambda x, _, v: x[1][v] == 1),
                (rng.choice(["⊤", r"\top", "true"]), lambda *_: True),
                (rng.choice(["⊥", "false"]), lambda *_: False),
            ]
        )
        return f" {text}", truth
    (a, f), (b, g) = formula(rng, depth - 1), formula(rng, rng.randrange(depth))
    relation, k = rng.choice(list(RELATIONS)), rng.randrange(4)
    sign, connective = rng.choice(RELATIONS[relation]), rng.choice(list(CONNECTIVES))

    def count(truth, x, near, v):
        return sum(truth(x, near, w) for w in near[v])

    return rng.choice(
        [
            (f"¬{a}", lambda *at: not f(*at)),
            (
                rng.choice(["□", r"\Box ", "box ", "[]"]) + a,
                lambda x, near, v: all(f(x, near, w) for w in near[v]),
            ),
            (rng.choice(GRADED).format(sign, k) + a, lambda *at: relation(count(f, *at), k)),
            (
                rf"(2\#{a} {sign} \#{b} + {k})",
                lambda *at: relation(2 * count(f, *at), count(g, *at) + k),
            ),
            (
                f"({a} {rng.choice(CONNECTIVES[connective])} {b})",
                lambda *at: connective(f(*at), g(*at)),
            ),
        ]
    )


def on_graph(text, x, edges):
    return plain.on_graph(statement(certify.parse(text)), x[0], edges, *x[1:])


@pytest.mark.parametrize("seed", range(40))
def test_a_formula_has_its_meaning_and_prints_with_it(seed):
    rng = random.Random(seed)
    text, truth = formula(rng, 4)
    text = f"features Red, Tall; {text}"
    printed = as_text(certify.parse(text))
    assert digest_of(certify.parse(printed)) == digest_of(certify.parse(text))
    for x, edges in telling_graphs(rng, features=2, count=6):
        graph = nx.empty_graph(len(x[0]))
        graph.add_edges_from(edges)
        expected = [int(truth(x, graph, v)) for v in graph]
        assert on_graph(text, x, edges) == on_graph(printed, x, edges) == expected


@pytest.mark.parametrize(
    ("text", "same"),
    [
        ("P → P2 → P3", "P → (P2 → P3)"),
        ("P ∨ P2 → P3 ↔ P", "((P ∨ P2) → P3) ↔ P"),
        ("□P ∧ ◇≥2P2 ∧ P", "(□P) ∧ (◇≥2 P2) ∧ P"),
        ("k = 3\n◇≥k ◇P", "◇bool(◇P) >= 3"),
        ("diamond(P) + diamond P2", "◇P + ◇P2"),
        ("diamond = P\nbox = P2\ntrue = P3\ndiamond + box + true", "P + P2 + P3"),
        ("features = 2\nfeatures P", "2P"),
        ("colours Red, Blue\n◇Red - ◇Blue", "Blue = 1 - P\n◇P - ◇Blue"),
    ],
)
def test_what_binds_to_what(text, same):
    assert statement(certify.parse(text)) == statement(certify.parse(same))


def test_a_node_has_one_colour():
    x = [[0, 0, 1, 1], [0, 1, 0, 1]]
    assert on_graph("colors R, G, B; R + 10*G + 100*B", x, []) == [100, 10, 1, 1]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("□ ◇P > 1", "one term or to all"),
        ("◇≥2 P + 1", "one term or to all"),
        ("◇≥2.5 P", "a grade is a whole number"),
        ("◇≥2 - P", "a grade is a whole number"),
        ("◇≥21", "a term is missing"),
        ("x = ◇P\n◇≥x P", "a grade is a constant"),
        ("P ↔ P2 ↔ P3", "two ways"),
        ("◇Red", "features Red"),
        ("p ∧ ◇q", "features p"),
        ("colours Red\nRed", "two or more"),
        ("features A\nfeatures B\nA", "once"),
        ("features P2, P1\nP1", "built-in meaning"),
        ("features A B\nA", "list of names"),
        ("(P; P)", "unexpected ';'"),
    ],
)
def test_what_is_unclear_is_refused(text, cause):
    with pytest.raises(certify.InputError, match=cause):
        certify.parse(text)


@pytest.mark.parametrize(
    "text",
    [
        "agg(P) >= 2",
        "agg(P) < 2",
        "2*agg(P) > agg(1) + 3",
        "agg(P) == 25",
        "agg(P) != agg(P2)",
        "P and not P2",
        "(agg(P) >= 2) or P",
        "agg(agg(P) >= 3) >= 2",
        "2*(agg(P) > 1) - 1",
        "agg(agg(P)) >= agg(1) + 2",
        "not (P or P2)",
        "(sqrt(2)*agg(P)) >= pi",
    ],
)
def test_a_condition_prints_as_it_is_written(text):
    assert as_text(certify.parse(text)) == f"{text}\n"


@pytest.mark.parametrize("name", ["mean", "max", "min"])
@pytest.mark.parametrize("relation", RELATIONS)
@pytest.mark.parametrize("mirrored", [False, True])
def test_the_equivalent_of_a_compared_aggregation(name, relation, mirrored):
    sides = [f"{name}(agg(P) - P)", "3 - 2"][:: -1 if mirrored else 1]
    with pytest.raises(certify.InputError) as error:
        certify.parse(f"P and {sides[0]} {RELATIONS[relation][0]} {sides[1]}")
    equivalent = re.search("this comparison is (.*)", str(error.value))[1]
    aggregate = {"mean": lambda values: sum(values) / len(values), "max": max, "min": min}[name]
    for x, edges in telling_graphs(random.Random(0), count=8):
        inner, found = on_graph("agg(P) - P", x, edges), on_graph(equivalent, x, edges)
        for v, near in nx.Graph(edges).adjacency():
            values = [aggregate([inner[w] for w in near]), 1][:: -1 if mirrored else 1]
            assert found[v] == relation(*values)


@pytest.mark.parametrize("text", ["mean(P) > P", "2*max(P) > 1", "mean(P) > 1 + mean(P)", "avg"])
def test_no_equivalent_is_offered_for_another_use(text):
    with pytest.raises(certify.InputError, match="only a comparison with a constant"):
        certify.parse(text)


def test_decide_prints_an_equivalent_as_a_condition():
    assert certify.decide("◇≥2 P").expression == "agg(P) >= 2\n"


@pytest.mark.parametrize(
    ("first", "second"),
    [
        ("features Red; ◇Red", "features Tall; ◇Tall"),
        ("features p, q; p ∧ ◇q", "features q, p; p ∧ ◇q"),
        ("features A, B; ◇B", "colours A, B; ◇B"),
        ("colours A, B; ◇B", "colours A, B, C; ◇B"),
    ],
)
def test_two_sides_may_not_give_one_feature_two_meanings(first, second):
    certificate = certify.compare(first, first).certificate
    for ask in (
        lambda: certify.compare(first, second),
        lambda: certify.refute(first, target=second),
        lambda: certify.check(certificate, against=first, target=second),
    ):
        with pytest.raises(certify.InputError, match="the same declaration"):
            ask()


def test_a_verdict_says_what_the_names_stand_for():
    result = certify.compare("features Red, Tall; ◇Tall", "agg(P2) >= 1")
    assert (result.verdict, result.notes) == ("equivalent", ("P1 is Red, P2 is Tall",))
    assert "P1 is Red, P2 is Tall" in certify.explain(result.certificate).text()
    (note,) = certify.decide("colours A, B, C; ◇B").notes
    assert note == "a node is A if P1, else B if P2, else C"


def test_a_models_inputs_may_not_give_one_feature_two_meanings():
    inputs = ["features Red; Red", "features Tall; Tall"]
    network = {"inputs": inputs, "layers": [{"units": 1, "act": "id"}]}
    with pytest.raises(certify.InputError, match="once"):
        certify.parse(json.dumps(network))
    with pytest.raises(certify.InputError, match="declares names"):
        read_encoding(inputs)
