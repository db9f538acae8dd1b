"""Conversion to sympy. No text of a user's goes through its parsers."""

from collections.abc import Iterable, Iterator, Sequence
from fractions import Fraction
from functools import cache
from typing import Any, assert_never

import msgspec
import sympy
from flint import fmpq, fmpq_mpoly, fmpz
from sympy.polys.polyutils import expr_from_dict

from certify.algebra.reals import OPERATORS
from certify.checking import claims
from certify.families.paper import PAPER
from certify.families.stated import family_to_json
from certify.language.activations import Activation, Piecewise, RealFactor, Smooth, Unknown
from certify.language.expression import Aggregate, Expression, Layer, Step, cited, width
from certify.language.walk import ByUnit
from certify.report.definitions import FUNCTIONS, SMOOTH
from certify.support import limits
from certify.support.errors import InputError

VARIABLES = N, U1, U2, ALPHA = tuple(map(sympy.Symbol, ("N", "u1", "u2", "alpha")))
P = sympy.Symbol("P")
AGG, TOTAL = sympy.Function("agg"), sympy.Function("total")
DEPTH, SIZE = 100, 100_000
"""sympy recurses over trees, and writes a shared step out at each use."""
_FUNCTIONS: dict[tuple[str, str], Any] = {}
"""sympy tells functions apart by their classes, so equal definitions must share one."""
_AS_PYTHON = str.maketrans({"−": "-", "·": "*", "³": "**3", "π": "pi"})
_NO_FORM = "a symbolic certificate has no form in sympy; its `data` has the vectors"


def _exact(x: object) -> Any:
    """With the rationals and polynomials in it as sympy's. Other things stay as they are."""
    if isinstance(x, fmpq | fmpz | Fraction):
        return sympy.Rational(int(x.numerator), int(x.denominator))
    if isinstance(x, fmpq_mpoly):
        return expr_from_dict({tuple(map(int, m)): _exact(c) for m, c in x.terms()}, *VARIABLES)
    if isinstance(x, dict):
        return {key: _exact(value) for key, value in x.items()}
    return tuple(map(_exact, x)) if isinstance(x, tuple) else x


def _univariate(coefficients: Iterable[fmpq | Fraction], x: Any = N) -> Any:
    return sympy.Add(*(_exact(c) * x**k for k, c in enumerate(coefficients)))


def column(rows: Iterable[Iterable[Fraction]]) -> Any:
    """Of polynomials in N, each given by its coefficients."""
    return sympy.ImmutableMatrix(list(map(_univariate, rows)))


def _function(sigma: Piecewise, name: str) -> Any:
    """A function that evaluates on numbers, and that `rewrite(Piecewise)` spells out."""

    def spelled_out(self: Any, x: Any, **hints: Any) -> Any:
        *pieces, tail = (_univariate(piece.coeffs(), x) for piece in sigma.pieces)
        clauses: list[tuple[Any, Any]] = []
        for piece, at, there in zip(pieces, sigma.breakpoints, sigma.values, strict=True):
            clauses += (piece, x < _exact(at)), (_exact(there), x <= _exact(at))
        return sympy.Piecewise(*clauses, (tail, True))

    def evaluate(cls: Any, x: Any) -> Any:
        return _exact(sigma(fmpq(x.p, x.q))) if x.is_Rational else None

    methods = {"eval": classmethod(evaluate), "_eval_rewrite_as_Piecewise": spelled_out}
    return _FUNCTIONS.setdefault((name, sigma.key), type(name, (sympy.Function,), methods))


def _constant(word: str) -> Any:
    return sympy.pi if word == "pi" else _exact(fmpq(word))


@cache
def _smooth(name: str) -> Any:
    """By the definition that a reader is shown, or else as sympy knows it."""
    definition = SMOOTH.get(name, f"{name}(x)").translate(_AS_PYTHON)
    return sympy.sympify(f"Lambda(x, {definition})", rational=True)


def _applied(word: str, x: Any, *others: Any) -> Any:
    """An operator or a smooth function, by its word in a real constant."""
    if word in OPERATORS:
        return OPERATORS[word](x, *others)
    if word == "elu":
        return sympy.Piecewise((x, x > 0), (others[0] * (sympy.exp(x) - 1), True))
    return _smooth(word)(x)


def _check_size(steps: Sequence[Step]) -> None:
    """Bounds on the depth and the size of each unit's tree, before any is built."""
    depths: list[int] = []
    sizes: list[int] = []
    for step in steps:
        levels, copies = 1, 1
        if isinstance(step, Aggregate):
            levels = step.times
        elif isinstance(step, Layer):
            levels, copies = 3, sum(map(bool, (step.own, step.neigh, step.total)))
        depths.append(levels + max((depths[i] for i in cited(step)), default=0))
        sizes.append(levels + copies * sum(sizes[i] * width(steps[i]) for i in cited(step)))
        limits.within(depths[-1], DEPTH, "nested operations in a sympy expression")
        limits.within(sizes[-1] * width(step), SIZE, "nodes in a sympy expression")


