"""Building an expression step by step, sharing equal subexpressions."""

from collections.abc import Iterable, Mapping
from itertools import chain, compress
from typing import assert_never

from flint import fmpq
from msgspec.structs import replace

from certify.language.activations import Activation, Piecewise, RealFactor, Role, Smooth, Unknown
from certify.language.expression import (
    Activate,
    Aggregate,
    Expression,
    Feature,
    Layer,
    Linear,
    One,
    Provenance,
    Step,
    Total,
    activation_of,
    cited,
    common_slope,
)
from certify.support import limits

ONE, P = 0, 1
"""The numbers of the two base steps in every builder."""

LONGEST_RUN = 8
"""A longer run of ◇ is one step: a certificate of its k steps would grow as k⁴."""


class Builder:
    """Each method gives the number of a step, adding the step unless it is there already."""

    def __init__(self) -> None:
        self.steps: list[Step] = [One(), Feature()]
        self.names: dict[int, str] = {}
        self.provenance = Provenance()
        self.dropped = False
        """Whether a term other than 1 or a feature was left out, as it is zero or cancels."""
        self.applied: dict[str, Activation] = {}
        """The activations that were applied to constants, and so are in no step."""
        self._unknowns: dict[Role, dict[str, int]] = {"weight": {}, "activation": {}}
        self._numbers: dict[Step, int] = {One(): ONE, Feature(): P}
        self._activations: dict[str, Activation] = {}

    def add(self, step: Step) -> int:
        number = self._numbers.setdefault(step, len(self.steps))
        if number == len(self.steps):
            limits.within(number + 1, limits.STEPS, "steps")
            self.steps.append(step)
        return number

    def linear(self, terms: Iterable[tuple[fmpq, int]]) -> int:
        """A sum whose terms cite distinct steps."""
        kept = tuple([term for term in terms if term[0]]) or ((fmpq(0), ONE),)
        return kept[0][1] if len(kept) == 1 and kept[0][0] == 1 else self.add(Linear(kept))

    def activate(self, activation: Activation, arg: int) -> int:
        return self.add(Activate(self._activations.setdefault(activation.key, activation), arg))

    def unknown(self, role: Role, name: str) -> Unknown:
        declared = self._unknowns[role]
        number = declared.setdefault(name, len(declared))
        limits.within(len(declared), limits.UNKNOWNS, f"unknown {role}s")
        return Unknown(role, number, name)

    def drop(self, number: int) -> None:
        """Note that a term was left out of a sum."""
        self.dropped |= not isinstance(self.steps[number], One | Feature)

    def name(self, number: int, name: str) -> None:
        if not isinstance(self.steps[number], One | Feature):
            self.names.setdefault(number, name)

    def finish(self, root: int) -> Expression:
        """The expression of that step, without the steps that it does not need."""
        steps = self.steps[: root + 1]
        uses = [0] * root + [1]
        for number in range(root, -1, -1):
            for index in cited(steps[number]) if uses[number] else ():
                uses[index] += 1
        for number in range(root, -1, -1):
            if uses[number] and isinstance(steps[number], Aggregate):
                _fold_run(steps, uses, number)
        new = {old: number for number, old in enumerate(compress(range(root + 1), uses))}
        written = chain(self.applied.values(), filter(None, map(activation_of, self.steps)))
        unequal = (a.name for a in written if _has_unequal_tails(a))
        return Expression(
            tuple([steps[old] if new[old] == old else renumbered(steps[old], new) for old in new]),
            {new[old]: name for old, name in sorted(self.names.items()) if old in new},
            elided=tuple(dict.fromkeys(unequal)) if self.dropped else (),
            provenance=self.provenance,
        )


def _has_unequal_tails(activation: Activation) -> bool:
    match activation:
        case Piecewise():  # A leaky ReLU counts by its kind, even with the slope 1.
            return common_slope(activation) is None or activation.name == "leaky_relu"
        case Smooth():
            return activation.growth != "rapidly saturating"
        case RealFactor() | Unknown():
            return False
        case _:
            assert_never(activation)


def _fold_run(steps: list[Step], uses: list[int], top: int) -> None:
    """Make one step of a long run of ◇ whose inner steps nothing else cites."""
    run, times, below = [], 0, top
    while isinstance(step := steps[below], Aggregate) and (below == top or uses[below] == 1):
        run.append(below)
        times, below = times + step.times, step.arg
    limits.within(times, limits.DEGREE, "aggregations in a row (the degree in N)")
    if len(run) > LONGEST_RUN:
        steps[top] = Aggregate(below, times)
        for inner in run[1:]:
            uses[inner] = 0


def renumbered(step: Step, new: Mapping[int, int]) -> Step:
    """The same step, citing `new[i]` for each step i."""
    match step:
        case One() | Feature():
            return step
        case Linear():
            return Linear(tuple([(c, new[index]) for c, index in step.terms]))
        case Aggregate() | Total() | Activate():
            return replace(step, arg=new[step.arg])
        case Layer():
            return replace(step, inputs=tuple(new[index] for index in step.inputs))
        case _:
            assert_never(step)
