"""Lemma 8.1 for all weights at once: one vector for each step, with symbols in it.

A tree of cases would have millions of leaves after three activations. So each activation's result
on each class is a fresh symbol, and no sign is decided.
"""

from collections import defaultdict
from typing import Any

from flint import fmpq

from certify.algebra.numbers import check_size
from certify.algebra.polynomials import RING, ZERO, Poly, coefficients
from certify.evaluate.quotient import OnClasses, Units, classes_of
from certify.families.paper import PAPER
from certify.generate.certificate import Certificate
from certify.language.activations import Activation, Piecewise, Unknown, is_factor
from certify.language.expression import Expression, common_slope
from certify.language.unfolding import without_layers
from certify.support import limits
from certify.support.errors import NoClaim


class _Entry(dict[tuple[str, ...], Poly]):
    """For each product of symbols, what it multiplies. Dense exponents would be far too long."""

    def __add__(self, other: "_Entry | fmpq | int") -> "_Entry":
        more = other if isinstance(other, _Entry) else {(): RING.constant(other)}
        return _Entry(self | {symbols: self.get(symbols, ZERO) + p for symbols, p in more.items()})

    def __mul__(self, factor: Poly | fmpq) -> "_Entry":
        return _Entry({symbols: p * factor for symbols, p in self.items()})

    def written(self) -> dict[str, str]:
        return {"*".join(symbols) or "1": str(p) for symbols, p in sorted(self.items()) if p}


def prove_symbolically(expression: Expression) -> Certificate:
    """For an expression that is `symbolic`. Any feature but P is 0."""
    walk = _Symbols(expression := without_layers(expression))
    for (vector,) in walk.walk(expression):
        walk.vectors.append(dict(zip(PAPER.classes, map(_Entry.written, vector), strict=True)))
    body = {"polynomials": list(walk.polynomials.values()), "vectors": walk.vectors}
    places = enumerate(expression.activations)
    names = {str(place): used.name for place, used in places if isinstance(used, Unknown)}
    return Certificate.about("symbolic-locality", expression, body, {"unknowns": names}, version=3)


class _Symbols(OnClasses[Any]):
    def __init__(self, expression: Expression) -> None:
        super().__init__(classes_of(PAPER), _Entry())
        self.places = {used.key: place for place, used in enumerate(expression.activations)}
        self.vectors: list[dict[str, dict[str, str]]] = []
        self.polynomials: dict[str, dict[str, str]] = {}
        self.size = 0

    def feature(self, index: int) -> Units[Any]:
        return super().feature(index) if index == 1 else self.constant([fmpq(0)])

    def activate(self, activation: Piecewise, value: Units[Any]) -> Units[Any]:
        slope = common_slope(activation)
        if slope is None and any(p.degrees()[0] > 0 for q in value[0] for p in q.values()):
            raise NoClaim(
                f"no certificate found\n  step {len(self.vectors)} applies {activation.name} to a "
                "value that grows with N. Beside unknowns or real constants no sign is decided, "
                "so the activation must be eventually constant, or have parallel tails"
            )
        return self.linear([(slope or fmpq(0), value), (fmpq(1), self._saturated(value[0]))])

    def apply(self, activation: Activation, value: Units[Any]) -> Units[Any]:
        if isinstance(activation, Piecewise):
            return self.activate(activation, value)
        if not is_factor(activation):
            return self._saturated(value[0])
        weight = f"w{self.places[activation.key]}"
        return [[_Entry({tuple(sorted((weight, *m))): q[m] for m in q}) for q in value[0]]]

    def _saturated(self, argument: list[_Entry]) -> Units[Any]:
        """Every coefficient of a power of N joins 𝒫, as special weights can cancel the first."""
        for entry in argument:
            by_power: dict[int, _Entry] = defaultdict(_Entry)
            for symbols, p in entry.items():
                for power, coefficient in enumerate(coefficients(p)[1:]):
                    by_power[power][symbols] = coefficient
            for written in filter(None, map(_Entry.written, by_power.values())):
                self.polynomials.setdefault(str(written), written)
        return [[_Entry({(f"c{len(self.vectors)}({x})",): ZERO + 1}) for x in PAPER.classes]]

    def guard(self, value: Units[Any]) -> Units[Any]:
        entries = [_Entry({symbols: p for symbols, p in q.items() if p}) for q in value[0]]
        for symbols, p in (term for entry in entries for term in entry.items()):
            self.size += len(symbols) + len(p)
            check_size(p.coeffs())
            limits.within(int(p.degrees()[0]), limits.DEGREE, "for the degree in N")
        limits.within(self.size, limits.SYMBOLIC_SIZE, "terms and symbols in a symbolic proof")
        return [entries]
