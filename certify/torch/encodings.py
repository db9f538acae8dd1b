"""What the columns of a model's input x are, as functions of P. Nothing here needs torch."""

from collections.abc import Sequence

from certify.evaluate.quotient import class_values
from certify.families.paper import PAPER
from certify.inputs import parse
from certify.language.expression import Aggregate, Layer, Total
from certify.pt2.circuit import Circuit
from certify.pt2.interpreter import DEFAULT_ENCODINGS, Encoding, interpret
from certify.pt2.program import Program
from certify.pt2.refusals import Unsupported
from certify.support.errors import InputError

NAME_THE_INPUTS = (
    'say what each column of x is, as in inputs=["P"] or inputs=["1 - P", "P"] '
    "(--inputs '1 - P, P' in a command)"
)


class NotRun(Unsupported):
    """Nothing is known of the model, since it was given no input that it is sure to take."""

    def __str__(self) -> str:
        return f"cannot run {self.layer}: {self.reason}"


def unnamed_features(count: int) -> NotRun:
    reason = f"x has {count} features, and nothing says what they are; {NAME_THE_INPUTS}"
    return NotRun("the input", reason)


def two_readings() -> NotRun:
    reason = "it runs on x = P and on x = [1 - P, P], and is another function on each"
    return NotRun("the model", f"{reason}; {NAME_THE_INPUTS}")


def read_encoding(inputs: Sequence[str]) -> Encoding:
    if isinstance(inputs, str) or not inputs or not all(isinstance(text, str) for text in inputs):
        raise InputError('inputs is a list of expressions in P, such as ["P", "1 - P"]')
    pairs = {}
    for number, text in enumerate(inputs, 1):
        if text in pairs:
            continue
        expression = parse(text, f"input {number}")
        if any(isinstance(step, Aggregate | Total | Layer) for step in expression.steps):
            raise InputError(
                f"input {number} aggregates, but an input is a function of P alone; "
                "compute it from P and edge_index inside the model"
            )
        # On any graph of the family, P is 0 on the first class and 1 on the second.
        off, on, *_ = class_values(expression, PAPER, PAPER.instance("2/7,2/7,4/7", 7))
        pairs[text] = (off, on)
    return [pairs[text] for text in inputs]


def circuit_of(program: Program, inputs: Sequence[str] | None) -> Circuit:
    """An export fixes the width of x, so it has one reading at most."""
    width = program.tensors[program.x].row[-1]
    if inputs is None:
        if width not in DEFAULT_ENCODINGS:
            raise unnamed_features(width)
        return interpret(program)
    encoding = read_encoding(inputs)
    if len(encoding) != width:
        raise NotRun("the input", f"x has {width} features, but `inputs` names {len(encoding)}")
    return interpret(program, encoding)
