"""Programs on the 6-cycle and the 6-clique with unknown weights, against runs with random ones."""

import random

import networkx as nx
import numpy as np
import pytest

from certify.circuit.refusals import Unsupported
from certify.pt2.symbolic import results_on
from certify.pt2.symbolic.terms import Terms
from tests import zoo
from tests.pt2.exports import dense, load_program, saved
from tests.zoo import F, Net, agg, by_hand, gnn, nn, stack, torch, utils

pytestmark = pytest.mark.torch


def edge_list(graph):
    return np.array(list(graph.to_directed().edges)).T


REGULAR = [edge_list(nx.cycle_graph(6)), edge_list(nx.complete_graph(6))]


def proved_alike(model, path, graphs=REGULAR, decompose=False):
    program = load_program(saved(model, path / "m.pt2", decompose))
    return np.array_equal(*results_on(program, 6, graphs))


def runs_alike(model):
    torch.manual_seed(1)
    for weight in model.double().parameters():
        weight.data.normal_()
    x = torch.full((6, 1), 0.7, dtype=torch.float64)
    with torch.no_grad():
        return torch.allclose(*(model(x, torch.tensor(e)) for e in REGULAR), 1e-10, 1e-10)


def degree(x, e):
    return agg(torch.ones_like(x), e)


def mean(h, e):
    return agg(h, e) / degree(h, e).clamp(min=1)


def kipf(h, x, e):
    a = dense(x, e) + 2 * torch.eye(x.size(0))
    scale = torch.diag(a.sum(1).rsqrt())
    return scale @ a @ scale @ h


def dense_attention(h, x, e):
    scores = F.leaky_relu(h[:, :1] + h[:, 1:2].T)
    return scores.masked_fill(dense(x, e) == 0, -torch.inf).softmax(1) @ h


def attention(h, x, e):
    score = (h[e[0]] * h[e[1]]).sum(1, keepdim=True).tanh().exp()
    sums = torch.zeros_like(x).index_add(0, e[1], score)
    return torch.zeros_like(h).index_add(0, e[1], score / sums[e[1]] * h[e[0]])


def split_gcn(h, x, e):
    scale = (degree(x, e) + 1) ** -0.5
    return (scale * agg(scale * h, e) + h.relu()) + h / (degree(x, e) + 1)


def pooled(h, x, e):
    batch = torch.zeros(x.size(0), dtype=torch.long)
    pools = (gnn.global_add_pool, gnn.global_mean_pool, gnn.global_max_pool)
    return mean(h, e) + sum(pool(h, batch, 1)[batch] for pool in pools)


def around(layer):
    return lambda: by_hand(lambda m, x, e: m.out(layer(m.b(layer(m.a(x), x, e).tanh()), x, e)))


def conv(make, act=None):
    return lambda: stack(make(1, 4), act or nn.ReLU(), make(4, 2))


NEVER_COUNT = {
    "GCN": lambda: gnn.GCN(1, 4, 3, 1, norm="batch_norm", jk="max"),
    "GAT": lambda: gnn.GAT(1, 4, 2, 1, heads=2, act="elu"),
    "GraphSAGE": lambda: gnn.GraphSAGE(1, 4, 2, 1, norm="layer_norm", jk="cat"),
    "GATv2": conv(gnn.GATv2Conv, nn.GELU()),
    "transformer": conv(lambda a, b: gnn.TransformerConv(a, b, beta=True), nn.LayerNorm(4)),
    "max": conv(lambda a, b: gnn.SAGEConv(a, b, "max", normalize=True), nn.PReLU(4)),
    "several": conv(lambda a, b: gnn.SAGEConv(a, b, ["mean", "min", "std", "softmax"])),
    "no loops": conv(lambda a, b: gnn.GCNConv(a, b, add_self_loops=False)),
    "Chebyshev": conv(lambda a, b: gnn.ChebConv(a, b, 3)),
    "TAG": conv(gnn.TAGConv),
    "ARMA": conv(gnn.ARMAConv),
    "EdgeConv": conv(lambda a, b: gnn.EdgeConv(zoo.mlp(2 * a, 3, b))),
    "APPNP": lambda: stack(gnn.SGConv(1, 4, 2), second=gnn.APPNP(2, 0.1)),
    "gated": lambda: gnn.GatedGraphConv(2, 2, "mean"),
    "linear map before the division": lambda: by_hand(
        lambda m, x, e: F.linear(agg(m.a(x), e), m.out.weight) / degree(x, e)
    ),
    "an assertion about sizes": conv(gnn.FeaStConv, nn.GroupNorm(2, 4)),
    "GCNII": lambda: Net(
        lambda m, x, e: m.conv(m.a(x), m.a(x), e),
        a=nn.Linear(1, 4),
        conv=gnn.GCN2Conv(4, 0.1, 0.5, 1),
    ),
    "PyG's dense GAT": lambda: Net(
        lambda m, x, e: m.conv(x, dense(x, e))[0], conv=gnn.DenseGATConv(1, 2)
    ),
    "einsum": around(lambda h, x, e: torch.einsum("ji,jk->ik", dense(x, e), h) / degree(x, e)),
    "dense GCN": around(kipf),
    "dense attention": around(dense_attention),
    "attention": around(attention),
    "GCN with its own term apart": around(split_gcn),
    "readouts": around(pooled),
}
COUNT = {
    "sum": conv(gnn.GraphConv),
    "one sum": lambda: Net(lambda m, x, e: agg(x, e)),
    "a sum beside": conv(lambda a, b: gnn.SAGEConv(a, b, ["mean", "sum"]), nn.Tanh()),
    "multiplied back": around(lambda h, x, e: mean(h, e) * degree(x, e)),
    "a degree scaler": around(lambda h, x, e: mean(h, e) * (degree(x, e) + 1).log()),
    "a degree test": around(lambda h, x, e: torch.where(degree(x, e) > 3, h, -h)),
    "half of GCN": around(lambda h, x, e: agg(h, e) * degree(x, e).rsqrt()),
    "a wrong divisor": around(lambda h, x, e: agg(h, e) / (degree(x, e) + 1)),
    "a visible guard": around(lambda h, x, e: agg(h, e) / (degree(x, e) + 1e-3)),
    "loops in a mean": around(lambda h, x, e: (agg(h, e) + h.relu()) / (degree(x, e) + 1)),
    "a bias before the division": lambda: by_hand(lambda m, x, e: m.a(agg(x, e)) / degree(x, e)),
    "an activation before it": around(lambda h, x, e: agg(h, e).tanh() / degree(x, e)),
    "gates": conv(gnn.ResGatedGraphConv, nn.Tanh()),
    "the sum of the edges": around(lambda h, x, e: h + h[e[0]].sum(0) / 64),
    "the largest weight": around(
        lambda h, x, e: utils.scatter(
            utils.softmax(h[e[0]], e[1], None, x.size(0)), e[1], 0, x.size(0), "max"
        )
    ),
    "a write through a view": around(lambda h, x, e: (h[:, :1].add_(degree(x, e)), h)[1]),
}


