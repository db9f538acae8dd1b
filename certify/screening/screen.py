"""`certify.screen`: for each of many models, what it provably cannot do."""

import os
from collections.abc import Iterable, Iterator, Sequence
from functools import partial
from typing import TYPE_CHECKING, Any

from certify.inputs import SUFFIXES, Source
from certify.screening.goals import goal_of
from certify.screening.one_model import Options, failed, screen_one
from certify.screening.result import Screening
from certify.support.files import files_in
from certify.support.workers import File, Workers
from certify.torch.interface import Part, Usage

if TYPE_CHECKING:
    from concurrent.futures import Executor


def screen(
    *models: Any,
    target: Source | None = None,
    pattern: Any = None,
    inputs: Sequence[str] | None = None,
    output: Part | None = None,
    weights: bool = True,
    replay: bool = True,
    observe: bool = False,
    jobs: int = 1,
    executor: "Executor | None" = None,
) -> list[Screening]:
    """Screen modules, architectures, expressions, and files or folders given as `Path`s.

    The target is E⋆, a query that `separate` certifies, or a `pattern` as for `decide`. Without
    `weights` only the architecture is tested. With `observe`, torch models are run on the hard
    pairs too. `inputs` and `output` are as for `from_torch`.
    """
    flat = [m for item in models for m in (item if type(item) in (list, tuple) else [item])]
    options = Options(goal_of(target, pattern), Usage(inputs, output), weights, replay, observe)
    return list(screenings(flat, options, Workers(jobs, executor)))


def screenings(models: Iterable[Any], options: Options, workers: Workers) -> Iterator[Screening]:
    """Each result as soon as it is known."""
    items: list[Any] = []
    for model in models:
        is_path = isinstance(model, os.PathLike)
        items += map(File, files_in([model], SUFFIXES)) if is_path else [model]
    return workers.map(partial(screen_one, options), items, failed)
