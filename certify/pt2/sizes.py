"""Python numbers that a program computes from the graph's size, and its assertions about them.

An export may store a branch on a size as an assertion. It then holds for the graphs that pass,
so every assertion has to follow from what torch assumes anyway: that the graph has an edge.
"""

from collections.abc import Callable
from typing import Any, NamedTuple

from msgspec import Struct


class Size(NamedTuple):
    """constant + nodes · |V| + edges · (the columns of edge_index)."""

    constant: int = 0
    nodes: int = 0
    edges: int = 0

    def plus(self, other: "Size", factor: int = 1) -> "Size":
        return Size(*(a + factor * b for a, b in zip(self, other, strict=True)))

    def at_least(self, bound: int) -> bool:
        """Whether it is so on every graph with an edge: two nodes, and two columns."""
        least = self.constant + 2 * self.nodes + 2 * self.edges
        return self.nodes >= 0 and self.edges >= 0 and least >= bound


class Count(Struct, frozen=True, eq=False):
    """A Python number that is computed from the graph's size, or `read` from a tensor."""

    read: bool = False
    size: Size | None = None
    """Its value, if that is known."""
    holds: bool = False
    """Whether it is known to be true."""


_COMPARISONS: dict[str, Callable[[Size, Size], bool]] = {
    "_operator.ge": lambda a, b: a.plus(b, -1).at_least(0),
    "_operator.gt": lambda a, b: a.plus(b, -1).at_least(1),
    "_operator.le": lambda a, b: b.plus(a, -1).at_least(0),
    "_operator.lt": lambda a, b: b.plus(a, -1).at_least(1),
    "_operator.eq": lambda a, b: a == b,
    "_operator.ne": lambda a, b: a.plus(b, -1).at_least(1) or b.plus(a, -1).at_least(1),
}


def product(a: Size, b: Size) -> Size | None:
    """None unless one factor is constant."""
    if a.nodes or a.edges:
        a, b = b, a
    return None if a.nodes or a.edges else Size().plus(b, a.constant)


_ARITHMETIC: dict[str, Callable[[Size, Size], Size | None]] = {
    "_operator.add": Size.plus,
    "_operator.sub": lambda a, b: a.plus(b, -1),
    "_operator.mul": product,
}


def size_of(number: Any) -> Size | None:
    if isinstance(number, Count):
        return number.size
    return Size(number) if isinstance(number, int) else None


def calculate(operator: str, operands: list[Any]) -> Count:
    """What is known of the result of Python's arithmetic."""
    read = any(isinstance(operand, Count) and operand.read for operand in operands)
    match list(map(size_of, operands)):
        case [Size() as a, Size() as b] if operator in _COMPARISONS:
            return Count(read, holds=_COMPARISONS[operator](a, b))
        case [Size() as a, Size() as b] if operator in _ARITHMETIC:
            return Count(read, _ARITHMETIC[operator](a, b))
    return Count(read)
