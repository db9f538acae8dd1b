"""One view of all that can be screened: expressions, files and live modules."""

import os
from collections.abc import Sequence
from importlib.util import find_spec
from typing import Any, NamedTuple

from certify.inputs import parse
from certify.language.activations import REFUSED
from certify.language.expression import Expression
from certify.pt2.archive import read_program
from certify.pt2.circuit import Circuit, Gate, Outside
from certify.pt2.fusion import Fused, fuse
from certify.pt2.program import Program
from certify.screening.architecture import Architecture, analyse, gates_of
from certify.support.errors import InputError
from certify.support.files import decode, read_bytes
from certify.support.workers import File
from certify.torch.encodings import circuit_of
from certify.torch.replay import Replay, replay_all

_ELIDED = "a term is zero or cancels, and with other coefficients an activation may matter"


def name_of(model: Any) -> str:
    if isinstance(model, File | os.PathLike):
        return model.path if isinstance(model, File) else str(os.fspath(model))
    if isinstance(model, str | Expression):
        return "expression"
    return type(model).__name__


class Model(NamedTuple):
    gates: list[Gate]
    written: Fused | None = None
    """For an expression."""
    translated: tuple[Program, Circuit] | None = None
    """For a torch model."""
    module: Any = None

    @classmethod
    def readings(cls, model: Any, inputs: Sequence[str] | None) -> list["Model"]:
        """Each function that it may be. A module is taken as after eval()."""
        if isinstance(model, os.PathLike):
            model = File(name_of(model))
        if isinstance(model, File):
            data = read_bytes(model.path) if model.data is None else model.data
            origin = "standard input" if model.path == "-" else model.path
            if origin.lower().endswith(".pt2"):
                circuit = circuit_of(program := read_program(data, origin), inputs)
                return [cls(circuit.gates, None, (program, circuit))]
            model = _parse(decode(data, origin), origin)
        if isinstance(model, str):
            model = _parse(model, "expression")
        if isinstance(model, Expression):
            gates, steps = gates_of(model)
            return [cls(gates, Fused(model, steps))]
        from certify.torch.capture import capture_all

        return [
            cls(circuit.gates, None, (program, circuit), module)
            for module, program, circuit in capture_all(model, inputs, evaluate=True)
        ]

    def shape(self, name: str) -> tuple[Architecture, dict[int, str]]:
        """As `analyse`, but nothing is ruled out by gates that hold only for these weights."""
        shape, labels = analyse(name, self.gates)
        if shape.ruled_out and self.written and (elided := self.written.expression.elided):
            shape = Architecture(name, elided, reason=_ELIDED)
        elif shape.ruled_out and self.translated and (why := self.translated[1].rewired):
            shape = Architecture(name, (), why.layer, why.reason)
        return shape, labels

    def weights(self) -> Fused:
        """The expression with these weights. A live module is compared with it first."""
        if self.written:
            return self.written
        assert self.translated
        fused = fuse(self.translated[1])
        if self.module is not None:
            from certify.torch.comparison import compare

            compare(self.module, *self.translated, fused.expression)
        return fused

    def replays(self, facts: dict[str, Any]) -> list[Replay]:
        """A verified refutation's graphs, through the model, if it is torch's and torch is here."""
        if self.translated is None or find_spec("torch") is None:
            return []
        from certify.torch.run import interpreted

        program, circuit = self.translated
        forward = interpreted(program) if self.module is None else self.module
        return replay_all(forward, program, circuit, facts)


def _parse(text: str, origin: str) -> Expression:
    """A file that names tanh or mean is not malformed: it is outside the theory."""
    try:
        return parse(text, origin)
    except InputError as error:
        place, found, _ = str(error).partition(" is refused: ")
        place, _, word = place.rpartition(": ")
        if found and word.lower() in REFUSED:
            layer = place.removeprefix(origin).strip(":, ") or origin
            raise Outside(f"{word} in {layer}", REFUSED[word.lower()]) from None
        raise
