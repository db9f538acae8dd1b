"""A live module or a `.pt2` file, once it has been read. A file needs torch only to be run."""

from typing import TYPE_CHECKING, NamedTuple

from certify.pt2.circuit import Circuit
from certify.pt2.fusion import Fused, fuse
from certify.pt2.interpreter import interpret
from certify.pt2.program import Program
from certify.pt2.refusals import Unsupported
from certify.torch.interface import Interface

if TYPE_CHECKING:
    from certify.torch.calling import Called
    from certify.torch.run import Forward


class TorchModel(NamedTuple):
    """One that has no program may still be run, and one that has no circuit still analysed."""

    interface: Interface
    program: Program | None
    translation: Circuit | Unsupported
    rewired: Unsupported | None = None
    """Where and why other weights might give another program."""
    module: "Called | None" = None
    """A copy of the live module, so that the user's own is left as it was."""

    @property
    def circuit(self) -> Circuit:
        if isinstance(self.translation, Unsupported):
            raise self.translation
        return self.translation

    @property
    def precision(self) -> str:
        """The narrowest floating-point type in which it computes."""
        metas = self.program.tensors.values() if self.program else ()
        return min(
            (m.dtype.name for m in metas if m.dtype.kind == "f"), default=self.interface.dtype
        )

    def fused(self) -> Fused:
        """The expression with these weights. A live module is compared with it first."""
        fused = fuse(self.circuit)
        if self.module is None:
            return fused
        from certify.torch.comparison import compare

        compared = compare(self.module, self.interface, self.circuit, fused.expression)
        return fused._replace(expression=compared)

    def forward(self) -> "Forward":
        if self.module is not None:
            return self.module
        from certify.torch.run_program import forward_of

        assert self.program
        return forward_of(self.program)


def translated(program: Program, interface: Interface) -> TorchModel:
    try:
        circuit = interpret(program, interface.encoding)
    except Unsupported as refusal:
        return TorchModel(interface, program, refusal)
    return TorchModel(interface, program, circuit, circuit.rewired)
