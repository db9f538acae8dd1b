"""A PyG model in a loop of your own: plain, regularised and polished. README.md has the results.

python benchmarks/training_loops.py LOOP... [--seeds FIRST:END] [--only WORD] [--flips RATE]
"""

import argparse
import tempfile
import time
from functools import partial
from pathlib import Path

import numpy as np
import torch
from torch_geometric.data import Batch
from torch_geometric.nn import GraphConv
from training_rules import RULES, for_testing, for_training

import certify


class Net(torch.nn.Module):
    def __init__(self):
        super().__init__()
        self.first, self.second = GraphConv(2, 32), GraphConv(32, 1)

    def forward(self, x, edge_index, edge_weight=None):
        x = torch.cat([1 - x, x], dim=1)
        return self.second(self.first(x, edge_index, edge_weight).relu(), edge_index, edge_weight)


def logits_on(sample, model):
    """The model's function on fixed graphs, several times faster, since it sums one column."""
    x = np.column_stack([1 - sample.red, sample.red])
    x, sums = torch.tensor(x).float(), torch.tensor(sample.adjacency @ x).float()
    target, source = torch.tensor(np.array(sample.adjacency.nonzero())).long()

    def logits():
        hidden = (model.first.lin_root(x) + model.first.lin_rel(sums)).relu()
        own = model.second.lin_root(hidden)[:, 0] + model.second.lin_rel.bias
        messages = hidden @ model.second.lin_rel.weight[0]
        return own.index_add(0, target, messages.index_select(0, source))

    return logits


def descend(model, sample, optimiser, penalties):
    logits, labels = logits_on(sample, model), torch.tensor(sample.labels).float()
    loss = torch.nn.BCEWithLogitsLoss(reduction="sum")
    for penalty in penalties:
        optimiser.zero_grad()
        (loss(logits(), labels) + penalty).backward()
        optimiser.step()


def plain(model, sample):
    descend(model, sample, torch.optim.Adam(model.parameters(), lr=0.01, fused=True), [0] * 400)


def regularised(model, sample):
    optimiser = torch.optim.Adam(model.parameters(), lr=0.1, betas=(0.9, 0.9), fused=True)
    summing = [model.first.lin_rel, model.second.lin_rel]
    descend(model, sample, optimiser, certify.regularise(model, optimiser, summing, degree=5))


def centred(model, sample):
    """The regularised loop, from kinks that cross the data and a quarter of constant units."""
    sums = torch.tensor(sample.adjacency @ np.column_stack([1 - sample.red, sample.red])).float()
    layer, mean = model.first.lin_rel, sums.mean(0)
    weights, constant = torch.randn(32, 2), torch.arange(32) < 8
    weights -= torch.outer(weights @ mean * (0.7 + 0.6 * torch.rand(32)), mean) / (mean @ mean)
    layer.weight.data = weights * (~constant / (sums @ weights.T).std(0))[:, None]
    layer.bias.data = (0.3 + 0.6 * torch.rand(32)) * constant
    regularised(model, sample)


def polished(model, sample):
    plain(model, sample)
    with tempfile.TemporaryDirectory() as folder:
        data = sample.save(Path(folder) / "data.npz")
        return certify.polish(model.eval(), data, test=data).network


LOOPS = {loop.__name__: loop for loop in (plain, regularised, centred, polished)}


def on_estar(seed, growth):
    """A regularised loop on quotients with N from 10 to 40: its accuracy for N from 100 to 400."""
    with tempfile.TemporaryDirectory() as folder:
        certify.dataset(folder, seed=seed, test=200, test_n=(100, 400), small=0, graphs_up_to=0)
        graphs, large = (certify.load_split(folder, s, quotient=True) for s in ("train", "test"))
    train, few, test = map(Batch.from_data_list, (graphs, graphs[:16], large))
    torch.manual_seed(seed)
    model, loss = Net(), torch.nn.BCEWithLogitsLoss(reduction="sum")

    def logits(data, weights):
        return model(data.x, data.edge_index, weights)[data.mask, 0]

    optimiser = torch.optim.Adam(model.parameters(), lr=0.1, betas=(0.9, 0.9), fused=True)
    summing, degree = [model.first.lin_rel, model.second.lin_rel], train.edge_weight.sum() / 1000
    for step, sparsity in enumerate(certify.regularise(model, optimiser, summing, degree)):
        total = loss(logits(train, train.edge_weight), train.y[train.mask].float()) + sparsity
        if growth:
            ramp = min(1, step / 2000)
            total += ramp * certify.growth_penalty(partial(logits, few), few.edge_weight)
        optimiser.zero_grad()
        total.backward()
        optimiser.step()
    return ((logits(test, test.edge_weight) > 0) == test.y[test.mask]).float().mean()


def run(loop, rule, seed, flips):
    """The balanced accuracies at degree 5 and at degree 60, and the time."""
    torch.manual_seed(seed)
    model, sample, start = Net(), for_training(rule, seed, flips), time.process_time()
    network = LOOPS[loop](model, sample)
    seconds, tests = time.process_time() - start, for_testing(rule)
    if network is not None:
        return *(test.score(network) for test in tests), seconds
    return *(test.balanced_accuracy(logits_on(test, model)() > 0) for test in tests), seconds


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("loops", nargs="+", choices=[*LOOPS, "growth"])
    parser.add_argument("--seeds", default="5000:5020", metavar="FIRST:END")
    parser.add_argument("--only", default="", metavar="WORD", help="the rules that hold it")
    parser.add_argument("--flips", type=float, default=0, metavar="RATE")
    args = parser.parse_args()
    torch.set_num_threads(1)
    torch.set_flush_denormal(True)
    seeds = range(*map(int, args.seeds.split(":")))
    for growth in (False, True) if "growth" in args.loops else ():
        print(f"E⋆, growth {growth}:", *(f"{on_estar(s, growth):.0%}" for s in seeds), flush=True)
    for loop in (name for name in args.loops if name in LOOPS):
        for rule in (name for name in RULES if args.only in name):
            small, large, seconds = np.transpose([run(loop, rule, s, args.flips) for s in seeds])
            cells = f"{small.mean():.1%} | {large.mean():.1%} | {(large > 0.9).sum()} over 90%"
            exact = f"{((small == 1) & (large == 1)).sum()} without error | {seconds.mean():.1f} s"
            each = " ".join(f"{share:.0%}" for share in large)
            print(loop, rule, cells, exact, each, sep=" | ", flush=True)
