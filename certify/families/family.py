"""A family of graphs as plain data: its classes, and the gadgets that join them.

θ and an admissible N pick one graph out of it (Section 4).
"""

from collections.abc import Iterable, Sequence
from typing import Literal, NamedTuple, TypeVar

from flint import fmpq, fmpq_mpoly, fmpq_poly, fmpz
from msgspec import Struct

from certify.algebra.numbers import Number, exact
from certify.support.errors import InputError

ThetaLike = str | Iterable[Number]


class Theta(NamedTuple):
    u1: fmpq
    u2: fmpq
    alpha: fmpq

    @property
    def period(self) -> fmpz:
        """The admissible N are its positive multiples."""
        return self.u1.q.lcm(self.u2.q).lcm((2 * self.alpha).q)

    def first_admissible(self, start: fmpz | int) -> fmpz:
        """The least admissible N that is at least `start`."""
        return max(-(-start // self.period), fmpz(1)) * self.period

    def __str__(self) -> str:
        return f"({self.u1}, {self.u2}, {self.alpha})"


class Instance(NamedTuple):
    """G_N(θ) by its integers: aᵢ = N·uᵢ, and t = 2Nα as in equation (3)."""

    n: fmpz
    a1: fmpz
    a2: fmpz
    t: fmpz

    @property
    def theta(self) -> Theta:
        return Theta(fmpq(self.a1, self.n), fmpq(self.a2, self.n), fmpq(self.t, 2 * self.n))


def admissible(theta: Theta, n: Number) -> Instance:
    """The graph at θ and N, if N is θ-admissible; the error names the nearest that are."""
    value, period = exact(n), theta.period
    if value.q != 1 or value.p <= 0 or value.p % period != 0:
        above = theta.first_admissible(value.ceil())
        nearest = f"are {above - period} and {above}" if above > period else f"is {above}"
        raise InputError(
            f"N = {value} is not admissible at θ = {theta}: it must be a positive multiple of "
            f"{period}; the nearest {nearest}"
        )
    return Instance(
        value.p, (value * theta.u1).p, (value * theta.u2).p, (2 * value * theta.alpha).p
    )


R = TypeVar("R", fmpz, fmpq, fmpq_poly, fmpq_mpoly)
"""What a count is: an integer on one graph, a polynomial in N at one θ, or one in N and θ."""


class Count(NamedTuple):
    """A number of nodes, by its coefficients of 1, N, a1 = N·u1, a2 = N·u2 and t = 2Nα."""

    one: int = 0
    n: int = 0
    a1: int = 0
    a2: int = 0
    t: int = 0

    def at(self, scale: Sequence[R]) -> R:
        """Its value, given (N, a1, a2, t): an `Instance`, or the result of `scale`."""
        terms = (c * x for c, x in zip(self[1:], scale, strict=True) if c)
        return sum(terms, scale[0] * 0 + self.one)


ONE = Count(one=1)


class Gadget(NamedTuple):
    """Edges between two classes, by number, or inside one.

    `regular` and `bipartite` are the `degree`-regular graphs of Lemma 4.1. With `stars`, each
    node of `first` has `degree` children of its own in `second`.
    """

    shape: Literal["regular", "bipartite", "stars"]
    first: int
    second: int
    degree: Count


class Branch(NamedTuple):
    """A class of a hub family's tree: each node of T`parent` has `copies` children in it."""

    parent: int
    copies: int


class Family(Struct, frozen=True):
    """The graphs G_N(θ), for θ in an open box and θ-admissible N. Classes are equitable."""

    classes: tuple[str, ...]
    shares: tuple[Count, ...]
    """Each class has 2N times this many nodes."""
    gadgets: tuple[Gadget, ...]
    features: tuple[tuple[int, ...], ...]
    """For each of P1, P2, ..., its value on each class."""
    judged: int
    """The class on which verdicts are compared."""
    box: tuple[tuple[fmpq, fmpq | None], ...]
    """Θ: the ranges of u1, u2 and α. An upper end may be missing."""
    branches: tuple[Branch, ...] | None = None
    """The tree below T1, for a hub family."""

    def feature(self, index: int) -> tuple[int, ...]:
        """The values of P`index`."""
        if index > len(self.features):
            whose = "the paper's family" if self.branches is None else "this family"
            has = "one feature, P" if len(self.features) == 1 else f"{len(self.features)} features"
            raise InputError(f"the expression uses P{index}, but {whose} has {has}")
        return self.features[index - 1]

    def counts(self) -> dict[tuple[int, int], Count]:
        """The nonzero entries of D: how many neighbours in class y a node of class x has."""
        entries = {}
        for shape, x, y, degree in self.gadgets:
            entries[y, x] = ONE if shape == "stars" else degree
            entries[x, y] = degree
        return entries

    def neighbours(self, scale: Sequence[R]) -> list[list[R]]:
        """D of Lemma 5.1, so that ◇q = D·q. It need not be symmetric."""
        counts, classes = self.counts(), range(len(self.classes))
        return [[counts.get((x, y), Count()).at(scale) for y in classes] for x in classes]

    def sizes(self, scale: Sequence[R]) -> list[R]:
        """The number of nodes in each class."""
        return [2 * scale[0] * share.at(scale) for share in self.shares]

    def graph_size(self, instance: Instance) -> tuple[fmpz, fmpz]:
        """The numbers of nodes and of edges."""
        sizes = self.sizes(instance)
        ends = (sizes[x] * count.at(instance) for (x, _), count in self.counts().items())
        return sum(sizes, fmpz(0)), sum(ends, fmpz(0)) // 2

    def theta(self, value: ThetaLike) -> Theta:
        """A point of Θ from `"2/7,3/10,3/5"` or from three exact numbers."""
        parts = value.strip().strip("()").split(",") if isinstance(value, str) else list(value)
        if len(parts) != 3:
            raise InputError("θ is three numbers u1,u2,alpha, such as 2/7,3/10,3/5")
        theta = Theta(*map(exact, parts))
        for name, x, (low, high) in zip(Theta._fields, theta, self.box, strict=True):
            if x <= low or (high is not None and x >= high):
                where = f"above {low}" if high is None else f"strictly between {low} and {high}"
                raise InputError(f"θ is outside Θ: {name} must lie {where}")
        return theta

    def instance(self, theta: ThetaLike, n: Number) -> Instance:
        """One graph of the family, from what a user gives."""
        return admissible(self.theta(theta), n)


P = TypeVar("P", fmpq_poly, fmpq_mpoly)


def scale(n: P, u1: P | fmpq, u2: P | fmpq, alpha: P | fmpq) -> tuple[P, P, P, P]:
    """(N, a1, a2, t) as polynomials."""
    return n, n * u1, n * u2, 2 * n * alpha


TRACK_CLASSES = ("O", "W1+", "W1-", "W2+", "W2-")
TRACK_GADGETS = (
    *(Gadget("bipartite", 0, side, ONE) for side in (1, 2, 3, 4)),
    Gadget("regular", 1, 1, Count(n=1, a1=1)),
    Gadget("bipartite", 1, 2, Count(n=1, a1=-1)),
    Gadget("regular", 2, 2, Count(n=1, a1=1)),
    Gadget("regular", 3, 3, Count(n=1, a2=1)),
    Gadget("bipartite", 3, 4, Count(n=1, a2=-1)),
    Gadget("regular", 4, 4, Count(n=1, a2=1)),
)
"""What all families share: the two tracks, with rᵢ and bᵢ, and their matchings with O."""
