"""A pair of small graphs, run through the user's own model in floating point."""

from typing import Any, NamedTuple

import numpy as np

from certify.screening.pairs import Pair
from certify.torch.model import TorchModel
from certify.torch.replay import as_json

_SHOWN = 4
_ROUNDING = 1e-4


class PairReplay(NamedTuple):
    """One graph of the pair. It is an observation; the verdict does not rest on it."""

    name: str
    target: str
    dtype: str
    outputs: tuple[float, ...]
    """All of the model's outputs at the node."""
    reproduced: bool
    """Whether they are those on the other graph, up to rounding errors."""

    def record(self) -> dict[str, Any]:
        return self._asdict() | {"outputs": list(map(as_json, self.outputs))}

    def __str__(self) -> str:
        shown = [f"{x:.6g}" for x in self.outputs[:_SHOWN]] + ["..."] * (len(self.outputs) > _SHOWN)
        caution = "" if self.reproduced else "; rounding errors make the two graphs differ"
        return f"{self.name}: {self.dtype} output {', '.join(shown)}{caution}"


def replay_pair(model: TorchModel, pair: Pair) -> tuple[PairReplay, ...]:
    from certify.torch.run import rows

    forward = model.forward()
    first, second = found = [rows(forward, model.interface, s.graph)[s.node] for s in pair]
    alike = np.allclose(first, second, _ROUNDING, _ROUNDING * np.abs(first).max(), equal_nan=True)
    return tuple(
        PairReplay(side.name, side.target, model.precision, tuple(row.tolist()), alike)
        for side, row in zip(pair, found, strict=True)
    )
