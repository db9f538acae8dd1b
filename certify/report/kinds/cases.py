"""Which case of Lemma 8.1 a step is, or how it goes beyond the paper."""

from typing import assert_never

from certify.language.expression import (
    Activate,
    Aggregate,
    Expression,
    Feature,
    Layer,
    Linear,
    One,
    Step,
    Total,
)

_TOTAL, _TAILS = "the sum over all nodes", "an activation with affine tails"


def uses_total(expression: Expression) -> bool:
    """Whether it has a sum over all nodes, which the paper's language lacks."""
    return any(
        isinstance(step, Total) or (isinstance(step, Layer) and step.total is not None)
        for step in expression.steps
    )


def case_of_the_lemma(step: Step) -> str:
    """For a step whose arguments have local vectors, as every case of the lemma assumes."""
    match step:
        case One() | Feature():
            return "Lemma 8.1, base case"
        case Linear():
            return "Lemma 8.1, linear case"
        case Aggregate(_, 1):
            return "Lemma 8.1, aggregation case"
        case Aggregate(_, times):
            return f"Lemma 8.1, aggregation case {times} times"
        case Total():
            return f"beyond Lemma 8.1: {_TOTAL}"
        case Activate(sigma):
            if sigma.eventually_constant:
                return "Lemma 8.1, activation case"
            return f"beyond Lemma 8.1: {_TAILS}"
        case Layer():
            return _cases_of_a_layer(step)
        case _:
            assert_never(step)


def _cases_of_a_layer(layer: Layer) -> str:
    cases = ["aggregation", "linear"] if layer.neigh else ["linear"]
    beyond = [_TOTAL] if layer.total else []
    if layer.activation and layer.activation.eventually_constant:
        cases.append("activation")
    elif layer.activation:
        beyond.append(_TAILS)
    text = f"Lemma 8.1, {' then '.join(cases)} case, on each unit"
    return f"{text}; beyond it: {' and '.join(beyond)}" if beyond else text


def beyond_the_lemma(step: Step) -> str:
    return f"beyond Lemma 8.1: {operation(step)}, on a non-local vector"


def operation(step: Step) -> str:
    match step:
        case One():
            return "a constant"
        case Feature():
            return "a feature"
        case Linear():
            return "a linear combination"
        case Aggregate():
            return "aggregation"
        case Total():
            return _TOTAL
        case Activate():
            return "an activation"
        case Layer():
            return "a layer"
        case _:
            assert_never(step)
