"""Models as published code writes them, at their real sizes, and with no option."""

import pytest

import certify

torch = pytest.importorskip("torch")
gnn = pytest.importorskip("torch_geometric.nn")
nn, F = torch.nn, torch.nn.functional
pytestmark = [pytest.mark.torch, pytest.mark.slow]

NONE, NO_MARGIN = "no weights can compute it", "no weights can compute it with a margin"
OPEN, OUTSIDE = "not ruled out", "outside the theory"
OWN = "x holds the nodes' own features, and none computed from the graph"
CORA = 1433


class TwoLayers(nn.Module):
    """As in PyG's examples for Cora."""

    def __init__(self, first, second, act=F.relu):
        super().__init__()
        self.conv1, self.conv2, self.act = first, second, act

    def forward(self, data):
        x, edge_index = data.x, data.edge_index
        x = self.act(self.conv1(x, edge_index))
        x = F.dropout(x, training=self.training)
        return F.log_softmax(self.conv2(x, edge_index), dim=1)


class Arxiv(nn.Module):
    """As in OGB's examples, whose `adj_t` may be a list of edges too."""

    def __init__(self, layer, **options):
        super().__init__()
        self.convs = nn.ModuleList([layer(128, 64, **options), layer(64, 40, **options)])
        self.bn = nn.BatchNorm1d(64)

    def forward(self, x, adj_t):
        x = F.dropout(F.relu(self.bn(self.convs[0](x, adj_t))), 0.5, self.training)
        return self.convs[1](x, adj_t).log_softmax(dim=-1)


class Propagating(nn.Module):
    def __init__(self):
        super().__init__()
        self.lin1, self.lin2 = nn.Linear(CORA, 64), nn.Linear(64, 7)
        self.prop = gnn.APPNP(10, 0.1, cached=True)

    def forward(self, x, edge_index):
        return self.prop(self.lin2(self.lin1(x).relu()), edge_index).log_softmax(1)


class Molecules(nn.Module):
    """Graph classification, from a one-hot code or from integers."""

    def __init__(self, encoder, layer, act, pool):
        super().__init__()
        self.encoder, self.act, self.pool = encoder, act, pool
        self.convs, self.head = nn.ModuleList([layer(32, 32), layer(32, 32)]), nn.Linear(32, 6)

    def forward(self, x, edge_index, batch):
        x = self.encoder(x)
        for conv in self.convs:
            x = self.act(conv(x, edge_index))
        return self.head(self.pool(x, batch))


class Atoms(nn.Module):
    def __init__(self):
        super().__init__()
        self.tables = nn.ModuleList(nn.Embedding(n, 32) for n in (119, 5, 12, 12, 10, 6, 6, 2, 2))

    def forward(self, x):
        return sum(table(x[:, i]) for i, table in enumerate(self.tables))


class Matrices(nn.Module):
    """Each layer multiplies by the matrix that it is given."""

    def __init__(self, product, act=F.relu):
        super().__init__()
        self.first, self.second = nn.Linear(CORA, 16), nn.Linear(16, 7)
        self.product, self.act = product, act

    def forward(self, x, adj):
        x = self.act(self.product(adj, self.first(x)))
        return F.log_softmax(self.product(adj, self.second(x)), dim=1)


def by_indices(adj, h):
    rows, columns = adj.coalesce().indices()
    return torch.zeros_like(h).index_add(0, rows, adj.coalesce().values()[:, None] * h[columns])


class DenseAttention(nn.Module):
    def __init__(self):
        super().__init__()
        self.W, self.a = nn.Parameter(torch.randn(CORA, 8)), nn.Parameter(torch.randn(16, 1))

    def forward(self, h, adj):
        Wh = torch.mm(h, self.W)
        e = F.leaky_relu(Wh @ self.a[:8] + (Wh @ self.a[8:]).T, 0.2)
        return F.elu(F.softmax(e.masked_fill(adj <= 0, -torch.inf), dim=1) @ Wh)


class DenseLayers(nn.Module):
    def __init__(self, layer):
        super().__init__()
        self.first, self.second = layer(7, 16), layer(16, 2)

    def forward(self, x, adj):
        return self.second(self.first(x, adj).relu(), adj)


class Predicting(TwoLayers):
    def forward(self, data):
        return super().forward(data).argmax(1)


def gin(width, out):
    return gnn.GINConv(nn.Sequential(nn.Linear(width, out), nn.ReLU(), nn.Linear(out, out)))


