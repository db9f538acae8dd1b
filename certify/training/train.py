"""`certify.train`: fit a network with exact weights to labelled graphs, and test it exactly."""

import os
from collections.abc import Mapping, Sequence
from functools import partial
from typing import Any

from certify.datasets.read import MANIFEST
from certify.generate.decide import decide
from certify.graphs.raw import AS_IT_IS, Reading
from certify.inputs import Source
from certify.screening.architecture import architecture
from certify.support import limits
from certify.support.errors import InputError
from certify.support.progress import Progress, silent
from certify.training.choice import choose
from certify.training.family_data import family_data
from certify.training.layers import layers_of
from certify.training.method import Method
from certify.training.own_graphs import own_data
from certify.training.trained import Trained, trained

_WIDTH = 256
_RESTARTS = 1_000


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
        if (
            reading._replace(features=features or None) != AS_IT_IS
            or test is not None
            or target is not None
        ):
            raise InputError("--test, --target and the options for reading are for your own graphs")
        # `dataset` takes no target but one that is certified to need ReLU.
        read, needs_relu = family_data(data, seed), True
    else:
        read = own_data(data, test, reading, seed)
        needs_relu = target is not None and decide(target).verdict == "needs-relu"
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
