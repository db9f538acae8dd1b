"""The share of seeded random queries that `decide` answers, and its CPU seconds on them.

python benchmarks/verdicts.py arbitrary networks --seeds 1000 1100
"""

import argparse
import random
import statistics
import time
from collections import Counter

import certify

COUNTS = "R = agg(P)\nB = agg(1 - P)\nd = R - B\n"


def random_query(seed, activations=("relu({})", "relu({})", "abs({})", "trrelu({})", "bool({})")):
    """Up to three activations, in any position."""
    rng = random.Random(seed)
    names, lines = ["P", "R", "B", "d", "agg(1)"], []

    def mixture():
        chosen = {names[-1], rng.choice(names)}
        terms = [f"({rng.choice([-2, -1, 1, 1, 2])})*{name}" for name in sorted(chosen)]
        return " + ".join([*terms, f"({rng.randint(-3, 3)})"])

    for number in range(rng.randint(1, 3)):
        activated = rng.choice(activations).format(f"{mixture()} + d/2")
        lines.append(
            f"x{number} = "
            + rng.choice(["{}", "agg({})", "agg({})", "total({})"]).format(activated)
        )
        names.append(f"x{number}")
    return COUNTS + "\n".join([*lines, mixture()])


def random_network(seed):
    """Two hidden layers of two ReLUs each, and weights from -2 to 2."""
    rng = random.Random(seed)
    names, lines = ["P", "(1 - P)"], []

    def unit():
        terms = [*names, *(f"agg({name})" for name in names), "1"]
        return " + ".join(f"({rng.randint(-2, 2)})*{term}" for term in terms)

    for layer in range(2):
        lines += [f"x{layer}{k} = relu({unit()})" for k in range(2)]
        names = [f"x{layer}{k}" for k in range(2)]
    return "\n".join([*lines, unit()])


def random_one_layer(seed, features=1, largest=3):
    """◇f + c, where f has up to three ReLUs of a neighbour's features and counts."""
    rng = random.Random(seed)
    own = [f"P{index}" for index in range(1, features + 1)]
    counts = (f"agg({summand})" for name in own for summand in (name, f"1 - {name}"))
    names, terms = [*own, *counts, "1"], []

    def line(odds):
        chosen = (name for name in names if name == "1" or rng.random() < odds)
        return " + ".join(f"({rng.randint(-largest, largest)})*{name}" for name in chosen)

    for _ in range(rng.randint(1, 3)):
        x, c = line(0.9), rng.choice([-2, -1, 1, 2])
        terms.append(f"({c})*relu({x})")
        if rng.random() < 0.3:  # The two cancel, but for a bounded rest.
            terms.append(
                f"({-c})*relu({x} + {rng.choice(own)} + ({rng.randint(-largest, largest)}))"
            )
        elif rng.random() < 0.3:
            names.append(f"relu({x})")
    return f"agg({' + '.join([*terms, line(0.3)])}) + ({rng.randint(-largest, largest)})"


def random_nested(seed, features=1, largest=5):
    """◇f + c, where f has up to eight ReLUs, each of which may read the earlier ones."""
    rng = random.Random(seed)
    own = [f"P{index}" for index in range(1, features + 1)]
    sizes, lines = dict.fromkeys([*own, *map("agg({})".format, ["1", *own])], largest), []

    def line():
        chosen = (name for name in sizes if rng.random() < 0.7)
        terms = [f"({rng.randint(-sizes[name], sizes[name])})*{name}" for name in chosen]
        return " + ".join([*terms, f"({rng.randint(-largest, largest)})"])

    for number in range(rng.randint(1, 8)):
        lines.append(f"x{number} = relu({line()})")
        sizes[f"x{number}"] = 3
    f = rng.choice(["{}", "{}", "relu({})", "abs({})"]).format(line())
    return "\n".join([*lines, f"agg({f}) - {rng.randint(0, largest)}"])


def random_featureless(seed):
    """As in the friendship paradox: a node's degree is compared with those of its neighbours."""
    rng = random.Random(seed)
    a, b, k, c = rng.randint(1, 2), rng.randint(1, 6), rng.randint(-3, 3), rng.randint(1, 3)
    summand = f"{rng.choice(['relu', 'abs'])}({a}*agg(agg(1)) - {b}*agg(1) + ({k}))"
    return f"agg({summand}) - {c}*{rng.choice(['agg(1)', 'agg(agg(1))'])}"


def random_condition(seed):
    """An equality or a band, or a comparison under a guard, a neighbour sum or a total."""
    rng = random.Random(seed)
    a, b, k = rng.randint(1, 3), rng.randint(1, 3), rng.randint(-3, 3)
    left = f"agg({rng.choice(['relu', 'abs'])}({a}*R - {b}*B + ({k})))"
    right = f"{rng.randint(1, 3)}*{rng.choice(['agg(1)', 'R', 'B'])} + ({rng.randint(-3, 3)})"
    shapes = ["{} == {}", "{} != {}", "abs({} - ({})) <= 2", "agg({} > {}) >= 2", "total({} > {})"]
    shapes += ["agg(1) <= 9 and {} > {}", "P and B > 4 and {} <= {}", "R == 2 or {} < {}"]
    return COUNTS + rng.choice(shapes).format(left, right)


KINDS = {
    "arbitrary": random_query,
    "networks": random_network,
    "featureless": random_featureless,
    "conditions": random_condition,
    "one-layer": random_one_layer,
    "one-layer-3-features": lambda seed: random_one_layer(seed, features=3),
    "one-layer-huge": lambda seed: random_one_layer(seed, largest=10**100),
    "nested": random_nested,
    "nested-3-features": lambda seed: random_nested(seed, features=3),
    "nested-huge": lambda seed: random_nested(seed, largest=10**100),
}
VERDICTS = ("needs-relu", "expressible", "unknown")


def markdown(cells):
    return f"| {' | '.join(map(str, cells))} |"


def row(kind, seeds):
    verdicts, seconds, unknown = Counter(), [], []
    for seed in seeds:
        start = time.process_time()
        verdict = certify.decide(KINDS[kind](seed)).verdict
        seconds.append(time.process_time() - start)
        verdicts[verdict] += 1
        unknown += [seed] * (verdict == "unknown")
    times = (f"{x:.2f}" for x in (statistics.median(seconds), max(seconds)))
    return markdown([kind, *(verdicts[name] for name in VERDICTS), *times, unknown])


def main():
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("kinds", nargs="*", default=list(KINDS))
    parser.add_argument("--seeds", nargs=2, type=int, default=[1000, 1100], metavar=("FROM", "TO"))
    args = parser.parse_args()
    head = ["queries", *VERDICTS, "median s", "longest s", "unknown seeds"]
    print(markdown(head), "|---" * len(head) + "|", sep="\n")
    for kind in args.kinds:
        print(row(kind, range(*args.seeds)), flush=True)


if __name__ == "__main__":
    main()
