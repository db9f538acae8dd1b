"""What run_decompositions loses: in evaluation mode dropout returns its input, but becomes a copy.

That changes the result if one of the two is then written in place, and the other is read.
"""

from itertools import permutations

from certify.circuit.refusals import Unsupported
from certify.pt2.operators.views import MAY_COPY, VIEWS
from certify.pt2.program import Node, Program

_KEEP_THEIR_MEMORY = {*VIEWS, *MAY_COPY, "select_scatter", "slice_scatter"}
"""The two scatters are what is left of a write to a view."""


def require_aliasing_kept(program: Program) -> None:
    copies = {number: node for number, node in enumerate(program.nodes) if _was_dropout(node)}
    if not copies:
        return
    owners = _owners(program)
    last_read, last_written = _last_uses(program, owners)
    one_in_the_model: dict[str, list[str]] = {}
    for number, node in copies.items():
        source, copy = owners[node.reads[0]], node.outputs[0]
        others = one_in_the_model.setdefault(source, [source])
        for other in others:
            for written, read in permutations((copy, other)):
                if min(last_written[written], last_read[read]) > number:
                    raise Unsupported(
                        node.place,
                        "dropout returns its input, which is then changed in place, while "
                        "run_decompositions has made it a copy; save the export without that",
                    )
        others.append(copy)
        one_in_the_model[copy] = others


def _was_dropout(node: Node) -> bool:
    from_dropout = any("dropout" in origin for origin in node.origins)
    return from_dropout and node.operator == "clone" and len(node.reads) == len(node.outputs) == 1


def _owners(program: Program) -> dict[str, str]:
    """For each name, the tensor that owned its memory before the decomposition."""
    owners: dict[str, str] = {program.output: program.output}
    for node in program.nodes:
        owners |= {name: owners.get(name, name) for name in (*node.reads, *node.outputs)}
        if node.reads and node.operator in _KEEP_THEIR_MEMORY:
            owners |= dict.fromkeys(node.outputs, owners[node.reads[0]])
    return owners


def _last_uses(program: Program, owners: dict[str, str]) -> tuple[dict[str, int], dict[str, int]]:
    """For each owner, the last call that reads it, and the last that may have written to it."""
    read, written = dict.fromkeys(owners, -1), dict.fromkeys(owners, -1)
    for number, node in enumerate(program.nodes):
        operands = dict.fromkeys((owners[name] for name in node.reads), number)
        read |= operands
        if node.was_in_place:  # Its target need no longer be its first operand.
            written |= operands
        if any(origin.endswith("out") for origin in node.origins):  # It leaves no trace at all.
            written = dict.fromkeys(owners, number)
    outliving = (owners[program.output], *program.weights)
    return read | dict.fromkeys(outliving, len(program.nodes)), written
