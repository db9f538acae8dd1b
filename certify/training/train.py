"""`certify.train`: fit a network with exact weights to labelled graphs, and test it exactly."""

import os
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import partial
from itertools import product
from typing import Any, NamedTuple

from certify.datasets.read import MANIFEST
from certify.deciding import decide
from certify.graphs.raw import AS_IT_IS, Reading
from certify.inputs import Source, as_expression, parse
from certify.language.expression import Expression
from certify.language.printing import as_read
from certify.screening.architecture import architecture
from certify.support import limits
from certify.support.errors import InputError
from certify.support.files import StrPath
from certify.support.outputs import atomic
from certify.support.progress import Progress, silent
from certify.training.batch import unfold
from certify.training.data import Accuracy, Data, family_data
from certify.training.layers import Layers, layers_of
from certify.training.method import Method, best_attempt
from certify.training.own_graphs import own_data
from certify.training.snapping import network_text

_WIDTH = 256
_RESTARTS = 1_000
_DEEPEST = 3


class Candidate(NamedTuple):
    """An architecture that `auto` considered."""

    layers: str
    accuracy: Accuracy | None
    """On the split `test`, or None if the architecture test ruled it out."""


class Trained(NamedTuple):
    """What `train` gives: a network with exact weights, and its exactly counted accuracies."""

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


def train(
    data: Any,
    layers: str | Sequence[str] = "relu,id",
    *,
    seed: int = 0,
    width: int = 16,
    restarts: int = 6,
    test: Any = None,
    labels: str | None = None,
    features: Sequence[str] | Mapping[str, str] | None = None,
    unlabelled: object = None,
    split: int | None = None,
    simplify: bool = False,
    header: bool | None = None,
    ends: Sequence[str] | None = None,
    target: Source | None = None,
    skip: bool = True,
    progress: Progress = silent,
) -> Trained:
    """Fit a folder of `certify.dataset`, or labelled graphs of your own (docs/training.md).

    `layers` names each layer's activation, or is `"auto"`. The options from `test` to `target` are
    for your own graphs, which are read as `decide` reads them (docs/graphs.md). With `skip`,
    `"auto"` leaves out the architectures that cannot compute the target. No fit sees the target.
    """
    _check_numbers(seed, width, restarts)
    is_auto = isinstance(layers, str) and layers.strip().lower() == "auto"
    given = None if is_auto else layers_of(layers)
    if not is_auto and (target is not None or not skip):
        raise InputError("--target and --no-skip go with -a auto")
    reading = Reading(features, simplify, header, ends, labels, unlabelled, split)
    if isinstance(data, str | os.PathLike) and os.path.exists(os.path.join(data, MANIFEST)):
        if reading != AS_IT_IS or test is not None or target is not None:
            raise InputError("--test, --target and the options for reading are for your own graphs")
        # `dataset` takes no target but one that is certified to need ReLU.
        read, needs_relu = family_data(data, seed), True
    else:
        read, needs_relu = own_data(data, test, reading, seed), False
        if target is not None:
            query = as_expression(target)
            needs_relu = decide(query).verdict == "needs-relu"
            read = read._replace(notes=(*read.notes, f"the target, as read: {as_read(query)}"))
    fit = partial(trained, read, method=Method(width, restarts), seed=seed, progress=progress)
    if given is None:
        if "test" not in read.splits:
            raise InputError("-a auto chooses by the split test, which is empty")
        return choose(fit, skip=skip and needs_relu)
    result = fit(given)
    if needs_relu and (found := architecture(given.words)).ruled_out:
        note = f"no weights of this architecture compute the target: {found.reason}"
        return result._replace(notes=(*result.notes, note))
    return result


def _check_numbers(seed: int, width: int, restarts: int) -> None:
    for name, value, least in (("seed", seed, 0), ("width", width, 1), ("restarts", restarts, 1)):
        if not isinstance(value, int) or value < least:
            raise InputError(f"{name} is a whole number, {least} or more")
    limits.within(width, _WIDTH, "units in a layer to train")
    limits.within(restarts, _RESTARTS, "restarts")


def architectures() -> Iterator[Layers]:
    """The simplest first: by depth, and then by the number of ReLU layers."""
    for hidden in range(_DEEPEST):
        choices = product(("relu", "trrelu"), repeat=hidden)
        for words in sorted(choices, key=lambda words: words.count("relu")):
            yield layers_of([*words, "id"])


def choose(fit: Callable[[Layers], Trained], skip: bool) -> Trained:
    """`-a auto`, by accuracy on larger graphs. With `skip`, the target is known to need ReLU."""
    candidates, results = [], []
    for layers in architectures():
        if skip and architecture(layers.words).ruled_out:
            candidates.append(Candidate(str(layers), None))
            continue
        results.append(fit(layers))
        accuracy = results[-1].accuracy["test"]
        candidates.append(Candidate(str(layers), accuracy))
        if accuracy.share == 1:
            break
    shares = [result.accuracy["test"].share for result in results]
    best = results[shares.index(max(shares))]
    if max(shares) == 1:
        reason = "it is the simplest that made no error on the split test, so no other was tried"
    elif shares.count(max(shares)) > 1:
        reason = "it is the simplest of those that did best on the split test"
    else:
        reason = "it did best on the split test"
    note = "the split test had a say in the choice, so its accuracy may flatter the network"
    return best._replace(candidates=tuple(candidates), reason=reason, notes=(*best.notes, note))
