"""An expression as a torch module: the shared walk adds one small module for each operation."""

from collections.abc import Callable, Sequence
from functools import partial
from itertools import pairwise
from typing import assert_never

from flint import fmpq

from certify.algebra.matrix import Matrix
from certify.algebra.reals import precision
from certify.bridge.run import to_float, torch
from certify.language.activations import Piecewise, RealFactor, Smooth, built_in, clamp
from certify.language.expression import Expression
from certify.language.walk import Algebra
from certify.support.errors import InputError

Tensor = torch.Tensor

_BITS = 128
"""The precision from which a real constant is rounded."""

_FEATURE, _EDGES = -1, -2
"""The numbers under which operations cite the network's two arguments."""


class Network(torch.nn.Module):
    """It keeps no FLINT value, so it pickles."""

    def __init__(self, expression: Expression, dtype: torch.dtype | None) -> None:
        super().__init__()
        assembly = _Assembly(dtype or torch.get_default_dtype())
        self.result = assembly.value(expression)
        self.operations = torch.nn.ModuleList(assembly.operations)
        self.features = max(expression.features, default=1)
        self.operands = assembly.operands
        self.last_use = {i: number for number, cited in enumerate(self.operands) for i in cited}
        self.register_buffer("like", torch.zeros((), dtype=assembly.dtype), persistent=False)

    def forward(self, x: Tensor, edge_index: Tensor) -> Tensor:
        feature = self._features(x).to(self.get_buffer("like").dtype)
        values = {_FEATURE: feature, _EDGES: edge_index}
        for number, (operation, cited) in enumerate(
            zip(self.operations, self.operands, strict=True)
        ):
            values[number] = operation(*(values[i] for i in cited))
            for i in set(cited):
                if self.last_use[i] == number:
                    del values[i]
        return values[self.result]

    def _features(self, x: Tensor) -> Tensor:
        """A column for each of P1, P2, ..."""
        x = x[:, None] if x.dim() == 1 else x
        if self.features == 1 and x.dim() == 2 and x.size(1) <= 2:
            return x[:, -1:]
        if self.features == 1:
            raise InputError("x is P, as [nodes] or [nodes, 1], or its one-hot code [1 - P, P]")
        if x.dim() != 2 or x.size(1) != self.features:
            raise InputError(f"x has a column for each feature from P1 to P{self.features}")
        return x


class _Assembly(Algebra[int]):
    """A value is the number of the operation that computes it."""

    def __init__(self, dtype: torch.dtype) -> None:
        self.dtype = dtype
        self.operations: list[torch.nn.Module] = []
        self.operands: list[tuple[int, ...]] = []

    def _add(self, operation: torch.nn.Module, *operands: int) -> int:
        self.operations.append(operation)
        self.operands.append(operands)
        return len(self.operations) - 1

    def constant(self, units: Sequence[fmpq]) -> int:
        return self._add(_Operation(_constant, _rounded([units], self.dtype)), _FEATURE)

    def feature(self, index: int) -> int:
        return self._add(_Operation(partial(_column, index - 1)), _FEATURE)

    def linear(self, terms: Sequence[tuple[fmpq, int]]) -> int:
        coefficients, values = zip(*terms, strict=True)
        if all(coefficient == 1 for coefficient in coefficients):
            return self._add(_Operation(_sum), *values)
        weight = _rounded([coefficients], self.dtype)[0]
        return self._add(_Operation(_combination, weight), *values)

    def aggregate(self, value: int) -> int:
        return self._add(_Operation(_aggregate), value, _EDGES)

    def total(self, value: int) -> int:
        return self._add(_Operation(_total), value)

    def activate(self, activation: Piecewise, value: int) -> int:
        return self._add(_piecewise_module(activation, self.dtype), value)

    def activate_inexact(self, activation: Smooth | RealFactor, value: int) -> int:
        match activation:
            case Smooth(name, arguments):
                return self._add(_SMOOTH[name](*map(to_float, arguments)), value)
            case RealFactor():
                with precision(_BITS):
                    factor = torch.tensor(float(activation.constant.ball()), dtype=self.dtype)
                return self._add(_Operation(torch.mul, factor), value)
            case _:
                assert_never(activation)

    def join(self, values: Sequence[int]) -> int:
        return values[0] if len(values) == 1 else self._add(_Operation(_join), *values)

    def multiply(self, matrix: Matrix, value: int) -> int:
        return self._add(_Operation(_product, _rounded(matrix.rows(), self.dtype)), value)


