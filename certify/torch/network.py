"""An expression as a torch module: the shared walk adds one small module for each operation."""

from collections.abc import Sequence
from itertools import pairwise

from flint import fmpq

from certify.algebra.matrix import Matrix
from certify.language.activations import Piecewise, built_in, clamp
from certify.language.expression import Expression
from certify.language.walk import Algebra
from certify.support.errors import InputError
from certify.torch.run import to_float, torch

Tensor = torch.Tensor

_FEATURE, _EDGES = -1, -2
"""The numbers under which operations cite the network's two arguments."""


class Network(torch.nn.Module):
    """It keeps no FLINT value, so it pickles."""

    def __init__(self, expression: Expression, dtype: torch.dtype | None) -> None:
        super().__init__()
        assembly = _Assembly(dtype or torch.get_default_dtype())
        self.result = assembly.value(expression)
        self.operations = torch.nn.ModuleList(assembly.operations)
        self.operands = assembly.operands
        self.last_use = {i: number for number, cited in enumerate(self.operands) for i in cited}
        self.register_buffer("like", torch.zeros((), dtype=assembly.dtype), persistent=False)

    def forward(self, x: Tensor, edge_index: Tensor) -> Tensor:
        if x.dim() > 2 or (x.dim() == 2 and x.size(1) > 2):
            raise InputError("x is P, as [nodes] or [nodes, 1], or its one-hot code [1 - P, P]")
        feature = (x[:, None] if x.dim() == 1 else x[:, -1:]).to(self.get_buffer("like").dtype)
        values = {_FEATURE: feature, _EDGES: edge_index}
        for number, (operation, cited) in enumerate(
            zip(self.operations, self.operands, strict=True)
        ):
            values[number] = operation(*(values[i] for i in cited))
            for i in set(cited):
                if self.last_use[i] == number:
                    del values[i]
        return values[self.result]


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
        return self._add(_Constant(_tensor([units], self.dtype)), _FEATURE)

    def feature(self, index: int) -> int:
        if index > 1:
            raise InputError(f"the expression uses P{index}, but a module takes one feature, P")
        return _FEATURE

    def linear(self, terms: Sequence[tuple[fmpq, int]]) -> int:
        coefficients, values = zip(*terms, strict=True)
        if all(coefficient == 1 for coefficient in coefficients):
            return self._add(_Add(), *values)
        return self._add(_Combine(_tensor([coefficients], self.dtype)[0]), *values)

    def aggregate(self, value: int) -> int:
        return self._add(_Aggregate(), value, _EDGES)

    def total(self, value: int) -> int:
        return self._add(_Total(), value)

    def activate(self, activation: Piecewise, value: int) -> int:
        return self._add(_activation(activation, self.dtype), value)

    def join(self, values: Sequence[int]) -> int:
        return values[0] if len(values) == 1 else self._add(_Join(), *values)

    def multiply(self, matrix: Matrix, value: int) -> int:
        return self._add(_Multiply(_tensor(matrix.rows(), self.dtype)), value)


class _Weighted(torch.nn.Module):
    def __init__(self, weight: Tensor) -> None:
        super().__init__()
        self.weight = torch.nn.Parameter(weight)


class _Constant(_Weighted):
    def forward(self, feature: Tensor) -> Tensor:
        return torch.ones_like(feature) * self.weight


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


def _tensor(rows: Sequence[Sequence[fmpq]], dtype: torch.dtype) -> Tensor:
    tensor = torch.tensor([list(map(to_float, row)) for row in rows], dtype=torch.float64).to(dtype)
    nonzero = sum(x != 0 for row in rows for x in row)
    if not tensor.isfinite().all() or tensor.count_nonzero() != nonzero:
        raise InputError(f"a coefficient is too large or too small for {dtype}")
    return tensor


def _activation(activation: Piecewise, dtype: torch.dtype) -> torch.nn.Module:
    def floats(numbers: Sequence[fmpq]) -> list[float]:
        return list(_tensor([numbers], dtype)[0].tolist())

    points = floats(activation.breakpoints)
    if any(a == b for a, b in pairwise(points)):
        raise InputError(f"two breakpoints of {activation.name} are the same number in {dtype}")
    if activation.key == built_in("relu").key:
        return torch.nn.ReLU()
    if len(points) == 2 and activation.key == clamp(*activation.breakpoints).key:
        return torch.nn.Hardtanh(points[0], points[1])
    pieces = [floats(piece.coeffs()) or [0.0] for piece in activation.pieces]
    return _Piecewise(points, floats(activation.values), pieces)


class _Piecewise(torch.nn.Module):
    def __init__(self, points: list[float], values: list[float], pieces: list[list[float]]) -> None:
        super().__init__()
        self.points, self.values, self.pieces = points, values, pieces

    def forward(self, x: Tensor) -> Tensor:
        def horner(coefficients: list[float]) -> Tensor:
            y = torch.full_like(x, coefficients[-1])
            for c in reversed(coefficients[:-1]):
                y = y * x + c
            return y

        y = horner(self.pieces[0])
        for point, value, piece in zip(self.points, self.values, self.pieces[1:], strict=True):
            y = torch.where(x > point, horner(piece), torch.where(x == point, value, y))
        return y
