"""An exported model as plain data: its weights and a straight line of operator calls."""

import re
from collections.abc import Callable, Iterable, Sequence
from typing import Any, NamedTuple

import numpy as np

from certify.circuit.gates import Array

NODES, EDGES = "nodes", "edges"
"""The rows of x, and the columns of edge_index."""

Shape = tuple[int | str, ...]
"""A size that grows with the graph is text: torch's formula, such as `Add(nodes, edges)`."""

_IN_PLACE = re.compile(r"__i\w+__\.|\w*[^_]_\.")
"""Such as `add_.Tensor` and `__ior__.Tensor`."""


class Name(str):
    """An argument that is an input, a weight or the result of an earlier call."""


class ScalarType(str):
    """An argument that names a dtype."""


class Unread:
    """An argument of a kind that no translated operator takes, such as a subprogram."""


class Meta(NamedTuple):
    shape: Shape
    dtype: np.dtype[Any]

    @property
    def row(self) -> tuple[int, ...]:
        """The shape of what the tensor holds for one node or edge."""
        return tuple(size if isinstance(size, int) else 1 for size in self.shape)

    @property
    def growing(self) -> list[int]:
        """The axes that run over nodes or edges."""
        return [axis for axis, size in enumerate(self.shape) if isinstance(size, str)]


def place_of(layers: Sequence[tuple[str, str]]) -> str:
    """The innermost layer as its author knows it, without the parts that PyG puts inside one."""
    for path, kind in reversed(layers):
        if path and not kind.endswith("Aggregation"):
            return f"{path} ({kind})"
    return f"{layers[0][1]}.forward" if layers else "forward"


def spliced(values: Iterable[Any]) -> list[Any]:
    """An argument or a result may be a list. Its items then take its place."""
    return [item for value in values for item in (value if isinstance(value, list) else [value])]


class Node(NamedTuple):
    target: str
    arguments: dict[str, Any]
    """By their names in the operator's schema. Defaults are left out."""
    outputs: tuple[Name, ...]
    layers: tuple[tuple[str, str], ...]
    """The path and the class of each module that the call is in, outermost first."""
    origins: tuple[str, ...] = ()
    """After run_decompositions, the calls that this one is a part of, such as `add_.Tensor`."""

    @property
    def was_in_place(self) -> bool:
        return any(_IN_PLACE.match(origin) for origin in self.origins)

    @property
    def operator(self) -> str:
        """`add_` for torch.ops.aten.add_.Tensor; the whole target if it is not torch's own."""
        name = self.target.removeprefix("torch.ops.aten.")
        return name if name == self.target else name.partition(".")[0]

    @property
    def place(self) -> str:
        return place_of(self.layers)

    @property
    def reads(self) -> list[Name]:
        return [value for value in spliced(self.arguments.values()) if isinstance(value, Name)]

    def bound(self, look_up: Callable[[Name], Any]) -> dict[str, Any]:
        """The arguments, with a value in place of each name."""

        def one(value: Any) -> Any:
            return look_up(value) if isinstance(value, Name) else value

        return {
            key: list(map(one, value)) if isinstance(value, list) else one(value)
            for key, value in self.arguments.items()
        }


class Program(NamedTuple):
    x: Name
    edge_index: Name
    weights: dict[str, Array]
    """Parameters, buffers, and the other tensors that the model holds or writes out."""
    tensors: dict[str, Meta]
    numbers: dict[str, int | str]
    """The formula for each Python integer that it computes."""
    nodes: tuple[Node, ...]
    output: Name
    stateful: bool
