"""Time the other features on a small input and on a large one, by command and by function.

python benchmarks/features.py
python benchmarks/features.py at explain
"""

import argparse
import functools
import importlib.util
import tempfile
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path

import numpy as np
from timing import HERE, markdown, python, write_shape, write_workload
from timing import certify as command

import certify

THETA = "3/10,3/10,11/20"
GALLERY = HERE.parent / "certificates"
ESTAR = GALLERY / "estar.mpl"

Job = tuple[str, list[object], Callable[[], object]]
"""The input's description, the command's words, and the same job as a call."""


class Features:
    """Each public method yields the jobs of one feature."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self._source = functools.cache(lambda name: write_workload(name, 5, folder))

    def _certificates(self) -> Iterator[tuple[str, Path]]:
        for name in ("dense-80x6", "dense-256x6", "idalt-256x6", "stairs-32", "stairs-100"):
            path = self.folder / f"{name}.locality.json"
            if not path.exists():
                derived = name.startswith("idalt")
                source = write_shape(name, 5, self.folder) if derived else self._source(name)
                certify.prove(source).write(path)
            yield name, path

    def _models(self) -> Iterator[tuple[str, Path]]:
        from exports import export

        for name in ("dense-80x6", "dense-256x6"):
            path, model = self.folder / f"{name}.pt2", certify.to_torch(self._source(name))
            export(model, path)
            yield name, path

    def parse(self) -> Iterator[Job]:
        for terms in (10_000, 100_000):
            path = self.folder / "sum.mpl"
            path.write_text(" + ".join(f"{k}*bool(agg(P) - {k})" for k in range(terms)))
            words = ["eval", path, "--theta", THETA, "--n", 10]
            yield f"{terms:,} distinct terms", words, lambda p=path: certify.eval(p, THETA, 10)

    def at(self) -> Iterator[Job]:
        for name, path in self._certificates():
            theta = "2/7,4/13,3/5"
            yield name, ["at", path, "--theta", theta], lambda p=path, t=theta: certify.at(p, t)

    def eval(self) -> Iterator[Job]:
        for count in (100_000, 1_000_000):
            rng, nodes, path = np.random.default_rng(0), count // 10, self.folder / "random.npz"
            edges = np.unique(np.sort(rng.integers(nodes, size=(2, count)), axis=0), axis=1)
            edges = edges[:, edges[0] != edges[1]]
            np.savez(
                path, edge_index=np.hstack([edges, edges[::-1]]), P=rng.integers(2, size=nodes)
            )
            words = ["eval", ESTAR, "--graph", path]
            yield f"E⋆, {count:,} edges", words, lambda p=path: certify.eval(ESTAR, graph=p)

    def eval_wide(self) -> Iterator[Job]:
        model = write_shape("dense-256x3", 0, self.folder)
        for count in (10_000, 100_000):
            path = self.folder / "graph.edges"
            path.write_text(python(HERE / "shapes.py", f"graph-{count}").output)
            words = ["eval", model, "--graph", path]
            yield (
                f"dense-256x3, {count:,} edges",
                words,
                lambda p=path: certify.eval(model, graph=p),
            )

    def ceiling(self) -> Iterator[Job]:
        """The second half of the graphs repeats the first, with random labels."""
        for count in (400, 4_000):
            rng, folder = np.random.default_rng(0), self.folder / f"data{count}"
            folder.mkdir()
            possible = np.stack(np.triu_indices(30, 1), axis=1)
            half = rng.random((count // 2, len(possible))) < 0.1
            graphs, chosen = np.nonzero(np.vstack([half, half]))
            edges = possible[chosen] + 30 * graphs[:, None] + 1
            tables = {
                "A": np.vstack([edges, edges[:, ::-1]]),
                "graph_indicator": np.arange(1, count + 1).repeat(30),
                "graph_labels": rng.integers(2, size=count),
            }
            for name, table in tables.items():
                np.savetxt(folder / f"D_{name}.txt", table, "%d", ", ")
            words = ["decide", "--data", folder]
            yield f"{count:,} graphs of 30 nodes", words, lambda f=folder: certify.decide(data=f)

    def decide(self) -> Iterator[Job]:
        for terms in (3, 30):
            path = self.folder / "query.mpl"
            summands = (f"agg(relu(agg(P) - {k}*agg(1 - P)))" for k in range(1, terms + 1))
            path.write_text(" + ".join(summands))
            yield (
                f"{terms} ReLUs that can be clamped",
                ["decide", path],
                lambda p=path: certify.decide(p),
            )
        path = GALLERY / "imbalance.mpl"
        yield path.name, ["decide", path], lambda: certify.decide(path)
        for name in ("triangle", "clique6"):
            yield name, ["decide", "--pattern", name], lambda n=name: certify.decide(pattern=n)

    def separate(self) -> Iterator[Job]:
        for path in (ESTAR, GALLERY / "small-cell.mpl"):
            words = ["separate", path, "-o", self.folder / "out.json"]
            yield path.name, words, lambda p=path: certify.separate(p)

    def graph(self) -> Iterator[Job]:
        for n in (320, 1000):
            path = self.folder / "family.npz"
            words = ["graph", "--theta", THETA, "--n", n, "-o", path]
            yield f"N = {n}", words, lambda n=n, p=path: certify.graph(THETA, n, p)

    def translate(self) -> Iterator[Job]:
        for name in ("dense-80x6", "dense-256x6"):
            words = ["translate", self._source(name), "-o", self.folder / "out.mpl"]
            yield name, words, lambda name=name: certify.translate(self._source(name))

    def audit(self) -> Iterator[Job]:
        yield "", ["audit"], certify.audit

    def torch(self) -> Iterator[Job]:
        for name, path in self._models():
            words = ["eval", path, "--theta", THETA, "--n", 10]
            yield f"{name}.pt2", words, lambda p=path: certify.eval(p, THETA, 10)

    def screen(self) -> Iterator[Job]:
        for name in ("dense-80x6", "dense-256x6"):
            yield (
                name,
                ["screen", self._source(name)],
                lambda n=name: certify.screen(self._source(n)),
            )

    def dataset(self) -> Iterator[Job]:
        for count in (60, 600):
            first, second = (self.folder / f"{way}{count}" for way in ("command", "call"))
            words = ["dataset", "-o", first, "--train", count, "--test", count // 5]
            call = functools.partial(certify.dataset, second, train=count, test=count // 5)
            yield f"{count} + {count // 5} + 40 graphs", words, call

    def explain(self) -> Iterator[Job]:
        for name, path in self._certificates():
            page = self.folder / "page.html"
            yield name, ["explain", path, "-o", page], lambda p=path, o=page: certify.explain(p, o)


def main() -> None:
    names = [name for name in vars(Features) if not name.startswith("_")]
    if not importlib.util.find_spec("torch"):
        names.remove("torch")
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("features", nargs="*", default=names, help=", ".join(names))
    chosen = parser.parse_args().features
    print(
        markdown(["feature", "input", "command s", "peak MB", "function s"]),
        "|---" * 5 + "|",
        sep="\n",
    )
    # A child's peak memory starts at its parent's, so a small process starts the commands.
    launcher = ProcessPoolExecutor(1, get_context("spawn"))
    with launcher, tempfile.TemporaryDirectory() as folder:
        features = Features(Path(folder))
        for name in chosen:
            for what, words, call in getattr(features, name)():
                run, start = launcher.submit(command, *words).result(), time.process_time()
                call()
                figures = (
                    f"{run.seconds:.2f}",
                    f"{run.megabytes:.0f}",
                    f"{time.process_time() - start:.2f}",
                )
                print(markdown([name, what, *figures]), flush=True)


if __name__ == "__main__":
    main()
