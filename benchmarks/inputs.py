"""The benchmark's inputs, by name.

    python benchmarks/inputs.py paths-100000 FOLDER --seed 2

It writes the input into the folder and prints its path. A name is one of workloads.py or shapes.py,
one of exports.py with `.pt2` after it, a file of certificates/, or FAMILY-SIZE for a function here.
NAME.locality is the certificate that `prove` writes for NAME.
"""

import argparse
import json
import random
from pathlib import Path

import networkx as nx
import numpy as np
import shapes
import workloads

import certify

GALLERY = Path(__file__).resolve().parents[1] / "certificates"
TANH = "+tanh"


def terms(count: int, rng: random.Random) -> str:
    """One long sum."""
    return " + ".join(f"{k}*bool(agg(P) - {k})" for k in range(count))


def clampable(count: int, rng: random.Random) -> str:
    """A query with that many ReLUs, none of which it needs."""
    return " + ".join(f"agg(relu(agg(P) - {k}*agg(1 - P)))" for k in range(1, count + 1))


def _relus_of_counts(count: int, rng: random.Random) -> str:
    units = (
        f"({rng.choice([-3, -2, -1, 1, 2, 3])})*relu({rng.randint(1, 30)}*agg(P)"
        f" - {rng.randint(1, 30)}*agg(not P) + ({rng.randint(-5, 5)}))"
        for _ in range(count)
    )
    return f"{' + '.join(units)} + agg(P) - agg(not P)"


def kinks(count: int, rng: random.Random) -> str:
    """One sum over a function of the two counts, with that many ReLUs of either sign."""
    return f"agg({_relus_of_counts(count, rng)}) + 1"


def one_signed(count: int, rng: random.Random) -> str:
    """The same function under one more ReLU, which makes the query expressible."""
    return f"agg(relu({_relus_of_counts(count, rng)})) > 3"


def featureless(count: int, rng: random.Random) -> str:
    """A query about degrees alone, with that many ReLUs."""
    slopes = rng.sample(range(2, 40), count)
    return " + ".join(f"agg(relu(agg(agg(1)) - {k}*agg(1)))" for k in slopes) + " - agg(agg(1))"


def rescaled(count: int, rng: random.Random) -> str:
    """E⋆, with its ReLU as that many units that are scaled, and flipped at random."""
    units = []
    for _ in range(count):
        z, scale = "(2*agg(P) - agg(1) + 1)", rng.randint(1, 999)
        flipped = f"relu(-{scale}*{z})/{scale} + {z}"
        units.append(rng.choice([f"relu({scale}*{z})/{scale}", flipped]))
    return f"agg({' + '.join(units)})/{count} - agg(1) + 11/3"


def unknowns(width: int, rng: random.Random) -> str:
    """The shape of a network with three hidden layers, without its weights."""
    return json.dumps({"layers": [*[{"units": width}] * 3, {"units": 1, "act": "id"}]})


def random_graph(edges: int, rng: random.Random, path: Path) -> None:
    draw, nodes = np.random.default_rng(rng.getrandbits(32)), edges // 10
    ends = np.unique(np.sort(draw.integers(nodes, size=(2, edges)), axis=0), axis=1)
    ends = ends[:, ends[0] != ends[1]]
    np.savez(path, edge_index=np.hstack([ends, ends[::-1]]), P=draw.integers(2, size=nodes))


def paths(nodes: int, rng: random.Random, path: Path) -> None:
    """Two paths of one length, with random labels on their nodes."""
    starts = np.delete(np.arange(nodes - 1), nodes // 2 - 1)
    ends = np.stack([starts, starts + 1])
    labels = np.random.default_rng(rng.getrandbits(32)).integers(2, size=nodes)
    np.savez(path, edge_index=np.hstack([ends, ends[::-1]]), y=labels)


def molecules(count: int, rng: random.Random, folder: Path) -> None:
    """A TUDataset of graphs of 30 nodes. Its second half repeats the first, with random labels."""
    draw, possible = np.random.default_rng(rng.getrandbits(32)), np.triu_indices(30, 1)
    half = draw.random((count // 2, len(possible[0]))) < 0.1
    graphs, chosen = np.nonzero(np.vstack([half, half]))
    edges = np.stack(possible, axis=1)[chosen] + 30 * graphs[:, None] + 1
    tables = {
        "A": np.vstack([edges, edges[:, ::-1]]),
        "graph_indicator": np.arange(1, count + 1).repeat(30),
        "graph_labels": draw.integers(2, size=count),
    }
    folder.mkdir()
    for name, table in tables.items():
        np.savetxt(folder / f"D_{name}.txt", table, "%d", ", ")


def blank_lines(count: int, rng: random.Random, path: Path) -> None:
    """A GML file of one edge, below that many of them."""
    path.write_text("\n" * count + "\n".join(nx.generate_gml(nx.path_graph(2))))


def regular_pair(nodes: int, rng: random.Random, path: Path) -> None:
    """Two random 4-regular graphs, in graph6."""
    pair = (nx.random_regular_graph(4, nodes, rng) for _ in range(2))
    path.write_bytes(b"".join(nx.to_graph6_bytes(graph, header=False) for graph in pair))


def labelled(graphs: int, rng: random.Random, folder: Path) -> None:
    """A data set of `certify dataset` with that many small graphs in each split."""
    certify.dataset(folder, seed=rng.getrandbits(16), small=graphs)


TEXTS = {
    f.__name__: f for f in (terms, clampable, kinks, one_signed, featureless, rescaled, unknowns)
}
FILES = {
    "random": (random_graph, ".npz"),
    "paths": (paths, ".npz"),
    "molecules": (molecules, ""),
    "blank": (blank_lines, ".gml"),
    "regular": (regular_pair, ".g6"),
    "labelled": (labelled, ""),
}


def text_of(name: str, seed: int, rng: random.Random) -> str:
    family, _, size = name.partition("-")
    if name.endswith(TANH):
        return text_of(name.removesuffix(TANH), seed, rng).replace('"trrelu"', '"tanh"')
    if family in TEXTS:
        return TEXTS[family](int(size), rng)
    if family in ("stairs", "fan", "tower", "chain") or (family == "dense" and "+" not in name):
        built = workloads.build(name, seed)
        return built.text() if isinstance(built, workloads.Program) else json.dumps(built)
    return shapes.build(name, seed)


def write(name: str, seed: int, folder: Path) -> Path:
    (family, _, size), rng = name.partition("-"), random.Random(f"{name}/{seed}")
    path = folder / name
    if (GALLERY / name).exists():
        return GALLERY / name
    if name.endswith(".locality"):
        source = write(name.removesuffix(".locality"), seed, folder)
        certify.prove(source).write(path := folder / f"{name}.json")
    elif name.endswith(".pt2"):
        import exports

        exports.write(name.removesuffix(".pt2"), seed, path)
    elif family in FILES:
        make, suffix = FILES[family]
        make(int(size), rng, path := folder / f"{name}{suffix}")
    else:
        text = text_of(name, seed, rng)
        suffix = ".edges" if family == "graph" else ".json" if text.startswith("{") else ".mpl"
        (path := folder / f"{name}{suffix}").write_text(text)
    return path


if __name__ == "__main__":
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("name")
    parser.add_argument("folder", type=Path)
    parser.add_argument("--seed", type=int, default=0)
    args = parser.parse_args()
    print(write(args.name, args.seed, args.folder))
