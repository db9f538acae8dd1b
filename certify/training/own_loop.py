"""Parts of the method, for a user's own training loop in torch."""

from collections.abc import Callable, Iterable, Iterator
from statistics import median
from typing import TYPE_CHECKING, Any

from certify.bridge.read import from_torch
from certify.datasets.sample import Sampler, values_on
from certify.inputs import Source
from certify.language.expression import Expression
from certify.support.errors import InputError
from certify.target import separated
from certify.training.fit import GROWTH, KNEE, MULTIPLES

if TYPE_CHECKING:
    from torch import Tensor
    from torch.nn import Module
    from torch.optim import Optimizer

_FIXED_COUNT = 2
_PAIRS, _SIZES = 25, (1_000, 1_500)
_FLAT = 1e-3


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


def regularise(
    model: "Module",
    optimiser: "Optimizer",
    layers: "Iterable[Module]",
    degree: float,
    steps: int = 4_000,
) -> "Iterator[Tensor]":
    """For each step of your loop, the penalty to add to a loss that is summed over all labels.

    It rises to a tenth of `sparsity_penalty` in the first half of the steps, while the optimiser's
    rate falls to 0 along a cosine. It is made for `Adam(lr=0.1, betas=(0.9, 0.9))`.
    `layers` are those that read neighbour sums, and `degree` is the graphs' mean degree.
    """
    from certify.bridge.run import torch

    summing = _linear(layers)
    schedule = torch.optim.lr_scheduler.CosineAnnealingLR(optimiser, steps)
    for step in range(steps):
        yield min(1, 2 * step / steps) * sparsity_penalty(model, summing, degree) / 10
        schedule.step()


def has_collapsed(model: "Module | Expression", target: Source | None = None) -> bool:
    """Whether, on most pairs across the target's wall, the two outputs are all but equal.

    It tests a sample at N near 1,000, and proves nothing. For a module that needs the options of
    `from_torch`, pass that function's result.
    """
    network = model if isinstance(model, Expression) else from_torch(model)
    labelling = separated(target)
    graphs = Sampler(labelling).split("hard", 0, _PAIRS, _SIZES)
    values = list(map(float, values_on(network, labelling.family, graphs)))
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
