"""Random graphs whose labels are counted plainly, with no part of the product."""

from random import Random

import networkx

SURPLUS = "agg(relu(2*agg(P) - agg(1))) - agg(1)"


def red_neighbours(graph, node):
    return sum(graph.nodes[other]["P"] for other in graph[node])


def has_two_red_neighbours(graph, node):
    return red_neighbours(graph, node) >= 2


def has_a_surplus(graph, node):
    surpluses = (2 * red_neighbours(graph, other) - graph.degree(other) for other in graph[node])
    return sum(max(surplus, 0) for surplus in surpluses) > graph.degree(node)


def labelled(seed, sizes, rule=has_two_red_neighbours):
    rng = Random(seed)
    graphs = [networkx.gnp_random_graph(size, 4 / size, rng) for size in sizes]
    for graph in graphs:
        networkx.set_node_attributes(graph, {v: int(rng.random() < 0.4) for v in graph}, "P")
        networkx.set_node_attributes(graph, {v: int(rule(graph, v)) for v in graph}, "y")
    return graphs
