"""Values on classes of nodes: those of a family (Lemma 5.1), or single nodes of small graphs.

The rules are the same over any ring. On one graph the values are numbers. At one θ they are
polynomials in N, right from some N0 on.
"""

from collections.abc import Callable, Iterable, Sequence
from itertools import chain
from operator import add
from typing import Any, NamedTuple, TypeVar

from flint import arb, fmpq, fmpq_mat, fmpq_mpoly, fmpq_poly, fmpz

from certify.algebra.matrix import Matrix
from certify.algebra.numbers import check_size
from certify.algebra.polynomials import along
from certify.families.family import Family, Instance, Theta
from certify.language.activations import Piecewise, X
from certify.language.expression import Expression
from certify.language.walk import ByUnit
from certify.support import limits

E = TypeVar("E", bound=fmpq | arb | fmpq_poly | fmpq_mpoly)
Units = list[list[E]]
"""For each unit, an entry for each class."""
Listed = tuple[int, Iterable[Sequence[int]], Sequence[Sequence[int]]]
"""A graph by its number of nodes, its edges, and a row for each feature."""


class Classes(NamedTuple):
    """Sets of nodes, on each of which every step of an expression is constant.

    Sizes and counts are integers, or polynomials for a whole family at once.
    """

    sizes: Sequence[Any]
    neighbours: Sequence[Sequence[tuple[Any, int]]]
    """For each class, how many neighbours a node has in which class."""
    feature: Callable[[int], Sequence[int]]
    graphs: Sequence[int]
    """For each class, which of several graphs side by side it lies in."""


def classes_of(family: Family, at: Instance | Theta | None = None) -> Classes:
    """With integers on one graph, polynomials in N at one θ, and else polynomials in N and θ."""
    counts: list[Any] = [*family.class_sizes, *family.quotient.values()]
    if isinstance(at, Instance):
        counts = at.counts(counts)
    elif at is not None:
        counts = [along(count, at) for count in counts]
    rows: list[list[tuple[Any, int]]] = [[] for _ in family.classes]
    for (x, y), count in zip(family.quotient, counts[len(rows) :], strict=True):
        rows[x].append((count, y))
    return Classes(counts[: len(rows)], rows, family.feature, [0] * len(rows))


def single_nodes(graphs: Sequence[Listed]) -> Classes:
    """The graphs side by side, with each node as a class of its own."""
    owners: list[int] = []
    neighbours: list[list[tuple[int, int]]] = []
    for number, (nodes, edges, _) in enumerate(graphs):
        first = len(owners)
        owners += [number] * nodes
        neighbours += [[] for _ in range(nodes)]
        for a, b in edges:
            neighbours[first + a].append((1, first + b))
            neighbours[first + b].append((1, first + a))

    def feature(index: int) -> list[int]:
        return [x for _, _, features in graphs for x in features[index - 1]]

    return Classes([1] * len(owners), neighbours, feature, owners)


class OnClasses(ByUnit[list[E]]):
    """The rules that need no more than a ring, which is given by its zero."""

    def __init__(self, classes: Classes, zero: E) -> None:
        self.classes = classes
        self._zero: Any = zero

    def constant(self, units: Sequence[fmpq]) -> Units[E]:
        return [[self._zero + c] * len(self.classes.sizes) for c in units]

    def feature(self, index: int) -> Units[E]:
        return [[self._zero + x for x in self.classes.feature(index)]]

    def linear(self, terms: Sequence[tuple[fmpq, Units[Any]]]) -> Units[E]:
        total, *rest = (v if c == 1 else [[x * c for x in unit] for unit in v] for c, v in terms)
        for value in rest:
            total = [list(map(add, *units)) for units in zip(total, value, strict=True)]
        return total

    def aggregate(self, value: Units[E]) -> Units[E]:
        rows, zero = self.classes.neighbours, self._zero
        return [[sum([unit[y] * d for d, y in row], zero) for row in rows] for unit in value]

    def total(self, value: Units[E]) -> Units[E]:
        sizes, graphs = self.classes.sizes, self.classes.graphs
        totals = []
        for unit in value:
            sums = dict.fromkeys(graphs, self._zero)
            for graph, size, x in zip(graphs, sizes, unit, strict=True):
                sums[graph] += x * size
            totals.append([sums[graph] for graph in graphs])
        return totals


class Exact(OnClasses[fmpq]):
    def __init__(self, classes: Classes) -> None:
        super().__init__(classes, fmpq(0))

    def activate(self, activation: Piecewise, value: Units[fmpq]) -> Units[fmpq]:
        return [list(map(activation, unit)) for unit in value]

    def multiply(self, matrix: Matrix, value: Units[fmpq]) -> Units[fmpq]:
        return matrix.times(fmpq_mat(value))

    def guard(self, value: Units[fmpq]) -> Units[fmpq]:
        check_size(chain(*value))
        return value


def class_values(expression: Expression, family: Family, instance: Instance) -> list[fmpq]:
    """The value on each of the family's classes."""
    return Exact(classes_of(family, instance)).value(expression)[0]


