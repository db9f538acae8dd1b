"""Operators on terms that act entry by entry."""

import operator
from functools import partial
from typing import Any

import numpy as np

from certify.circuit.gates import Array
from certify.circuit.layers import SMOOTH_OPERATORS
from certify.circuit.piecewise import COMPARISONS, FIXED
from certify.circuit.refusals import TRAINING
from certify.pt2.operators.activations import CONNECTIVES
from certify.pt2.site import Table, require_one_reading
from certify.pt2.symbolic.terms import (
    INFINITY,
    MINUS_INFINITY,
    ONE,
    ZERO,
    TermCall,
    entrywise,
    key_of,
)
from certify.pt2.tensors import Tensor

_EXPONENTS = {"sqrt": 0.5, "rsqrt": -0.5, "reciprocal": -1, "square": 2}


def added(call: TermCall, *summands: Array) -> Array:
    return entrywise(lambda *terms: call.terms.sum(terms), *summands)


def scaled(call: TermCall, entries: Array, by: Any) -> Array:
    return (
        entries if by is None else entrywise(call.terms.product, entries, call.factor(by, entries))
    )


def negative(call: TermCall, input: Any) -> Tensor:
    minus_one = np.asarray(call.terms.number(-1))
    return Tensor(data=entrywise(call.terms.product, minus_one, call.read(input)))


def plus(call: TermCall, input: Any, other: Any, alpha: Any = None) -> Tensor:
    if isinstance(other, float) and alpha is None and _absorbs(call, call.read(input), other):
        return Tensor(data=call.read(input))
    return Tensor(data=added(call, call.read(input), scaled(call, call.read(other), alpha)))


def _absorbs(call: TermCall, entries: Array, guard: float) -> bool:
    """Whether not even float64 sees it, as with the 1e-16 in the divisor of PyG's softmax."""
    values = map(call.terms.rational, set(entries.ravel().tolist()))
    return all(value and float(value) + guard == float(value) for value in values)


def minus(call: TermCall, input: Any, other: Any, alpha: Any = None) -> Tensor:
    if call.name == "rsub":
        input, other = other, input
    return plus(call, input, negative(call, other), alpha)


def times(call: TermCall, input: Any, other: Any) -> Tensor:
    if not isinstance(input, Tensor):
        input, other = other, input
    return Tensor(data=scaled(call, call.read(input), other))


def divide(call: TermCall, input: Any, other: Any, rounding_mode: str | None = None) -> Tensor:
    if rounding_mode is not None:
        call.refuse_operands()
    divisor, minus_one = call.factor(other, call.read(input)), np.asarray(call.terms.number(-1))
    return times(call, input, Tensor(data=entrywise(call.terms.power, divisor, minus_one)))


def power(call: TermCall, input: Any, exponent: Any = None) -> Tensor:
    exponents = call.read(_EXPONENTS.get(call.name, exponent))
    return Tensor(data=entrywise(call.terms.power, call.read(input), exponents))


def exponential(call: TermCall, input: Tensor) -> Tensor:
    known = {ZERO: ONE, MINUS_INFINITY: ZERO}
    return Tensor(data=entrywise(lambda x: known.get(x, call.terms.atom("exp", x)), input.data))


def extreme(call: TermCall, first: Any, second: Any, sign: int) -> Tensor:
    pair = call.read(first), call.read(second)
    return Tensor(data=entrywise(lambda *terms: call.terms.extreme(terms, sign), *pair))


def clamp(call: TermCall, input: Tensor, min: Any = None, max: Any = None) -> Tensor:
    raised = input if min is None else extreme(call, input, min, 1)
    return raised if max is None else extreme(call, raised, max, -1)


def compare(call: TermCall, input: Any, other: Any) -> Tensor:
    require_one_reading(call, input, other)

    def rule(a: int, b: int) -> int:
        ranks = call.terms.rank(a), call.terms.rank(b)
        if None in ranks:
            return call.terms.atom(call.name, a, b)
        return ONE if getattr(operator, call.name)(*ranks) else ZERO

    return Tensor(data=entrywise(rule, call.read(input), call.read(other)))


def is_infinite(call: TermCall, input: Tensor) -> Tensor:
    if not call.all_numbers(input.data):
        return function(call, input=input)
    return Tensor(data=np.where(np.isin(input.data, (INFINITY, MINUS_INFINITY)), ONE, ZERO))


def connective(call: TermCall, input: Tensor, other: Any = None) -> Tensor:
    if input.meta.dtype.kind != "b" or getattr(other, "meta", input.meta).dtype.kind != "b":
        call.refuse_operands()
    if other is None:
        return plus(call, negative(call, input), Tensor(data=np.asarray(ONE)))
    if not isinstance(other, Tensor | bool):
        call.refuse_operands()
    return extreme(call, input, other, CONNECTIVES[call.name])


def where(call: TermCall, condition: Tensor, input: Any, other: Any) -> Tensor:
    def rule(test: int, yes: int, no: int) -> int:
        if test in (ONE, ZERO):
            return yes if test == ONE else no
        return call.terms.atom("where", test, yes, no)

    return Tensor(data=entrywise(rule, condition.data, call.read(input), call.read(other)))


def function(call: TermCall, **arguments: Any) -> Tensor:
    """Some function of the tensors' entries."""
    tensors = {name: x.data for name, x in arguments.items() if isinstance(x, Tensor)}
    options = tuple((name, key_of(x)) for name, x in arguments.items() if name not in tensors)
    rule = partial(call.terms.atom, call.name, options, *tensors)
    return Tensor(data=entrywise(rule, *tensors.values()))


def by_channel(call: TermCall, input: Tensor, **arguments: Any) -> Tensor:
    """The same, with weights that run along the second axis."""
    if "batch_norm" in call.name and (arguments.get("training") or not arguments["running_var"]):
        call.beyond(TRAINING)
    shape = (-1, *[1] * (input.data.ndim - 2))
    weights = {
        k: Tensor(data=x.data.reshape(shape)) for k, x in arguments.items() if isinstance(x, Tensor)
    }
    return function(call, input=input, **arguments | weights)


TABLE: Table = {
    plus: ("add",),
    minus: ("sub", "rsub"),
    negative: ("neg",),
    times: ("mul",),
    divide: ("div", "true_divide"),
    power: ("pow", *_EXPONENTS),
    exponential: ("exp",),
    clamp: ("clamp", "clip", "clamp_min", "clamp_max"),
    compare: (*COMPARISONS,),
    is_infinite: ("isinf",),
    connective: (*CONNECTIVES, "bitwise_not", "logical_not"),
    where: ("where",),
    by_channel: ("prelu", "batch_norm", "_native_batch_norm_legit_no_training"),
    function: (
        *(
            name
            for name in (*FIXED, *SMOOTH_OPERATORS)
            if name not in ("neg", "square", "logical_not", "exp")
        ),
        *("hardtanh", "leaky_relu", "_prelu_kernel", "threshold", "softshrink", "hardshrink"),
        *("log", "log1p", "expm1", "sin", "cos", "nan_to_num"),
    ),
}
