"""Values with smooth activations by mpmath at 400 digits. It shares nothing with Arb or with us."""

import json
import operator
from fractions import Fraction
from itertools import pairwise

import mpmath

mp = mpmath.mp.clone()
mp.dps = 400
ERROR = Fraction(1, 10**300)
"""A bound on the error of a reference value, for the sizes that the tests use."""

FUNCTIONS = {
    "tanh": mp.tanh,
    "sigmoid": lambda x: 1 / (1 + mp.exp(-x)),
    "erf": mp.erf,
    "softsign": lambda x: x / (1 + abs(x)),
    "gelu": lambda x: x * (1 + mp.erf(x / mp.sqrt(2))) / 2,
    "gelu_tanh": lambda x: (
        x * (1 + mp.tanh(mp.sqrt(2 / mp.pi) * (x + mp.mpf("0.044715") * x**3))) / 2
    ),
    "silu": lambda x: x / (1 + mp.exp(-x)),
    "mish": lambda x: x * mp.tanh(mp.log(1 + mp.exp(x))),
    "softplus": lambda x: mp.log(1 + mp.exp(x)),
    "elu": lambda x, alpha=1: x if x > 0 else alpha * (mp.exp(x) - 1),
    **{name: getattr(mp, name) for name in ("sqrt", "exp", "log", "sin", "cos")},
}
SMOOTH_NAMES = list(FUNCTIONS)[:10]
_OPERATORS = dict(
    zip(
        "+-*/^",
        (operator.add, operator.sub, operator.mul, operator.truediv, operator.pow),
        strict=True,
    )
)


def real(x):
    x = Fraction(x)
    return mp.mpf(x.numerator) / x.denominator


def rational(x):
    """The nearest multiple of 10⁻³⁸⁰."""
    return Fraction(int(mp.nint(x * 10**380)), 10**380)


def is_between(low, x, high):
    return Fraction(low) - ERROR <= x <= Fraction(high) + ERROR


def _constant(words):
    stack = []
    for word in words:
        if word in _OPERATORS:
            stack[-2:] = [_OPERATORS[word](*stack[-2:])]
        elif word in FUNCTIONS:
            stack.append(FUNCTIONS[word](stack.pop()))
        else:
            stack.append(+mp.pi if word == "pi" else real(word))
    return stack[0]


def inexact(activation, x):
    """A certificate's smooth activation or real factor, at a Fraction."""
    if "factor" in activation:
        return rational(_constant(activation["factor"]) * real(x))
    return rational(FUNCTIONS[activation["smooth"]](real(x), *map(real, activation["arguments"])))


def random_text(rng, features=("P",)):
    """An expression with smooth and piecewise activations, real constants and both sums."""
    names, lines = ["1", *features], []
    factors = ["1", "2", "1/3", "1/50", "sqrt(2)", "(pi/7)", "(1/(1 + e))", "log(3)"]
    calls = [f"{name}({{}})" for name in SMOOTH_NAMES]
    calls += ["elu({}, 3/2)", "relu({})", "hardtanh({})", "agg({})", "agg({})/9", "total({})/99"]
    for number in range(6):
        terms = (f"{rng.choice('+-')} {rng.choice(factors)}*{rng.choice(names)}" for _ in range(2))
        lines.append(
            f"h{number} = {rng.choice(calls).format(f'agg({names[-1]})/50 ' + ' '.join(terms))}"
        )
        names.append(f"h{number}")
    return "\n".join([*lines, "h5 + tanh(h4)"])


def random_network(rng, units, activations):
    def matrix(rows, columns):
        return [[rng.gauss(0, 0.3 / columns**0.5) for _ in range(columns)] for _ in range(rows)]

    widths = [2, *[units] * (len(activations) - 1), 1]
    layers = [
        {"self": matrix(b, a), "neigh": matrix(b, a), "bias": matrix(1, b)[0], "act": name}
        for (a, b), name in zip(pairwise(widths), activations, strict=True)
    ]
    layers[-1]["total"] = [[x / 1000 for x in matrix(1, widths[-2])[0]]]
    return json.dumps({"inputs": ["P", "1 - P"], "layers": layers})