class _Operation(torch.nn.Module):
    """A function of its weight, if it has one, and then of its operands."""

    def __init__(self, function: Callable[..., Tensor], weight: Tensor | None = None) -> None:
        super().__init__()
        self.function = function
        self.weight = None if weight is None else torch.nn.Parameter(weight)

    def forward(self, *operands: Tensor) -> Tensor:
        return self.function(*(() if self.weight is None else (self.weight,)), *operands)


def _constant(weight: Tensor, feature: Tensor) -> Tensor:
    return torch.ones_like(feature[:, :1]) * weight


def _column(number: int, features: Tensor) -> Tensor:
    return features[:, number : number + 1]


def _combination(weight: Tensor, *terms: Tensor) -> Tensor:
    return _join(*terms) @ weight[:, None]


def _product(weight: Tensor, x: Tensor) -> Tensor:
    return x @ weight.T


def _sum(first: Tensor, *others: Tensor) -> Tensor:
    return sum(others, first)


def _join(*parts: Tensor) -> Tensor:
    return torch.cat(parts, dim=1)


def _aggregate(x: Tensor, edge_index: Tensor) -> Tensor:
    return torch.zeros_like(x).index_add(0, edge_index[1], x[edge_index[0]])


def _total(x: Tensor) -> Tensor:
    return x.sum(0, keepdim=True).expand_as(x)


def _rounded(rows: Sequence[Sequence[fmpq]], dtype: torch.dtype) -> Tensor:
    tensor = torch.tensor([list(map(to_float, row)) for row in rows], dtype=torch.float64).to(dtype)
    nonzero = sum(x != 0 for row in rows for x in row)
    if not tensor.isfinite().all() or tensor.count_nonzero() != nonzero:
        raise InputError(f"a coefficient is too large or too small for {dtype}")
    return tensor


def _piecewise_module(activation: Piecewise, dtype: torch.dtype) -> torch.nn.Module:
    def floats(numbers: Sequence[fmpq]) -> list[float]:
        return list(_rounded([numbers], dtype)[0].tolist())

    points = floats(activation.breakpoints)
    if any(a == b for a, b in pairwise(points)):
        raise InputError(f"two breakpoints of {activation.name} are the same number in {dtype}")
    if activation.key == built_in("relu").key:
        return torch.nn.ReLU()
    if len(points) == 2 and activation.key == clamp(*activation.breakpoints).key:
        return torch.nn.Hardtanh(points[0], points[1])
    pieces = [floats(piece.coeffs()) or [0.0] for piece in activation.pieces]
    return _Operation(partial(_by_pieces, points, floats(activation.values), pieces))


def _by_pieces(
    points: list[float], values: list[float], pieces: list[list[float]], x: Tensor
) -> Tensor:
    def horner(coefficients: list[float]) -> Tensor:
        y = torch.full_like(x, coefficients[-1])
        for c in reversed(coefficients[:-1]):
            y = y * x + c
        return y

    y = horner(pieces[0])
    for point, value, piece in zip(points, values, pieces[1:], strict=True):
        y = torch.where(x > point, horner(piece), torch.where(x == point, value, y))
    return y


_SMOOTH: dict[str, Callable[..., torch.nn.Module]] = {
    "tanh": torch.nn.Tanh,
    "sigmoid": torch.nn.Sigmoid,
    "erf": partial(_Operation, torch.erf),
    "softsign": torch.nn.Softsign,
    "gelu": torch.nn.GELU,
    "gelu_tanh": partial(torch.nn.GELU, "tanh"),
    "silu": torch.nn.SiLU,
    "mish": torch.nn.Mish,
    "softplus": torch.nn.Softplus,
    "elu": torch.nn.ELU,
}
