"""Seeded pairs of formulas, as nested tuples, with their text and their plain values.

A formula is ("P", index), ("not", f), ("and", f, g), ("or", f, g), ("some", k, f) for at least k
neighbours, or ("sum", activation, (a, b, c), (k, m)) for ◇σ(a·◇P + b·◇1 + c) > k + m·◇1.
"""

import random
import time
from collections import Counter
from functools import cache
from itertools import product

import networkx as nx
import numpy as np

import certify

_ACTIVATIONS = {
    "relu": lambda x: np.maximum(x, 0),
    "abs": np.abs,
    "trrelu": lambda x: np.clip(x, 0, 1),
    "bool": lambda x: (x > 0).astype(int),
}


def text(formula):
    match formula:
        case "P", index:
            return f"P{index}"
        case "not", f:
            return f"(not {text(f)})"
        case "some", k, f:
            return f"(agg({text(f)}) >= {k})"
        case "sum", sigma, (a, b, c), (k, m):
            return f"(agg({sigma}(({a})*agg(P) + ({b})*agg(1) + ({c}))) > {k} + {m}*agg(1))"
        case word, f, g:
            return f"({text(f)} {word} {text(g)})"


@cache
def _all_graphs(nodes):
    """Adjacency matrices by graph, and P by graph, node and colouring."""
    graphs = [nx.to_numpy_array(g) for g in nx.graph_atlas_g() if len(g) == nodes]
    colourings = np.array(list(product((0, 1), repeat=nodes))).T
    return np.array(graphs, int), np.array([colourings] * len(graphs))


def _holds(formula, adjacent, red):
    def count(f):
        return _holds(f, adjacent, red).astype(int)

    match formula:
        case "P", 1:
            return red > 0
        case "not", f:
            return count(f) == 0
        case "and", f, g:
            return count(f) + count(g) == 2
        case "or", f, g:
            return count(f) + count(g) > 0
        case "some", k, f:
            return adjacent @ count(f) >= k
        case "sum", sigma, (a, b, c), (k, m):
            degree = adjacent @ np.ones_like(red)
            summands = _ACTIVATIONS[sigma](a * (adjacent @ red) + b * degree + c)
            return adjacent @ summands > k + m * degree


def differ_on_six_nodes(first, second):
    """On any graph of up to six nodes, with any colouring by one feature."""
    graphs = map(_all_graphs, range(1, 7))
    return any((_holds(first, *each) != _holds(second, *each)).any() for each in graphs)


def random_formula(rng, size, features=1, sums=False):
    def part(size):
        return random_formula(rng, size, features, sums)

    if size <= 0:
        if sums and rng.random() < 0.3:
            inner = tuple(rng.randint(-2, 2) for _ in range(3))
            bound = rng.randint(0, 4), rng.randint(0, 1)
            return "sum", rng.choice(list(_ACTIVATIONS)), inner, bound
        return "P", rng.randint(1, features)
    word = rng.choice(["not", "and", "or", "some", "some"])
    if word in ("and", "or"):
        left = rng.randrange(size)
        return word, part(left), part(size - 1 - left)
    return ("not", part(size - 1)) if word == "not" else ("some", rng.randint(1, 3), part(size - 1))


def _changed_somewhere(rng, formula, change):
    places = [i for i, part in enumerate(formula) if i and isinstance(part, tuple)]
    if formula[0] == "sum" or not places or rng.random() < 0.35:
        return change(formula)
    i = rng.choice(places)
    return (*formula[:i], _changed_somewhere(rng, formula[i], change), *formula[i + 1 :])


def _by_a_law(rng, formula, other):
    """The same query, by a law of Boolean or of graded modal logic."""
    laws = [
        ("not", ("not", formula)),
        ("or", formula, ("and", formula, other)),
        ("or", ("and", formula, other), ("and", ("not", other), formula)),
    ]
    match formula:
        case ("and" | "or") as word, f, g:
            dual = "or" if word == "and" else "and"
            laws += [(word, g, f), ("not", (dual, ("not", f), ("not", g)))] * 2
        case "some", k, f:
            inside, outside = ("and", f, other), ("and", f, ("not", other))
            split = ("or", ("some", k, inside), ("some", k, outside))
            for j in range(1, k):
                split = ("or", split, ("and", ("some", j, inside), ("some", k - j, outside)))
            weaker = ("and", formula, ("some", rng.randint(1, k), ("or", f, other)))
            laws += [split, weaker, ("or", formula, ("some", k + 1, f))] * 2
    return rng.choice(laws)


def lawful_pair(seed, features=1):
    rng = random.Random(seed)
    first = second = random_formula(rng, rng.randint(1, 5), features)
    for _ in range(rng.randint(1, 3)):
        other = random_formula(rng, rng.randint(0, 1), features)
        second = _changed_somewhere(rng, second, lambda f, g=other: _by_a_law(rng, f, g))
    return first, second


def random_pair(seed, features=1):
    """The second has one part of the first replaced, so that the two are often close."""
    rng = random.Random(seed)
    first = random_formula(rng, rng.randint(1, 6), features, sums=True)
    other = random_formula(rng, rng.randint(0, 2), features, sums=True)
    return first, _changed_somewhere(rng, first, lambda _: other)


def network_pair(seed):
    """ReLU units as training leaves them, and their target ◇σ(x) > k + m·◇1."""
    rng = random.Random(seed)
    x = f"({rng.randint(1, 3)}*agg(P) - {rng.randint(0, 2)}*agg(1) + ({rng.randint(-2, 2)}))"

    def relu(y):
        scale = f"({rng.randint(1, 5)}/{rng.randint(1, 5)})"
        flipped = f"(relu(-{scale}*{y})/{scale} + {y})"
        return rng.choice([f"relu({scale}*{y})/{scale}", flipped])

    step = f"3*({relu(f'({x} - 1/3)')} - {relu(f'({x} - 2/3)')})"
    k, m = rng.randint(0, 4), rng.randint(0, 1)
    choices = [("relu", relu(x)), ("bool", step), ("trrelu", step)]
    choices += [("abs", f"{relu(x)} + {relu(f'(-{x})')}")]
    choices += [("bool", relu(x))] * (k == m == 0)
    sigma, units = rng.choice(choices)
    network = f"{rng.randint(1, 5)}/7*(agg({units}) - {m}*agg(1) - {k} - {rng.randint(0, 2)}/3)"
    return network, f"agg({sigma}({x})) > {k} + {m}*agg(1)"


def main():
    """For each kind of pair, the count of each verdict and the times."""
    kinds = {
        "random": lambda seed: map(text, random_pair(seed, features=2)),
        "lawful": lambda seed: map(text, lawful_pair(seed, features=2)),
        "units": network_pair,
    }
    for name, pair in kinds.items():
        verdicts, times = Counter(), []
        for seed in range(2000, 2200):
            start = time.process_time()
            verdicts[certify.compare(*pair(seed)).verdict] += 1
            times.append(time.process_time() - start)
        print(f"{name}: {dict(verdicts)}; median {np.median(times):.2f} s, most {max(times):.2f} s")


if __name__ == "__main__":
    main()
