"""The induction of Lemma 8.1: each step's vector on each cell, splitting cells as signs demand."""

from collections.abc import Iterable, Sequence
from functools import partial
from itertools import chain

from flint import fmpq, fmpq_mat
from msgspec.structs import replace

from certify.algebra.matrix import Matrix
from certify.algebra.numbers import check_size
from certify.algebra.polynomials import (
    ALPHA,
    RING,
    U1,
    U2,
    ZERO,
    N,
    Poly,
    coefficients,
    is_cylindrical,
    leading,
)
from certify.families.paper import plain_sign
from certify.generate.locality.cases import Cases, Labels, across
from certify.generate.locality.cells import Cells, Obstructed
from certify.generate.locality.shortcuts import (
    STRIDES,
    Entries,
    Lines,
    Vector,
    flat_units,
    leading_lines,
    patched,
)
from certify.language.activations import Activation
from certify.language.expression import Aggregate, Expression, Layer, Step
from certify.language.walk import STRETCH, Algebra
from certify.support import limits
from certify.support.errors import InputError

Draft = tuple[Entries, list[tuple[int, int, Poly]]]
"""An activation's results, and the open ones: their place, the sign that picks the upper tail,
and their argument."""

_2N, _2N_ALPHA = 2 * N, 2 * N * ALPHA


def pair_sums(entries: Entries) -> Entries:
    return list(map(Poly.__add__, entries[::2], entries[1::2]))


def require_affine_tails(expression: Expression) -> None:
    for activation in expression.activations:
        if activation.tail_degree > 1:
            raise InputError(
                f"{activation.name} has a tail of degree {activation.tail_degree}; "
                "a certificate needs constant or affine tails"
            )


