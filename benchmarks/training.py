"""What `certify train` learns, over many seeds. docs/training.md has the results.

    python benchmarks/training.py TABLE [--seeds FIRST:END] [--only WORD]

Each seed has its own training graphs. The settings were chosen on the targets in TUNED,
with seeds below 2000.
"""

import argparse
import tempfile
import time
from collections import Counter
from contextlib import contextmanager
from pathlib import Path
from random import Random
from statistics import mean

import networkx
from scipy.stats import binomtest

import certify
from certify.support.progress import silent
from certify.training.data import family_data
from certify.training.layers import layers_of
from certify.training.method import Method
from certify.training.train import trained

GALLERY = Path(__file__).resolve().parent.parent / "certificates"
SURPLUS = "d = 2*agg(P) - agg(1)\n"
TUNED = {
    "E⋆": GALLERY / "estar.mpl",
    "weighted": GALLERY / "weighted.mpl",
    "twice the degree": SURPLUS + "agg(relu(d)) - 2*agg(1)",
    "two features": "agg(relu(agg(P1) - agg(P2))) - agg(1)",
    "imbalance": SURPLUS + "agg(abs(d)) - agg(1)",
    "minority": SURPLUS + "agg(agg(P) - relu(d)) - agg(1)",
    "nested": SURPLUS + "agg(relu(agg(relu(d)) - agg(1))) - agg(1)",
}
UNTUNED = {
    "colours exchanged": SURPLUS + "agg(relu(1 - d)) - agg(1) + 4",
    "the degree": SURPLUS + "agg(relu(d)) - agg(1)",
    "red neighbours": SURPLUS + "agg(relu(d)) - agg(P)",
    "own surplus": SURPLUS + "agg(relu(d)) - relu(d)",
    "twice the deficit": SURPLUS + "agg(relu(d)) - 2*agg(relu(-d))",
    "whole graph": SURPLUS + "total(relu(d)) - total(1)",
    "majority": SURPLUS + "agg(agg(1 - P) + relu(d)) - 2*agg(agg(P) - relu(d))",
}
TARGETS = TUNED | UNTUNED | {"irrational wall": GALLERY / "irrational-wall.mpl"}
DEEP = ("nested", "irrational wall")
WIDTHS = {"relu,id": 16, "relu,relu,id": 8}
PARTS = [name for name, value in Method._field_defaults.items() if value is True]


@contextmanager
def data_set(target, seed, test_n=(100, 10**9)):
    """200 training graphs with N from 10 to 40, and 300 larger ones."""
    with tempfile.TemporaryDirectory() as folder:
        sizes = {"test": 100, "pairs": 100, "test_n": test_n, "graphs_up_to": 0}
        if target == "irrational wall":  # Few small graphs lie on one of its sides.
            sizes["train_n"] = (20, 80)
        certify.dataset(folder, seed=seed, target=TARGETS[target], **sizes)
        yield folder


def timed(function, *arguments, **options):
    start = time.process_time()
    return function(*arguments, **options), time.process_time() - start


def is_flawless(result):
    return all(accuracy.share == 1 for accuracy in result.accuracy.values())


def needs_relu(network):
    decision = certify.decide(network)
    return decision.verdict == "needs-relu" and certify.check(decision.certificate, against=network)


def row(name, runs, *more):
    results, seconds = zip(*runs, strict=True)
    shares = [
        mean(float(r.accuracy[split].share) for r in results) for split in results[0].accuracy
    ]
    flawless = f"{sum(map(is_flawless, results))} of {len(results)} without error"
    times = f"{mean(seconds):.1f} s, at most {max(seconds):.1f}"
    print(
        name, *(f"{share:.1%}" for share in shares), flawless, *more, times, sep=" | ", flush=True
    )


def on_data_sets(target, seeds, layers, **options):
    for seed in seeds:
        with data_set(target, seed) as folder:
            yield timed(certify.train, folder, layers, seed=seed, **options)


def learning(cases, seeds, only, **options):
    for target, layers in cases:
        if only in f"{target} {layers}":
            runs = list(on_data_sets(target, seeds, layers, **options))
            certified = sum(bool(is_flawless(r) and needs_relu(r.network)) for r, _ in runs)
            row(f"{target} | {layers}", runs, f"{certified} of those certified")


