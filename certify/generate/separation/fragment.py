"""The family for a sum ◇f, where f sees a neighbour's features and its counts ◇Pᵢ and ◇1.

It follows the proof in docs/mathematics.md, and exists whenever ◇f + c needs ReLU.
"""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import pairwise

from flint import fmpq, fmpz

from certify.algebra.polynomials import N, Poly
from certify.generate.equivalence.atoms import (
    Applied,
    Atoms,
    Form,
    Inequality,
    Summed,
    alone,
    constant,
)
from certify.generate.equivalence.bounds import Bounds
from certify.generate.equivalence.cases import Open, Point
from certify.generate.equivalence.derivation import Derivation, Spent
from certify.generate.equivalence.express import QUICK
from certify.generate.equivalence.simplex import Simplex
from certify.generate.separation.plans import GROWING, ONE, Colour, Part, Plan, T
from certify.language.expression import Expression, Feature

Counts = Sequence[fmpz]
"""A node's degree, and then for each feature its neighbours that have it."""


def built_plans(query: Expression, features: int) -> Iterator[tuple[Plan, Poly]]:
    """A plan and its t for each such sum that the query compares, the outermost first."""
    atoms = Atoms()
    compared = atoms.value(query) + [
        x.argument for x in atoms.atoms[::-1] if isinstance(x, Applied)
    ]
    builder = _Builder(Bounds(Derivation(atoms, QUICK * 3)), features)
    with suppress(Spent, RecursionError):
        for f in dict.fromkeys(atoms.summand("agg", form) for form in compared):
            sums = {*atoms.among(Summed, builder.bounds.local(f.atoms))}
            if atoms.growing(f) and sums <= {*builder.counts} and (built := builder.plan(f)):
                yield built


class _Builder:
    def __init__(self, bounds: Bounds, features: int) -> None:
        self.bounds, self.atoms, self.derivation = bounds, bounds.atoms, bounds.derivation
        self.own = [self.atoms.add(Feature(index)) for index in range(1, features + 1)]
        self.counts = [self.atoms.add(Summed("agg", atom)) for atom in (0, *self.own)]

    def plan(self, f: Form) -> tuple[Plan, Poly] | None:
        """W+ and W− lie in pieces of f with different slopes, so a track adds up to N·Φ(u)."""
        types = {sign: point for sign in (1, -1) if (point := self._type(f * sign))}
        if len(types) < 2:
            return None
        pieces = self.bounds.far_pieces(f)
        plus, at_plus = next(pieces)
        bent = (
            (line, cone) for line, cone in pieces if (plus - line).restricted(self.counts[1:]).terms
        )
        minus, at_minus = next(bent, (plus, at_plus))
        if minus == plus:
            return None
        atom, slope = (plus - minus).restricted(self.counts[1:]).terms[0]
        red = tuple(int(count == atom) for count in self.counts[1:])
        sides = self._inside([at_plus, at_minus])
        # At u = 0, a node of either side has N red and N blue neighbours in its track.
        start = sum(
            line.at(
                {n: fmpq(x + more) for n, x, more in zip(self.counts, side, (2, *red), strict=True)}
            )
            for line, side in zip((plus, minus), sides, strict=True)
        )
        sign = 1 if start + slope / 2 > 0 else -1
        root = types[-sign]
        # These numbers put the wall across α < 2, however large the constants are.
        ratio = abs(slope / f.at(root))
        tracks = (1 / ratio).ceil()
        least = 2 * tracks * min(start * sign, (start + slope) * sign) / abs(f.at(root))
        t = (tracks * ratio).ceil() * T + max(least.floor(), fmpz(0)) * N

        counts = [root.get(atom, fmpq(0)).p for atom in self.counts]
        hub = tuple(int(count > 0) for count in counts[1:])
        children = [count - int(count > 0) for count in counts]
        colour = tuple(int(root.get(atom, 0) > 0) for atom in self.own)
        decoration = [Part(1, colours, N * count) for count, colours in _leaves(*sides)]
        plan = (
            Part(0, (hub, hub)),
            Part(0, (red, (0,) * len(red)), ONE * tracks),
            Part(0, (colour, colour), GROWING),
            *(Part(2, colours, ONE * count) for count, colours in _leaves(children, children)),
            *decoration,
        )
        return (plan, t) if len(plan) + 3 * len(decoration) + 3 <= 64 else None

    def _type(self, f: Form) -> Point | None:
        """The features and counts of a neighbour at which f is positive, if there is one."""
        try:
            self.bounds.prove((self.derivation.isolated, Inequality(-f)))
        except Open as case:
            return case.point
        return None

    def _inside(self, cones: Sequence[list[Inequality]]) -> list[Counts]:
        """Counts of one degree, so deep in their cones that a track does not move them out."""
        degree, *others = map(alone, self.counts)
        possible = [degree - constant(1), *others, *(degree - count for count in others)]
        points = []
        for cone in cones:
            deep = [x - constant(3 * sum(abs(c) for _, c in x.terms)) for x, _ in cone]
            simplex = Simplex(self.derivation.spend)
            simplex.contradiction(map(Inequality, possible + deep))
            points.append([simplex.value(count)[0] for count in (degree, *others)])
        common = max(point[0] for point in points).ceil()
        return [[(x * common / point[0]).floor() for x in point] for point in points]


def _leaves(plus: Counts, minus: Counts) -> Iterator[tuple[fmpz, tuple[Colour, Colour]]]:
    """Runs of neighbours with one colour on each side. The first ones have the features."""
    for low, high in pairwise(sorted({fmpz(0), *plus, *minus})):
        first, second = (tuple(int(count > low) for count in side[1:]) for side in (plus, minus))
        yield high - low, (first, second)
