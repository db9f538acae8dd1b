"""Conversion to sympy. Objects are built from their parts: no text goes through sympy's parsers."""

from collections.abc import Iterable, Sequence
from functools import cache
from typing import Any

import sympy
from flint import fmpq, fmpq_mpoly, fmpq_poly

from certify.kernel import reader
from certify.kernel.locality import Locality
from certify.kernel.refutation import Refutation, Witness
from certify.language.activations import Activation
from certify.language.expression import (
    Activate,
    Aggregate,
    Expression,
    Feature,
    Layer,
    Linear,
    One,
    Step,
    Total,
    cited,
)
from certify.report.typeset import FUNCTIONS
from certify.support import limits

VARIABLES = N, U1, U2, ALPHA = tuple(map(sympy.Symbol, ("N", "u1", "u2", "alpha")))
P = sympy.Symbol("P")
AGG, TOTAL = sympy.Function("agg"), sympy.Function("total")
DEPTH, SIZE = 100, 100_000
"""sympy recurses over trees, and writes a shared step out at each use."""
_FUNCTIONS: dict[tuple[str, str], Any] = {}
"""sympy tells functions apart by their classes, so equal definitions must share one."""


def rational(x: fmpq) -> Any:
    return sympy.Rational(int(x.p), int(x.q))


def polynomial(p: fmpq_mpoly) -> Any:
    return sympy.Add(
        *(
            sympy.Mul(rational(c), *(v ** int(k) for v, k in zip(VARIABLES, powers, strict=True)))
            for powers, c in p.terms()
        )
    )


def univariate(coefficients: Iterable[fmpq], x: Any = N) -> Any:
    return sympy.Add(*(rational(c) * x**k for k, c in enumerate(coefficients)))


def column(entries: Iterable[Any]) -> Any:
    return sympy.ImmutableMatrix(list(entries))


def _function(sigma: Activation, name: str) -> Any:
    """A function that evaluates on numbers, and that `rewrite(Piecewise)` spells out."""

    def spelled_out(self: Any, x: Any, **hints: Any) -> Any:
        def value(piece: fmpq_poly) -> Any:
            return univariate(piece.coeffs(), x)

        clauses = []
        for piece, at, there in zip(sigma.pieces, sigma.breakpoints, sigma.values, strict=False):
            clauses += [(value(piece), x < rational(at)), (rational(there), x <= rational(at))]
        return sympy.Piecewise(*clauses, (value(sigma.tail(1)), True))

    def evaluate(cls: Any, x: Any) -> Any:
        return rational(sigma(fmpq(x.p, x.q))) if x.is_Rational else None

    methods = {"eval": classmethod(evaluate), "_eval_rewrite_as_Piecewise": spelled_out}
    return _FUNCTIONS.setdefault((name, sigma.key), type(name, (sympy.Function,), methods))


def _check_size(steps: Sequence[Step]) -> None:
    """Bounds on the depth and the size of each unit's tree, before any is built."""
    depths: list[int] = []
    sizes: list[int] = []
    units: list[int] = []
    for step in steps:
        levels = step.times if isinstance(step, Aggregate) else 3 if isinstance(step, Layer) else 1
        copies = (
            sum(map(bool, (step.own, step.neigh, step.total))) if isinstance(step, Layer) else 1
        )
        depths.append(levels + max((depths[i] for i in cited(step)), default=0))
        sizes.append(levels + copies * sum(sizes[i] * units[i] for i in cited(step)))
        units.append(len(step.bias) if isinstance(step, Layer) else 1)
        limits.within(depths[-1], DEPTH, "nested operations in a sympy expression")
        limits.within(sizes[-1] * units[-1], SIZE, "nodes in a sympy expression")


def expression(source: Expression) -> Any:
    """A term in the symbol P, the functions agg and total, and one function for each activation."""
    _check_size(source.steps)
    functions = {}
    for i, sigma in enumerate(source.activations):
        name = FUNCTIONS.get(sigma.name, "sigma")
        unique = name != "sigma" and not sigma.arguments
        functions[sigma.key] = _function(sigma, name if unique else f"{name}_{i}")
    values: list[list[Any]] = []
    for step in source.steps:
        x = [unit for i in cited(step) for unit in values[i]]
        match step:
            case One() | Feature():
                units = [sympy.S.One if isinstance(step, One) else P]
            case Linear(terms):
                units = [_dot((c for c, _ in terms), x)]
            case Aggregate(_, times):
                units = x
                for _ in range(times):
                    units = [AGG(units[0])]
            case Total():
                units = [TOTAL(x[0])]
            case Activate(activation):
                units = [functions[activation.key](x[0])]
            case Layer():
                units = _layer(step, x)
                if step.activation:
                    units = list(map(functions[step.activation.key], units))
        values.append(units)
    return values[-1][0]


def _dot(weights: Iterable[fmpq], x: Sequence[Any]) -> Any:
    return sympy.Add(*(rational(c) * unit for c, unit in zip(weights, x, strict=True)))


def _layer(layer: Layer, x: list[Any]) -> list[Any]:
    units = list(map(rational, layer.bias))
    for matrix, function in ((layer.own, None), (layer.neigh, AGG), (layer.total, TOTAL)):
        if matrix:
            inputs = list(map(function, x)) if function else x
            units = [
                unit + _dot(row, inputs) for unit, row in zip(units, matrix.rows(), strict=True)
            ]
    return units


def _numbers(texts: Iterable[str]) -> tuple[Any, ...]:
    return tuple(rational(reader.number(text)) for text in texts)


def _witness(witness: Witness) -> dict[str, Any]:
    numbers = _numbers((witness.n, witness.value, witness.target))
    named = dict(zip(("n", "value", "target"), numbers, strict=True))
    return named | {"theta": _numbers(witness.theta)}


def claim(proof: Any) -> dict[str, Any]:
    """What a verified certificate claims of its expression."""
    if isinstance(proof, Locality):
        members = list(map(polynomial, proof.walls.members))

        @cache
        def sign(k: int) -> Any:
            return (sympy.Gt if k > 0 else sympy.Lt)(members[abs(k) - 1], 0, evaluate=False)

        last = proof.vectors[-1]
        converted = {id(v): polynomial(v[0]) for entry in last for v in entry.values.values()}
        cells = [
            {
                "signs": list(map(sign, cell.signs)),
                "vector": column(converted[id(entry.on(number))] for entry in last),
            }
            for number, cell in enumerate(proof.body.cells)
        ]
        return {"polynomials": members, "cells": cells}
    if isinstance(proof, Refutation):
        pair = proof.pair and {
            "minus": _witness(proof.pair.minus),
            "plus": _witness(proof.pair.plus),
        }
        return {"graph": _witness(proof.graph), "pair": pair}
    positive, negative = (polynomial(proof.vectors[-1][0].on(cell)[0]) for cell in (0, 1))
    box = {"low": _numbers(proof.body.low), "high": _numbers(proof.body.high)}
    return {"wall": polynomial(proof.signs.wall), **box, "positive": positive, "negative": negative}
