"""Python numbers that a program computes from the graph's size, and what is sure of them.

An export may store a branch on a size as an assertion. It then holds for the graphs that pass,
so every assertion has to follow from what torch assumes anyway: that the graph has an edge.
"""

import ast
from collections.abc import Callable, Mapping
from functools import lru_cache
from math import prod
from operator import floordiv, mod
from typing import Any

from flint import fmpz_mpoly, fmpz_mpoly_ctx
from msgspec import Struct

from certify.pt2.program import EDGES, NODES

Size = int | fmpz_mpoly
"""A fixed number, or a linear polynomial in |V| and the number of columns of edge_index."""

NODE_ROWS, EDGE_ROWS = fmpz_mpoly_ctx.get((NODES, EDGES)).gens()

_LONGEST_FORMULA = 200
_ON_FIXED_SIZES: dict[str, Callable[[int, int], int]] = {
    "Mod": mod,
    "PythonMod": mod,
    "FloorDiv": floordiv,
    "Max": max,
    "Min": min,
}


class Count(Struct, frozen=True, eq=False):
    """A Python number that is computed from the graph's size, or `read` from a tensor."""

    read: bool = False
    size: Size | None = None
    """Its value, if that is known."""
    holds: bool = False
    """Whether it is known to be true."""


def evaluate(formula: int | str, symbols: Mapping[str, Size]) -> Size | None:
    """The value of one of torch's formulas, such as `Add(nodes, u0)`, if it is known."""
    return formula if isinstance(formula, int) else _value(_parsed(formula), symbols)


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
            return int(ast.literal_eval(number))
        case ast.Call(ast.Name("Add" | "Mul" as name), [_, *_] as operands):
            sizes: list[Any] = [_value(operand, symbols) for operand in operands]
            if None not in sizes:
                return _linear(sum(sizes) if name == "Add" else prod(sizes))
        case ast.Call(ast.Name(name), [first, second]) if name in _ON_FIXED_SIZES:
            a, b = _value(first, symbols), _value(second, symbols)
            if isinstance(a, int) and isinstance(b, int):
                return _ON_FIXED_SIZES[name](a, b)
    return None


def _linear(size: Size) -> Size | None:
    if isinstance(size, int):
        return size
    return int(size(0, 0)) if size.is_constant() else size if size.total_degree() == 1 else None


def _exceeds(a: Size, b: Size, by: int) -> bool:
    """Whether it does so on every graph with an edge: two nodes, and two columns."""
    margin = (0 * NODE_ROWS + a - b - by).compose(NODE_ROWS + 2, EDGE_ROWS + 2)
    return all(coefficient >= 0 for coefficient in margin.coeffs())


_COMPARISONS: dict[str, Callable[[Size, Size], bool]] = {
    "_operator.ge": lambda a, b: _exceeds(a, b, 0),
    "_operator.gt": lambda a, b: _exceeds(a, b, 1),
    "_operator.le": lambda a, b: _exceeds(b, a, 0),
    "_operator.lt": lambda a, b: _exceeds(b, a, 1),
    "_operator.eq": lambda a, b: a == b,
    "_operator.ne": lambda a, b: _exceeds(a, b, 1) or _exceeds(b, a, 1),
}


def always_holds(operator: str, operands: list[Any]) -> bool:
    """Whether it is a comparison that is true on every graph with an edge."""
    sizes: list[Any] = [x.size if isinstance(x, Count) else x for x in operands]
    known = all(isinstance(size, Size) for size in sizes)
    return known and operator in _COMPARISONS and _COMPARISONS[operator](*sizes)
