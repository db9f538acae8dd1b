"""The architecture to train: an activation for each layer."""

from collections.abc import Sequence
from typing import NamedTuple

from certify.language.activations import Piecewise
from certify.language.smooth import Smooth
from certify.screening.gates import LINEAR, activation_in, split_at_commas
from certify.support import limits
from certify.support.errors import InputError
from certify.training.curves import Curve, curve_of

_LAYERS = 8
_KEEP_THE_VERDICT = ("relu", "trrelu", "relu6", "hardtanh", "tanh", "bool", "sgn")


class Layers(NamedTuple):
    words: tuple[str, ...]
    activations: tuple[Piecewise | Smooth | None, ...]
    """None is the identity."""
    curves: tuple[Curve, ...]
    """Of all but the last layer, whose activation changes no verdict and is not trained through."""

    def __str__(self) -> str:
        return ",".join(self.words)


def layers_of(layers: str | Sequence[str]) -> Layers:
    words = split_at_commas(layers) if isinstance(layers, str) else list(layers)
    if not words or not all(isinstance(word, str) for word in words):
        raise InputError("an architecture lists an activation's name for each layer")
    limits.within(len(words), _LAYERS, "layers to train")
    words = [word.strip().lower() for word in words]
    activations = tuple(None if word in LINEAR else activation_in(word) for word in words)
    if words[-1] not in (*LINEAR, *_KEEP_THE_VERDICT):
        raise InputError(
            f"a network accepts where it is positive, which {words[-1]} in the last layer may"
            f" change; end with a linear layer, as in {','.join(words)},id"
        )
    return Layers(tuple(words), activations, tuple(map(curve_of, activations[:-1])))
