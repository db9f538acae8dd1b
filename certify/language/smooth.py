"""What has no exact rational values: smooth activations, and scaling by a real constant."""

from collections.abc import Sequence
from typing import Literal

from flint import fmpq
from msgspec import Struct

from certify.algebra.reals import Real
from certify.support.errors import InputError

Growth = Literal["rapidly saturating", "slowly saturating", "like ReLU"]
"""Rapidly: it nears its two limits faster than any power. Like ReLU: it is ReLU plus such a one."""

GROWTH: dict[str, Growth] = {
    **dict.fromkeys(("tanh", "sigmoid", "erf"), "rapidly saturating"),
    "softsign": "slowly saturating",
    **dict.fromkeys(("gelu", "gelu_tanh", "silu", "mish", "softplus", "elu"), "like ReLU"),
}
SMOOTH_NAMES = tuple(GROWTH)


class Smooth(Struct, frozen=True):
    """One of SMOOTH_NAMES. Only `elu` has an argument after the first, its α."""

    name: str
    arguments: tuple[fmpq, ...] = ()

    @property
    def growth(self) -> Growth:
        return GROWTH[self.name]

    @property
    def key(self) -> str:
        return str((self.name, self.arguments))

    @property
    def eventually_constant(self) -> bool:
        return False


class RealFactor(Struct, frozen=True):
    """x ↦ constant·x. As an activation it needs no step of its own, and meets the same gate."""

    constant: Real

    @property
    def name(self) -> str:
        return f"the factor {self.constant}"

    @property
    def key(self) -> str:
        return str(self.constant.postfix)

    @property
    def eventually_constant(self) -> bool:
        return False


def smooth(name: str, arguments: Sequence[fmpq] = ()) -> Smooth:
    if len(arguments) > (1 if name == "elu" else 0):
        raise InputError(f"wrong number of arguments for {name}(e{', alpha' * (name == 'elu')})")
    return Smooth(name, tuple(arguments or [fmpq(1)]) if name == "elu" else ())
