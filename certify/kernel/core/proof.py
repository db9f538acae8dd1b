"""What every kind returns, and its expressions in plain text. No name from the file appears."""

from collections.abc import Callable
from typing import Any, Literal, assert_never

from msgspec import Struct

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
    Unknown,
)

Way = Literal["plain", "shortcuts"]
"""By the rules alone, or with fast/ where it applies."""

Tick = Callable[[str, int, int], None]
"""Reports progress: what is being counted, how many are done, and how many there are."""


class Proof(Struct, frozen=True, eq=False):
    """What a kind's `verify` has verified. Each kind adds its decoded data, and its `kind`."""

    subjects: dict[str, Expression]
    """The expressions that the claim is about, by their keys in the file."""
    version: int
    """The least version of the format that has what the file uses, its features aside."""
    way: Way

    @property
    def sign_lemmas(self) -> int:
        return 0

    def claim_lines(self) -> list[str]:
        raise NotImplementedError

    def facts(self) -> dict[str, Any]:
        """The kind's own keys of `check --json`."""
        return {}


def expression_lines(expression: Expression) -> list[str]:
    names = {sigma: f"s{number}" for number, sigma in enumerate(expression.activations)}
    lines = [f"s{k}(x) = {_activation(sigma, k)}" for k, sigma in enumerate(names)]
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


def _activation(sigma: Activation, place: int) -> str:
    match sigma:
        case PiecewisePolynomial():
            return clauses(sigma)
        case Smooth():
            return f"{sigma.name}({', '.join(['x', *map(str, sigma.arguments)])})"
        case RealFactor():
            return f"c*x, where c is {' '.join(map(str, sigma.postfix))} in postfix order"
        case Unknown():
            return f"w{place}*x" if sigma.is_weight else f"f{place}(x)"
        case _:
            assert_never(sigma)


def clauses(sigma: PiecewisePolynomial) -> str:
    cases = []
    for piece, end, value in zip(sigma.pieces, sigma.breakpoints, sigma.values, strict=False):
        # A higher piece is not evaluated here, where no budget counts the work.
        if piece.degree() < 2 and piece(end) == value:
            cases.append(f"{piece} if x <= {end}")
        else:
            cases += [f"{piece} if x < {end}", f"{value} if x = {end}"]
    return ", ".join([*cases, f"{sigma.pieces[-1]} otherwise"])