@pytest.mark.parametrize("name", NEVER_COUNT | COUNT)
def test_the_results_are_proved_equal_exactly_if_random_weights_give_equal_ones(name, tmp_path):
    model = zoo.build((NEVER_COUNT | COUNT)[name])
    assert proved_alike(model, tmp_path) == runs_alike(model) == (name in NEVER_COUNT)


@pytest.mark.parametrize("name", ["GCN", "GAT", "readouts"])
def test_a_decomposed_export_is_read_too(name, tmp_path):
    assert proved_alike(zoo.build(NEVER_COUNT[name]), tmp_path, decompose=True)


@pytest.mark.parametrize(
    "layer", [lambda h, x, e: h + 0.0 * agg(h, e), lambda h, x, e: agg(h, e) - 1.0 * agg(h, e)]
)
def test_a_factor_in_the_code_hides_no_sum(layer, tmp_path):
    assert not proved_alike(zoo.build(around(layer)), tmp_path)


@pytest.mark.parametrize(
    ("layer", "reason"),
    [
        (lambda h, x, e: h * e.size(1), "edge count"),
        (lambda h, x, e: h / x.size(0), "node count"),
        (lambda h, x, e: h.sort(0)[0], "sort has no translation"),
        (lambda h, x, e: F.dropout(h), "training mode"),
        (lambda h, x, e: h + torch.rand_like(h), "random"),
    ],
)
def test_a_size_or_an_unknown_operator_proves_nothing(layer, reason, tmp_path):
    with pytest.raises(Unsupported, match=reason):
        proved_alike(zoo.build(around(layer)), tmp_path)


def test_no_message_passing_tells_two_triangles_from_a_hexagon(tmp_path):
    graphs = [REGULAR[0], edge_list(nx.disjoint_union(*[nx.cycle_graph(3)] * 2))]
    assert proved_alike(zoo.build(COUNT["a sum beside"]), tmp_path, graphs)
    triangles = around(
        lambda h, x, e: h * (dense(x, e) @ dense(x, e) * dense(x, e)).sum(1)[:, None]
    )
    assert not proved_alike(zoo.build(triangles), tmp_path, graphs)


def test_equal_terms_have_equal_values():
    rng, terms = random.Random(0), Terms()
    pool = [(terms.number(k), float(k)) for k in (1, 2, 3, 6, 0.5)]
    pool += [(terms.atom(name), rng.uniform(1, 2)) for name in "ab"]
    values, repeats = dict(pool), 0
    for _ in range(4000):
        (a, x), (b, y) = rng.choices(pool[:40], k=2)
        k = rng.choice([-1, -0.5, 0.5, 2])
        term, value = rng.choice(
            [
                (terms.sum([a, b]), x + y),
                (terms.product(a, b), x * y),
                (terms.power(a, terms.number(k)), x**k),
                (terms.mean([a, a, b]), (2 * x + y) / 3),
                (terms.extreme([a, b], -1), min(x, y)),
            ]
        )
        repeats += term in values
        assert values.setdefault(term, value) == pytest.approx(value)
        pool.append((term, value))
    assert repeats > 500
