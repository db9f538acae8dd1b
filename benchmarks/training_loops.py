"""What the functions for torch do in a plain training loop on E⋆. See docs/training.md.

python benchmarks/training_loops.py OPTIMISER [--seeds FIRST:END]
"""

import argparse
from statistics import mean

import torch
from torch_geometric.data import Batch
from torch_geometric.nn import GraphConv
from training import data_set

import certify
from certify.training.data import family_data

VARIANTS = [
    (),
    ("centre",),
    ("centre", "growth"),
    ("centre", "sparsity"),
    ("centre", "growth", "sparsity"),
]


class Net(torch.nn.Module):
    def __init__(self):
        super().__init__()
        self.first, self.second = GraphConv(2, 16), GraphConv(16, 1)

    def forward(self, x, edge_index, edge_weight=None):
        x = torch.cat([x, torch.ones_like(x)], dim=1)
        return self.second(self.first(x, edge_index, edge_weight).relu(), edge_index, edge_weight)


def lbfgs(model):
    return torch.optim.LBFGS(model.parameters(), max_iter=200, line_search_fn="strong_wolfe"), 1


def adam(model):
    return torch.optim.Adam(model.parameters(), lr=0.003), 300


def minimise(model, loss, optimiser_for):
    optimiser, steps = optimiser_for(model)

    def step():
        optimiser.zero_grad()
        value = loss()
        value.backward()
        return value

    for _ in range(steps):
        optimiser.step(step)


def fitted(graphs, parts, optimiser_for, seed):
    """Two rounds, of which the second has the penalties."""
    torch.manual_seed(seed)
    model = Net().double()
    batch, few = Batch.from_data_list(graphs), Batch.from_data_list(graphs[:16])
    summing = [model.first.lin_rel, model.second.lin_rel]
    degree = float(batch.edge_weight.sum()) / batch.num_nodes

    def logits(data, weights):
        return model(data.x, data.edge_index, weights)[data.mask, 0]

    def misfit():
        return torch.nn.functional.binary_cross_entropy_with_logits(
            logits(batch, batch.edge_weight), batch.y[batch.mask].double(), reduction="sum"
        )

    def penalised():
        loss = misfit()
        if "growth" in parts:
            loss += certify.growth_penalty(lambda weights: logits(few, weights), few.edge_weight)
        if "sparsity" in parts:
            loss += certify.sparsity_penalty(model, summing, degree) / 10
        return loss

    if "centre" in parts:
        certify.centre(summing[:1], lambda: logits(batch, batch.edge_weight), seed)
    minimise(model, misfit, optimiser_for)
    minimise(model, penalised, optimiser_for)
    return model.eval()


def measure(optimiser_for, seeds):
    rows = {parts: [] for parts in VARIANTS}
    for seed in seeds:
        with data_set("E⋆", seed, test_n=(100, 1000)) as folder:
            graphs = certify.load_split(folder, "train", quotient=True, dtype=torch.float64)
            splits = family_data(folder, seed).splits
        for parts, runs in rows.items():
            network = certify.from_torch(fitted(graphs, parts, optimiser_for, seed))
            shares = [float(items.accuracy(network).share) for items in splits.values()]
            runs.append((*shares, certify.has_collapsed(network)))
    for parts, runs in rows.items():
        *shares, collapsed = zip(*runs, strict=True)
        cells = [f"{mean(column):.0%}" for column in shares]
        print(", ".join(parts) or "none", *cells, f"{sum(collapsed)} collapsed", sep=" | ")


OPTIMISERS = {"lbfgs": lbfgs, "adam": adam}

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("optimiser", choices=OPTIMISERS)
    parser.add_argument("--seeds", default="0:10", metavar="FIRST:END")
    args = parser.parse_args()
    torch.set_num_threads(1)
    measure(OPTIMISERS[args.optimiser], range(*map(int, args.seeds.split(":"))))
