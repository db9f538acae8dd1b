"""Random graphs for the benchmarks of training, labelled by rules that SciPy counts."""

from collections.abc import Callable
from functools import cache
from typing import NamedTuple

import numpy as np
from scipy import sparse

import certify
from certify.graphs.simple import Graph


class Rule(NamedTuple):
    formula: str
    holds: Callable
    """Of the adjacency matrix and the vector P."""
    share: float
    """Of red nodes, at which both labels are common at degree 60."""


def surplus(a, p):
    return a @ np.maximum(a @ (2 * p - 1), 0)


RULES = {
    "surplus": Rule(
        "agg(relu(2*agg(P) - agg(1))) - agg(1)", lambda a, p: surplus(a, p) > a.sum(axis=1), 0.452
    ),
    "modal": Rule("agg(agg(P) >= 3) >= 2", lambda a, p: a @ (1.0 * (a @ p >= 3)) >= 2, 0.011),
    "† red neighbours": Rule(
        "agg(relu(2*agg(P) - agg(1))) - agg(P)", lambda a, p: surplus(a, p) > a @ p, 0.43
    ),
    "† lonely": Rule("agg(relu(1 - agg(P)))", lambda a, p: a @ (1.0 * (a @ p == 0)) > 0, 0.074),
}
"""Those marked † had no say in any setting."""


class Sample(NamedTuple):
    """Graphs side by side."""

    adjacency: sparse.csr_array
    red: np.ndarray
    labels: np.ndarray

    def save(self, path):
        edge_index = np.array(self.adjacency.nonzero())
        np.savez(path, x=self.red[:, None], edge_index=edge_index, y=self.labels.astype(int))
        return path

    def balanced_accuracy(self, accepted):
        right = np.asarray(accepted) == self.labels
        return (right[self.labels].mean() + right[~self.labels].mean()) / 2

    def score(self, network):
        """The balanced accuracy of an expression, which is evaluated exactly."""
        edges = np.array(sparse.triu(self.adjacency).nonzero())
        graph = Graph(range(len(self.red)), {1: self.red.astype(int)}, edges)
        return self.balanced_accuracy([x > 0 for x in certify.eval(network, graph=graph).values()])


def drawn(rule, rng, sizes, degree, share):
    blocks = [sparse.csr_array(np.triu(rng.random((n, n)) < degree / n, 1)) for n in sizes]
    upper = sparse.csr_array(sparse.block_diag(blocks)).astype(float)
    upper.eliminate_zeros()
    red = np.concatenate([rng.permutation(n) < share * n for n in sizes]).astype(float)
    return Sample(upper + upper.T, red, RULES[rule].holds(upper + upper.T, red))


def for_training(rule, seed, flips=0):
    """24 graphs of 30 to 50 nodes and mean degree 5. Each label is flipped with that chance."""
    rng = np.random.default_rng([seed, 1])
    sample = drawn(rule, rng, rng.integers(30, 51, 24), 5, 0.5)
    return sample._replace(labels=sample.labels ^ (rng.random(len(sample.red)) < flips))


@cache
def for_testing(rule):
    """With true labels: 5,000 nodes of mean degree 5, and 2,000 of mean degree 60."""
    rng = np.random.default_rng(0)
    return drawn(rule, rng, [1000] * 5, 5, 0.5), drawn(rule, rng, [1000] * 2, 60, RULES[rule].share)
