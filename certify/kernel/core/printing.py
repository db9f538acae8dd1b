"""An expression as it was read, in plain text. No name from the file appears."""

from typing import assert_never

from .steps import (
    Activate,
    Activation,
    Aggregate,
    Expression,
    Feature,
    Layer,
    Linear,
    One,
    PiecewisePolynomial,
    RealFactor,
    Smooth,
    Step,
    Total,
)


def expression_lines(expression: Expression) -> list[str]:
    names = {sigma: f"s{number}" for number, sigma in enumerate(expression.activations)}
    lines = [f"{name}(x) = {_activation(sigma)}" for sigma, name in names.items()]
    for number, step in enumerate(expression.steps):
        lines.append(f"h{number} = {_step(step, names)}")
    return lines


def _step(step: Step, names: dict[Activation, str]) -> str:
    match step:
        case One():
            return "1"
        case Feature():
            return "P" if step.index == 1 else f"P{step.index}"
        case Linear():
            terms = zip(step.coefficients, step.args, strict=True)
            return " + ".join(f"{c}*h{arg}" for c, arg in terms).replace("+ -", "- ")
        case Aggregate():
            return f"{'◇' * step.times}h{step.arg}"
        case Total():
            return f"total h{step.arg}"
        case Activate():
            return f"{names[step.activation]}(h{step.arg})"
        case Layer():
            inputs = ", ".join(f"h{arg}" for arg in step.inputs)
            layer = f"a layer of {len(step.bias)} units on {inputs}"
            return f"{names[step.activation]}({layer})" if step.activation else layer
        case _:
            assert_never(step)


def _activation(sigma: Activation) -> str:
    match sigma:
        case PiecewisePolynomial():
            return _clauses(sigma)
        case Smooth():
            return f"{sigma.name}({', '.join(['x', *map(str, sigma.arguments)])})"
        case RealFactor():
            return f"c*x, where c is {' '.join(map(str, sigma.postfix))} in postfix order"
        case _:
            assert_never(sigma)


def _clauses(sigma: PiecewisePolynomial) -> str:
    clauses = []
    for piece, end, value in zip(sigma.pieces, sigma.breakpoints, sigma.values, strict=False):
        # A higher piece is not evaluated here, where no budget counts the work.
        if piece.degree() < 2 and piece(end) == value:
            clauses.append(f"{piece} if x <= {end}")
        else:
            clauses += [f"{piece} if x < {end}", f"{value} if x = {end}"]
    return ", ".join([*clauses, f"{sigma.pieces[-1]} otherwise"])
