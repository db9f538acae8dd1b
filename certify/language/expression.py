"""Expressions as shared DAGs: lists of steps, each citing earlier ones by number."""

from collections.abc import Sequence
from typing import Any, assert_never

from flint import fmpq
from msgspec import Struct

from certify.algebra.matrix import Matrix
from certify.language.activations import Activation, Piecewise, Smooth, Unknown, as_piecewise
from certify.support.errors import InputError


class _Record(Struct, frozen=True, tag_field="op", omit_defaults=True):
    """A step has the tag and the fields of its record in a certificate (docs/format.md)."""


class One(_Record, frozen=True, tag="one"):
    """The constant 1."""


class Feature(_Record, frozen=True, tag="P"):
    """The Boolean feature P`index`. P is P1."""

    index: int = 1


class Linear(_Record, frozen=True, tag="linear"):
    terms: tuple[tuple[fmpq, int], ...]

    def __hash__(self) -> int:
        """FLINT hashes a fraction by way of Python's, which would take most of a network's time."""
        return hash(tuple([(c.p, c.q, step) for c, step in self.terms]))


class Aggregate(_Record, frozen=True, tag="agg"):
    arg: int
    times: int = 1


class Total(_Record, frozen=True, tag="total"):
    arg: int


class Activate(_Record, frozen=True, tag="act"):
    activation: Activation
    arg: int


class Layer(_Record, frozen=True, tag="layer", rename={"own": "self"}):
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

    def select(self, units: Sequence[int]) -> "Layer":
        """The layer of just these units."""
        own, neigh, total = (m and m.select(units) for m in (self.own, self.neigh, self.total))
        bias = tuple(self.bias[unit] for unit in units)
        return Layer(self.inputs, own, neigh, total, bias, self.activation)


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


def sums(step: Step) -> int:
    """How many sums over nodes it takes, one inside the other."""
    match step:
        case One() | Feature() | Linear() | Activate():
            return 0
        case Aggregate():
            return step.times
        case Total():
            return 1
        case Layer():
            return int(bool(step.neigh or step.total))
        case _:
            assert_never(step)


def has_total(step: Step) -> bool:
    """Whether it sums over all nodes, which the paper's language cannot."""
    return isinstance(step, Total) or (isinstance(step, Layer) and step.total is not None)


def weight_count(step: Step) -> int:
    if isinstance(step, Layer):
        matrices = filter(None, (step.own, step.neigh, step.total))
        return sum(m.numerators.nrows() * m.numerators.ncols() for m in matrices)
    return len(step.terms) if isinstance(step, Linear) else 0


def degrees(steps: Sequence[Step]) -> list[int]:
    """For each step, a bound on the degree in N on the paper's family, before its activation."""
    arguments: list[int] = []
    results: list[int] = []
    for step in steps:
        arguments.append(sums(step) + max((results[i] for i in cited(step)), default=0))
        sigma = activation_of(step)
        results.append(0 if sigma and sigma.eventually_constant else arguments[-1])
    return arguments


def common_slope(curve: Piecewise) -> fmpq | None:
    """The slope of both tails, if they are parallel lines: it is then that plus a bounded part."""
    low, high = curve.tail(-1)[1], curve.tail(1)[1]
    return low if curve.tail_degree <= 1 and low == high else None


def width(step: Step) -> int:
    """Its number of units."""
    return len(step.bias) if isinstance(step, Layer) else 1


NAME_THE_THRESHOLD = (
    "say above which output it accepts, as in --threshold 0 for a logit or --threshold 0.5 "
    "(threshold= to from_torch, screen, replay or dataset), or end it with `> 0.5` or the like"
)


class Provenance(Struct, frozen=True):
    """What an expression's steps do not say of the text or the model that it came from."""

    notes: tuple[str, ...] = ()
    """Such as its input, its decision rule, and a constant that was rounded."""
    needs_an_edge: bool = False
    """Whether it stands for the model only on graphs with an edge, as that of an export does."""
    open_threshold: bool = False
    """Whether nothing says above which value the model accepts. An expression's is always 0."""
    naming: str = ""
    """If it declares features or colours: what P1, P2, ... stand for, in words."""

    @property
    def caveats(self) -> tuple[str, ...]:
        edge = "the expression stands for the model only on graphs with an edge"
        return (*self.notes, edge) if self.needs_an_edge else self.notes

    def as_comments(self) -> str:
        """For the head of an expression file. A line break in a name cannot end a comment."""
        return "".join(f"# {' '.join(caveat.split())}\n" for caveat in self.caveats)

    def require_threshold(self) -> None:
        """Before the model is taken as a query, which accepts some nodes and rejects others."""
        if self.open_threshold:
            raise InputError(f"the model's code does not fix its threshold; {NAME_THE_THRESHOLD}")

    def require_same_features(self, other: "Provenance") -> None:
        """Before two expressions are read on one graph, where each P has one meaning."""
        if self.naming and other.naming and self.naming != other.naming:
            raise InputError(
                f"in one expression {self.naming:.200}, but in the other {other.naming:.200};"
                " give both the same declaration"
            )


class Expression(Struct, frozen=True, eq=False):
    """The last step is the expression, and it needs every other. `names` are the user's own."""

    steps: tuple[Step, ...]
    names: dict[int, str]
    elided: tuple[str, ...] = ()
    """If the steps lack a term that is zero or cancels: the activations with unequal tails."""
    provenance: Provenance = Provenance()

    @property
    def notes(self) -> tuple[str, ...]:
        return self.provenance.notes

    @property
    def needs_an_edge(self) -> bool:
        return self.provenance.needs_an_edge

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
    def unknowns(self) -> list[Unknown]:
        """The weights and then the activations, as they were declared."""
        found = (used for used in self.activations if isinstance(used, Unknown))
        return sorted(found, key=lambda used: (used.role != "weight", used.number))

    @property
    def eventually_constant(self) -> bool:
        """Whether every activation is, so that Lemma 8.1 and Theorem 3.2 apply."""
        return all(activation.eventually_constant for activation in self.activations)

    @property
    def exact(self) -> bool:
        """Whether it has no smooth activation, real constant or unknown: values are rational."""
        return all(isinstance(activation, Piecewise) for activation in self.activations)

    @property
    def symbolic(self) -> bool:
        """Whether it has unknowns or real constants, and is otherwise exact."""
        return not self.exact and not any(isinstance(used, Smooth) for used in self.activations)

    def to_sympy(self) -> Any:
        """A term in `P`, `P2`, ..., with `agg`, `total` and the activations as functions."""
        from certify.report.formats import symbolic

        return symbolic.expression(self)

    def _repr_latex_(self) -> str:
        from certify.report.notebook import expression_latex

        return expression_latex(self)

    def __repr__(self) -> str:
        return f"<expression of {len(self.steps)} steps>"


def require_piecewise(expression: Expression) -> list[Piecewise]:
    """Its activations, unless one of them stops at the gate. A smooth one is named first."""
    activations = sorted(expression.activations, key=lambda used: not isinstance(used, Smooth))
    return list(map(as_piecewise, activations))
