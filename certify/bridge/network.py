"""An expression as a torch module: the shared walk writes its code, with torch.fx."""

from collections.abc import Callable, Sequence
from functools import partial
from itertools import pairwise
from typing import Any, assert_never

from flint import fmpq

from certify.algebra.matrix import Matrix
from certify.algebra.reals import precision
from certify.bridge.run import to_float, torch
from certify.language.activations import (
    Activation,
    Piecewise,
    RealFactor,
    Smooth,
    Unknown,
    built_in,
    clamp,
)
from certify.language.expression import Expression
from certify.language.walk import Algebra
from certify.support.errors import InputError

Tensor = torch.Tensor
F = torch.nn.functional

_BITS = 128
"""The precision from which a real constant is rounded."""


class Network(torch.nn.Module):
    """It keeps no FLINT value, so it pickles."""

    def __init__(self, expression: Expression, dtype: torch.dtype | None) -> None:
        super().__init__()
        assembly = _Assembly(dtype or torch.get_default_dtype())
        assembly.graph.output(assembly.value(expression).node)
        self.body = torch.fx.GraphModule(assembly.parts, assembly.graph)
        self.features = max(expression.features, default=1)
        self.register_buffer("like", torch.zeros((), dtype=assembly.dtype), persistent=False)

    def forward(self, x: Tensor, edge_index: Tensor) -> Any:
        return self.body(self._features(x).to(self.get_buffer("like").dtype), edge_index)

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


class _Assembly(Algebra[Any]):
    """A value stands in for a tensor, and what is done to it becomes a line of the code."""

    def __init__(self, dtype: torch.dtype) -> None:
        self.dtype, self.graph = dtype, torch.fx.Graph()
        self.parts: dict[str, torch.nn.Parameter | torch.nn.Module] = {}
        self.tracer = torch.fx.proxy.GraphAppendingTracer(self.graph)
        self.x: Any = self.tracer.proxy(self.graph.placeholder("x"))
        self.edge_index: Any = self.tracer.proxy(self.graph.placeholder("edge_index"))

    def _weight(self, numbers: Tensor) -> Any:
        self.parts[name := f"weight{len(self.parts)}"] = torch.nn.Parameter(numbers)
        return self.tracer.proxy(self.graph.get_attr(name))

    def _through(self, layer: torch.nn.Module, value: Any) -> Any:
        self.parts[name := f"activation{len(self.parts)}"] = layer
        return self.tracer.proxy(self.graph.call_module(name, (value.node,)))

    def constant(self, units: Sequence[fmpq]) -> Any:
        return torch.ones_like(self.x[:, :1]) * self._weight(_rounded([units], self.dtype))

    def feature(self, index: int) -> Any:
        return self.x[:, index - 1 : index]

    def linear(self, terms: Sequence[tuple[fmpq, Any]]) -> Any:
        coefficients, values = zip(*terms, strict=True)
        if all(coefficient == 1 for coefficient in coefficients):
            return sum(values[1:], values[0])
        return self.join(values) @ self._weight(_rounded([coefficients], self.dtype)).T

    def aggregate(self, value: Any) -> Any:
        return torch.zeros_like(value).index_add(0, self.edge_index[1], value[self.edge_index[0]])

    def total(self, value: Any) -> Any:
        return value.sum(0, keepdim=True).expand_as(value)

    def activate(self, activation: Piecewise, value: Any) -> Any:
        def floats(numbers: Sequence[fmpq]) -> list[float]:
            return list(_rounded([numbers], self.dtype)[0].tolist())

        points = floats(activation.breakpoints)
        if any(a == b for a, b in pairwise(points)):
            name = activation.name
            raise InputError(f"two breakpoints of {name} are the same number in {self.dtype}")
        if activation.key == built_in("relu").key:
            return self._through(torch.nn.ReLU(), value)
        if len(points) == 2 and activation.key == clamp(*activation.breakpoints).key:
            return self._through(torch.nn.Hardtanh(points[0], points[1]), value)
        y, *pieces = (
            _horner(floats(piece.coeffs()) or [0.0], value) for piece in activation.pieces
        )
        for point, at, piece in zip(points, floats(activation.values), pieces, strict=True):
            y = torch.where(value > point, piece, torch.where(value == point, at, y))
        return y

    def apply(self, activation: Activation, value: Any) -> Any:
        match activation:
            case Smooth(name, arguments):
                return _SMOOTH[name](value, *map(to_float, arguments))
            case RealFactor():
                with precision(_BITS):
                    factor = torch.tensor(float(activation.constant.ball()), dtype=self.dtype)
                return self._weight(factor) * value
            case Piecewise() | Unknown():
                return super().apply(activation, value)
            case _:
                assert_never(activation)

    def join(self, values: Sequence[Any]) -> Any:
        return values[0] if len(values) == 1 else torch.cat(tuple(values), dim=1)

    def multiply(self, matrix: Matrix, value: Any) -> Any:
        return value @ self._weight(_rounded(matrix.rows(), self.dtype)).T


def _rounded(rows: Sequence[Sequence[fmpq]], dtype: torch.dtype) -> Tensor:
    tensor = torch.tensor([list(map(to_float, row)) for row in rows], dtype=torch.float64).to(dtype)
    nonzero = sum(x != 0 for row in rows for x in row)
    if not tensor.isfinite().all() or tensor.count_nonzero() != nonzero:
        raise InputError(f"a coefficient is too large or too small for {dtype}")
    return tensor


def _horner(coefficients: list[float], x: Tensor) -> Tensor:
    y = torch.full_like(x, coefficients[-1])
    for c in reversed(coefficients[:-1]):
        y = y * x + c
    return y


_SMOOTH: dict[str, Callable[..., Tensor]] = {
    **{name: getattr(torch, name) for name in ("tanh", "sigmoid", "erf")},
    **{name: getattr(F, name) for name in ("softsign", "gelu", "silu", "mish", "softplus", "elu")},
    "gelu_tanh": partial(F.gelu, approximate="tanh"),
}
