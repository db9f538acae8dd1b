"""Real numbers: Arb's balls, which enclose them, and smooth functions of those.

Constants such as √2 and π are formulas, which can be enclosed at any precision.
"""

import operator
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from threading import RLock
from typing import Any, TypeVar

import flint
from flint import arb, fmpq
from msgspec import Struct

from certify.algebra.numbers import TOO_LONG, check_power, check_size
from certify.support import limits
from certify.support.errors import InputError

_LOCK = vars(flint).setdefault("_certify_precision_lock", RLock())
"""FLINT has one precision for all threads. The kernel finds the same lock, with no shared code."""


@contextmanager
def precision(bits: int) -> Iterator[None]:
    with _LOCK, flint.ctx.workprec(bits):
        yield


def _sigmoid(x: arb) -> arb:
    small = (x if x < 0 else -x).exp()
    return (small if x < 0 else 1) / (1 + small)


def _softplus(x: arb) -> arb:
    return x + (-x).exp().log1p() if x > 0 else x.exp().log1p()


def _elu(x: arb, alpha: fmpq) -> arb:
    if x >= 0:
        return x
    below = x.expm1() * alpha
    return below if x <= 0 else below.union(x)


def _gelu_tanh(x: arb) -> arb:
    return x * _sigmoid((8 / arb.pi()).sqrt() * (x + fmpq(44715, 10**6) * x * x * x))


SMOOTH_FUNCTIONS: dict[str, Callable[..., arb]] = {
    "tanh": arb.tanh,
    "sigmoid": _sigmoid,
    "erf": arb.erf,
    "softsign": lambda x: x / (1 + abs(x)),
    "gelu": lambda x: x * (-x / arb(2).sqrt()).erfc() / 2,
    "gelu_tanh": _gelu_tanh,
    "silu": lambda x: x * _sigmoid(x),
    "mish": lambda x: x * _softplus(x).tanh(),
    "softplus": _softplus,
    "elu": _elu,
}


def sign(x: fmpq | arb) -> int | None:
    """None for a ball that holds 0 and other numbers too: it decides nothing."""
    if x > 0:
        return 1
    if x < 0:
        return -1
    return 0 if x == 0 else None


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
            raise InputError(TOO_LONG)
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