def past_roots(poly: fmpq_poly, start: fmpz) -> fmpz:
    """An integer ≥ start from which on a nonzero polynomial has the sign of its leading term."""
    if poly.degree() == 1:
        return max(start, (-poly[0] / poly[1]).floor() + 1)
    rising = (poly * poly.leading_coefficient()).numer()

    def clear(n: fmpz) -> bool:
        """If so, then every term of p(n + t) is ≥ 0 for t ≥ 0, and the first is positive."""
        shifted = fmpq_poly(rising)(X + n).numer().coeffs()
        return bool(shifted[0] > 0) and all(c >= 0 for c in shifted)

    if clear(start):
        return start
    low, high = start, start * 2
    while not clear(high):
        low, high = high, high * high
    # Only `high`, which is always clear, is returned; the search just keeps it small.
    while high - low > (low >> 40) + 1:
        middle = (low * high).isqrt() if high > 4 * low else (low + high) // 2
        low, high = (low, middle) if clear(middle) else (middle, high)
    return high


class Eventual(OnClasses[fmpq_poly]):
    """Lemma 8.1 at a single θ.

    After a walk, every value found is right for all admissible N ≥ `threshold`.
    """

    def __init__(self, family: Family, theta: Theta) -> None:
        super().__init__(classes_of(family, theta), fmpq_poly([]))
        self.threshold = fmpz(1)

    def activate(self, activation: Piecewise, value: Units[fmpq_poly]) -> Units[fmpq_poly]:
        return [[self._saturate(activation, q) for q in unit] for unit in value]

    def _saturate(self, activation: Piecewise, q: fmpq_poly) -> fmpq_poly:
        if q.degree() < 1:
            return fmpq_poly([activation(q[0])])
        sign = 1 if q.leading_coefficient() > 0 else -1
        if activation.breakpoints:
            outermost = activation.breakpoints[-1 if sign > 0 else 0]
            self.threshold = past_roots(q - outermost, self.threshold)
        return activation.tail(sign)(q)

    def multiply(self, matrix: Matrix, value: Units[fmpq_poly]) -> Units[fmpq_poly]:
        size = max(1, *(len(q) for unit in value for q in unit))
        columns = fmpq_mat([[q[k] for q in unit for k in range(size)] for unit in value])
        return [
            [fmpq_poly(row[start : start + size]) for start in range(0, len(row), size)]
            for row in matrix.times(columns)
        ]

    def guard(self, value: Units[fmpq_poly]) -> Units[fmpq_poly]:
        for unit in value:
            for q in unit:
                limits.within(q.degree(), limits.DEGREE, "for the degree in N")
                check_size(q.coeffs())
        return value


class OnInstances(Exact):
    """Many graphs at once. A unit has the first class on each graph, then the second, and so on.

    `work` estimates the microseconds spent from sizes alone, so that it repeats exactly.
    """

    def __init__(self, family: Family, instances: Sequence[Instance]) -> None:
        self.family, self.graphs = family, len(instances)
        self.work = sum(each.n.bit_length() ** 2 >> 22 for each in instances)  # To reduce θ.
        self._held = 0
        points = [(fmpq(instance.n), *instance.theta) for instance in instances]
        distinct = {str(p): p for p in (*family.class_sizes, *family.quotient.values())}
        counts = {text: [p(*point) for point in points] for text, p in distinct.items()}
        rows = [[(counts[str(p)], y) for p, y in row] for row in classes_of(family).neighbours]
        graphs = range(self.graphs)
        neighbours = [[(d[k], y * self.graphs + k) for d, y in row] for row in rows for k in graphs]
        sizes = [size for p in family.class_sizes for size in counts[str(p)]]

        def feature(index: int) -> list[int]:
            return [x for x in family.feature(index) for _ in instances]

        super().__init__(Classes(sizes, neighbours, feature, [*graphs] * len(rows)))

    def by_class(self, unit: list[fmpq]) -> list[list[fmpq]]:
        return [unit[start : start + self.graphs] for start in range(0, len(unit), self.graphs)]

    def judged(self, expression: Expression) -> list[fmpq]:
        """For each graph, the value on the family's judged class."""
        return self.by_class(self.value(expression)[0])[self.family.judged]

    def multiply(self, matrix: Matrix, value: Units[fmpq]) -> Units[fmpq]:
        self.work += len(matrix.denominators) * len(value[0]) * (256 + len(value)) // 192
        return super().multiply(matrix, value)

    def guard(self, value: Units[fmpq]) -> Units[fmpq]:
        bits = max(max(map(fmpq.height_bits, unit)) for unit in value)
        self.work += 20 + len(value) * len(value[0]) * (288 + bits) // 512
        self._held += len(value) * len(self.family.classes) * bits
        limits.within(self._held, 4 * limits.VALUE_BITS, "bits in all values on a graph")
        return super().guard(value) if bits > limits.BITS else value
