"""A live module or a `.pt2` file, once it has been read. A file needs torch only to be run."""

from typing import TYPE_CHECKING, Any, NamedTuple

from flint import fmpq

from certify.bridge.interface import Interface
from certify.circuit.gates import Array, Circuit
from certify.circuit.refusals import Unsupported
from certify.graphs.simple import Graph
from certify.pt2.interpreter import interpret
from certify.pt2.program import Program
from certify.support.errors import InputError

if TYPE_CHECKING:
    from certify.bridge.isolation import Original
    from certify.bridge.run import Forward


class TorchModel(NamedTuple):
    """One that has no program may still be run, and one that has no circuit still analysed."""

    interface: Interface
    threshold: fmpq | None
    """The user's."""
    program: Program | None
    translation: Circuit | Unsupported
    rewired: Unsupported | None = None
    """Where and why other weights might give another program."""
    original: "Original | None" = None
    """The live module, of which each run gets a copy."""

    @property
    def circuit(self) -> Circuit:
        if isinstance(self.translation, Unsupported):
            raise self.translation
        return self.translation

    @property
    def place(self) -> str:
        return f"{self.original.name}.forward" if self.original else "forward"

    @property
    def precision(self) -> str:
        """The narrowest floating-point type in which it computes."""
        metas = self.program.tensors.values() if self.program else ()
        return min(
            (m.dtype.name for m in metas if m.dtype.kind == "f"), default=self.interface.dtype
        )

    def forward(self, double: bool = False, seed: int | None = None) -> "Forward":
        """With a `seed`, a live module has other weights."""
        from certify.bridge.calling import Called
        from certify.bridge.run import forward_of

        if (original := self.original) is None:
            assert self.program
            return forward_of(self.program, double)

        def on_a_copy(*arguments: Any) -> Any:
            with original.copy(double, seed) as model:
                return Called(model, self.interface)(*arguments)

        return on_a_copy

    def rows(self, graph: Graph, double: bool = False, seed: int | None = None) -> Array:
        """For each node, all of its outputs."""
        from certify.bridge.run import rows

        forward = self.forward(double, seed)
        try:
            return rows(forward, self.interface, graph, double)
        except (InputError, MemoryError):
            raise
        except Exception as error:
            where = f"a graph with {len(graph.names):,} nodes and {graph.edges.shape[1]:,} edges"
            raise Unsupported(self.place, f"it fails on {where} ({error!s:.200})") from error

    def scores(self, graph: Graph, double: bool = False) -> Array:
        """For each node its output, or the second less the first of two."""
        found = self.rows(graph, double)
        if found.shape[1] > 2:
            reason = f"it gives {found.shape[1]} numbers a node, while a query needs one or two"
            raise Unsupported("the output", reason)
        return found[:, 1] - found[:, 0] if found.shape[1] == 2 else found[:, 0]


def translated(program: Program, interface: Interface, threshold: fmpq | None) -> TorchModel:
    try:
        circuit = interpret(program, interface.encoding, threshold)
    except Unsupported as refusal:
        return TorchModel(interface, threshold, program, refusal)
    return TorchModel(interface, threshold, program, circuit, circuit.rewired)