def two(layer, act=F.relu, width=CORA, kind=TwoLayers, **options):
    return kind(layer(width, 16, **options), layer(16, 7, **options), act)


def trained_on_one_graph(model):
    model(torch.randn(5, 128), torch.tensor([[0, 1, 3, 4], [1, 0, 4, 3]]))
    return model


def molecules(encoder, layer=gnn.GraphConv, act=F.relu, pool=gnn.global_mean_pool):
    return Molecules(encoder, layer, act, pool)


MODELS = {
    "GCN": (lambda: gnn.GCN(CORA, 16, 2, 7), NONE, "never counts"),
    "GAT": (lambda: gnn.GAT(CORA, 64, 2, 7, heads=8), NONE, "never counts"),
    "GraphSAGE": (lambda: gnn.GraphSAGE(CORA, 16, 2, 7), NONE, "never counts"),
    "GIN": (lambda: gnn.GIN(CORA, 16, 2, 7), OPEN, "like ReLU"),
    "GIN with hardtanh": (lambda: gnn.GIN(CORA, 16, 2, 7, act="hardtanh"), NONE, "local"),
    "GIN with tanh": (lambda: gnn.GIN(CORA, 16, 2, 40, act="tanh"), NO_MARGIN, "saturating"),
    "GIN of one layer": (lambda: gnn.GIN(CORA, 16, 1, 7), NONE, "local"),
    "cached GCN": (lambda: two(gnn.GCNConv, cached=True), NONE, "never counts"),
    "GATv2": (lambda: two(gnn.GATv2Conv, F.elu), NONE, "never counts"),
    "SAGE with max": (lambda: two(gnn.SAGEConv, aggr="max"), NONE, "never counts"),
    "SAGE with sums": (lambda: two(gnn.SAGEConv, aggr="sum"), OPEN, "like ReLU"),
    "cached SGC": (lambda: gnn.SGConv(CORA, 7, K=2, cached=True), NONE, "never counts"),
    "APPNP": (Propagating, NONE, "never counts"),
    "at CoraFull's size": (lambda: two(gnn.GraphConv, F.relu6, 8710), NONE, "local"),
    "with argmax": (lambda: two(gnn.GraphConv, F.relu6, kind=Predicting), NONE, "local"),
    "arxiv's GCN, used": (
        lambda: trained_on_one_graph(Arxiv(gnn.GCNConv, cached=True)),
        NONE,
        "never counts",
    ),
    "arxiv's SAGE": (lambda: Arxiv(gnn.SAGEConv), NONE, "never counts"),
    "MUTAG's GIN": (lambda: molecules(nn.Linear(7, 32), gin), OPEN, "like ReLU"),
    "MUTAG with tanh": (lambda: molecules(nn.Linear(7, 32), act=F.tanh), NO_MARGIN, "saturating"),
    "ZINC's GCN": (lambda: molecules(nn.Embedding(28, 32), gnn.GCNConv), NONE, "never counts"),
    "atoms with GIN": (lambda: molecules(Atoms(), gin), OPEN, "like ReLU"),
    "atoms with GCN": (lambda: molecules(Atoms(), gnn.GCNConv), NONE, "never counts"),
    "atoms with hardtanh": (lambda: molecules(Atoms(), act=F.hardtanh), NONE, "local"),
    "sum beside mean": (lambda: TwoLayers(gnn.SAGEConv(7, 16), gin(16, 7)), OUTSIDE, "other"),
    "dense attention": (DenseAttention, NONE, "never counts"),
    "dense GCN": (lambda: DenseLayers(gnn.DenseGCNConv), NONE, "never counts"),
    "dense SAGE": (lambda: DenseLayers(gnn.DenseSAGEConv), NONE, "never counts"),
    "dense, with hardtanh": (lambda: Matrices(torch.matmul, F.hardtanh), NONE, "local"),
}


@pytest.mark.parametrize("name", MODELS)
def test_each_gets_its_verdict_with_no_option(name):
    build, verdict, kind = MODELS[name]
    (result,) = certify.screen(build())
    assert (result.verdict, result.kind) == (verdict, kind), str(result)
    if verdict in (NONE, NO_MARGIN):
        assert result.assumes.startswith(OWN) and OWN in str(result).split("\n")[0]
    assert bool(result.architecture_certificate) == (kind in ("local", "saturating"))
    if result.architecture_certificate:
        assert certify.check(result.certificate).claim.margin == (verdict == NO_MARGIN)
        assert "reading of the torch module" in str(result)


