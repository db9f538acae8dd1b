"""From the expression that the kernel has read back to one that can be evaluated and shown."""

from typing import assert_never

from certify.algebra.matrix import Matrix
from certify.algebra.reals import Real
from certify.kernel.core import steps as kernel
from certify.language import expression as language
from certify.language.activations import Activation, Piecewise, named
from certify.language.smooth import RealFactor, Smooth


def recover(read: kernel.Expression, names: dict[int, str] | None = None) -> language.Expression:
    """The same steps with the same numbers. Activations are named by what they are."""
    activations = {sigma: recover_activation(sigma, i) for i, sigma in enumerate(read.activations)}
    return language.Expression(tuple(_step(step, activations) for step in read.steps), names or {})


def recover_activation(sigma: kernel.Activation, number: int) -> Activation:
    match sigma:
        case kernel.PiecewisePolynomial(breakpoints, values, pieces):
            own = Piecewise("", tuple(breakpoints), tuple(values), tuple(pieces))
            return named(own, f"s{number}")
        case kernel.Smooth(name, arguments):
            return Smooth(name, tuple(arguments))
        case kernel.RealFactor(postfix):
            return RealFactor(Real(tuple(map(str, postfix))))
        case _:
            assert_never(sigma)


def _step(step: kernel.Step, activations: dict[kernel.Activation, Activation]) -> language.Step:
    match step:
        case kernel.One():
            return language.One()
        case kernel.Feature():
            return language.Feature(step.index)
        case kernel.Linear():
            return language.Linear(tuple(zip(step.coefficients, step.args, strict=True)))
        case kernel.Aggregate():
            return language.Aggregate(step.arg, step.times)
        case kernel.Total():
            return language.Total(step.arg)
        case kernel.Activate():
            return language.Activate(activations[step.activation], step.arg)
        case kernel.Layer():
            own, neigh, total = map(_matrix, (step.own, step.neigh, step.total))
            sigma = activations[step.activation] if step.activation else None
            return language.Layer(tuple(step.inputs), own, neigh, total, tuple(step.bias), sigma)
        case _:
            assert_never(step)


def _matrix(matrix: kernel.Matrix | None) -> Matrix | None:
    return Matrix(matrix.numerators, tuple(matrix.denominators)) if matrix else None
