"""A model's errors on the hard pairs, in floating point. They prove nothing."""

from random import Random
from typing import NamedTuple

from flint import fmpz

from certify.datasets.failures import Observed
from certify.datasets.sample import Sampler, Sizes
from certify.datasets.target import Target
from certify.families.theta import Instance
from certify.torch.model import TorchModel

_PAIRS = 20
_RANGES: tuple[Sizes, ...] = ((60, 120), (30, 60), (15, 30), (7, 15))
_EDGES = 200_000
"""The first range of N whose graphs have at most about this many edges is taken."""


class Observation(NamedTuple):
    wrong: int
    graphs: int
    """Half of them are accepted, so that a constant gets half of them wrong."""
    least_n: int
    greatest_n: int
    dtype: str
    rule: str

    def __str__(self) -> str:
        return (
            f"observed in {self.dtype}, not proved: {self.wrong} of {self.graphs} graphs next to "
            f"the wall are misclassified, with N from {self.least_n} to {self.greatest_n}; "
            f"a node is accepted where {self.rule}"
        )


def observe(model: TorchModel, target: Target) -> Observation:
    """For E⋆, the N and the number of graphs are those of `dataset`'s split `hard`."""
    sizes = next((s for s in _RANGES if _edges(target, s[1]) <= _EDGES), _RANGES[-1])
    graphs = Sampler(target).at_most(_PAIRS, Random("0 hard"), sizes, hard=True)
    judge = Observed(model, target)
    wrong = len(judge.failures(graphs))
    return Observation(wrong, len(graphs), *sizes, model.precision, judge.observer.rule)


def _edges(target: Target, n: int) -> fmpz:
    at_wall = Instance(fmpz(n), fmpz(1), fmpz(1), (2 * n * target.wall.alpha).ceil())
    return target.family.graph_size(at_wall)[1]
