"""`certify.polish`, and reading a model's weights for it."""

import pytest

import certify
from certify.graphs.raw import Reading
from certify.language.expression import Layer
from certify.training.batch import unfold
from certify.training.data import own_data
from certify.training.network import layers_of
from certify.training.own_loop import _word, network_of
from tests.training.graphs import SURPLUS, has_a_surplus, labelled

torch = pytest.importorskip("torch", reason="needs the torch extra")
pytestmark = pytest.mark.torch


def chain(*modules):
    from torch_geometric.nn import MessagePassing, Sequential

    listed = [(m, "x, edge_index -> x") if isinstance(m, MessagePassing) else m for m in modules]
    return Sequential("x, edge_index", listed).eval()


def models():
    from torch.nn import LeakyReLU, Linear, ReLU, Sequential, Tanh
    from torch_geometric.nn import GINConv, GraphConv

    torch.manual_seed(0)
    yield chain(GraphConv(2, 3), LeakyReLU(0.25), GraphConv(3, 4), Tanh(), Linear(4, 1))
    yield chain(GINConv(Sequential(Linear(2, 3), ReLU(), Linear(3, 1))))


def test_the_floats_are_the_model():
    graphs = labelled(0, [12, 9])
    data = own_data(graphs, graphs, Reading(), 0)
    for model in models():
        expression = certify.from_torch(model, ["1 - P", "P"])
        layers = layers_of([_word(step) for step in expression.steps if isinstance(step, Layer)])
        batch = unfold(data.quotients(len(layers.words)), len(layers.words))
        exact = list(map(float, data.splits["train"].values(expression)))
        assert network_of(expression, layers, batch).run(batch).outputs == pytest.approx(exact)


def test_a_skip_connection_is_refused():
    from torch_geometric.nn import GraphConv

    class Skipping(torch.nn.Module):
        def __init__(self):
            super().__init__()
            self.first, self.second = GraphConv(1, 2), GraphConv(2, 1)

        def forward(self, x, edge_index):
            return self.second(self.first(x, edge_index).relu(), edge_index) + x

    torch.manual_seed(0)
    with pytest.raises(certify.InputError, match="layer 2 of this model"):
        certify.polish(Skipping().eval(), labelled(0, [20]))


@pytest.mark.slow
def test_a_plainly_trained_model_becomes_its_rule():
    from torch_geometric.data import Batch
    from torch_geometric.nn import GraphConv
    from torch_geometric.utils import from_networkx

    data = Batch.from_data_list(list(map(from_networkx, labelled(0, [40] * 24, has_a_surplus))))
    x = torch.stack([1 - data.P, data.P], dim=1).float()

    def polished(seed):
        torch.manual_seed(seed)
        model = chain(GraphConv(2, 16), torch.nn.ReLU(), GraphConv(16, 1))
        optimiser, loss = torch.optim.Adam(model.parameters(), 0.01), torch.nn.BCEWithLogitsLoss()
        for _ in range(200):
            optimiser.zero_grad()
            loss(model(x, data.edge_index)[:, 0], data.y.float()).backward()
            optimiser.step()
        before = model(x, data.edge_index)
        result = certify.polish(model, data, inputs=["1 - P", "P"], target=SURPLUS)
        assert torch.equal(model(x, data.edge_index), before)
        return result

    results = (polished(seed) for seed in range(4))
    result = next(each for each in results if each.comparison.verdict == "equivalent")
    assert torch.equal(result.module(x, data.edge_index)[:, 0] > 0, data.y == 1)
