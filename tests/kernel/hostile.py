"""Small files that ask for a great deal of work. Each function makes one."""

from itertools import pairwise

from flint import fmpz

from tests.kernel.forge import (
    BOOL,
    GONE,
    ONE,
    ONES,
    edit,
    left_to_derive,
    lemma,
    locality,
    product,
    sum_of,
    with_lemmas,
)

HUGE = "1" + "0" * 19_998 + "1"


def coprime(count, digits):
    """Large numbers with few common factors."""
    return [str(fmpz(10) ** digits + 2 * k + 1) for k in range(count)]


def _other(kind, steps, activations=()):
    head = {"format": "certify", "version": 1, "kind": kind}
    head["expression"] = {"activations": list(activations), "steps": steps}
    if kind == "separation":
        box = {"low": ["7/25", "7/25", "14/25"], "high": ["8/25", "8/25", "16/25"]}
        return head | box | {"wall": "u1 + u2 - alpha", "positive": "1", "negative": "0"}
    graph = {"n": "7", "theta": ["2/7", "2/7", "4/7"], "value": "0", "target": "1"}
    return head | {"target": ONE["expression"], "graph": graph, "pair": None}


def _layer(inputs, units, **matrices):
    fields = {"self": None, "neigh": None, "total": None, "activation": None}
    return {"op": "layer", "inputs": inputs, "bias": ["1"] * units} | fields | matrices


def _comb(count):
    """The cells of a tree in which one branch splits again and again on polynomial 1."""
    return [([1] * count, None), *(([1] * k + [-1], None) for k in reversed(range(count)))]


def many_aggregations_of_a_huge_number():
    steps = [{"op": "one"}, {"op": "linear", "terms": [[HUGE, 0]]}]
    return locality([*steps, {"op": "agg", "arg": 1, "times": 400}], [ONES, [HUGE] * 5, ONES])


def many_aggregations_of_zero():
    steps = [{"op": "one"}, {"op": "linear", "terms": [["0", 0]]}]
    steps += [{"op": "agg", "arg": k, "times": 500} for k in range(1, 100)]
    return locality(steps, [ONES] + [["0"] * 5] * 100)


def many_denominators_in_a_sum():
    terms = [[f"1/{d}", 1] for d in coprime(200, 300)]
    steps = [{"op": "one"}, {"op": "agg", "arg": 0, "times": 150}, {"op": "linear", "terms": terms}]
    return _other("separation", steps)


def many_denominators_in_a_polynomial():
    terms = [f"1/{d}*u1^{2 + k % 50}*alpha^{2 + k // 50}" for k, d in enumerate(coprime(2500, 40))]
    return with_lemmas([" + ".join(terms)], [])


def many_denominators_in_a_piece():
    sigma = BOOL | {"pieces": [[], [f"1/{d}" for d in coprime(65, 5000)]]}
    steps = [{"op": "one"}] + [{"op": "act", "activation": 0, "arg": 0}] * 300
    steps.append({"op": "linear", "terms": [["1", k] for k in range(1, 301)]})
    return _other("refutation", steps, [sigma])


def high_pieces_at_huge_constants():
    sigma = {"breakpoints": ["0", "1"], "values": ["0", "0"], "pieces": [[], ["1"] * 65, []]}
    layer = _layer([1], 500, self=["1 / 1"] * 500, activation=0) | {"bias": ["0"] * 500}
    steps = [{"op": "one"}, {"op": "linear", "terms": [[f"1/{HUGE}", 0]]}, layer, _layer([2], 1)]
    return locality(steps, [ONES, [f"1/{HUGE}"] * 5, ONES, ONES], [sigma])


def huge_points():
    walls = [f"u1^500*alpha^{k} + alpha^499 - 1" for k in range(400, 500)]
    near = f"3{'0' * 19_998}/{HUGE}"
    return edit(with_lemmas(walls, []), "cells.0.point", [near, near, f"6{near[1:]}"])


def huge_cuts():
    cut = {"rule": "split", "variable": "alpha", "at": f"6{'0' * 19_998}/{HUGE}"}
    return lemma(["-alpha^500 - alpha - 1"], [1], cut, product([1]), product([1]))


def high_powers_without_u():
    return lemma(["u1^499 - alpha^500 - 3", "u1^500 - alpha^500 - 7"], [1, -2], product([1, -2]))


def a_dense_shift():
    return lemma(["-1"], [1], sum_of((1, "u1^500*u2^500*alpha^500")))


def many_dense_shifts():
    return lemma(["-1"], [1], sum_of(*[(1, "u1^20*u2^20*alpha^20")] * 3000))


def many_lemmas_on_a_long_polynomial():
    long = " - ".join(["-1", *(f"{k}*alpha^{k}" for k in range(2, 501))])
    return with_lemmas([long], [], *[([1], product([1]))] * 2000)


