"""Rewriting a form so that as few activations as possible grow, and each that does is a ReLU.

An activation with affine tails is a line, plus a multiple of a ReLU, plus an eventually constant
function. Arguments that differ by scale and shift share their ReLU, so ReLUs often cancel; and
the ReLU of a bounded argument is a line.
"""

from abc import ABC, abstractmethod
from itertools import pairwise
from typing import NamedTuple, assert_never

from flint import fmpq, fmpq_poly

from certify.generate.equivalence.atoms import (
    Applied,
    Form,
    Inequality,
    Summed,
    alone,
    combination,
    constant,
    direction,
)
from certify.generate.equivalence.bounds import Bounds
from certify.generate.equivalence.derivation import Claim, Derivation, Split, Stuck
from certify.language.activations import Piecewise, X, built_in, clamp, named, piecewise
from certify.language.expression import Feature, One


class Decomposition(NamedTuple):
    """offset + slope·x + bend·ReLU(x − kink) + factor·rest(x)."""

    offset: fmpq
    slope: fmpq
    bend: fmpq
    factor: fmpq
    rest: Piecewise | None


def decomposed(sigma: Piecewise, scale: fmpq, shift: fmpq, kink: fmpq) -> Decomposition:
    """Of σ(scale·x + shift), with the ReLU's kink where the caller wants it."""
    argument = X * scale + shift
    left, right = (sigma.tail(side if scale > 0 else -side)(argument) for side in (-1, 1))
    bend = right[1] - left[1]
    points = sorted({kink, *((point - shift) / scale for point in sigma.breakpoints)})

    pieces = []
    for low, high in pairwise([points[0] - 1, *points, points[-1] + 1]):
        inside = (low + high) / 2
        place = sum(point < argument(inside) for point in sigma.breakpoints)
        relu = X - kink if inside > kink else X * 0
        pieces.append(sigma.pieces[place](argument) - left - relu * bend)
    values = [sigma(argument(x)) - left(x) - bend * max(x - kink, fmpq(0)) for x in points]
    rest = piecewise("f", points, pieces, values)

    if not rest.breakpoints:
        return Decomposition(left[0], left[1], bend, fmpq(0), None)
    if len(rest.breakpoints) == 2:  # Most are a multiple of a clamp, which reads better.
        low, high = rest.breakpoints
        factor = rest.pieces[1][1]
        ramp: list[fmpq_poly | fmpq] = [fmpq(0), (X - low) * factor, (high - low) * factor]
        if piecewise("f", [low, high], ramp).key == rest.key:
            offset = left[0] - low * factor
            return Decomposition(offset, left[1], bend, factor, named(clamp(low, high), "clamp"))
    return Decomposition(left[0], left[1], bend, fmpq(1), rest)


_RELU = built_in("relu")


class Rewritten(NamedTuple):
    form: Form
    equal: list[Split]
    """Lemmas which say that it equals what it stands for."""


class Rewriting(ABC):
    """From the inside out, with a lemma for each atom. A subclass rewrites one activation."""

    def __init__(self, derivation: Derivation, excuses: Claim = ()) -> None:
        self.derivation, self.atoms, self.excuses = derivation, derivation.atoms, excuses
        self._rewritten: dict[int, Rewritten] = {}

    @abstractmethod
    def _activation(self, sigma: Piecewise, argument: Form) -> tuple[Form, list[Split]]:
        """σ(argument) in normal form, and what shows that, beside σ's own pieces."""

    def of(self, form: Form) -> Rewritten:
        for number in self.atoms.below(form.atoms):
            if number not in self._rewritten:
                self._rewritten[number] = self._atom(number)
        return self._substituted(form)

    def _substituted(self, form: Form) -> Rewritten:
        parts = [(c, self._rewritten[atom]) for atom, c in form.varying]
        new = combination((c, part.form) for c, part in parts) + constant(form.offset)
        equal = [lemma for _, part in parts for lemma in part.equal]
        return Rewritten(new, self.derivation.equate(form, new, equal, self.excuses))

    def _atom(self, number: int) -> Rewritten:
        atom = self.atoms[number]
        match atom:
            case Summed():
                inner = self._rewritten[atom.atom]
                equal = self.derivation.sums_of(atom.over, inner.equal)
                return Rewritten(self.atoms.summed(atom.over, inner.form), equal)
            case Applied():
                argument = self._substituted(atom.argument)
                new, splits = self._activation(atom.activation, argument.form)
                splits = [*argument.equal, *self.derivation.pieces(number), *splits]
                equal = self.derivation.equate(alone(number), new, splits, self.excuses)
                return Rewritten(new, equal)
            case One() | Feature():
                return Rewritten(alone(number), [])
            case _:
                assert_never(atom)


class NormalForm(Rewriting):
    """A bounded argument that holds ReLUs keeps them inside, where a window may reach them."""

    def __init__(self, bounds: Bounds, excuses: Claim = ()) -> None:
        super().__init__(bounds.derivation, excuses)
        self.bounds = bounds
        self._kinks: dict[Form, fmpq] = {}
        """For each direction x, the k of the one ReLU(x − k) that stands for all."""

    def _atom(self, number: int) -> Rewritten:
        stays = self.atoms.saturating[number]
        return Rewritten(alone(number), []) if stays else super()._atom(number)

    def _activation(self, sigma: Piecewise, argument: Form) -> tuple[Form, list[Split]]:
        if sigma.eventually_constant or not argument.varying:
            return self.derivation.applied(sigma, argument)
        if sigma.tail_degree > 1:
            raise Stuck(f"{sigma.name} has a tail of degree 2 or more")
        if sigma.breakpoints and not self.atoms.growing(argument):
            for sign, end in (-1, sigma.breakpoints[0]), (1, sigma.breakpoints[-1]):
                tail, beyond = sigma.tail(sign), (argument - constant(end)) * sign
                on_tail = Inequality(beyond, sigma(end) != tail(end))
                if why := self.bounds.shown(on_tail, self.excuses):
                    return argument * tail[1] + constant(tail[0]), [why]
        x, scale = direction(argument)
        first = sigma.breakpoints[0] if sigma.breakpoints else argument.offset
        relu, kink, splits = self._relu(x, (first - argument.offset) / scale)
        parts = decomposed(sigma, scale, argument.offset, kink)
        form = constant(parts.offset) + x * parts.slope + relu * parts.bend
        if parts.rest:
            saturating, more = self.derivation.applied(parts.rest, x)
            form, splits = form + saturating * parts.factor, splits + more
        return form, splits

    def _relu(self, x: Form, own_kink: fmpq) -> tuple[Form, fmpq, list[Split]]:
        """ReLU(x − k) as a form, for the k that suits this direction; k; and what shows that."""
        if not self.atoms.growing(x):
            if floor := self.bounds.floor(x, self.excuses):
                return x - constant(floor.value), floor.value, [floor.why]
            if opposite := self.bounds.floor(-x, self.excuses):
                return Form(), -opposite.value, [opposite.why]
        kink = self._kinks.setdefault(x, own_kink)
        relu, pieces = self.derivation.applied(_RELU, x - constant(kink))
        return relu, kink, pieces
