"""A family of graphs as plain data: its classes, their sizes and its quotient.

θ and an admissible N pick one graph out of it (Section 4).
"""

from collections.abc import Iterable
from typing import NamedTuple

from flint import fmpq, fmpz
from msgspec import Struct

from certify.algebra.numbers import Number, exact
from certify.algebra.polynomials import ZERO, Poly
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

    def counts(self, polynomials: Iterable[Poly]) -> list[fmpz]:
        """Their values, if the family has this graph."""
        point = fmpq(self.n), *self.theta
        return [p(*point).p for p in polynomials]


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


class Role(NamedTuple):
    """What Lemma 8.1 says of a class.

    Its value may depend on uᵢ only in track i, and track 0 is the hub side. The weighted sum of the
    values in a group depends on neither.
    """

    track: int
    group: int
    weight: fmpq = fmpq(1)


class Family(Struct, frozen=True):
    """The graphs G_N(θ), for θ in an open box and θ-admissible N. Classes are equitable."""

    classes: tuple[str, ...]
    class_sizes: tuple[Poly, ...]
    quotient: dict[tuple[int, int], Poly]
    """D of Lemma 5.1, without its zeros: how many neighbours in class y a node of class x has."""
    roles: tuple[Role, ...]
    features: tuple[tuple[int, ...], ...]
    """For each of P1, P2, ..., its value on each class."""
    judged: int
    """The class on which verdicts are compared."""
    box: tuple[tuple[fmpq, fmpq | None], ...]
    """Θ: the ranges of u1, u2 and α. An upper end may be missing."""
    total: bool = True
    """Whether Lemma 8.1 holds on it for expressions with `total` too."""

    def __hash__(self) -> int:
        return hash((self.classes, self.features, self.judged))  # Polynomials do not hash.

    def feature(self, index: int) -> tuple[int, ...]:
        """The values of P`index`."""
        if index > len(self.features):
            whose = "the paper's family" if len(self.classes) == 5 else "this family"
            has = "one feature, P" if len(self.features) == 1 else f"{len(self.features)} features"
            raise InputError(f"the expression uses P{index}, but {whose} has {has}")
        return self.features[index - 1]

    def neighbours(self, instance: Instance) -> list[list[fmpz]]:
        """D on one graph, so that ◇q = D·q. It need not be symmetric."""
        classes = range(len(self.classes))
        return [instance.counts(self.quotient.get((x, y), ZERO) for y in classes) for x in classes]

    def sizes(self, instance: Instance) -> list[fmpz]:
        """The number of nodes in each class."""
        return instance.counts(self.class_sizes)

    def graph_size(self, instance: Instance) -> tuple[fmpz, fmpz]:
        """The numbers of nodes and of edges."""
        sizes, counts = self.sizes(instance), instance.counts(self.quotient.values())
        ends = (sizes[x] * count for (x, _), count in zip(self.quotient, counts, strict=True))
        return sum(sizes, fmpz(0)), sum(ends, fmpz(0)) // 2

    def has_graph(self, instance: Instance) -> bool:
        """Whether the counts are whole, and fit into the classes as Lemma 4.1 needs."""
        point = fmpq(instance.n), *instance.theta
        sizes = [size(*point) for size in self.class_sizes]
        naturals = [size - 1 for size in sizes]
        for (x, y), entry in self.quotient.items():
            count = entry(*point)
            naturals += [count, sizes[y] - count - int(x == y), *[sizes[x] / 2] * (x == y)]
        return min(instance) > 0 and all(number.q == 1 and number >= 0 for number in naturals)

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
        instance = admissible(self.theta(theta), n)
        if not self.has_graph(instance):
            raise InputError(
                f"the family has no graph at θ = {instance.theta} and N = {instance.n}: a number"
                " of nodes or neighbours is negative or not whole, or exceeds its class"
            )
        return instance
