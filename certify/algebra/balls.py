"""Arb's balls, which enclose real numbers: their precision, and smooth functions of them."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from threading import RLock

import flint
from flint import arb, fmpq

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
