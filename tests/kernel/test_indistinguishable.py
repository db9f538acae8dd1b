"""The rule for indistinguishable pairs, on certificates written here and not by the generator."""

import pytest

from certify.kernel.core.errors import KernelError
from certify.kernel.verdict import verify
from tests.kernel.forge import changed, encoded


def graph(nodes, *edges, features=()):
    return {"nodes": nodes, "edges": sorted(map(sorted, edges)), "features": list(features)}


def ring(*nodes):
    return list(zip(nodes, nodes[1:] + nodes[:1], strict=True))


HEAD = {"format": "certify", "version": 2, "kind": "indistinguishable"}
TWO_TRIANGLES = graph(6, *ring(0, 1, 2), *ring(3, 4, 5))
HEXAGON = graph(6, *ring(*range(6)))
ODD = HEAD | {
    "graphs": [TWO_TRIANGLES, HEXAGON],
    "nodes": [0, 0],
    "layers": None,
    "total": True,
    "partitions": [[[0] * 6, [0] * 6]],
    "pattern": {
        "nodes": 3,
        "edges": [[0, 1], [0, 2], [1, 2]],
        "copy": [0, 1, 2],
        "absence": {"rule": "odd", "sides": [0, 1] * 3, "cycle": [0, 1, 2]},
    },
}
SMALL = ODD | {
    "graphs": [HEXAGON, TWO_TRIANGLES],
    "pattern": {
        "nodes": 4,
        "edges": [[0, 1], [1, 2], [2, 3]],
        "copy": [0, 1, 2, 3],
        "absence": {"rule": "small", "part": [0, 1, 2]},
    },
}
WHOLE = ODD | {"nodes": None, "pattern": None}
# The ends of paths of three and of four nodes, which differ from the second layer on.
ONE_LAYER = HEAD | {
    "graphs": [
        graph(3, (0, 1), (1, 2), features=[[1, 0, 1]]),
        graph(4, (0, 1), (1, 2), (2, 3), features=[[1, 0, 0, 1]]),
    ],
    "nodes": [0, 3],
    "layers": 1,
    "total": False,
    "partitions": [[[1, 0, 1], [1, 0, 0, 1]], [[0, 1, 0], [0, 2, 2, 0]]],
    "pattern": None,
}
COPY, ABSENCE = ("pattern", "copy"), ("pattern", "absence")


@pytest.mark.parametrize(
    ("certificate", "words"),
    [
        (ODD, "lies in a copy"),
        (SMALL, "lies in a copy"),
        (WHOLE, "the two graphs"),
        (ONE_LAYER, "of depth at most 1, without"),
    ],
)
def test_true_claims(certificate, words):
    assert words in "\n".join(verify(encoded(certificate)).report())


MISTAKES = {
    "version 1": (ODD, ("version",), 1, "version"),
    "a feature on one graph": (WHOLE, ("graphs", 0, "features"), [[0] * 6], "schema"),
    "no partition, at depth -1": (WHOLE | {"partitions": []}, ("layers",), -1, "schema"),
    "a layer without a partition": (ONE_LAYER, ("layers",), 2, "schema"),
    "a node without a class": (ODD, ("partitions", 0, 1), [0] * 5, "schema"),
    "a negative class": (ODD, ("partitions", 0), [[-1] * 6] * 2, "schema"),
    "whole graphs without total": (WHOLE, ("total",), False, "schema"),
    "a pattern without nodes": (ODD, ("nodes",), None, "schema"),
    "a node from the end": (ONE_LAYER, ("nodes", 0), -1, "schema"),
    "a node past the end": (ONE_LAYER, ("nodes", 0), 3, "schema"),
    "features differ in a class": (ONE_LAYER, ("graphs", 0, "features", 0, 2), 0, "equitable"),
    "degrees differ in a class": (WHOLE, ("graphs", 1, "edges", 0), [0, 3], "equitable"),
    "neighbours differ in a class": (ONE_LAYER, ("partitions", 1, 0, 1), 2, "equitable"),
    "a class forgets the last": (
        ONE_LAYER
        | {"graphs": [graph(1, features=[[0]]), graph(1, features=[[1]])], "nodes": [0, 0]},
        ("partitions",),
        [[[0], [1]], [[0], [0]]],
        "equitable",
    ),
    "one layer is not all": (
        ONE_LAYER | {"partitions": ONE_LAYER["partitions"][1:]},
        ("layers",),
        None,
        "equitable",
    ),
    "total on other sizes": (ONE_LAYER, ("total",), True, "sizes"),
    "nodes of two classes": (ONE_LAYER, ("nodes", 1), 1, "apart"),
    "a pattern in pieces": (SMALL, ("pattern", "edges"), [[0, 1], [2, 3]], "schema"),
    "a short copy": (ODD, COPY, [0, 1], "copy"),
    "a copy with a node twice": (ODD, COPY, [0, 1, 2, 0], "copy"),
    "a copy elsewhere": (ODD, COPY, [3, 4, 5], "copy"),
    "a copy outside the graph": (ODD, COPY, [0, 1, 6], "schema"),
    "a copy without an edge": (ODD, COPY, [0, 1, 3], "copy"),
    "too few sides": (ODD, (*ABSENCE, "sides"), [0, 1], "schema"),
    "three sides": (ODD, (*ABSENCE, "sides"), [0, 1, 2] * 2, "schema"),
    "an edge inside a side": (ODD, (*ABSENCE, "sides", 0), 1, "absence"),
    "an even cycle": (ODD, (*ABSENCE, "cycle"), [0, 1], "absence"),
    "an empty cycle": (ODD, (*ABSENCE, "cycle"), [], "absence"),
    "a walk that is not closed": (ODD, (*ABSENCE, "cycle"), [0, 1, 0], "absence"),
    "a part with a node twice": (SMALL, (*ABSENCE, "part"), [0, 1, 2, 2], "schema"),
    "a part outside the graph": (SMALL, (*ABSENCE, "part"), [0, 1, 6], "schema"),
    "another part": (SMALL, (*ABSENCE, "part"), [3, 4, 5], "absence"),
    "a part that has room": (SMALL, (*ABSENCE, "part"), list(range(6)), "absence"),
    "a part that is just large enough": (
        ODD | {"graphs": [TWO_TRIANGLES] * 2},
        ABSENCE,
        {"rule": "small", "part": [0, 1, 2]},
        "absence",
    ),
    "a part with a way out": (SMALL, (*ABSENCE, "part"), [0, 1], "absence"),
}


@pytest.mark.parametrize("name", MISTAKES)
def test_mistakes(name):
    certificate, path, value, code = MISTAKES[name]
    with pytest.raises(KernelError) as caught:
        verify(encoded(changed(certificate, path, value)))
    assert caught.value.code == code
