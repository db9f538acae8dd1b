"""Smooth activations and real constants as sympy's terms."""

from collections.abc import Callable
from typing import Any, assert_never

import sympy
from flint import fmpq

from certify.algebra.reals import OPERATORS
from certify.language.smooth import RealFactor, Smooth


def _sigmoid(x: Any) -> Any:
    return 1 / (1 + sympy.exp(-x))


def _softplus(x: Any) -> Any:
    return sympy.log(1 + sympy.exp(x))


def _gelu_tanh(x: Any) -> Any:
    return x * (1 + sympy.tanh(sympy.sqrt(2 / sympy.pi) * (x + 44715 * x**3 / 10**6))) / 2


_FUNCTIONS: dict[str, Callable[..., Any]] = {
    **OPERATORS,
    **{name: getattr(sympy, name) for name in ("sqrt", "exp", "log", "sin", "cos", "tanh", "erf")},
    "sigmoid": _sigmoid,
    "softsign": lambda x: x / (1 + abs(x)),
    "gelu": lambda x: x * (1 + sympy.erf(x / sympy.sqrt(2))) / 2,
    "gelu_tanh": _gelu_tanh,
    "silu": lambda x: x * _sigmoid(x),
    "mish": lambda x: x * sympy.tanh(_softplus(x)),
    "softplus": _softplus,
    "elu": lambda x, alpha: sympy.Piecewise((x, x > 0), (alpha * (sympy.exp(x) - 1), True)),
}


def _leaf(word: str) -> Any:
    return sympy.pi if word == "pi" else sympy.Rational(int(fmpq(word).p), int(fmpq(word).q))


def inexact_term(activation: Smooth | RealFactor, x: Any) -> Any:
    match activation:
        case Smooth(name, arguments):
            return _FUNCTIONS[name](x, *(_leaf(str(argument)) for argument in arguments))
        case RealFactor(constant):
            return constant.fold(_leaf, lambda word, *operands: _FUNCTIONS[word](*operands)) * x
        case _:
            assert_never(activation)
