"""Python numbers that a program computes from the graph's size, and what is sure of them.

An export may store a branch on a size as an assertion. It then holds for the graphs that pass,
so every assertion has to follow from what torch assumes anyway: that the graph has an edge.
"""

import ast
from collections.abc import Callable, Mapping
from functools import lru_cache
from operator import floordiv, mod
from typing import Any, NamedTuple

from msgspec import Struct

_LONGEST_FORMULA = 200
_ON_FIXED_SIZES: dict[str, Callable[[int, int], int]] = {
    "Mod": mod,
    "PythonMod": mod,
    "FloorDiv": floordiv,
    "Max": max,
    "Min": min,
}


class Size(NamedTuple):
    """constant + nodes · |V| + edges · (the columns of edge_index)."""

    constant: int = 0
    nodes: int = 0
    edges: int = 0

    @property
    def is_fixed(self) -> bool:
        return not (self.nodes or self.edges)

    def plus(self, other: "Size", factor: int = 1) -> "Size":
        return Size(*(a + factor * b for a, b in zip(self, other, strict=True)))

    def times(self, other: "Size") -> "Size | None":
        """None unless one factor is fixed."""
        if self.is_fixed:
            return Size().plus(other, self.constant)
        return Size().plus(self, other.constant) if other.is_fixed else None

    def exceeds(self, other: "Size", by: int) -> bool:
        """Whether it does so on every graph with an edge: two nodes, and two columns."""
        constant, nodes, edges = self.plus(other, -1)
        return nodes >= 0 and edges >= 0 and constant + 2 * nodes + 2 * edges >= by


class Count(Struct, frozen=True, eq=False):
    """A Python number that is computed from the graph's size, or `read` from a tensor."""

    read: bool = False
    size: Size | None = None
    """Its value, if that is known."""
    holds: bool = False
    """Whether it is known to be true."""


def evaluate(formula: int | str, symbols: Mapping[str, Size]) -> Size | None:
    """The value of one of torch's formulas, such as `Add(nodes, u0)`, if it is known."""
    return Size(formula) if isinstance(formula, int) else _value(_parsed(formula), symbols)


@lru_cache(maxsize=256)
def _parsed(formula: str) -> ast.expr | None:
    try:
        return ast.parse(formula, mode="eval").body if len(formula) <= _LONGEST_FORMULA else None
    except SyntaxError:
        return None


def _value(formula: ast.expr | None, symbols: Mapping[str, Size]) -> Size | None:
    match formula:
        case ast.Name(name):
            return symbols.get(name)
        case ast.Call(ast.Name("Integer"), [number]):
            return Size(int(ast.literal_eval(number)))
        case ast.Call(ast.Name("Add" | "Mul" as name), [first, *others]):
            result = _value(first, symbols)
            for other in (_value(other, symbols) for other in others):
                if result is None or other is None:
                    return None
                result = result.plus(other) if name == "Add" else result.times(other)
            return result
        case ast.Call(ast.Name(name), [first, second]) if name in _ON_FIXED_SIZES:
            a, b = _value(first, symbols), _value(second, symbols)
            if a and b and a.is_fixed and b.is_fixed:
                return Size(_ON_FIXED_SIZES[name](a.constant, b.constant))
    return None


_COMPARISONS: dict[str, Callable[[Size, Size], bool]] = {
    "_operator.ge": lambda a, b: a.exceeds(b, 0),
    "_operator.gt": lambda a, b: a.exceeds(b, 1),
    "_operator.le": lambda a, b: b.exceeds(a, 0),
    "_operator.lt": lambda a, b: b.exceeds(a, 1),
    "_operator.eq": lambda a, b: a == b,
    "_operator.ne": lambda a, b: a.exceeds(b, 1) or b.exceeds(a, 1),
}


def always_holds(operator: str, operands: list[Any]) -> bool:
    """Whether it is a comparison that is true on every graph with an edge."""
    sizes = [Size(x) if isinstance(x, int) else getattr(x, "size", None) for x in operands]
    match sizes:
        case [Size() as a, Size() as b] if operator in _COMPARISONS:
            return _COMPARISONS[operator](a, b)
    return False
