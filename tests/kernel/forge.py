"""Small certificates that do not come from the generator, and the means to spoil them."""

import json

from certify.checking.solver import second_opinion
from certify.kernel.core.errors import KernelError
from certify.kernel.verdict import verify
from certify.support.progress import silent
from tests.plain import CLASSES

GONE = object()


def field(value, path):
    for key in path:
        value = value[key]
    return value


def changed(value, path, new):
    """A copy with the field at `path` replaced, or removed if `new` is GONE."""
    if not path:
        return new
    copy = value.copy()
    if len(path) == 1 and new is GONE:
        del copy[path[0]]
    else:
        copy[path[0]] = changed(value[path[0]], path[1:], new) if path[1:] else new
    return copy


def encoded(certificate):
    return certificate if isinstance(certificate, bytes) else json.dumps(certificate).encode()


def outcome(certificate, signs="exact", way="shortcuts"):
    """The verdict, with the error's code and details if there is one."""
    try:
        proof = verify(encoded(certificate), way).proof
        if signs != "exact":
            second_opinion(proof, signs, 0, silent)
    except KernelError as error:
        return {"verdict": error.verdict, "code": error.code, **error.details}
    return {"verdict": "verified"}


def locality(steps, vectors, activations=(), cells=(([], None),), adds=None, **fields):
    """A vector has five entries: a polynomial for all cells, or a list of cases."""
    everywhere = f"0-{len(cells) - 1}" if len(cells) > 1 else "0"
    claims = [
        {"step": i, "adds": (adds or {}).get(i, []), "local": True}
        | {
            x: [[everywhere, e]] if isinstance(e, str) else e
            for x, e in zip(CLASSES, q, strict=True)
        }
        for i, q in enumerate(vectors)
    ]
    return {
        "format": "certify",
        "version": 1,
        "kind": "locality",
        "expression": {"activations": list(activations), "steps": steps},
        "literal": False,
        "polynomials": [],
        "auxiliary": [],
        "cells": [{"signs": signs, "point": point} for signs, point in cells],
        "lemmas": [],
        "steps": claims,
    } | fields


def left_to_derive(certificate, *numbers):
    """In version 2, without the vectors of these steps, or else of all."""
    expression, claims = certificate["expression"], []
    for step, claim in zip(expression["steps"], certificate["steps"], strict=True):
        if not numbers or claim["step"] in numbers:
            if step.get("activation") is None:
                cited = [arg for _, arg in step.get("terms", [])] + step.get("inputs", [])
                local = all(claims[i]["local"] for i in cited + [step.get("arg")] * ("arg" in step))
            else:
                pieces = expression["activations"][step["activation"]]["pieces"]
                local = max(len(pieces[0]), len(pieces[-1])) < 2
            claim = {"step": claim["step"], "adds": claim["adds"], "local": local}
        claims.append(claim)
    return certificate | {"version": 2, "steps": claims}


BOOL = {"breakpoints": ["0"], "values": ["0"], "pieces": [[], ["1"]]}
RELU = {"breakpoints": ["0"], "values": ["0"], "pieces": [[], ["0", "1"]]}
ONES, FEATURE = ["1"] * 5, ["0", "1", "0", "1", "0"]
ONE = locality([{"op": "one"}], [ONES])

_STEPS = [
    {"op": "one"},
    {"op": "P"},
    {"op": "linear", "terms": [["2", 1], ["-13/10", 0]]},
    {"op": "agg", "arg": 2},
    {"op": "act", "activation": 0, "arg": 3},
]
_GAPS = [f"{sign}2*N*{u} - 3/5*N - 13/10" for u in ("u1", "u2") for sign in ("", "-")]
_VECTORS = [ONES, FEATURE, ["-13/10", *["7/10", "-13/10"] * 2], ["-13/5*N*alpha - 6/5", *_GAPS]]
_LOW, _HIGH = "2/7", "4/13"
_CELLS = [
    ([1, 2], [_HIGH, _HIGH, "3/5"]),
    ([1, -2], [_HIGH, _LOW, "3/5"]),
    ([-1, 2], [_LOW, _HIGH, "3/5"]),
    ([-1, -2], [_LOW, _LOW, "3/5"]),
]
_LAST = ["0", [["0-1", "1"], ["2-3", "0"]], "0", [["0,2", "1"], ["1,3", "0"]], "0"]


def _wall(polynomials, cells=_CELLS, last=_LAST, **fields):
    adds = {4: list(range(1, len(polynomials) + 1))}
    vectors = [*_VECTORS, last]
    return locality(_STEPS, vectors, [BOOL], cells, adds, polynomials=polynomials, **fields)


WALL = _wall(["10*u1 - 3", "10*u2 - 3"])
"""bool(◇(2P − 13/10)), which is 1 on W_i+ where u_i > 3/10, and 0 elsewhere."""