class Induction(Algebra[Vector]):
    """`added` collects the polynomials that join 𝒫, or that are auxiliary, by their text."""

    def __init__(self, cells: Cells, literal: bool) -> None:
        self.cells, self.literal = cells, literal
        self.added: dict[str, Poly] = {}

    def constant(self, units: Sequence[fmpq]) -> Vector:
        return [Cases({0: [RING.constant(c) for c in units for _ in range(n)]}) for n in STRIDES]

    def feature(self) -> Vector:
        return [Cases({0: entries}) for entries in ([ZERO], [ZERO + 1, ZERO], [ZERO + 1, ZERO])]

    def linear(self, terms: Sequence[tuple[fmpq, Vector]]) -> Vector:
        factors = [c for c, _ in terms]

        def rule(*values: Entries) -> Entries:
            units = zip(*values, strict=True)
            sums = [
                sum([p * c for p, c in zip(unit, factors, strict=True) if p], ZERO)
                for unit in units
            ]
            if len(terms) > STRETCH:  # Part of a long sum, which no transcript will look at.
                check_size(c for q in sums for c in q.coeffs())
            return sums

        return [across(rule, *[vector[part] for _, vector in terms]) for part in range(3)]

    def aggregate(self, value: Vector) -> Vector:
        def on_track(nu: Poly, centre: Entries, track: Entries) -> Entries:
            result = []
            for o, plus, minus in zip(centre, track[::2], track[1::2], strict=True):
                even, odd = o + N * (plus + minus), nu * (plus - minus)
                result += [even + odd, even - odd]
            return result

        centre, first, second = value
        return [
            self._sum_classes(_2N_ALPHA, value),
            across(partial(on_track, N * U1), centre, first),
            across(partial(on_track, N * U2), centre, second),
        ]

    def _sum_classes(self, weight_of_o: Poly | int, value: Vector) -> Cases[Entries]:
        centre = across(lambda entries: [p * weight_of_o for p in entries], value[0])
        return across(
            lambda o, s1, s2: list(map(Poly.__add__, map(Poly.__add__, o, s1), s2)),
            centre,
            across(pair_sums, value[1]),
            across(pair_sums, value[2]),
        )

    def total(self, value: Vector) -> Vector:
        centre = across(lambda entries: [p * _2N for p in entries], self._sum_classes(1, value))
        track = across(lambda entries: [p for p in entries for _ in "+-"], centre)
        return [centre, track, track]

    def join(self, values: Sequence[Vector]) -> Vector:
        parts = zip(*values, strict=True)
        return [across(lambda *pieces: list(chain(*pieces)), *part) for part in parts]

    def multiply(self, matrix: Matrix, value: Vector) -> Vector:
        def rule(stride: int, entries: Entries) -> Entries:
            terms = [p.to_dict() for p in entries]
            monomials = list(dict.fromkeys(chain.from_iterable(terms))) or [(0, 0, 0, 0)]
            flat = [p.get(m, 0) for p in terms for m in monomials]
            size = len(monomials)
            rows = matrix.times(fmpq_mat(len(entries) // stride, size * stride, flat))
            return [
                RING.from_dict(dict(zip(monomials, row[start : start + size], strict=True)))
                for row in rows
                for start in range(0, len(row), size)
            ]

        return [across(partial(rule, n), part) for n, part in zip(STRIDES, value, strict=True)]

    def activate(self, activation: Activation, value: Vector) -> Vector:
        def draft(entries: Entries) -> Draft:
            results, waiting = list(entries), []
            for place, q in enumerate(entries):
                if q.is_constant():
                    results[place] = RING.constant(activation(q.leading_coefficient()))
                elif sign := plain_sign(top := leading(q)):
                    results[place] = in_tail(activation, sign, q)
                else:
                    waiting.append((place, self._consult(top), q))
            return results, waiting

        if self.literal:
            self._add_all(q for part in value for es in part.values.values() for q in es)
        return [self._finish(activation, across(draft, part)) for part in value]

    def _consult(self, top: Poly) -> int:
        sign = self.cells.walls.sign_for(top)
        if not self.literal:
            wall = self.cells.walls.oriented[abs(sign)]
            self.added[str(wall)] = wall
        return sign

    def _add_all(self, arguments: Iterable[Poly]) -> None:
        """The paper's rule: every nonzero coefficient joins 𝒫 and cuts every cell."""
        self.added |= {str(a): a for q in arguments for a in coefficients(q)[1:] if a}
        for a in self.added.values():
            if not is_cylindrical(a):
                raise Obstructed(a, "is not cylindrical")
        crossing = (a for a in self.added.values() if not plain_sign(a))
        for wall in dict.fromkeys(abs(self.cells.walls.sign_for(a)) for a in crossing):
            self.cells.settle(wall)

    def _finish(self, activation: Activation, drafts: Cases[Draft]) -> Cases[Entries]:
        """Find each open sign on the cells that consult it, and take the tail that it picks."""
        askers: dict[int, set[int]] = {}
        for label, (_, waiting) in drafts.values.items():
            for _, sign, _ in waiting:
                askers.setdefault(abs(sign), set()).add(label)
        found = []
        for wall, labels in askers.items():
            wanted = None
            if drafts.labels and len(labels) < len(drafts.values):
                wanted = partial(_has_label, labels, drafts.labels.current())
            signs = self.cells.settle(wall, wanted)
            found.append(Cases({s: s for s in set(signs)}, Labels(signs, self.cells.origin)))

        def rule(draft: Draft, *signs: int) -> Entries:
            results, sign_of = list(draft[0]), dict(zip(askers, signs, strict=True))
            for place, sign, q in draft[1]:
                results[place] = in_tail(activation, sign * sign_of[abs(sign)], q)
            return results

        return across(rule, drafts, *found)

    def step(self, step: Step, operands: Sequence[Vector]) -> Vector:
        if isinstance(step, Aggregate) and step.times > 1:
            return _aggregate_run(operands[0], step.times)
        if isinstance(step, Layer) and (saturated := self._saturated(step, self.join(operands))):
            return saturated
        return super().step(step, operands)

    def _saturated(self, layer: Layer, x: Vector) -> Vector | None:
        """A layer by its leading coefficients alone, so that no part needs the splits of another.

        Units with a zero among them take the long way. None if that is all of them.
        """
        activation, neigh = layer.activation, layer.neigh
        if self.literal or layer.total or not (activation and activation.eventually_constant):
            return None
        if not neigh or not (tops := leading_lines(neigh, x)):
            return None
        flat = flat_units(tops)
        if len(flat) == len(layer.bias):
            return None
        tails = (in_tail(activation, -1, ZERO), in_tail(activation, 1, ZERO))

        def draft(u: Poly, lines: Lines) -> Draft:
            # s + d·u changes sign between u = 1/4 and u = 1/3, or has its sign at u = 2/7.
            crossing = (i for i, (s, d) in enumerate(lines) if (4 * s + d) * (3 * s + d) < 0)
            waiting = [(i, self._consult(u * lines[i][1] + lines[i][0]), ZERO) for i in crossing]
            return [tails[7 * s + 2 * d > 0] for s, d in lines], waiting

        drafts = (across(partial(draft, u), t) for u, t in zip((ZERO, U1, U2), tops, strict=True))
        vector = [self._finish(activation, part) for part in drafts]
        if not flat:
            return vector
        own, bias = layer.own and layer.own.select(flat), tuple(layer.bias[unit] for unit in flat)
        rest = super().step(replace(layer, own=own, neigh=neigh.select(flat), bias=bias), [x])
        return patched(vector, flat, rest)


def _has_label(wanted: set[int], labels: list[int], cells: Sequence[int]) -> bool:
    return not wanted.isdisjoint(map(labels.__getitem__, cells))


def in_tail(activation: Activation, sign: int, q: Poly) -> Poly:
    tail = activation.tail(sign)
    return q * tail[1] + tail[0]


def _aggregate_run(value: Vector, times: int) -> Vector:
    """Many ◇ at once. O and s1 + s2 mix by a 2 × 2 matrix M; s1 − s2, d1 and d2 only scale."""
    for q in (q for part in value for entries in part.values.values() for q in entries if q):
        limits.within(int(q.degrees()[0]) + times, limits.DEGREE, "for the degree in N")
        height = times + max(map(fmpq.height_bits, q.coeffs()))
        limits.within(len(q) * times**2 // 4 * height, limits.VALUE_BITS, "bits in a polynomial")
    # By Cayley–Hamilton, M^k = now·M − det·before, where both follow one recurrence.
    trace, det = _2N_ALPHA + _2N, _2N_ALPHA * _2N - 4
    before, now = ZERO, ZERO + 1
    for _ in range(times - 1):
        before, now = now, trace * now - det * before
    o_to_o, s_to_s = now * _2N_ALPHA - det * before, now * _2N - det * before
    scale = _2N**times

    def on_centre(o: Entries, first: Entries, second: Entries) -> Entries:
        return [o_to_o * o[0] + now * sum(first + second, ZERO)]

    def on_track(u: Poly, o: Entries, own: Entries, other: Entries) -> Entries:
        mine, theirs = sum(own, ZERO), sum(other, ZERO)
        even = now * o[0] + s_to_s * ((mine + theirs) / 4) + scale * ((mine - theirs) / 4)
        odd = scale * u**times * (own[0] - own[1]) / 2
        return [even + odd, even - odd]

    centre, first, second = value
    return [
        across(on_centre, centre, first, second),
        across(partial(on_track, U1), centre, first, second),
        across(partial(on_track, U2), centre, second, first),
    ]
