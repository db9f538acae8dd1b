"""An expression as a torch module: the shared walk adds one small module for each operation."""

from collections.abc import Sequence
from typing import assert_never

from flint import fmpq

from certify.algebra.balls import precision
from certify.algebra.matrix import Matrix
from certify.language.activations import Piecewise
from certify.language.expression import Expression
from certify.language.smooth import RealFactor, Smooth
from certify.language.walk import Algebra
from certify.support.errors import InputError
from certify.torch.activations import piecewise_module, rounded, smooth_module
from certify.torch.run import torch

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
        return self._add(_Constant(rounded([units], self.dtype)), _FEATURE)

    def feature(self, index: int) -> int:
        return self._add(_Column(index - 1), _FEATURE)

    def linear(self, terms: Sequence[tuple[fmpq, int]]) -> int:
        coefficients, values = zip(*terms, strict=True)
        if all(coefficient == 1 for coefficient in coefficients):
            return self._add(_Add(), *values)
        return self._add(_Combine(rounded([coefficients], self.dtype)[0]), *values)

    def aggregate(self, value: int) -> int:
        return self._add(_Aggregate(), value, _EDGES)

    def total(self, value: int) -> int:
        return self._add(_Total(), value)

    def activate(self, activation: Piecewise, value: int) -> int:
        return self._add(piecewise_module(activation, self.dtype), value)

    def activate_inexact(self, activation: Smooth | RealFactor, value: int) -> int:
        match activation:
            case Smooth():
                return self._add(smooth_module(activation), value)
            case RealFactor():
                with precision(_BITS):
                    factor = float(activation.constant.ball())
                return self._add(_Scale(torch.tensor(factor, dtype=self.dtype)), value)
            case _:
                assert_never(activation)

    def join(self, values: Sequence[int]) -> int:
        return values[0] if len(values) == 1 else self._add(_Join(), *values)

    def multiply(self, matrix: Matrix, value: int) -> int:
        return self._add(_Multiply(rounded(matrix.rows(), self.dtype)), value)


class _Weighted(torch.nn.Module):
    def __init__(self, weight: Tensor) -> None:
        super().__init__()
        self.weight = torch.nn.Parameter(weight)


class _Constant(_Weighted):
    def forward(self, feature: Tensor) -> Tensor:
        return torch.ones_like(feature[:, :1]) * self.weight


class _Scale(_Weighted):
    def forward(self, x: Tensor) -> Tensor:
        return x * self.weight


class _Column(torch.nn.Module):
    def __init__(self, number: int) -> None:
        super().__init__()
        self.number = number

    def forward(self, features: Tensor) -> Tensor:
        return features[:, self.number : self.number + 1]


class _Combine(_Weighted):
    def forward(self, *terms: Tensor) -> Tensor:
        return torch.cat(terms, dim=1) @ self.weight[:, None]


class _Multiply(_Weighted):
    def forward(self, x: Tensor) -> Tensor:
        return x @ self.weight.T


class _Add(torch.nn.Module):
    def forward(self, first: Tensor, *others: Tensor) -> Tensor:
        return sum(others, first)


class _Join(torch.nn.Module):
    def forward(self, *parts: Tensor) -> Tensor:
        return torch.cat(parts, dim=1)


class _Aggregate(torch.nn.Module):
    def forward(self, x: Tensor, edge_index: Tensor) -> Tensor:
        return torch.zeros_like(x).index_add(0, edge_index[1], x[edge_index[0]])


class _Total(torch.nn.Module):
    def forward(self, x: Tensor) -> Tensor:
        return x.sum(0, keepdim=True).expand_as(x)