@pytest.mark.parametrize("product", [torch.matmul, torch.spmm, torch.sparse.mm, by_indices])
def test_a_matrix_that_may_be_normalised_is_asked_about(product):
    model = Matrices(product)
    (result,) = certify.screen(model)
    assert result.verdict == "unreadable" and "may be normalised outside" in result.reason
    with pytest.raises(certify.InputError, match="adjacency="):
        certify.architecture(model)
    for adjacency in ("gcn", "mean"):
        (result,) = certify.screen(model, adjacency=adjacency)
        assert result.verdict == NONE and "adj is A + I" in result.assumes
    if product is not by_indices:
        for adjacency in ("plain", "loops"):
            assert certify.architecture(model, adjacency=adjacency).kind == "like ReLU"


def test_a_layer_that_leaves_normalising_to_its_caller_is_asked_about():
    model = Arxiv(gnn.GCNConv, normalize=False)
    assert "may be normalised outside" in certify.screen(model)[0].reason
    assert certify.screen(model, adjacency="plain")[0].verdict == OPEN


def test_a_matrix_is_translated_once_it_is_named():
    class Counting(nn.Module):
        def forward(self, x, adj):
            return adj @ x - 2

    with pytest.raises(certify.InputError, match="may be normalised outside"):
        certify.from_torch(Counting().eval())
    for adjacency, text in (("plain", "agg(P) - 2"), ("loops", "agg(P) + P - 2")):
        found = certify.from_torch(Counting().eval(), ["P"], adjacency=adjacency)
        place = "3/10,3/10,11/20", 10
        assert certify.eval(found, *place) == certify.eval(text, *place)


def test_the_users_cache_stays():
    model = trained_on_one_graph(Arxiv(gnn.GCNConv, cached=True))
    certify.screen(model)
    assert model.convs[0].cached and model.convs[0]._cached_edge_index is not None


@pytest.mark.parametrize("target", ["agg(P) >= 5", "agg(1) == 17", "agg(P1) - agg(P2) > 3"])
def test_any_query_is_a_target_for_networks_that_never_count(target):
    sage, gin = gnn.GraphSAGE(CORA, 16, 2, 7), gnn.GIN(7, 16, 2, 7, act="hardtanh")
    blind, counting = certify.screen(sage, gin, target=target)
    assert blind.verdict == NONE and len(blind.pair) == 2
    assert counting.verdict == OPEN and counting.certificate is None


def test_a_mean_is_not_ruled_out_for_what_it_can_compute():
    (result,) = certify.screen(gnn.GraphSAGE(7, 16, 2, 7), target="agg(P) > agg(1 - P)")
    assert result.verdict not in (NONE, NO_MARGIN)


@pytest.mark.parametrize(
    ("readout", "verdict"),
    [
        (lambda h, n: h.sum(0) / n, NO_MARGIN),
        (lambda h, n: (h.sum(0) + 1) / n, OUTSIDE),
        (lambda h, n: h.sum(0) / torch.ones_like(h).sum(0).clamp(min=9), OUTSIDE),
        (lambda h, n: h.relu().mean(0), OPEN),
    ],
)
def test_only_a_mean_over_all_nodes_is_read_as_one(readout, verdict):
    class Pooled(TwoLayers):
        def forward(self, x, edge_index):
            h = self.conv2(self.conv1(x, edge_index).tanh(), edge_index)
            return readout(h, x.size(0))

    assert certify.architecture(two(gnn.GraphConv, width=7, kind=Pooled)).verdict == verdict


def test_a_file_gets_its_verdict_at_its_real_size(cli, tmp_path):
    model, file = gnn.GIN(CORA, 16, 2, 7, act="hardtanh").eval(), tmp_path / "gin.pt2"
    sizes = {0: torch.export.Dim("nodes")}, {1: torch.export.Dim("edges")}
    example = torch.ones(7, CORA), torch.randint(7, (2, 12))
    with torch.no_grad():
        torch.export.save(torch.export.export(model, example, dynamic_shapes=sizes), file)
    (record,) = cli("screen", file, "-o", tmp_path / "out", "--json").records
    assert (record["verdict"], record["assumes"]) == (NONE, OWN)
    assert certify.check(record["certificate"], kind="architecture")
