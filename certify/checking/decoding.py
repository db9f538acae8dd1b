"""The expressions that the kernel has read, in the language's types."""

from collections.abc import Mapping
from typing import assert_never

from certify.algebra.matrix import Matrix
from certify.algebra.reals import Real
from certify.kernel.core import steps
from certify.language import expression as language
from certify.language.activations import Activation, Piecewise, RealFactor, Smooth, Unknown, named
from certify.language.expression import Expression


def recover(read: steps.Expression, remarks: Mapping[str, object] = {}) -> Expression:
    """The same steps with the same numbers. Known activations are named by what they are."""
    unknowns = _names(remarks.get("unknowns"), len(read.activations))
    listed = enumerate(read.activations)
    activations = {sigma: recover_activation(sigma, i, unknowns.get(i, "")) for i, sigma in listed}
    recovered = tuple(recover_step(step, activations) for step in read.steps)
    return Expression(recovered, _names(remarks.get("names"), len(read.steps)))


def _names(remark: object, count: int) -> dict[int, str]:
    """The entries that name one of so many things, whatever the remark holds."""
    found = ((i, remark.get(str(i))) for i in range(count)) if isinstance(remark, dict) else ()
    return {i: name for i, name in found if isinstance(name, str)}


def recover_activation(sigma: steps.Activation, number: int, name: str = "") -> Activation:
    match sigma:
        case steps.PiecewisePolynomial(breakpoints, values, pieces):
            own = Piecewise("", tuple(breakpoints), tuple(values), tuple(pieces))
            return named(own, f"s{number}")
        case steps.Smooth(name, arguments):
            return Smooth(name, tuple(arguments))
        case steps.RealFactor(postfix):
            return RealFactor(Real(tuple(map(str, postfix))))
        case steps.Unknown(is_weight, declared):
            return Unknown("weight" if is_weight else "activation", declared, name)
        case _:
            assert_never(sigma)


def recover_step(
    step: steps.Step, activations: dict[steps.Activation, Activation]
) -> language.Step:
    match step:
        case steps.One():
            return language.One()
        case steps.Feature():
            return language.Feature(step.index)
        case steps.Linear():
            return language.Linear(tuple(zip(step.coefficients, step.args, strict=True)))
        case steps.Aggregate():
            return language.Aggregate(step.arg, step.times)
        case steps.Total():
            return language.Total(step.arg)
        case steps.Activate():
            return language.Activate(activations[step.activation], step.arg)
        case steps.Layer():
            own, neigh, total = map(_matrix, (step.own, step.neigh, step.total))
            sigma = activations[step.activation] if step.activation else None
            return language.Layer(tuple(step.inputs), own, neigh, total, tuple(step.bias), sigma)
        case _:
            assert_never(step)


def _matrix(matrix: steps.Matrix | None) -> Matrix | None:
    return Matrix(matrix.numerators, tuple(matrix.denominators)) if matrix else None
