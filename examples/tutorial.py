"""Train two networks on E⋆, certify one, break it, and plot how both extrapolate.

Run it as `python examples/tutorial.py FOLDER`, with a folder that is new or empty.
docs/tutorial.md explains each part.
"""

import json
import sys
from pathlib import Path

import torch
from matplotlib.figure import Figure
from torch_geometric.data import Batch
from torch_geometric.nn import GraphConv

import certify

ESTAR = certify.parse("◇ReLU(2◇P − ◇1 + 1) − ◇1 + 4")
TRAIN_N = (10, 40)
SIZES = (20, 40, 80, 160, 320, 640, 1280, 10_000, 100_000)
RESTARTS, WIDTH = 5, 16


class Net(torch.nn.Module):
    """Two message-passing layers, as many as E⋆ needs, with one activation between them."""

    def __init__(self, activation):
        super().__init__()
        self.first = GraphConv(2, WIDTH)
        self.activation = activation
        self.second = GraphConv(WIDTH, 1)

    def forward(self, x, edge_index, edge_weight=None):
        # Centred and scaled, so that the first sums do not saturate from the start.
        x = torch.cat([(2 * x - 1) / 8, torch.ones_like(x) / 64], dim=1)
        hidden = self.activation(self.first(x, edge_index, edge_weight))
        return self.second(hidden, edge_index, edge_weight)


def loss(model, batch):
    logits = model(batch.x, batch.edge_index, batch.edge_weight)[batch.mask, 0]
    return torch.nn.functional.binary_cross_entropy_with_logits(logits, batch.y[batch.mask].float())


def train(activation, batch, seed):
    torch.manual_seed(seed)
    model = Net(activation)
    optimiser = torch.optim.LBFGS(model.parameters(), max_iter=600, line_search_fn="strong_wolfe")

    def step():
        optimiser.zero_grad()
        value = loss(model, batch)
        value.backward()
        return value

    optimiser.step(step)
    return model.eval()


def best_fit(activation, batch):
    """Of several runs, the one with the least training loss. No test graph has a say."""
    runs = [train(activation, batch, seed) for seed in range(RESTARTS)]
    return min(runs, key=lambda model: loss(model, batch).nan_to_num(torch.inf).item())


def exact_accuracy(expression, split_file):
    records = [json.loads(line) for line in split_file.read_text().splitlines()]
    verdicts = [certify.eval(expression, r["theta"], r["n"])["O"] > 0 for r in records]
    return sum(v == r["label"] for v, r in zip(verdicts, records, strict=True)) / len(records)


def float_accuracy(model, graphs):
    with torch.no_grad():
        right = [(model(g.x, g.edge_index)[:, 0] > 0)[g.mask] == g.y[g.mask] for g in graphs]
    return sum(nodes.float().mean().item() for nodes in right) / len(graphs)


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


def plot(table, path):
    figure = Figure(figsize=(9, 3.4), layout="constrained")
    titles = {"test": "Random graphs of the family", "hard": "Pairs next to the wall"}
    panels = figure.subplots(1, 2, sharey=True)
    for panel, (split, rows) in zip(panels, table.items(), strict=True):
        panel.axvspan(*TRAIN_N, color="0.92", label="N in training")
        for (name, accuracies), marker in zip(rows.items(), "o^s", strict=True):
            panel.plot(SIZES, accuracies, marker=marker, fillstyle="none", label=name)
        panel.set(title=titles[split], xlabel="N", xscale="log", ylim=(0, 1.03))
    panels[0].set_ylabel("exact accuracy on class O")
    figure.legend(*panels[0].get_legend_handles_labels(), loc="outside right center")
    figure.savefig(path, dpi=110, metadata={"Software": None})


def main(folder):
    torch.set_num_threads(1)

    print("1. Generate data and train")
    certify.dataset(folder / "data", train_n=TRAIN_N, test=0, pairs=0)
    batch = Batch.from_data_list(certify.load_split(folder / "data", "train", quotient=True))
    activations = {"hardtanh": torch.nn.Hardtanh(), "ReLU": torch.nn.ReLU()}
    models = {name: best_fit(activation, batch) for name, activation in activations.items()}
    expressions = {name: certify.from_torch(model) for name, model in models.items()}
    graphs = certify.load_split(folder / "data", "train")
    for name, model in (models | {"E⋆": certify.to_torch(ESTAR)}).items():
        print(f"{name}: {float_accuracy(model, graphs):.1%} right on the real training graphs")

    print("\n2. Certify the hardtanh network")
    locality = certify.prove(expressions["hardtanh"])
    locality.write(folder / "hardtanh.locality.json")
    verdict = certify.check(folder / "hardtanh.locality.json", against=expressions["hardtanh"])
    print(f"locality certificate: {verdict.verdict}, {len(locality.data['cells'])} cells")

    print("\n3. Find its counterexample and replay it")
    refutation = certify.refute(expressions["hardtanh"])
    refutation.write(folder / "hardtanh.refutation.json")
    for replay in certify.replay(models["hardtanh"], refutation):
        print(replay)

    print("\n4. Screen both")
    for name, result in zip(models, certify.screen(*models.values(), replay=False), strict=True):
        print(f"{name}: {result.verdict}", *(f"({a} matters)" for a in result.activations))

    print("\n5. Exact accuracy against N")
    table = extrapolate(expressions | {"E⋆": ESTAR}, folder / "sizes")
    print(f"{'N':15}", *(f"{n:>6}" for n in SIZES))
    for split, rows in table.items():
        for name, accuracies in rows.items():
            print(f"{split:5} {name:9}", *(f"{accuracy:6.0%}" for accuracy in accuracies))
    plot(table, folder / "accuracy.png")


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    main(Path(sys.argv[1]))
