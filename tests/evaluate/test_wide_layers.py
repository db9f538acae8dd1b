"""The shortcut for wide layers equals the plain rule, and limbs compute as integers do."""

import json
import random

import networkx as nx
import numpy as np
import pytest

import certify
from certify.evaluate import limbs, on_graph, wide_layers
from certify.evaluate.limbs import LimbValues, as_table
from certify.graphs.read import read_graph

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


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(60))
def test_each_step_equals_the_plain_rule(monkeypatch, seed):
    monkeypatch.setattr(wide_layers, "LEAST_PRODUCTS", 0)
    monkeypatch.setattr(wide_layers, "_BLOCK_ENTRIES", 32)
    rng = random.Random(seed)
    shape = [nx.gnp_random_graph(30, 0.1, seed), nx.star_graph(70), nx.empty_graph(2)][seed % 3]
    nx.set_node_attributes(shape, {v: rng.randrange(2) for v in shape}, "P")
    graph, expression = read_graph(shape, {1}), network(rng)
    plain, quick = on_graph.OnGraph(graph, True), on_graph.WithWideLayers(graph, True)

    def at_nodes(algebra, values):
        table = as_table(values)
        colours = algebra.refinement.colours_after(table.round)
        return table.numerators[:, colours].tolist(), table.denominator

    for expected, found in zip(plain.walk(expression), quick.walk(expression), strict=True):
        assert at_nodes(quick, found) == at_nodes(plain, expected)
    assert isinstance(found, LimbValues)


@pytest.mark.parametrize("inputs", [1, 512, 513, 1500])
@pytest.mark.parametrize("extreme", [2**65 - 1, -(2**65) + 1, -1])
def test_products_are_exact_with_every_limb_at_its_largest(inputs, extreme):
    x = np.full((2, inputs), extreme, object)
    weights = np.full((inputs, 2), 2**43 - 1, object) * np.array([1, -1], object)
    total = np.zeros((2, 6, 2), np.int64)
    limbs.add_product(total, limbs.split(x, 3), limbs.split(weights, 2).transpose(1, 0, 2) * 1.0)
    assert limbs.joined(total).tolist() == (x @ weights).tolist()


def test_comparisons_beside_each_boundary_of_a_limb():
    near = [sign * 2**k + d for sign in (1, -1) for k in (0, 21, 22, 44, 64) for d in (-1, 0, 1)]
    x = limbs.split(np.array([near], object), 3)
    for bound in [*near, 2**200, -(2**200)]:
        assert limbs.at_least(x, bound).tolist() == [[value >= bound for value in near]]
