"""`certify.translate`: Proposition 3.1, for every continuous piecewise-affine activation."""

from itertools import pairwise

from flint import fmpq
from msgspec.structs import replace

from certify.inputs import Source, as_expression
from certify.language.activations import Activation, Piecewise, as_piecewise, built_in
from certify.language.builder import ONE
from certify.language.expression import Expression, has_total, require_piecewise
from certify.language.unfolding import Terms, Unfolding, only
from certify.support.errors import InputError

_RELU = built_in("relu")


def in_relu_mplang(expression: Expression) -> bool:
    """Whether it is in the paper's language as it stands: with ReLU alone, and without `total`."""
    only_relu = all(sigma.key == _RELU.key for sigma in expression.activations)
    return only_relu and not any(map(has_total, expression.steps))


def translate(source: Source) -> Expression:
    """An expression whose one activation is ReLU, with the same values on every graph."""
    expression = as_expression(source)
    for activation in require_piecewise(expression):
        if obstacle := obstacle_to_relus(activation):
            raise InputError(
                f"{activation.name} {obstacle}; only a continuous piecewise-affine activation"
                " is a sum of ReLUs"
            )
    translated = _Translation().copy(expression)
    return replace(expression, steps=translated.steps, names=translated.names, elided=())


def obstacle_to_relus(activation: Piecewise) -> str | None:
    if (degree := max(piece.degree() for piece in activation.pieces)) > 1:
        return f"has a piece of degree {degree}"
    sides = pairwise(activation.pieces)
    for x, y, (left, right) in zip(activation.breakpoints, activation.values, sides, strict=True):
        if not left(x) == y == right(x):
            return f"jumps at {x}"
    return None


def kinks(activation: Piecewise) -> list[tuple[fmpq, fmpq]]:
    """The pairs (c, b) such that σ(x) is its left tail plus Σ c·ReLU(x − b)."""
    changes = (right[1] - left[1] for left, right in pairwise(activation.pieces))
    return list(zip(changes, activation.breakpoints, strict=True))


class _Translation(Unfolding):
    def apply(self, activation: Activation, value: list[Terms]) -> list[Terms]:
        tail, bends = as_piecewise(activation).tail(-1), kinks(as_piecewise(activation))
        # Each ReLU cites the argument's one step. The paper's rule, read on trees, doubles it.
        return [
            [(tail[1], x), *((c, self._relu(x, b)) for c, b in bends), (tail[0], ONE)]
            for x in map(self.add, value)
        ]

    def _relu(self, x: int, shift: fmpq) -> int:
        return self.builder.activate(_RELU, self.add([*only(x), (-shift, ONE)]))