def long_lemmas():
    walls = ["-1", *(f"{k}*alpha - 1" for k in range(2, 12_000))]
    return lemma(walls, list(range(1, 12_000)), product([1]))


def a_chain_of_lemmas():
    # Each round of the closure learns little, as the chain jumps about in the order of the signs.
    order = [1 + 611 * k % 1500 for k in range(1500)]
    walls = {k: f"{6000 + 4 * rank + 1}*u1 - 1990" for rank, k in enumerate(order)}
    chain = [([a, -b], product([a, -b])) for a, b in pairwise(order)]
    certificate = with_lemmas([walls[k] for k in sorted(walls)], [], *chain)
    return certificate | {"cells": [{"signs": [sign], "point": None} for sign in (1, -1)]}


def repeated_inputs():
    steps = [{"op": "one"}, _layer([0], 10_000), _layer([1] * 20_000, 1)]
    return _other("refutation", steps)


def wide_layers_on_long_polynomials():
    layer = _layer([1], 5000, self=["1 / 1"] * 5000)
    steps = [{"op": "one"}, {"op": "agg", "arg": 0, "times": 100}, layer, _layer([2], 1)]
    return _other("separation", steps)


def cells_times_units():
    # Each cell states the same value as a case of its own, and a wide layer reads them all.
    cases = [[str(k), "1"] for k in range(201)]
    layer = _layer([0], 8000, self=["1 / 1"] * 8000, neigh=["1 / 1"] * 8000)
    steps = [{"op": "one"}, layer, _layer([1], 1)]
    vectors = [[cases] * 5, ONES, ONES]
    return locality(steps, vectors, (), _comb(200), {0: [1]}, polynomials=["10*u1 - 3"])


def a_wall_of_high_degree():
    wall = "u1^300*u2^300*alpha^300 + u1 + u2 - alpha"
    return _other("separation", [{"op": "one"}]) | {"wall": wall}


def _on_classes(sizes, steps):
    lone = {"track": 0, "weight": "1", "neighbours": {}}
    classes = [lone | {"name": f"X{k}", "size": size, "group": k} for k, size in enumerate(sizes)]
    family = {"classes": classes, "features": [], "judged": "X0", "total": False}
    return _other("separation", steps) | {"version": 3, "family": family}


def many_aggregations_on_many_classes():
    runs = [{"op": "agg", "arg": k, "times": 500} for k in range(100)]
    return _on_classes(["1"] * 64, [{"op": "one"}, *runs])


def a_high_power_of_the_solved_variable():
    certificate = edit(_on_classes(["N*alpha^500"], [{"op": "one"}]), "negative", GONE)
    return certificate | {"wall": "u1^9 + u1 + u2^9 + u2 - alpha", "solved": "alpha", "zero": "0"}


def _derived(steps, **fields):
    return left_to_derive(locality(steps, [ONES] * len(steps), **fields))


def derived_powers_of_a_huge_number():
    powers = [{"op": "linear", "terms": [[HUGE, k]]} for k in range(150)]
    return _derived([{"op": "one"}, *powers])


def derived_runs_of_aggregation():
    runs = [{"op": "agg", "arg": k, "times": 500} for k in range(2000)]
    return _derived([{"op": "P"}, *runs])


def a_derived_layer_with_many_denominators():
    rows = [f"1 / {denominator}" for denominator in coprime(600, 300)]
    return _derived([{"op": "P"}, _layer([0], 600, neigh=rows), _layer([1], 1)])


def a_flat_unit_after_derived_runs():
    runs = [{"op": "agg", "arg": k, "times": 300} for k in range(3)]
    cancelled = {"op": "linear", "terms": [["1", 3], ["-1", 3]]}
    steps = [{"op": "P"}, *runs, cancelled, {"op": "act", "activation": 0, "arg": 4}]
    return _derived(steps, activations=[BOOL])


HOSTILE = [
    many_aggregations_of_a_huge_number,
    many_aggregations_of_zero,
    many_denominators_in_a_sum,
    many_denominators_in_a_polynomial,
    many_denominators_in_a_piece,
    high_pieces_at_huge_constants,
    huge_points,
    huge_cuts,
    high_powers_without_u,
    a_dense_shift,
    many_dense_shifts,
    many_lemmas_on_a_long_polynomial,
    long_lemmas,
    a_chain_of_lemmas,
    repeated_inputs,
    wide_layers_on_long_polynomials,
    cells_times_units,
    a_wall_of_high_degree,
    many_aggregations_on_many_classes,
    a_high_power_of_the_solved_variable,
    derived_powers_of_a_huge_number,
    derived_runs_of_aggregation,
    a_derived_layer_with_many_denominators,
    a_flat_unit_after_derived_runs,
]
