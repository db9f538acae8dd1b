"""What `certify train` learns, over many seeds. README.md has the results.

    python benchmarks/training.py TABLE [--seeds FIRST:END] [--only WORD]

Each seed has its own training graphs. The settings were chosen with seeds below 2000, and the
targets marked † had no say in them. Each run is reported on standard error as it ends.
"""

import argparse
import sys
import tempfile
import time
from collections import Counter
from functools import partial
from pathlib import Path
from statistics import mean

from training_rules import RULES, for_testing, for_training

import certify

GALLERY = Path(__file__).resolve().parent.parent / "certificates"
SURPLUS = "d = 2*agg(P) - agg(1)\n"
TARGETS = {
    "E⋆": None,
    "two features": "agg(relu(agg(P1) - agg(P2))) - agg(1)",
    "imbalance": SURPLUS + "agg(abs(d)) - agg(1)",
    "minority": SURPLUS + "agg(agg(P) - relu(d)) - agg(1)",
    "modal": RULES["modal"].formula,
    "† colours exchanged": SURPLUS + "agg(relu(1 - d)) - agg(1) + 4",
    "† red neighbours": SURPLUS + "agg(relu(d)) - agg(P)",
    "† own surplus": SURPLUS + "agg(relu(d)) - relu(d)",
    "† twice the deficit": SURPLUS + "agg(relu(d)) - 2*agg(relu(-d))",
}
HARDER = {
    "weighted": (GALLERY / "weighted.mpl", "relu,id", 16),
    "† majority": (SURPLUS + "agg(agg(1 - P) + relu(d)) - 2*agg(agg(P) - relu(d))", "relu,id", 16),
    "† whole graph": (SURPLUS + "total(relu(d)) - total(1)", "relu,id", 16),
    "† nested": (SURPLUS + "agg(relu(agg(relu(d)) - agg(1))) - agg(1)", "relu,relu,id", 8),
}


def on_data_set(target, layers, width, small, folder, seed):
    """The test graphs of the family have N from 100 to 10⁹. Every split is balanced."""
    sizes = {"small": small} if small else {"small": 0, "test": 100, "pairs": 100}
    certify.dataset(folder, seed=seed, target=target, test_n=(100, 10**9), graphs_up_to=0, **sizes)
    start = time.process_time()
    result = certify.train(folder, layers, width=width, seed=seed)
    found = {"verdict": result.comparison.verdict, "seconds": time.process_time() - start}
    shares = {name: float(accuracy.share) for name, accuracy in result.accuracy.items()}
    return found | shares | {"no error": str(min(shares.values()) == 1)}


def on_random_graphs(rule, flips, layers, folder, seed):
    """`auto` holds out some of the labels. Otherwise all are fitted, as in training_loops.py."""
    data = for_training(rule, seed, flips).save(folder / "data.npz")
    options = {} if layers == "auto" else {"test": data, "target": RULES[rule].formula}
    start = time.process_time()
    result = certify.train(data, layers, seed=seed, **options)
    seconds = time.process_time() - start
    verdict = (result.comparison or certify.compare(result.network, RULES[rule].formula)).verdict
    scores = [1 if verdict == "equivalent" else t.score(result.network) for t in for_testing(rule)]
    found = {"verdict": verdict, "seconds": seconds, "layers": result.layers}
    found |= dict(zip(("degree 5", "degree 60"), map(float, scores), strict=True))
    return found if result.noise is None else found | {"noise": result.noise}


TABLES = {
    "proofs": {name: partial(on_data_set, t, "relu,id", 16, 400) for name, t in TARGETS.items()},
    "noise": {
        f"{rule}, {flips:.0%}": partial(on_random_graphs, rule, flips, "relu,id")
        for rule in RULES
        for flips in (0.02, 0.05, 0.1)
    },
    "clean": {rule: partial(on_random_graphs, rule, 0, "relu,id") for rule in RULES},
    "auto": {
        f"{rule}, {flips:.0%}": partial(on_random_graphs, rule, flips, "auto")
        for rule in ("surplus", "modal")
        for flips in (0, 0.1)
    },
    "harder": {name: partial(on_data_set, *case, 400) for name, case in HARDER.items()},
    "family": {
        name: partial(on_data_set, target, "relu,id", 16, 0)
        for name, target in (TARGETS | {"weighted": GALLERY / "weighted.mpl"}).items()
        if name in ("E⋆", "weighted", "imbalance", "minority")
    },
}


def summary(runs):
    """Words are counted, and numbers averaged."""
    for key in dict.fromkeys(key for run in runs for key in run):
        values = [run[key] for run in runs if key in run]
        if isinstance(values[0], str):
            yield f"{key} {dict(Counter(values))}"
        elif key == "seconds":
            yield f"{mean(values):.1f} s, at most {max(values):.1f}"
        else:
            yield f"{key} {mean(values):.1%}"


def measure(table, seeds, only):
    rows = {name: [] for name in TABLES[table] if only in name}
    for seed in seeds:
        for name, runs in rows.items():
            with tempfile.TemporaryDirectory() as folder:
                runs.append(TABLES[table][name](Path(folder), seed))
            print((table, name, seed, runs[-1]), file=sys.stderr, flush=True)
    for name, runs in rows.items():
        print(name, *summary(runs), sep=" | ")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("table", choices=TABLES)
    parser.add_argument("--seeds", default="5000:5020", metavar="FIRST:END")
    parser.add_argument("--only", default="", metavar="WORD", help="the rows that hold it")
    args = parser.parse_args()
    measure(args.table, range(*map(int, args.seeds.split(":"))), args.only)
