"""Expressions as shared DAGs: lists of steps, each citing earlier ones by number."""

from collections.abc import Sequence
from typing import Any, assert_never

from flint import fmpq
from msgspec import Struct

from certify.algebra.matrix import Matrix
from certify.language.activations import Activation, Piecewise, as_piecewise
from certify.language.thresholds import Thresholds


class One(Struct, frozen=True):
    """The constant 1."""


class Feature(Struct, frozen=True):
    """The Boolean feature P`index`. P is P1."""

    index: int = 1


class Linear(Struct, frozen=True):
    terms: tuple[tuple[fmpq, int], ...]


class Aggregate(Struct, frozen=True):
    arg: int
    times: int = 1


class Total(Struct, frozen=True):
    arg: int


class Activate(Struct, frozen=True):
    activation: Activation
    arg: int


class Layer(Struct, frozen=True):
    """σ(own·x + neigh·◇x + total·total(x) + bias), where x joins the units of `inputs`.

    A missing matrix is zero and a missing activation the identity. Only a layer has, or may
    cite a step that has, more than one unit.
    """

    inputs: tuple[int, ...]
    own: Matrix | None
    neigh: Matrix | None
    total: Matrix | None
    bias: tuple[fmpq, ...]
    activation: Activation | None


Step = One | Feature | Linear | Aggregate | Total | Activate | Layer


def cited(step: Step) -> Sequence[int]:
    """The steps that this one is made of."""
    match step:
        case One() | Feature():
            return ()
        case Linear():
            return [index for _, index in step.terms]
        case Aggregate() | Total() | Activate():
            return (step.arg,)
        case Layer():
            return step.inputs
        case _:
            assert_never(step)


def activation_of(step: Step) -> Activation | None:
    match step:
        case One() | Feature() | Linear() | Aggregate() | Total():
            return None
        case Activate() | Layer():
            return step.activation
        case _:
            assert_never(step)


def common_slope(curve: Piecewise) -> fmpq | None:
    """The slope of both tails, if they are parallel lines: it is then that plus a bounded part."""
    low, high = curve.tail(-1)[1], curve.tail(1)[1]
    return low if curve.tail_degree <= 1 and low == high else None


def width(step: Step) -> int:
    """Its number of units."""
    return len(step.bias) if isinstance(step, Layer) else 1


class Expression(Struct, frozen=True, eq=False):
    """The last step is the expression, and it needs every other. `names` are the user's own."""

    steps: tuple[Step, ...]
    names: dict[int, str]
    notes: tuple[str, ...] = ()
    """How it relates to the model that it was translated from, such as a rounded constant."""
    elided: tuple[str, ...] = ()
    """If the steps lack a term that is zero or cancels: the activations with unequal tails."""
    needs_an_edge: bool = False
    """Whether it stands for its model only on graphs with an edge, as that of an export does."""
    thresholds: Thresholds = Thresholds()
    """Those that its model may mean, such as 0 to 1/2 for an output in [0, 1]."""

    @property
    def features(self) -> list[int]:
        """The indices of the features that it reads, in increasing order."""
        return sorted({step.index for step in self.steps if isinstance(step, Feature)})

    @property
    def activations(self) -> list[Activation]:
        """Each distinct activation once, in order of first use."""
        distinct: dict[str, Activation] = {}
        for used in dict.fromkeys(filter(None, map(activation_of, self.steps))):
            distinct.setdefault(used.key, used)
        return list(distinct.values())

    @property
    def eventually_constant(self) -> bool:
        """Whether every activation is, so that Lemma 8.1 and Theorem 3.2 apply."""
        return all(activation.eventually_constant for activation in self.activations)

    @property
    def exact(self) -> bool:
        """Whether it has no smooth activation and no real constant, so that values are rational."""
        return all(isinstance(activation, Piecewise) for activation in self.activations)

    def to_sympy(self) -> Any:
        from certify.report.notebook import expression_sympy

        return expression_sympy(self)

    def _repr_latex_(self) -> str:
        from certify.report.notebook import expression_latex

        return expression_latex(self)

    def __repr__(self) -> str:
        return f"<expression of {len(self.steps)} steps>"


def require_piecewise(expression: Expression) -> list[Piecewise]:
    """Its activations, unless one of them stops at the gate."""
    return list(map(as_piecewise, expression.activations))
