"""An Optuna study that spends no training on architectures that provably cannot compute E⋆.

Run it as `python examples/pruning.py`. docs/uses.md explains it.
"""

import tempfile

import optuna
import torch
from torch_geometric.data import Batch
from torch_geometric.nn import GraphConv

import certify

ACTIVATIONS = {
    "hardtanh": torch.nn.Hardtanh,
    "relu6": torch.nn.ReLU6,
    "softshrink": torch.nn.Softshrink,
    "relu": torch.nn.ReLU,
    "leaky_relu": torch.nn.LeakyReLU,
}
TRIALS, STEPS, WIDTH = 16, 200, 8


class Net(torch.nn.Module):
    def __init__(self, activations):
        super().__init__()
        widths = [2] + [WIDTH] * (len(activations) - 1)
        self.convs = torch.nn.ModuleList(GraphConv(width, WIDTH) for width in widths)
        self.activations = torch.nn.ModuleList(ACTIVATIONS[name]() for name in activations)
        self.head = torch.nn.Linear(WIDTH, 1)

    def forward(self, x, edge_index, edge_weight=None):
        x = torch.cat([4 * (2 * x - 1), torch.ones_like(x)], dim=1)
        for conv, activation in zip(self.convs, self.activations, strict=True):
            x = activation(conv(x / 32, edge_index, edge_weight))
        return self.head(x)


def logits(model, batch):
    return model(batch.x, batch.edge_index, batch.edge_weight)[batch.mask, 0]


def accuracy_after_training(activations, train, test):
    torch.manual_seed(0)
    model = Net(activations)
    optimiser = torch.optim.Adam(model.parameters(), lr=0.03)
    for _ in range(STEPS):
        optimiser.zero_grad()
        labels = train.y[train.mask].float()
        loss = torch.nn.functional.binary_cross_entropy_with_logits(logits(model, train), labels)
        loss.backward()
        optimiser.step()
    return ((logits(model, test) > 0) == test.y[test.mask]).float().mean().item()


def search():
    with tempfile.TemporaryDirectory() as folder:
        certify.dataset(folder, small=0, graphs_up_to=0)
        train, test = (
            Batch.from_data_list(certify.load_split(folder, split, quotient=True))
            for split in ("train", "test")
        )

    def objective(trial):
        depth = trial.suggest_int("depth", 1, 3)
        layers = [trial.suggest_categorical(f"layer{i}", list(ACTIVATIONS)) for i in range(depth)]
        trial.set_user_attr("layers", layers)
        if certify.architecture(layers).ruled_out:
            raise optuna.TrialPruned("no weights can compute E⋆")
        return accuracy_after_training(layers, train, test)

    study = optuna.create_study(direction="maximize", sampler=optuna.samplers.RandomSampler(0))
    study.optimize(objective, n_trials=TRIALS)
    return study


if __name__ == "__main__":
    torch.set_num_threads(1)
    optuna.logging.set_verbosity(optuna.logging.WARNING)
    for done in search().trials:
        outcome = "pruned" if done.value is None else f"{done.value:.0%}"
        print(f"{outcome:>7}  {', '.join(done.user_attrs['layers'])}")
