"""The result of training one architecture: a network file, and its exact accuracies."""

from typing import NamedTuple

from certify.inputs import parse
from certify.language.expression import Expression
from certify.support.files import StrPath
from certify.support.outputs import atomic
from certify.support.progress import Progress
from certify.training.batch import unfold
from certify.training.data import Accuracy, Data
from certify.training.layers import Layers
from certify.training.method import Method, best_attempt
from certify.training.network_file import network_text


class Candidate(NamedTuple):
    """An architecture that `auto` considered."""

    layers: str
    accuracy: Accuracy | None
    """On the split `test`, or None if the architecture test ruled it out."""


class Trained(NamedTuple):
    layers: str
    text: str
    """The network file."""
    network: Expression
    """What that file says, for `decide`, `refute`, `to_torch` and the others."""
    units: tuple[int, ...]
    """How many are left in each layer."""
    accuracy: dict[str, Accuracy]
    """By split."""
    notes: tuple[str, ...]
    candidates: tuple[Candidate, ...] = ()
    reason: str | None = None
    """Why `auto` chose these layers."""

    def write(self, path: StrPath) -> None:
        with atomic(path) as file:
            file.write(self.text.encode())


def trained(data: Data, layers: Layers, method: Method, seed: int, progress: Progress) -> Trained:
    depth = len(layers.words)
    batch = unfold(data.quotients(depth), depth)
    best = best_attempt(
        layers.curves, batch, method, seed, lambda done, total: progress(str(layers), done, total)
    )
    text = network_text(best, layers, data.features, batch.of_graphs)
    network = parse(text, "the trained network")
    return Trained(
        layers=str(layers),
        text=text,
        network=network,
        units=tuple(matrix.shape[1] for matrix in best.matrices),
        accuracy={name: items.accuracy(network) for name, items in data.splits.items()},
        notes=data.notes,
    )
