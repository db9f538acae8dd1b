"""What models are screened against: a query that needs ReLU, or a pattern."""

import os
from typing import Any, NamedTuple

import numpy as np

from certify.graphs.simple import Graph
from certify.inputs import Source
from certify.language.printing import as_read
from certify.screening.pairs import Pair, Side, regular_pair
from certify.support.errors import InputError
from certify.target import Target, separated

_ESTAR = "E⋆ = ◇ReLU(2◇P − ◇1 + 1) − ◇1 + 4"


class QueryGoal(NamedTuple):
    name: str
    target: Target
    pair: Pair | None
    """Two regular graphs on which it flips, if there are small ones."""


class PatternGoal(NamedTuple):
    name: str
    pair: Pair
    certificate: bytes


Goal = QueryGoal | PatternGoal


def goal_of(target: Source | None, pattern: Any = None) -> Goal:
    """`pattern` is a name, a graph file or a graph. A name may stand as the target too."""
    if pattern is None and names_a_pattern(target):
        return _pattern_goal(target)
    if pattern is None:
        return _query_goal(target)
    if target is not None:
        raise InputError("give a target or a pattern, not both")
    return _pattern_goal(pattern)


def names_a_pattern(target: object) -> bool:
    if not isinstance(target, str):
        return False
    from certify.generate.indistinguishable.patterns import is_pattern_name

    return is_pattern_name(target)


def _query_goal(source: Source | None) -> QueryGoal:
    target = separated(source)
    text = as_read(target.query)
    return QueryGoal(_ESTAR if source is None else text, target, regular_pair(target.query))


def _pattern_goal(pattern: Any) -> PatternGoal:
    from certify.checking.check import check
    from certify.checking.claims import IndistinguishableClaim
    from certify.generate.indistinguishable.patterns import pattern_certificate

    certificate = bytes(pattern_certificate(pattern))
    claim = check(certificate).claim
    assert isinstance(claim, IndistinguishableClaim)
    assert claim.nodes
    first, second = (
        Graph(range(graph.nodes), {1: np.zeros(graph.nodes, int)}, np.array(graph.edges).T)
        for graph in claim.graphs
    )
    pair = Pair(
        Side("the graph with a copy", first, claim.nodes[0], "1"),
        Side("the graph without one", second, claim.nodes[1], "0"),
    )
    what = os.fspath(pattern) if isinstance(pattern, str | os.PathLike) else "the given graph"
    return PatternGoal(f"the node lies in a copy of {what}", pair, certificate)
