"""The induction of Lemma 8.1 on an architecture: what each gate's values are, for any weights.

docs/screening.md gives the argument. No weight is looked at, and no cell is computed.
"""

from collections.abc import Sequence
from typing import NamedTuple, assert_never

from certify.pt2.circuit import Gate, needed
from certify.pt2.refusals import Outside


class _Values(NamedTuple):
    """What is known of a gate's values. They are local if `bent` and `opaque` are empty."""

    bounded: bool = True
    """On each cell, and for large N, they are constants."""
    bent: frozenset[int] = frozenset()
    """The activations with unequal tails on which their growth depends."""
    opaque: frozenset[int] = frozenset()
    """The functions that are not piecewise polynomial, of unbounded values, that they depend on."""
    last_sum: int = 0


def activations_that_matter(gates: Sequence[Gate]) -> dict[int, str]:
    """The gates that keep a sum from being local, with their names. It may raise `Outside`."""
    known: dict[int, _Values] = {}
    matter: set[int] = set()
    for number in needed(gates):
        gate = gates[number]
        argument = _combined([known[source] for source in gate.inputs])
        match gate.kind:
            case "P" | "mix":
                known[number] = argument
            case "agg" | "total":
                if argument.opaque:
                    culprit = gates[min(argument.opaque)]
                    raise Outside(culprit.place, culprit.reason)
                matter |= argument.bent
                known[number] = _Values(bounded=False, last_sum=number)
            case "act":
                known[number] = _activated(number, gate, argument)
            case "opaque":
                known[number] = _obscured(number, argument)
            case _:
                assert_never(gate.kind)
    return {n: _label(gates[n], gates[known[n].last_sum]) for n in sorted(matter)}


def _combined(terms: list[_Values]) -> _Values:
    return _Values(
        all(term.bounded for term in terms),
        frozenset().union(*(term.bent for term in terms)),
        frozenset().union(*(term.opaque for term in terms)),
        max((term.last_sum for term in terms), default=0),
    )


def _activated(number: int, gate: Gate, argument: _Values) -> _Values:
    if argument.bounded:
        return argument
    if gate.slope is None:
        return argument._replace(bent=argument.bent | {number})
    if gate.slope == 0:
        return argument._replace(bounded=not argument.opaque, bent=frozenset())
    return argument  # A line plus an eventually constant function.


def _obscured(number: int, argument: _Values) -> _Values:
    return argument if argument.bounded else argument._replace(opaque=argument.opaque | {number})


def _label(gate: Gate, after: Gate) -> str:
    """One forward, or one shared module, may apply the same activation many times."""
    return gate.place if gate.place.endswith(after.place) else f"{gate.place}, after {after.place}"
