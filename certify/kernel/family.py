"""A family of graphs G_N(θ), by all that an expression can see of it (Lemma 5.1)."""

from collections.abc import Sequence

from flint import fmpq
from msgspec import Struct

from .errors import Rejected
from .ring import Point, Poly


class Family(Struct, frozen=True, eq=False):
    """The kernel builds each one itself, so that its graphs are known to exist."""

    classes: Sequence[str]
    sizes: Sequence[Poly]
    """The number of nodes in each class."""
    features: Sequence[Sequence[int]]
    """For each feature, its value on each class."""
    quotient: Sequence[Sequence[Poly]]
    """D: a node of class x has `quotient[x][y]` neighbours in class y."""
    judged: int
    """The class on which a query's verdict is read."""
    ranges: Sequence[tuple[fmpq, fmpq | None]]
    """Θ: the open ranges of u1, u2 and α. One may have no upper end."""

    def in_theta(self, point: Point) -> bool:
        sides = zip(self.ranges, point[1:], strict=True)
        return all(low < x and (high is None or x < high) for (low, high), x in sides)

    def has_graph(self, point: Point) -> bool:
        """Whether θ is in Θ and N is θ-admissible (Section 4)."""
        n, u1, u2, alpha = point
        whole = all(x.q == 1 for x in (n, n * u1, n * u2, 2 * n * alpha))
        return self.in_theta(point) and n > 0 and whole


def feature_values(features: Sequence[Sequence[int]], index: int) -> Sequence[int]:
    if index > len(features):
        raise Rejected("feature", f"P{index} is used, but the graphs have no such feature")
    return features[index - 1]