_COEFFICIENTS = ["2*u1 - 3/5", "2*u2 - 3/5", "-2*u1 - 3/5", "-2*u2 - 3/5", "-13/5*alpha"]
LITERAL = _wall(_COEFFICIENTS, literal=True)

EMPTY_CELL = _wall(
    ["3 - 10*u1", "10*u2 - 3"],
    [([1, 2, 1], None), ([1, 2, -1], None), ([1, -2], None), ([-1, 2], None), ([-1, -2], None)],
    ["0", [["0,2", "0"], ["1,3-4", "1"]], "0", [["0-1,3", "1"], ["2,4", "0"]], "0"],
)
"""Cell 1 has both signs of polynomial 1, which is a negative multiple of the coefficient."""

_ESTAR_STEPS = [
    *_STEPS[:2],
    {"op": "linear", "terms": [["2", 1], ["-1", 0]]},
    *_STEPS[3:],
]
_SIDES = ["-2*N*alpha", "2*N*u1 - 1", "-2*N*u1 - 1", "2*N*u2 - 1", "-2*N*u2 - 1"]
NOT_LOCAL = locality(
    _ESTAR_STEPS,
    [ONES, FEATURE, ["-1", *["1", "-1"] * 2], _SIDES, ["0", _SIDES[1], "0", _SIDES[3], "0"]],
    [RELU],
)
"""relu(◇(2P − 1)). Every vector is right, but the last has the pair sum 2N·u1 − 1."""

_LAYER = {"op": "layer", "inputs": [0], "self": ["1 / 1", "-1 / 2"], "neigh": None, "total": None}
_OUTPUT = {**_LAYER, "inputs": [1], "self": None, "total": ["1 2 / 1"], "bias": ["0"]}
LAYERS = locality(
    [{"op": "P"}, _LAYER | {"bias": ["0", "1"], "activation": 0}, _OUTPUT | {"activation": None}],
    [FEATURE, [[["0", p, "1"]] for p in FEATURE], ["24*N"] * 5],
    [BOOL],
)


def with_lemmas(polynomials, auxiliary, *lemmas):
    """A certificate about `1` that lists these polynomials. A lemma is its signs and entries."""
    proofs = [{"signs": signs, "evidence": evidence} for signs, *evidence in lemmas]
    adds = {0: list(range(1, len(polynomials) + 1))}
    fields = {"polynomials": polynomials, "auxiliary": auxiliary, "lemmas": proofs}
    return locality([{"op": "one"}], [ONES], adds=adds, **fields)


def split(variable, at):
    return {"rule": "split", "variable": variable, "at": at}


def product(*factors, identity=None):
    return {"rule": "product", "factors": list(factors), "identity": identity}


def sum_of(*terms):
    return {"rule": "sum", "terms": [list(term) for term in terms]}


ALL_RULES = with_lemmas(
    [
        "5*alpha - 3",
        "2*u1 - alpha",
        "10*u1 - 3",
        "25*alpha^2 - 30*alpha + 9",
        "100*u1^2 - 9",
        "10*u2 - 3",
        "u1 - alpha + 1/4",
    ],
    ["u1 + u2 - 3/5"],
    ([1, 2, -3], product([1], [2, -3], identity=["5*alpha - 3", "-1/10"])),
    ([-4], product([-4], identity=["5*alpha - 3", "-1"])),
    ([3, -5], product([3, -5])),
    ([5, -3], product([5, -3])),
    ([3, 6, -8], sum_of((-8, "10"), (3, "1"), (6, "1"))),
    ([1, 7], split("alpha", "59/100"), product([1]), product([7, None])),
    ([7, 1], split("alpha", "59/100"), sum_of((1, "1")), product([7, None])),
    ([3, -5], split("u1", "3/10"), sum_of((3, "1")), sum_of((-5, "1"))),
)


def rejected(code, **place):
    return {"verdict": "rejected", "code": code, **place}


def malformed(code, **place):
    return {"verdict": "malformed", "code": code, **place}


def edit(certificate, *changes):
    """Paths such as "steps.4.O" alternate with their new values."""
    for path, new in zip(changes[::2], changes[1::2], strict=True):
        keys = [int(key) if key.isdigit() else key for key in path.split(".")]
        certificate = changed(certificate, keys, new)
    return certificate


def wall(*changes):
    return edit(WALL, *changes)


def step(number, key, new, certificate=WALL):
    return edit(certificate, f"expression.steps.{number}.{key}", new)


def sigma(**fields):
    return wall("expression.activations.0", BOOL | fields)


def respelled(old, new):
    assert old in encoded(WALL)
    return encoded(WALL).replace(old, new, 1)


def lemma(polynomials, signs, *evidence, auxiliary=()):
    return with_lemmas(polynomials, list(auxiliary), (signs, *evidence))


def nested(depth):
    return encoded(ONE)[:-1] + b', "remarks": ' + b'{"a": ' * depth + b"0" + b"}" * (depth + 1)
