"""The functions for a user's own training loop."""

from math import log

import pytest

import certify
from tests.samples import GALLERY

torch = pytest.importorskip("torch", reason="needs the torch extra")
pytestmark = pytest.mark.torch


@pytest.fixture(scope="module")
def batch(tmp_path_factory):
    from torch_geometric.data import Batch

    folder = tmp_path_factory.mktemp("data")
    certify.dataset(folder, train=40, test=0, pairs=0, graphs_up_to=0)
    quotients = certify.load_split(folder, "train", quotient=True, dtype=torch.float64)
    return Batch.from_data_list(quotients)


def summed(batch, values, weights):
    source, target = batch.edge_index
    return torch.zeros_like(values).index_add(0, target, values[source] * weights[:, None])


def test_the_penalty_rises_while_the_rate_falls():
    model = torch.nn.Linear(1, 1)
    optimiser = torch.optim.SGD(model.parameters(), 0.1)
    whole = certify.sparsity_penalty(model, [model], 3).item()
    shares, rates = [], []
    for penalty in certify.regularise(model, optimiser, iter([model]), degree=3, steps=4):
        shares.append(penalty.item() / whole)
        rates.append(optimiser.param_groups[0]["lr"])
        optimiser.step()
    assert shares == pytest.approx([0, 0.05, 0.1, 0.1])
    assert rates == pytest.approx([0.1, 0.0854, 0.05, 0.0146], abs=1e-4)


def test_only_linear_layers_read_sums():
    with pytest.raises(certify.InputError, match="no linear layer"):
        certify.sparsity_penalty(torch.nn.Linear(1, 1), [torch.nn.ReLU()], 3)


def test_only_growth_faster_than_linear_is_penalised(batch):
    factor = torch.ones((), dtype=torch.float64, requires_grad=True)

    def walks(length):
        def logits(weights):
            counts = factor * torch.ones_like(batch.x)
            for _ in range(length):
                counts = summed(batch, counts, weights)
            return counts[batch.mask]

        return certify.growth_penalty(logits, batch.edge_weight)

    assert walks(1) == 0
    # On O the walks of length 2 are t² and terms of lower degree, and 1 − 2·16 + 49 = 18.
    t = batch.edge_weight[batch.mask[batch.edge_index].all(dim=0)]
    expected = float((0.025 * 18 * t**2).square().sum() / 2)
    assert walks(2).item() == pytest.approx(expected)
    assert torch.autograd.grad(walks(2), factor)[0].item() == pytest.approx(2 * expected)


def test_neighbour_weights_count_by_the_degree():
    model = torch.nn.Sequential(torch.nn.Linear(1, 1), torch.nn.Linear(1, 1, bias=False))
    for parameter in model.parameters():
        torch.nn.init.constant_(parameter, -0.5)
    penalty = certify.sparsity_penalty(model, [model[0]], degree=4)
    assert penalty.item() == pytest.approx(log(21) + 2 * log(6))


@pytest.mark.parametrize(
    ("text", "collapsed"),
    [
        ("agg(relu(2*agg(P) - agg(1) + 1)) - agg(1) + 4", False),
        ("agg(gelu(2*agg(P) - agg(1))) - agg(1)", False),
        ("agg(relu(9*agg(P) - agg(1))) - agg(1)", True),
        ("agg(relu(agg(P) - agg(1))) - agg(1)", True),
        ("agg(tanh(2*agg(P) - agg(1))) - agg(1)", True),
    ],
)
def test_collapse(text, collapsed):
    assert certify.has_collapsed(certify.parse(text)) == collapsed


def test_collapse_of_a_module_on_a_hub_family():
    target = GALLERY / "imbalance.mpl"
    assert not certify.has_collapsed(certify.to_torch(target), target)
