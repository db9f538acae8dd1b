"""Exact values on many graphs of a family at once."""

from collections.abc import Sequence

from flint import fmpq

from certify.algebra.matrix import Matrix
from certify.evaluate.quotient import Classes, Exact, Units, classes_of
from certify.families.family import Family, Instance
from certify.language.expression import Expression
from certify.support import limits


class OnInstances(Exact):
    """A unit has the first class on each graph in turn, then the second class, and so on.

    `work` estimates the microseconds spent from sizes alone, so that it repeats exactly.
    """

    def __init__(self, family: Family, instances: Sequence[Instance]) -> None:
        self.family, self.graphs = family, len(instances)
        self.work = sum(
            instance.n.bit_length() ** 2 >> 22 for instance in instances
        )  # To reduce θ.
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
