"""`certify.train`: fit a network with exact weights to labelled graphs, and test it exactly."""

import os
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import partial
from itertools import product
from math import sqrt
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from certify.bridge.read import to_torch
from certify.comparing import Comparison, compare
from certify.datasets.read import MANIFEST, read_manifest
from certify.deciding import decide
from certify.graphs.raw import AS_IT_IS, Reading
from certify.inputs import Source, as_expression, parse
from certify.language.expression import Expression
from certify.screening.architecture import architecture
from certify.support import limits
from certify.support.errors import InputError
from certify.support.files import StrPath
from certify.support.outputs import atomic
from certify.support.progress import Progress, silent
from certify.training.batch import Batch, Work, unfold
from certify.training.data import Accuracy, Data, Items, folder_data, own_data
from certify.training.method import best_attempt, noise_of
from certify.training.network import Layers, Network, layers_of, start
from certify.training.snapping import network_text

if TYPE_CHECKING:
    from torch.nn import Module

WORK = 20_000_000
"""For one call with up to `_USUAL_RESTARTS` attempts, and in proportion for more."""

_WIDTH = 256
_USUAL_RESTARTS = 6
_QUICK = 6_000_000
"""By default, up to as many attempts again may start before this much work is spent."""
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
    noise: float | None = None
    """The estimated share of flipped training labels, or None if no short rule was found to fit."""
    comparison: Comparison | None = None
    """What `compare` says of the network and the target, where that is known."""

    @property
    def module(self) -> "Module":
        """The network, as `to_torch` gives it."""
        return to_torch(self.network)

    def write(self, path: StrPath) -> None:
        with atomic(path) as file:
            file.write(self.text.encode())


def trained(
    data: Data, layers: Layers, starts: Callable[[Batch], Iterable[Network]], work: Work
) -> Trained:
    depth = len(layers.words)
    batch = unfold(data.quotients(depth), depth, work)
    best = best_attempt(starts(batch), batch)
    cut_short = f"the limit on work cut the search for {layers} short; fewer units need less"
    text = network_text(best, layers, data.features, batch.of_graphs)
    network = parse(text, "the trained network")
    return Trained(
        layers=str(layers),
        text=text,
        network=network,
        units=tuple(matrix.shape[1] for matrix in best.matrices),
        accuracy={name: items.accuracy(network) for name, items in data.splits.items()},
        notes=(*data.notes, cut_short) if work.is_used_up else data.notes,
        noise=noise_of(best, batch),
    )


