"""Parts of the method, for a user's own training loop in torch."""

from collections.abc import Callable, Iterable, Sequence
from statistics import median
from typing import TYPE_CHECKING, Any

import numpy as np

from certify.bridge.read import from_torch
from certify.datasets.sample import Sampler
from certify.inputs import Source
from certify.language.expression import Expression
from certify.support.errors import InputError
from certify.target import separated
from certify.training.batch import Floats
from certify.training.data import judged_values
from certify.training.fit import KNEE, MULTIPLES
from certify.training.method import GROWTH

if TYPE_CHECKING:
    from torch import Tensor
    from torch.nn import Module

_FIXED_COUNT = 2
_PAIRS, _SIZES = 25, (1_000, 1_500)
_FLAT = 1e-3


def centre(layers: "Iterable[Module]", forward: Callable[[], object], seed: int = 0) -> None:
    """Initialise linear layers that read neighbour sums, so that their kinks cross the data.

    `layers` are such as a hidden `GraphConv`'s `lin_rel`. `forward()` runs the model on training
    graphs, and each layer is set from the sums that reach it first.
    """
    from certify.bridge.run import torch

    waiting, rng = _linear(layers), np.random.default_rng(seed)
    if any(layer.weight.shape[1] < 2 for layer in waiting):
        raise InputError("centring weighs one sum against another; give the model P and 1 as input")

    def set_weights(layer: Any, arguments: "Sequence[Tensor]") -> None:
        if layer in waiting:
            waiting.remove(layer)
            sums = arguments[0].flatten(end_dim=-2).cpu().double().numpy()
            weights, biases = centred_weights(sums, len(layer.weight), rng)
            layer.weight.copy_(torch.from_numpy(weights.T))
            if layer.bias is not None:
                layer.bias.copy_(torch.from_numpy(biases))

    hooks = [layer.register_forward_pre_hook(set_weights) for layer in waiting]
    try:
        with torch.no_grad():
            forward()
    finally:
        for hook in hooks:
            hook.remove()
    if waiting:
        raise InputError(f"forward() does not call {waiting[0]}, so it is not centred")


def growth_penalty(logits: "Callable[[Tensor], Tensor]", edge_weight: "Tensor") -> "Tensor":
    """What to add to a summed loss, against logits that grow faster than linearly with N.

    `logits(weights)` gives those of the judged nodes, on a few quotients with these edge weights.
    Weights above 2 are taken to grow with N.
    """
    grows = edge_weight > _FIXED_COUNT
    small, middle, large = (logits(edge_weight.mul(k).where(grows, edge_weight)) for k in MULTIPLES)
    return (GROWTH * (small - 2 * middle + large)).square().sum() / 2


def sparsity_penalty(model: "Module", layers: "Iterable[Module]", degree: float) -> "Tensor":
    """The sum of log(1 + 10·|w|) over all parameters; a tenth of it suits a summed loss.

    The weights of `layers`, which read neighbour sums, count `degree` times their size.
    """
    from certify.bridge.run import torch

    summing = {id(layer.weight) for layer in _linear(layers)}
    sizes = (w.abs() * (degree if id(w) in summing else 1) for w in model.parameters())
    return torch.stack([(size / KNEE).log1p().sum() for size in sizes]).sum()


def has_collapsed(model: "Module | Expression", target: Source | None = None) -> bool:
    """Whether, on most pairs across the target's wall, the two outputs are all but equal.

    It tests a sample at N near 1,000, and proves nothing. For a module that needs the options of
    `from_torch`, pass that function's result.
    """
    network = model if isinstance(model, Expression) else from_torch(model)
    labelling = separated(target)
    graphs = Sampler(labelling).split("hard", 0, _PAIRS, _SIZES)
    values = [float(value) for value in judged_values(labelling.family, graphs, network)]
    return median(abs(a - b) for a, b in zip(values[::2], values[1::2], strict=True)) < _FLAT


def _linear(layers: "Iterable[Module]") -> list[Any]:
    listed: list[Any] = list(layers)
    for layer in listed:
        if getattr(getattr(layer, "weight", None), "ndim", 0) != 2:
            raise InputError(
                f"a {type(layer).__name__} is no linear layer; name those that read the neighbour"
                " sums, such as a GraphConv's lin_rel"
            )
    return listed


def centred_weights(sums: Floats, units: int, rng: np.random.Generator) -> tuple[Floats, Floats]:
    """Neighbour weights, with a column for each unit, and biases. `sums` has a row for each node.

    A unit whose weights are about orthogonal to the mean of the sums changes sign within the data.
    Without a bias it still does so when all degrees are multiplied. A quarter of the units are
    constants instead, from which the next layer gets the degree.
    """
    weights = rng.normal(size=(sums.shape[1], units))
    mean = sums.mean(axis=0)
    along_mean = np.outer(mean, mean @ weights) / (mean @ mean or 1)
    weights -= along_mean * rng.uniform(0.7, 1.3, units)
    spread = (sums @ weights).std(axis=0)
    weights /= np.where(spread > 1e-9, spread, 1)
    constant = np.arange(units) < units // 4
    return weights * ~constant, rng.uniform(0.3, 0.9, units) * constant
