"""The cells at one α, as rectangles. Exact signs decide which cell a rectangle is in."""

from collections.abc import Iterator, Sequence
from functools import cache
from itertools import groupby
from typing import NamedTuple

from flint import fmpq, fmpq_mpoly

from certify.report.figures.panels import THETA
from certify.report.figures.scene import Point

FINEST = 2**14
"""Walls that are closer than one part in this many are drawn as one."""


def track(p: fmpq_mpoly) -> int | None:
    """0 or 1 if a cylindrical polynomial mentions u1 or u2."""
    return next((i for i in (0, 1) if p.degrees()[i + 1] > 0), None)


class Split(NamedTuple):
    """A node of the cells' tree. A child is a node's index, or else ~cell."""

    member: int
    positive: int
    negative: int


def tree(paths: Sequence[Sequence[int]]) -> tuple[list[Split], int]:
    """The nodes and the root of the tree whose leaves have these signs (docs/format.md)."""
    nodes: list[Split] = []
    stack: list[int] = []
    for cell, path in enumerate(paths):
        node = ~cell
        for sign in reversed(path):
            if sign > 0:
                break
            nodes.append(Split(-sign, stack.pop(), node))
            node = len(nodes) - 1
        stack.append(node)
    return nodes, stack[0]


class Tile(NamedTuple):
    cell: int
    across: Point
    up: Point


def tiles(
    members: Sequence[fmpq_mpoly],
    cells: tuple[list[Split], int],
    cuts: Sequence[Sequence[float]],
    alpha: fmpq,
) -> Iterator[Tile]:
    """The cells at one α. No wall mentions both u1 and u2, so they are made of rectangles."""
    edges = [sorted({0, FINEST, *(round(x * FINEST) for x in side)}) for side in cuts]
    tracks = [track(p) or 0 for p in members]

    @cache
    def positive(member: int, strip: int) -> bool:
        side = edges[tracks[member - 1]]
        u = THETA.value(tracks[member - 1], fmpq(side[strip] + side[strip + 1], 2 * FINEST))
        return bool(members[member - 1](fmpq(0), u, u, alpha) > 0)

    nodes, root = cells
    stack = [(root, [range(len(side) - 1) for side in edges])]
    while stack:
        node, strips = stack.pop()
        if node < 0:
            across, up = (
                (side[run.start] / FINEST, side[run.stop] / FINEST)
                for side, run in zip(edges, strips, strict=True)
            )
            yield Tile(~node, across, up)
            continue
        member, above, below = nodes[node]
        i = tracks[member - 1]
        for sign, group in groupby(strips[i], key=lambda strip: positive(member, strip)):
            run = list(group)
            part = [*strips[:i], range(run[0], run[-1] + 1), *strips[i + 1 :]]
            stack.append((above if sign else below, part))
