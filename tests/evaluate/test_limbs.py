"""The shortcut for large graphs equals the plain rules, and limbs compute as integers do."""

import json
import random

import networkx as nx
import numpy as np
import pytest

import certify
from certify.evaluate import limbs, on_graph

ACTIVATIONS = ["trrelu", "relu", "id", "bool", "sgn", "abs", "hardsigmoid", "relu6", "hardtanh"]


def network(rng):
    def weight():
        small = rng.randint(-2, 2)
        return rng.choice([small, small, small, f"{small}/3", rng.uniform(-1, 1), small * 2**44])

    layers, inputs = [], 3
    for units in (rng.randint(1, 5), rng.randint(1, 5), 1):
        keys = rng.sample(["self", "neigh", "total"], rng.randint(1, 3))
        layer = {key: [[weight() for _ in range(inputs)] for _ in range(units)] for key in keys}
        bias = [weight() for _ in range(units)]
        layers.append(layer | {"bias": bias, "act": rng.choice(ACTIVATIONS)})
        inputs = units
    return certify.parse(json.dumps({"inputs": ["P", "agg(agg(P))/7", "1"], "layers": layers}))


def both_ways(monkeypatch, expression, graph):
    monkeypatch.setattr(on_graph, "LEAST_FOR_LIMBS", 10**9)
    plain = on_graph.node_values(expression, graph)
    values, colours = on_graph._in_limbs(expression, on_graph.graph_for(expression, graph))
    return plain, {node: values[colour] for node, colour in zip(graph, colours, strict=True)}


def coloured(graph, rng):
    nx.set_node_attributes(graph, {v: rng.randrange(2) for v in graph}, "P")
    return graph


@pytest.mark.parametrize("seed", range(60))
def test_networks_have_the_values_of_the_plain_rules(monkeypatch, seed):
    monkeypatch.setattr(limbs, "_UNITS_AT_A_TIME", 2)
    rng = random.Random(seed)
    shape = [nx.gnp_random_graph(30, 0.1, seed), nx.star_graph(70), nx.empty_graph(2)][seed % 3]
    plain, quick = both_ways(monkeypatch, network(rng), coloured(shape, rng))
    assert quick == plain


@pytest.mark.parametrize("seed", range(10))
def test_curved_pieces_and_single_points_have_those_values_too(monkeypatch, seed):
    rng = random.Random(seed)
    text = f"""
        bump(x) = -x if x < -2, 5 if x == 1/3, x^3/7 - x if x <= 2, 3 if x < 4, x^2 otherwise
        bump(agg(bump(agg(P)/3 - {rng.randint(0, 3)}*P))/2 - total(P)/{rng.randint(1, 20)})
    """
    graph = coloured(nx.gnp_random_graph(40, 0.1, seed), rng)
    plain, quick = both_ways(monkeypatch, certify.parse(text), graph)
    assert quick == plain


def test_numbers_that_do_not_suit_limbs_get_the_plain_rules():
    """The denominators square themselves, although each value is 0 or 1."""
    lines = ["square(x) = x^2", "h0 = trrelu(agg(1) - 1/2) + bool(agg(1) - 7)/3"]
    lines += [f"h{k + 1} = square(h{k})" for k in range(30)]
    values = certify.eval("\n".join([*lines, "h30"]), graph=nx.cycle_graph(300))
    assert set(values.values()) == {1}


LARGEST = sum(2**19 << 20 * k for k in range(3))


@pytest.mark.parametrize("inputs", [1, 1500, 2**14 // 4])
@pytest.mark.parametrize("extreme", [LARGEST, -LARGEST, LARGEST - 1, 2**65 - 1, -1])
def test_products_are_exact_with_every_digit_at_its_largest(inputs, extreme):
    x = np.full((2, inputs), extreme, object)
    weights = np.full((inputs, 2), LARGEST, object) * np.array([1, -1], object)
    product = limbs.product(limbs.split(x), limbs.split(weights), np.matmul)
    assert limbs.joined(product).tolist() == (x @ weights).tolist()


def test_a_product_that_a_double_might_round_is_refused():
    x, weights = limbs.split([[1] * (2**14 + 1)]), limbs.split([[1]] * (2**14 + 1))
    with pytest.raises(limbs.TooLong):
        limbs.product(x, weights, np.matmul)


def test_comparisons_beside_each_boundary_of_a_limb():
    powers = (0, 19, 20, 39, 40, 64)
    near = [sign * 2**k + d for sign in (1, -1) for k in powers for d in (-1, 0, 1)]
    near += [LARGEST, -LARGEST, LARGEST + 1]
    for bound in [*near, 2**200, -(2**200)]:
        found = limbs.at_least(limbs.split(near), limbs.split([bound]))
        assert found.tolist() == [value >= bound for value in near]
