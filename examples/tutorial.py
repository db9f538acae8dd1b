"""Train a ReLU and a hardtanh network on E⋆, plot the gap, and write it as Lean theorems.

Run it as `python examples/tutorial.py FOLDER`, with a folder that is new or empty.
docs/uses.md explains the training, and shows the plot.
"""

import json
import sys
from pathlib import Path

from matplotlib.figure import Figure

import certify

ESTAR = "agg(relu(2*agg(P) - agg(1) + 1)) - agg(1) + 4"
TRAIN_N = (10, 40)
SIZES = (20, 40, 80, 160, 320, 10**3, 10**4, 10**6, 10**9)


def train(activation, folder):
    result = certify.train(folder / "data", [activation, "id"])
    result.write(folder / f"{activation}.json")
    print(f"{activation}:", *(f"\n  {a} ({a.what})" for a in result.accuracy.values()), sep="")
    print(f"  compared with E⋆: {result.comparison.verdict}")
    return result


def keep(certificate, network, path):
    certificate.write(path)
    print(f"{path.name}: {certify.check(path, against=network).verdict}")


def exact_accuracy(expression, split_file):
    records = [json.loads(line) for line in split_file.read_text().splitlines()]
    verdicts = [certify.eval(expression, r["theta"], r["n"])["O"] > 0 for r in records]
    return sum(v == r["label"] for v, r in zip(verdicts, records, strict=True)) / len(records)


def extrapolate(expressions, folder):
    """For the splits `test` and `hard`, each expression's accuracy from N to 3N/2."""
    table = {split: {name: [] for name in expressions} for split in ("test", "hard")}
    for n in SIZES:
        data = folder / f"n{n}"
        count = min(n // 2, 100)  # A small N has few graphs.
        certify.dataset(
            data,
            seed=n,
            train=0,
            test=2 * count,
            pairs=count,
            test_n=(n, n * 3 // 2),
            graphs_up_to=0,
        )
        for split, rows in table.items():
            for name, expression in expressions.items():
                rows[name].append(exact_accuracy(expression, data / f"{split}.jsonl"))
    return table


def plot(table, certified, path):
    figure = Figure(figsize=(9, 3.8), layout="constrained")
    titles = {"test": "Random graphs of the family", "hard": "Pairs next to the wall"}
    panels = figure.subplots(1, 2, sharey=True)
    for panel, (split, rows) in zip(panels, table.items(), strict=True):
        for (name, accuracies), marker in zip(rows.items(), "o^", strict=True):
            label = f"{name}: {certified[name]}"
            panel.plot(SIZES, accuracies, marker=marker, fillstyle="none", label=label)
        panel.axvspan(*TRAIN_N, color="0.92", label="N in training")
        panel.set(title=titles[split], xlabel="N", xscale="log", ylim=(0, 1.05))
    panels[0].set_ylabel("exact accuracy on class O")
    panels[0].yaxis.set_major_formatter("{x:.0%}")
    figure.legend(*panels[0].get_legend_handles_labels(), loc="outside lower center", ncols=3)
    figure.savefig(path, dpi=110, metadata={"Software": None})


def main(folder):
    print("1. Generate data and train")
    certify.dataset(folder / "data", train_n=TRAIN_N, graphs_up_to=0)
    results = {activation: train(activation, folder) for activation in ("relu", "hardtanh")}
    networks = {activation: result.network for activation, result in results.items()}
    relu, hardtanh = networks.values()

    print("\n2. Certify the ReLU network")
    print((folder / "relu.json").read_text(), end="")
    comparison = results["relu"].comparison
    print(f"{comparison.verdict}: {comparison.reason}")
    if comparison.certificate is not None:
        keep(comparison.certificate, relu, folder / "relu.comparison.json")

    print("\n3. Certify the hardtanh network, and break it in torch")
    keep(certify.prove(hardtanh), hardtanh, folder / "hardtanh.locality.json")
    keep(certify.refute(hardtanh), hardtanh, folder / "hardtanh.refutation.json")
    model = certify.to_torch(hardtanh)  # Its weights are rounded, so it needs its own refutation.
    for replay in certify.replay(model, certify.refute(certify.from_torch(model))):
        print(replay)

    print("\n4. Exact accuracy against N")
    table = extrapolate(networks, folder / "sizes")
    print(f"{'N':15}", *(f"{n:>6.4g}" for n in SIZES))
    for split, rows in table.items():
        for name, accuracies in rows.items():
            print(f"{split:5} {name:9}", *(f"{accuracy:6.0%}" for accuracy in accuracies))
    is_equal = comparison.verdict == "equivalent"
    certified = {
        "relu": "proved equal to E⋆" if is_equal else "not proved equal to E⋆",
        "hardtanh": "certified local, and refuted",
    }
    plot(table, certified, folder / "accuracy.png")

    print("\n5. Both results as theorems")
    files = [folder / "NoHardtanh.lean"]
    certify.explain(certify.separate(ESTAR), files[0])
    if is_equal:
        files.append(folder / "Learnt.lean")
        certify.explain(comparison.certificate, files[1], against=relu, target=ESTAR)
    print("check them with: certify lean", *files)


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    main(Path(sys.argv[1]))
