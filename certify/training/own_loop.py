"""For a user's own torch model: penalties for its training loop, and `train`'s stages after it."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from statistics import median
from typing import TYPE_CHECKING, Any

import numpy as np

from certify.bridge.interface import Part
from certify.bridge.read import ModelLike, from_torch
from certify.datasets.sample import Sampler, values_on
from certify.graphs.raw import Reading
from certify.inputs import Source
from certify.language.expression import Expression, Feature, Layer, width
from certify.support.errors import InputError
from certify.support.progress import Progress, silent
from certify.target import separated
from certify.training.batch import Batch, Floats, Work
from certify.training.fit import GROWTH, KNEE, MULTIPLES
from certify.training.network import THRESHOLD, Layers, Network, layers_of
from certify.training.train import WORK, Trained, compared, read_data, target_of, trained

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


def polish(
    model: ModelLike,
    data: Any,
    *,
    inputs: Sequence[str] | None = None,
    output: Part | None = None,
    test: Any = None,
    labels: str | None = None,
    features: Sequence[str] | Mapping[str, str] | None = None,
    target: Source | None = None,
    progress: Progress = silent,
) -> Trained:
    """Fit a short exact rule, starting from a model's weights. The model is left as it is.

    `inputs` and `output` are those of `from_torch`; `data` and the other options are `train`'s.
    """
    read = read_data(data, test, Reading(features, labels=labels), target, seed=0)
    query = target_of(data, target)
    if inputs is None and len(read.features) > 1:
        inputs = read.features
    expression = from_torch(model, inputs, output)
    layers = layers_of([_word(step) for step in expression.steps if isinstance(step, Layer)])
    work = Work(WORK, progress, str(layers))
    result = trained(
        read, layers, lambda batch: (network_of(expression, layers, batch) for _ in range(4)), work
    )
    return compared(result, query, progress)


def _word(layer: Layer) -> str:
    if (activation := layer.activation) is None:
        return "id"
    arguments = ", ".join(map(str, getattr(activation, "arguments", ())))
    return f"{activation.name}({arguments})" if arguments else activation.name


def network_of(expression: Expression, layers: Layers, batch: Batch) -> Network:
    """A translated model in floating point. A weight that it lacks stays 0."""
    steps, size = expression.steps, batch.first_inputs.shape[1] // 2
    if max(expression.features, default=0) >= size:
        raise InputError(f"the model reads P{expression.features[-1]}, which the data do not have")
    rows = {
        number: [step.index - 1 if isinstance(step, Feature) else size - 1]
        for number, step in enumerate(steps)
        if not isinstance(step, Layer)
    }
    matrices: list[Floats] = []
    for number, layer in enumerate(steps):
        if not isinstance(layer, Layer):
            continue
        sums, other = layer.neigh, layer.total
        if batch.of_graphs and layer is steps[-1]:
            sums, other = layer.total, layer.neigh or layer.own
        if other or not rows.keys() >= set(layer.inputs):
            raise InputError(
                "polish takes a chain of layers, each of which reads only the one before it, with a"
                " sum over all nodes only at the end, for labels on graphs; layer"
                f" {len(matrices) + 1} of this model does not fit that"
            )
        read = [row for step in layer.inputs for row in rows[step]]
        blocks = np.zeros((2, size, width(layer)))
        for block, matrix in zip(blocks, (layer.own, sums), strict=True):
            block[read] = np.array([list(map(float, r)) for r in matrix.rows()]).T if matrix else 0
        matrices.append(np.vstack([*blocks, list(map(float, layer.bias))]))
        size = width(layer)
        rows = {number: list(range(size))}
    network = Network(layers.curves, matrices)
    network.free[THRESHOLD] = True  # So the model's own threshold does not matter.
    return network
