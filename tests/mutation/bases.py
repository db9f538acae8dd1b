"""The certificates that get mutated: the gallery, and one for each feature that it lacks."""

import json
from functools import cache

import networkx as nx

import certify
from tests.kernel import forge, stated
from tests.samples import GALLERY, MARKERS, workload

_GAP = "agg(side) - 3/10*agg(w)"
_SUMS = MARKERS + f"trrelu(agg(relu({_GAP})))"
_TWO_SUMS = MARKERS + f"trrelu(agg(relu(agg(relu({_GAP})))))"
_TOTAL = MARKERS + f"total(trrelu({_GAP})) - 1/3*agg(agg(agg(agg(bool({_GAP})))))"
_PIECES = "f(x) = 2 if x < -1, x^2 - x if x <= 3, 7 if x == 4, -1/2 otherwise\n"
_PIECES += "agg(f(3*P - 1/2) + f(4) - f(agg(2*P - 13/10)))"
_SYMBOLIC = "real a\nsoft(x) = x + 1 if x < -1, 0 if x < 2, x otherwise\n"
_SYMBOLIC += "total(soft(agg(agg(a^2*relu(P - pi/4))))) - sgn(a*agg(P))/3"


def network(act="trrelu", last="trrelu"):
    """Three layers with walls. They take the kernel's shortcut, its general path and `total`."""
    first = {"self": [[1, 0], [0, "1/2"]], "neigh": [["7/10", "-13/10"], [-2, 1]], "act": act}
    second = {"self": [[1, "1/3"], [0, -1]], "neigh": [[1, "-3/5"], [0, 0]], "bias": [0, "1/2"]}
    third = {"self": [[1, 1]], "neigh": [[2, 0]], "total": [["-1/4", "1/9"]], "act": last}
    layers = [first, second | {"act": "id"}, third]
    return json.dumps({"inputs": ["P", "1 - P"], "layers": layers})


def _estar_network():
    first = {"neigh": [[2, -1], [0, 0]], "bias": [1, 1], "act": "relu"}
    second = {"neigh": [[1, -1]], "bias": [4], "act": "id"}
    return json.dumps({"inputs": ["P", "1"], "layers": [first, second]})


def _paths():
    """Their first nodes have different labels, and look alike for one layer only."""
    paths = [nx.path_graph(3), nx.path_graph(4)]
    for label, path in enumerate(paths):
        nx.set_node_attributes(path, label, "label")
        nx.set_node_attributes(path, {v: v == 0 for v in path}, "P")
    return paths


@cache
def bases():
    made = {
        "sums": certify.prove(_SUMS),
        "two-sums": certify.prove(_TWO_SUMS),
        "total": certify.prove(_TOTAL),
        "times": certify.prove("bool(" + "agg(" * 9 + "2*P - 13/10" + ")" * 10),
        "pieces": certify.prove(_PIECES),
        "layers": certify.prove(network()),
        "layers-literal": certify.prove(network(), literal=True),
        "fan-3": certify.prove(workload("fan-3")),
        "fan-3-literal": certify.prove(workload("fan-3"), literal=True),
        "tower-2": certify.prove(workload("tower-2")),
        "symbolic-tails": certify.prove(_SYMBOLIC),
        "symbolic-shape": certify.prove('{"layers": [{"units": 2}, {"units": 1, "act": "id"}]}'),
        "layers-refutation": certify.refute(network()),
        "other-target": certify.refute(_TOTAL, target=GALLERY / "weighted.mpl"),
        "hub-refutation": certify.refute(_TOTAL, target=GALLERY / "imbalance.mpl"),
        "small-refutation": certify.refute(
            "1", target="not (P2 and agg(P) == 1 and total(1) == 3)"
        ),
        "one-layer": certify.decide(data=_paths(), layers=1).certificate,
        "layers-by-balls": certify.refute(network("gelu", "tanh")),
        "small-by-balls": certify.refute("relu(elu(pi/4*agg(1), 2) - 1)", target="agg(1)"),
        "integers-equivalence": certify.decide("agg(relu(2*agg(P2) - 1)) - total(P)").certificate,
        "layers-equivalence": certify.decide(network()).certificate,
        "windows-agreement": certify.compare(
            "agg(relu(agg(P) - 1))", "agg(agg(P) > 1)"
        ).certificate,
        "hub-architecture": certify.screen(
            "agg(leaky_relu(P, 1/2) + sgn(agg(1)))", target=GALLERY / "imbalance.mpl", weights=False
        )[0].certificate,
        "layers-separation": certify.separate(_estar_network()),
    }
    found = {path.stem: json.loads(path.read_bytes()) for path in sorted(GALLERY.glob("*.json"))}
    found |= {name: json.loads(bytes(c)) for name, c in made.items()}
    unsure = [cell | {"point": None} for cell in found["two-sums"]["cells"]]
    found["two-sums"]["cells"] = unsure
    for name in ("layers", "sums", "total", "pieces", "times"):
        found[f"{name}-derived"] = forge.left_to_derive(found[name])
    found["layers-in-part"] = forge.left_to_derive(found["layers"], 0, 3, 4)
    return found | {"empty-cell": forge.EMPTY_CELL, "all-rules": forge.ALL_RULES} | stated.BASES