def train(
    data: Any,
    layers: str | Sequence[str] = "relu,id",
    *,
    seed: int = 0,
    width: int = 16,
    restarts: int | None = None,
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
    `"auto"` leaves out the architectures that cannot compute the target. No fit sees the target:
    only the finished network is compared with it. `restarts` is the most attempts: by default 6,
    or up to 12 while they are quick.
    """
    usual = _USUAL_RESTARTS if restarts is None else restarts
    _check_numbers(seed, width, usual)
    is_auto = isinstance(layers, str) and layers.strip().lower() == "auto"
    given = None if is_auto else layers_of(layers)
    if not is_auto and not skip:
        raise InputError("--no-skip goes with -a auto")
    reading = Reading(features, simplify, header, ends, labels, unlabelled, split)
    read, query = read_data(data, test, reading, target, seed), target_of(data, target)
    if _is_data_set(data):  # `dataset` has a family for just those targets that need ReLU.
        needs_relu = bool(read_manifest(data).splits)
    else:
        needs_relu = is_auto and query is not None and decide(query).verdict == "needs-relu"
    left = WORK * max(usual / _USUAL_RESTARTS, 1)

    def starts(layers: Layers, batch: Batch) -> Iterator[Network]:
        for number in range(restarts or 2 * usual):
            if number < usual or batch.work.spent < _QUICK:
                yield start(layers.curves, width, batch, np.random.default_rng([seed, number]))

    def fit(layers: Layers, share: float) -> Trained:
        nonlocal left
        work = Work(share * left, progress, str(layers))
        result = trained(read, layers, partial(starts, layers), work)
        left = max(left - work.spent, 1)
        return result

    if given is None:
        return compared(choose(fit, read, skip and needs_relu), query, progress)
    result = fit(given, 1)
    if needs_relu and (found := architecture(given.words)).ruled_out:
        note = f"no weights of this architecture compute the target: {found.reason}"
        result = result._replace(notes=(*result.notes, note))
    return compared(result, query, progress)


def _is_data_set(data: Any) -> bool:
    return isinstance(data, str | os.PathLike) and os.path.exists(os.path.join(data, MANIFEST))


def read_data(data: Any, test: Any, reading: Reading, target: Source | None, seed: int) -> Data:
    if not _is_data_set(data):
        return own_data(data, test, reading, seed)
    if reading != AS_IT_IS or test is not None or target is not None:
        raise InputError("--test, --target and the options for reading are for your own graphs")
    return folder_data(data, seed)


def target_of(data: Any, target: Source | None) -> Expression | None:
    if _is_data_set(data) and (text := read_manifest(data).target):
        return parse(text, "the target of the data set")
    return None if target is None else as_expression(target)


def compared(result: Trained, target: Expression | None, progress: Progress) -> Trained:
    if target is None:
        return result
    try:
        comparison = compare(result.network, target, thorough=True, progress=progress)
    except InputError as error:  # The network is worth having without it.
        return result._replace(notes=(*result.notes, f"not compared with the target: {error}"))
    notes = (*result.notes, f"the target, as read: {comparison.target}")
    return result._replace(comparison=comparison, notes=notes)


def _check_numbers(seed: int, width: int, restarts: int) -> None:
    for name, value, least in (("seed", seed, 0), ("width", width, 1), ("restarts", restarts, 1)):
        if not isinstance(value, int) or value < least:
            raise InputError(f"{name} is a whole number, {least} or more")
    limits.within(width, _WIDTH, "units in a layer to train")
    limits.within(restarts, _RESTARTS, "restarts")


def choose(fit: Callable[[Layers, float], Trained], data: Data, skip: bool) -> Trained:
    """`-a auto`. With `skip`, the target is known to need ReLU. `fit` takes a share of the work.

    Layers are added until a short rule fits, and one more if it leaves noise, which a deeper rule
    may explain. The most ReLUs come first, and a later network must do clearly better.
    """
    name = "test" if "test" in data.splits else "small_test"
    if name not in data.splits:
        raise InputError("-a auto chooses by the split test, which is empty")
    candidates: list[Candidate] = []
    items, results = data.splits[name], []
    for hidden in range(_DEEPEST):
        for words in product(("relu", "trrelu"), repeat=hidden):
            layers = layers_of([*words, "id"])
            if skip and architecture(layers.words).ruled_out:
                candidates.append(Candidate(str(layers), None))
            else:
                results.append(fit(layers, 1 / 3))
                candidates.append(Candidate(str(layers), results[-1].accuracy[name]))
        if results:
            best = _best(results, data, name)
            if _fits(best, name) and (not best.noise or len(best.units) <= hidden):
                break
    reason = f"no network that was tried did clearly better on the split {name}"
    for rival in results:
        is_twin = rival is not best and rival.layers.replace("trrelu", "relu") == best.layers
        if is_twin and not _beats(best, rival, items):
            reason = f"the data cannot tell it from {rival.layers}, which saturates at high degrees"
    note = f"the split {name} had a say in the choice, so its accuracy may flatter the network"
    return best._replace(candidates=tuple(candidates), reason=reason, notes=(*best.notes, note))


def _best(results: list[Trained], data: Data, split: str) -> Trained:
    """The first that no later one beats. A short rule that fits may lead on any split."""
    best = results[0]
    for result in results[1:]:
        explains = _fits(result, split) and "trrelu" not in result.layers
        splits = data.splits.values() if explains else [data.splits[split]]
        if (explains and not _fits(best, split)) or any(_beats(result, best, s) for s in splits):
            best = result
    return best


def _beats(first: Trained, second: Trained, items: Items) -> bool:
    """By a sign test on the items where they differ. One that saturates needs more evidence."""
    differences = np.array(items.agreement(first.network), int) - items.agreement(second.network)
    deviations = 3 if "trrelu" in first.layers else 2
    return bool(differences.sum() > deviations * sqrt(np.count_nonzero(differences)))


def _fits(result: Trained, split: str) -> bool:
    """Whether its errors on that split are no more than its noise explains."""
    right, total, *_ = result.accuracy[split]
    expected = (result.noise or 0) * total
    return result.noise is not None and total - right <= expected + 3 * sqrt(expected)