def two_layers(seeds, only):
    cases = [(target, "relu,id") for target in TARGETS if target not in DEEP]
    learning([*cases, ("E⋆", "hardtanh,id"), ("E⋆", "tanh,id")], seeds, only)


def three_layers(seeds, only):
    cases = [(target, "relu,relu,id") for target in ("E⋆", *DEEP)]
    learning(cases, seeds, only, width=WIDTHS["relu,relu,id"])


def single_attempts(target, layers, seed):
    """Whether one attempt is flawless, by the part that it leaves out."""
    with data_set(target, seed) as folder:
        data = family_data(folder, seed)
    whole = Method(WIDTHS[layers], restarts=1)
    methods = {"nothing": whole} | {part: whole._replace(**{part: False}) for part in PARTS}
    return {
        part: is_flawless(trained(data, layers_of(layers), method, seed, silent))
        for part, method in methods.items()
    }


def ablation(targets, layers, seeds, only):
    """One attempt for each seed, since restarts would hide a part's effect."""
    columns, trials = ["nothing", *PARTS], []
    print("leaving out", *columns, sep=" | ")
    for target in (name for name in targets if only in name):
        found = [single_attempts(target, layers, seed) for seed in seeds]
        print(target, *(sum(t[part] for t in found) for part in columns), sep=" | ", flush=True)
        trials += found
    print(f"all {len(trials)}", *(sum(t[part] for t in trials) for part in columns), sep=" | ")
    for part in PARTS:
        helped = sum(t["nothing"] and not t[part] for t in trials)
        harmed = sum(t[part] and not t["nothing"] for t in trials)
        chance = binomtest(helped, helped + harmed).pvalue if helped + harmed else 1
        print(f"{part}: flawless only with it {helped}, only without it {harmed}, p = {chance:.1g}")


def parts_of_two_layers(seeds, only):
    ablation([target for target in TUNED if target not in DEEP], "relu,id", seeds, only)


def parts_of_three_layers(seeds, only):
    ablation(["E⋆", "weighted", "twice the degree", "nested"], "relu,relu,id", seeds, only)


def graded_modal(rng, sizes, degrees):
    """Random graphs. A node's label: two of its neighbours have three neighbours with P each."""
    graphs = [networkx.gnp_random_graph(n, d / n, rng) for n in sizes for d in degrees]
    for graph in graphs:
        red = {node: int(rng.random() < 0.4) for node in graph}
        rich = {node: sum(red[other] for other in graph[node]) >= 3 for node in graph}
        labels = {node: int(sum(rich[other] for other in graph[node]) >= 2) for node in graph}
        networkx.set_node_attributes(graph, red, "P")
        networkx.set_node_attributes(graph, labels, "y")
    return graphs


def on_graded_modal(seeds):
    for seed in seeds:
        rng = Random(seed)
        small, large = (
            graded_modal(rng, range(12, 32, 2), (3, 5)),
            graded_modal(rng, [200], (5, 10)),
        )
        yield timed(certify.train, small, "auto", test=large, seed=seed)


def auto(seeds, only):
    cases = {
        "E⋆, skipping": on_data_sets("E⋆", seeds, "auto"),
        "E⋆, trying all": on_data_sets("E⋆", seeds, "auto", skip=False),
        "graded modal": on_graded_modal(seeds),
    }
    for name, lazy in cases.items():
        if only in name:
            runs = list(lazy)
            row(name, runs, dict(Counter(result.layers for result, _ in runs)))


TABLES = {
    "two": two_layers,
    "three": three_layers,
    "ablation-two": parts_of_two_layers,
    "ablation-three": parts_of_three_layers,
    "auto": auto,
}

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("table", choices=TABLES)
    parser.add_argument("--seeds", default="2000:2020", metavar="FIRST:END")
    parser.add_argument("--only", default="", metavar="WORD", help="the rows that hold it")
    args = parser.parse_args()
    TABLES[args.table](range(*map(int, args.seeds.split(":"))), args.only)