class _Terms(ByUnit[Any]):
    """A term for each unit."""

    def __init__(self, activations: Sequence[Piecewise]) -> None:
        self._functions = {}
        for i, sigma in enumerate(activations):
            name = FUNCTIONS.get(sigma.name, "sigma")
            unique = name != "sigma" and not sigma.arguments
            self._functions[sigma.key] = _function(sigma, name if unique else f"{name}_{i}")

    def constant(self, units: Sequence[fmpq]) -> list[Any]:
        return list(map(_exact, units))

    def feature(self, index: int) -> list[Any]:
        return [P if index == 1 else sympy.Symbol(f"P{index}")]

    def linear(self, terms: Sequence[tuple[fmpq, list[Any]]]) -> list[Any]:
        scaled = ([_exact(c) * unit for unit in value] for c, value in terms)
        return [sympy.Add(*summands) for summands in zip(*scaled, strict=True)]

    def aggregate(self, value: list[Any]) -> list[Any]:
        return list(map(AGG, value))

    def total(self, value: list[Any]) -> list[Any]:
        return list(map(TOTAL, value))

    def activate(self, activation: Piecewise, value: list[Any]) -> list[Any]:
        return list(map(self._functions[activation.key], value))

    def apply(self, activation: Activation, value: list[Any]) -> list[Any]:
        match activation:
            case Smooth(name, arguments):
                return [_applied(name, x, *_exact(arguments)) for x in value]
            case RealFactor(constant):
                return [constant.fold(_constant, _applied) * x for x in value]
            case Piecewise() | Unknown():
                return super().apply(activation, value)
            case _:
                assert_never(activation)

    argument = ByUnit.argument_as_written  # sympy would not move the matrices out of the sums.


def expression(source: Expression) -> Any:
    """A term in the symbol P, the functions agg and total, and one function for each activation."""
    _check_size(source.steps)
    (term,) = _Terms([a for a in source.activations if isinstance(a, Piecewise)]).value(source)
    return term


def claimed(claim: claims.Claim) -> dict[str, Any]:
    """See `Explanation.to_sympy`."""
    stated: dict[str, Any]
    family = PAPER
    match claim:
        case claims.LocalityClaim():
            members = list(map(_exact, claim.members))
            stated = {"polynomials": members, "cells": list(_cells(claim, members))}
        case claims.RefutationClaim():
            pair = dict(zip(("minus", "plus"), map(_witness, claim.pair), strict=False))
            stated = {"graph": _witness(claim.witness), "pair": pair or None}
            if isinstance(claim.witness.place, claims.OnClass):
                family = claim.witness.place.family
        case claims.SeparationClaim():
            family, other = claim.family, "zero" if claim.solved else "negative"
            value = claim.vectors[-1][family.judged]
            stated = {"wall": claim.wall, "low": claim.low, "high": claim.high}
            stated |= {"positive": value.on(0)[0], other: value.on(1)[0]}
        case claims.ArchitectureClaim():
            return claimed(claim.separation)
        case claims.EquivalenceClaim():
            stated = {"equivalent": expression(claim.equivalent)}
        case claims.IndistinguishableClaim():
            stated = {"graphs": _as_in_the_certificate(claim.graphs), "nodes": claim.nodes}
            stated |= {"layers": claim.layers, "total": claim.total}
        case claims.SymbolicClaim():
            raise InputError(_NO_FORM)
        case _:
            assert_never(claim)
    # The certificate does not name the paper's family.
    return {**_exact(stated), **({} if family == PAPER else {"family": family_to_json(family)})}


def _cells(claim: claims.LocalityClaim, members: Sequence[Any]) -> Iterator[dict[str, Any]]:
    """Cells share most signs and values, so each is converted once."""
    sign = cache(lambda k: sympy.Rel(members[abs(k) - 1], 0, ">" if k > 0 else "<", evaluate=False))
    converted: dict[str, Any] = {}
    for number, cell in enumerate(claim.cells):
        values = [(str(q), q) for (q,) in claim.vector(len(claim.steps) - 1, number)]
        converted |= {text: _exact(q) for text, q in values if text not in converted}
        vector = sympy.ImmutableMatrix([converted[text] for text, _ in values])
        yield {"signs": list(map(sign, cell.signs)), "vector": vector}


def _witness(witness: claims.AnyWitness) -> dict[str, Any]:
    place, x = witness.place, witness.value
    value = {"value": x} if isinstance(x, fmpq) else {"low": x.low, "high": x.high}
    value["target"] = witness.target
    if isinstance(place, claims.AtNode):
        return {**_as_in_the_certificate(place.graph), "node": place.node, **value}
    return {"n": place.n, "theta": place.theta, **value}


def _as_in_the_certificate(graphs: object) -> Any:
    return msgspec.json.decode(msgspec.json.encode(graphs))
