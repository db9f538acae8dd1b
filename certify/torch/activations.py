"""The language's activations as torch modules, with their numbers rounded."""

from collections.abc import Callable, Sequence
from functools import partial
from itertools import pairwise

from flint import fmpq

from certify.language.activations import Piecewise, built_in, clamp
from certify.language.smooth import Smooth
from certify.support.errors import InputError
from certify.torch.run import to_float, torch

Tensor = torch.Tensor


def rounded(rows: Sequence[Sequence[fmpq]], dtype: torch.dtype) -> Tensor:
    tensor = torch.tensor([list(map(to_float, row)) for row in rows], dtype=torch.float64).to(dtype)
    nonzero = sum(x != 0 for row in rows for x in row)
    if not tensor.isfinite().all() or tensor.count_nonzero() != nonzero:
        raise InputError(f"a coefficient is too large or too small for {dtype}")
    return tensor


def piecewise_module(activation: Piecewise, dtype: torch.dtype) -> torch.nn.Module:
    def floats(numbers: Sequence[fmpq]) -> list[float]:
        return list(rounded([numbers], dtype)[0].tolist())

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


class _Erf(torch.nn.Module):
    def forward(self, x: Tensor) -> Tensor:
        return x.erf()


_SMOOTH: dict[str, Callable[..., torch.nn.Module]] = {
    "tanh": torch.nn.Tanh,
    "sigmoid": torch.nn.Sigmoid,
    "erf": _Erf,
    "softsign": torch.nn.Softsign,
    "gelu": torch.nn.GELU,
    "gelu_tanh": partial(torch.nn.GELU, "tanh"),
    "silu": torch.nn.SiLU,
    "mish": torch.nn.Mish,
    "softplus": torch.nn.Softplus,
    "elu": torch.nn.ELU,
}


def smooth_module(activation: Smooth) -> torch.nn.Module:
    return _SMOOTH[activation.name](*map(to_float, activation.arguments))
