"""The real graphs that a refutation names: those of a family, or one that it lists."""

from collections.abc import Mapping
from typing import Any, NamedTuple

import numpy as np
from flint import fmpz

from certify.families.family import Family
from certify.families.hub import family_from_json
from certify.graphs.build import class_nodes, family_graph, format_of
from certify.graphs.simple import Graph
from certify.support import limits
from certify.support.files import StrPath
from certify.support.outputs import atomic


class FamilyWitness(NamedTuple):
    family: Family
    theta: list[str]
    n: str

    @property
    def where(self) -> str:
        return f"on class {self.family.classes[self.family.judged]}"

    def size(self) -> tuple[fmpz, fmpz]:
        """The numbers of nodes and of edges."""
        return self.family.graph_size(self.family.instance(self.theta, self.n))

    def judged_nodes(self) -> range:
        instance = self.family.instance(self.theta, self.n)
        return class_nodes(self.family, instance)[self.family.judged]

    def build(self, most_edges: int = limits.EDGES, purpose: str = "a graph") -> Graph:
        return family_graph(self.theta, self.n, most_edges, purpose, family=self.family)


class ListedWitness(NamedTuple):
    nodes: int
    edges: list[list[int]]
    features: list[list[int]]
    node: int

    @property
    def where(self) -> str:
        return f"at node {self.node}"

    def size(self) -> tuple[fmpz, fmpz]:
        return fmpz(self.nodes), fmpz(len(self.edges))

    def judged_nodes(self) -> range:
        return range(self.node, self.node + 1)

    def build(self, most_edges: int = limits.EDGES, purpose: str = "a graph") -> Graph:
        limits.within(len(self.edges), most_edges, f"edges for {purpose}")
        rows = self.features or [[0] * self.nodes]
        features = {index: np.array(row, np.uint8) for index, row in enumerate(rows, 1)}
        return Graph(range(self.nodes), features, np.array(self.edges, np.int32).reshape(-1, 2).T)


Witness = FamilyWitness | ListedWitness


def witnesses(refutation: Mapping[str, Any]) -> dict[str, Witness]:
    """`graph`, and `minus` and `plus` if there is a pair, from a refutation's JSON or its facts."""
    graph = refutation["graph"]
    if "edges" in graph:
        return {"graph": ListedWitness(*(graph[key] for key in ListedWitness._fields))}
    family = family_from_json(refutation.get("family"))
    stated = {"graph": graph, **(refutation["pair"] or {})}
    return {name: FamilyWitness(family, w["theta"], w["n"]) for name, w in stated.items()}


def write_witness(witness: Witness, output: StrPath) -> None:
    """In the format of the file's suffix."""
    form = format_of(output)
    built = witness.build(form.most_edges, form.name)
    with atomic(output) as file:
        form.write(built, file)
