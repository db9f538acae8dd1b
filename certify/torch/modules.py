"""An expression's steps as torch modules."""

from collections.abc import Sequence
from itertools import pairwise
from typing import Any

from flint import fmpq

from certify.language.activations import Activation, built_in, clamp
from certify.language.expression import (
    Aggregate,
    Feature,
    Layer,
    Linear,
    One,
    Step,
    Total,
    activation_of,
    cited,
)
from certify.support.errors import InputError
from certify.torch.comparison import to_float
from certify.torch.run import torch

Tensor = torch.Tensor


class Network(torch.nn.Module):
    def __init__(self, steps: Sequence[Step], dtype: torch.dtype | None) -> None:
        super().__init__()
        dtype = dtype or torch.get_default_dtype()
        self.steps = torch.nn.ModuleList(_Step(step, dtype) for step in steps)
        self.inputs = [list(cited(step)) for step in steps]
        self.last_use = {i: number for number, inputs in enumerate(self.inputs) for i in inputs}
        self.register_buffer("like", torch.zeros((), dtype=dtype), persistent=False)

    def forward(self, x: Tensor, edge_index: Tensor) -> Tensor:
        if x.dim() > 2 or (x.dim() == 2 and x.size(1) > 2):
            raise InputError("x is P, as [nodes] or [nodes, 1], or its one-hot code [1 - P, P]")
        feature = (x[:, None] if x.dim() == 1 else x[:, -1:]).to(self.get_buffer("like").dtype)
        values: dict[int, Tensor] = {}
        for number, (step, inputs) in enumerate(zip(self.steps, self.inputs, strict=True)):
            values[number] = step([values[i] for i in inputs] or [feature], edge_index)
            for i in set(inputs):
                if self.last_use[i] == number:
                    del values[i]
        return values[len(self.inputs) - 1]


class _Step(torch.nn.Module):
    """Any step, as a layer that lacks some of its parts. It keeps no FLINT value, so it pickles."""

    def __init__(self, step: Step, dtype: torch.dtype) -> None:
        super().__init__()
        self.kind = type(step)
        self.times = step.times if isinstance(step, Aggregate) else 0
        matrices: dict[str, Any] = {}
        if isinstance(step, Linear):
            matrices["own"] = [[c for c, _ in step.terms]]
        if isinstance(step, Layer):
            given = {"own": step.own, "neigh": step.neigh, "total": step.total}
            matrices = {key: m.rows() for key, m in given.items() if m} | {"bias": [step.bias]}
        self.weights = torch.nn.ParameterDict(
            {key: torch.nn.Parameter(_tensor(rows, dtype)) for key, rows in matrices.items()}
        )
        activation = activation_of(step)
        self.activation = _activation(activation, dtype) if activation else torch.nn.Identity()

    def forward(self, operands: list[Tensor], edge_index: Tensor) -> Tensor:
        x = operands[0] if len(operands) == 1 else torch.cat(operands, 1)
        if self.kind is One:
            return torch.ones_like(x)
        if self.kind is Feature:
            return x
        if self.kind is Total:
            return x.sum(0, keepdim=True).expand_as(x)
        for _ in range(self.times):
            x = _aggregate(x, edge_index)
        if self.weights:
            parts = {key: x @ w.T for key, w in self.weights.items() if key != "bias"}
            x = parts.get("own", torch.zeros_like(x[:, :1]))
            if "neigh" in parts:
                x = x + _aggregate(parts["neigh"], edge_index)
            if "total" in parts:
                x = x + parts["total"].sum(0, keepdim=True)
            if "bias" in self.weights:
                x = x + self.weights["bias"]
        result: Tensor = self.activation(x)
        return result


def _aggregate(x: Tensor, edge_index: Tensor) -> Tensor:
    return torch.zeros_like(x).index_add(0, edge_index[1], x[edge_index[0]])


def _tensor(rows: Sequence[Sequence[fmpq]], dtype: torch.dtype) -> Tensor:
    tensor = torch.tensor([list(map(to_float, row)) for row in rows], dtype=torch.float64).to(dtype)
    nonzero = sum(x != 0 for row in rows for x in row)
    if not tensor.isfinite().all() or tensor.count_nonzero() != nonzero:
        raise InputError(f"a coefficient is too large or too small for {dtype}")
    return tensor


def _activation(activation: Activation, dtype: torch.dtype) -> torch.nn.Module:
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
