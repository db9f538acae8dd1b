"""`certify.polish`: the stages of `train`, from the weights of a torch model."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from certify.bridge.interface import Part
from certify.bridge.read import ModelLike, from_torch
from certify.graphs.raw import Reading
from certify.inputs import Source
from certify.language.expression import Expression, Feature, Layer, width
from certify.support.errors import InputError
from certify.support.progress import Progress, silent
from certify.training.batch import Batch, Floats, Work
from certify.training.network import THRESHOLD, Layers, Network, layers_of
from certify.training.train import WORK, Trained, compared, read_data, target_of, trained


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
