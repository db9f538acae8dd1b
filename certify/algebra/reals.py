"""Real constants such as √2 and π, as formulas that can be enclosed at any precision."""

import operator
from collections.abc import Callable
from typing import Any, TypeVar

from flint import arb, fmpq
from msgspec import Struct

from certify.algebra.balls import SMOOTH_FUNCTIONS, precision
from certify.algebra.numbers import check_power, check_size
from certify.support import limits
from certify.support.errors import InputError

V = TypeVar("V")

OPERATORS: dict[str, Callable[[Any, Any], Any]] = {
    "+": operator.add,
    "-": operator.sub,
    "*": operator.mul,
    "/": operator.truediv,
    "^": operator.pow,
}
CONSTANT_FUNCTIONS = ("sqrt", "exp", "log", "sin", "cos")
"""These apply to constants alone. The smooth activations without a parameter apply to them too."""


class Real(Struct, frozen=True):
    """Rationals, `pi`, operators and functions in postfix order, as a certificate lists them."""

    postfix: tuple[str, ...]

    def fold(self, leaf: Callable[[str], V], operation: Callable[..., V]) -> V:
        """`leaf` is given a rational's text or `pi`, and `operation` a word and its operands."""
        stack: list[V] = []
        for word in self.postfix:
            if word in OPERATORS:
                stack[-2:] = [operation(word, *stack[-2:])]
            elif word in CONSTANT_FUNCTIONS or word in SMOOTH_FUNCTIONS:
                stack.append(operation(word, stack.pop()))
            else:
                stack.append(leaf(word))
        return stack[0]

    def ball(self) -> arb:
        """At the current precision."""
        return self.fold(lambda word: arb.pi() if word == "pi" else arb(fmpq(word)), _on_balls)

    def __str__(self) -> str:
        """As an expression file writes it, in brackets unless it is a single term."""
        return self.fold(lambda word: word if word.isalnum() else f"({word})", _as_text)


PI = Real(("pi",))
Constant = fmpq | Real


def _on_balls(word: str, *operands: arb) -> arb:
    function: Callable[..., arb]
    function = OPERATORS.get(word) or SMOOTH_FUNCTIONS.get(word) or getattr(arb, word)
    return function(*operands)


def _as_text(word: str, *operands: str) -> str:
    if word in OPERATORS:
        return f"({f' {word} '.join(operands) if word in '+-' else word.join(operands)})"
    (x,) = operands
    return f"{word}{x}" if x.startswith("(") else f"{word}({x})"


def operate(word: str, *operands: Constant) -> Constant:
    """An operator or a function of constants. The result is checked to be a real number."""
    if (root := _rational_root(word, operands)) is not None:
        return root
    parts = (x.postfix if isinstance(x, Real) else (str(x),) for x in operands)
    result = Real((*(item for part in parts for item in part), word))
    limits.within(
        len(result.postfix), limits.CONSTANT_WORDS, "numbers and operations in a constant"
    )
    with precision(min(256 + 4 * sum(map(len, result.postfix)), limits.PRECISION)):
        ball = result.ball()
        if not ball.is_finite():
            raise InputError("this is no real number, or too near a pole to be shown to be one")
        if not abs(ball) < arb(10) ** limits.DIGITS:
            raise InputError(f"past the limit of {limits.DIGITS:,} digits in a number")
    return result


def _rational_root(word: str, operands: tuple[Constant, ...]) -> fmpq | None:
    """√(9/4) and 8^(1/3) are rational, so that every command takes them."""
    base, exponent = (*operands, fmpq(1, 2))[:2]
    if word not in ("sqrt", "^") or isinstance(base, Real) or isinstance(exponent, Real):
        return None
    if base <= 0 or exponent.q > base.height_bits():
        return base if base == 1 or (base == 0 and exponent > 0) else None
    degree = int(exponent.q)
    root = fmpq(base.p.root(degree), base.q.root(degree))
    if root**degree != base:
        return None
    check_power(root.height_bits(), abs(int(exponent.p)))
    check_size([power := root ** int(exponent.p)])
    return power
