"""Whole networks in the styles of PyG's examples and of the logic literature, with their classes.

None is adapted to certify. The classes are model-labelled.
"""

from importlib import import_module

from certify.screening.verdicts import Kind
from tests.zoo import F, gnn, nn, torch, utils

parametrizations, prune = nn.utils.parametrizations, import_module("torch.nn.utils.prune")

WIDTH = 4


class NodeClassifier(nn.Module):
    """Two layers and dropout, with `forward(data)`."""

    def __init__(self, conv, act=F.relu):
        super().__init__()
        self.conv1, self.conv2, self.act = conv(2, WIDTH), conv(WIDTH, 2), act

    def forward(self, data):
        x, edge_index = data.x, data.edge_index
        x = F.dropout(self.act(self.conv1(x, edge_index)), training=self.training)
        return F.log_softmax(self.conv2(x, edge_index), dim=1)


class GraphClassifier(nn.Module):
    def __init__(self, conv, act, pool):
        super().__init__()
        self.convs = nn.ModuleList([conv(2, WIDTH), conv(WIDTH, WIDTH)])
        self.act, self.pool = act, pool
        self.head = nn.Sequential(nn.Linear(WIDTH, WIDTH), nn.ReLU(), nn.Linear(WIDTH, 2))

    def forward(self, x, edge_index, batch):
        for conv in self.convs:
            x = self.act(conv(x, edge_index))
        return self.head(self.pool(x, batch))


class MultiHead(nn.Module):
    def __init__(self, conv):
        super().__init__()
        self.conv1 = conv(2, 2, heads=2, dropout=0.6)
        self.conv2 = conv(4, 2, heads=1, concat=False, dropout=0.6)

    def forward(self, x, edge_index):
        x = F.elu(self.conv1(F.dropout(x, p=0.6, training=self.training), edge_index))
        return self.conv2(x, edge_index)


class Weighted(nn.Module):
    def __init__(self):
        super().__init__()
        self.conv1, self.conv2 = gnn.GCNConv(2, WIDTH), gnn.GCNConv(WIDTH, 2)

    def forward(self, x, edge_index, edge_weight=None):
        return self.conv2(self.conv1(x, edge_index, edge_weight).relu(), edge_index, edge_weight)


class PredictThenPropagate(nn.Module):
    def __init__(self):
        super().__init__()
        self.mlp, self.propagate = gnn.MLP([2, WIDTH, 2], norm=None), gnn.APPNP(K=3, alpha=0.1)

    def forward(self, data):
        return self.propagate(self.mlp(data.x), data.edge_index).log_softmax(-1)


class Combine(gnn.MessagePassing):
    """An aggregate-combine layer, with a readout if `readout` pools."""

    def __init__(self, aggr, readout):
        super().__init__(aggr=aggr)
        self.own, self.near = nn.Linear(WIDTH, WIDTH), nn.Linear(WIDTH, WIDTH)
        self.far, self.readout = nn.Linear(WIDTH, WIDTH), readout

    def forward(self, h, edge_index, batch):
        out = self.own(h) + self.near(self.propagate(edge_index, h=h))
        return out + self.far(self.readout(h, batch)[batch]) if self.readout else out

    def message(self, h_j):
        return h_j


class AggregateCombine(nn.Module):
    """Features are padded with zeros to the width of the layers."""

    def __init__(self, act, aggr="add", readout=None, norm=nn.Identity):
        super().__init__()
        self.padding = nn.ConstantPad1d((0, WIDTH - 2), value=0)
        self.layers = nn.ModuleList(Combine(aggr, readout) for _ in range(2))
        self.norms = nn.ModuleList(norm(WIDTH) for _ in range(2))
        self.act, self.classify = act, nn.Linear(WIDTH, 2)

    def forward(self, x, edge_index, batch):
        h = self.padding(x)
        for layer, norm in zip(self.layers, self.norms, strict=True):
            h = norm(self.act(layer(h=h, edge_index=edge_index, batch=batch)))
        return self.classify(h)


class GradedModal(nn.Module):
    """σ(xC + AxM + b) with a dense adjacency matrix, as in the proofs."""

    def __init__(self, act):
        super().__init__()
        self.encode, self.act = nn.Embedding(2, WIDTH), act
        self.c, self.m = (nn.Parameter(torch.randn(WIDTH, WIDTH)) for _ in range(2))
        self.b = nn.Parameter(torch.randn(WIDTH))

    def forward(self, colours, edges):
        a = torch.zeros(colours.size(0), colours.size(0), dtype=self.b.dtype)
        a[edges[0], edges[1]] = 1
        h = self.encode(colours)
        for _ in range(2):
            h = self.act(h @ self.c + a @ h @ self.m + self.b)
        return h[:, -1] - 0.5


class Isomorphism(nn.Module):
    def __init__(self, act):
        super().__init__()
        self.convs = nn.ModuleList(
            gnn.GINConv(gnn.MLP([width, WIDTH, WIDTH], act=act), train_eps=True)
            for width in (2, WIDTH)
        )
        self.head = gnn.MLP([WIDTH, WIDTH, 2], norm=None, dropout=0.5)

    def forward(self, x, edge_index, batch, batch_size):
        for conv in self.convs:
            x = conv(x, edge_index)
        return self.head(gnn.global_add_pool(x, batch, size=batch_size))


class Karate(nn.Module):
    """It returns its embedding beside its logits."""

    def __init__(self, conv, act):
        super().__init__()
        self.conv1, self.conv2, self.act = conv(2, WIDTH), conv(WIDTH, 3), act
        self.classifier = nn.Linear(3, 2)

    def forward(self, x, edge_index):
        h = self.act(self.conv2(self.act(self.conv1(x, edge_index)), edge_index))
        return self.classifier(h), h


class Remembering(nn.Module):
    def __init__(self):
        super().__init__()
        self.conv1, self.conv2 = gnn.GraphConv(2, WIDTH), gnn.GraphConv(WIDTH, 1)

    def forward(self, edge_index, x):
        self.hidden = F.relu6(self.conv1(x, edge_index))
        return {"logits": self.conv2(self.hidden, edge_index), "steps": 2}


class MeanByHand(nn.Module):
    """With `undo`, each mean is multiplied back by the degree."""

    def __init__(self, undo):
        super().__init__()
        self.layers, self.undo = nn.ModuleList([nn.Linear(4, 2), nn.Linear(4, 2)]), undo

    def forward(self, x, edge_index):
        row, col = edge_index
        degree = utils.degree(col, x.size(0), x.dtype).clamp(min=1).unsqueeze(1)
        for layer in self.layers:
            mean = torch.zeros_like(x).index_add_(0, col, x[row]) / degree
            x = F.leaky_relu(layer(torch.cat([x, mean * degree if self.undo else mean], 1)))
        return x


class Transformer(nn.Module):
    """A sum over neighbours, and then attention over all nodes."""

    def __init__(self):
        super().__init__()
        self.local, self.head = gnn.GraphConv(2, WIDTH), gnn.GraphConv(WIDTH, 2)
        self.attention = nn.MultiheadAttention(WIDTH, 2, batch_first=True)

    def forward(self, x, edge_index):
        h = self.local(x, edge_index).relu().unsqueeze(0)
        return self.head((h + self.attention(h, h, h, need_weights=False)[0])[0], edge_index)


def principal(inputs, outputs):
    scalers, degrees = ["identity", "amplification", "attenuation"], torch.tensor([0, 3, 5, 2])
    return gnn.PNAConv(inputs, outputs, ["mean", "min", "max", "std"], scalers, degrees)


def sage(aggr):
    return lambda inputs, outputs: gnn.SAGEConv(inputs, outputs, aggr)


def truncated(h):
    return h.clamp(0, 1)


def sequential():
    layers = [(gnn.GraphConv(2, WIDTH), "x, edge_index -> x"), nn.Hardtanh(inplace=True)]
    return gnn.Sequential(
        "x, edge_index", [*layers, (gnn.GraphConv(WIDTH, 1), "x, edge_index -> x")]
    )


def pruned():
    model = NodeClassifier(gnn.GraphConv, F.hardtanh)
    prune.l1_unstructured(model.conv2.lin_rel, "weight", 0.5)
    return model


def normed(norm):
    model = NodeClassifier(gnn.GraphConv, F.hardsigmoid)
    norm(model.conv2.lin_rel)
    return model


def after_a_step():
    model = Remembering()
    model(torch.tensor([[0, 1], [1, 0]]), torch.eye(2))["logits"].sum().backward()
    return model


SUM, ADD, MEAN = gnn.GraphConv, gnn.global_add_pool, gnn.global_mean_pool

BY_KIND = {
    Kind.LOCAL: {
        "AC-GNN": lambda: AggregateCombine(truncated),
        "ACR-GNN": lambda: AggregateCombine(truncated, readout=ADD),
        "AC-GNN with BatchNorm": lambda: AggregateCombine(F.hardtanh, norm=nn.BatchNorm1d),
        "graded modal": lambda: GradedModal(truncated),
        "GIN with ReLU6": lambda: Isomorphism("relu6"),
        "mean readout": lambda: GraphClassifier(SUM, F.hardtanh, MEAN),
        "Sequential": sequential,
        "pruned": pruned,
        "weight norm": lambda: normed(parametrizations.weight_norm),
        "spectral norm": lambda: normed(parametrizations.spectral_norm),
        "hidden state": after_a_step,
        "tuple": lambda: Karate(SUM, F.hardtanh),
        "compiled": lambda: torch.compile(NodeClassifier(SUM, F.relu6), backend="eager"),
        "DataParallel": lambda: nn.DataParallel(AggregateCombine(torch.sign)),
    },
    Kind.NEVER_COUNTS: {
        "GCN": lambda: NodeClassifier(gnn.GCNConv),
        "GCN with optional weights": Weighted,
        "GCN with an embedding": lambda: Karate(gnn.GCNConv, torch.tanh),
        "GCN with a sum readout": lambda: GraphClassifier(gnn.GCNConv, F.relu, ADD),
        "GAT": lambda: MultiHead(gnn.GATConv),
        "GATv2": lambda: MultiHead(gnn.GATv2Conv),
        "TransformerConv": lambda: MultiHead(gnn.TransformerConv),
        "GraphSAGE": lambda: gnn.GraphSAGE(2, WIDTH, 3, 2, norm="batch_norm", jk="cat"),
        "max pooling": lambda: GraphClassifier(sage("max"), F.gelu, gnn.global_max_pool),
        "SGC": lambda: gnn.SGConv(2, 2, K=2),
        "APPNP": PredictThenPropagate,
        "ACR-GNN with means": lambda: AggregateCombine(F.relu, "mean", MEAN),
        "mean by hand": lambda: MeanByHand(undo=False),
    },
    Kind.SATURATING: {
        "AC-GNN with sigmoid": lambda: AggregateCombine(torch.sigmoid),
        "ACR-GNN with tanh": lambda: AggregateCombine(torch.tanh, readout=ADD),
        "GIN with tanh": lambda: Isomorphism("tanh"),
        "tanh and a mean readout": lambda: GraphClassifier(SUM, torch.tanh, MEAN),
    },
    Kind.RELU: {
        "AC-GNN with ReLU": lambda: AggregateCombine(F.relu),
        "GIN": lambda: Isomorphism("relu"),
        "GELU": lambda: NodeClassifier(SUM, F.gelu),
        "softplus": lambda: GradedModal(F.softplus),
    },
    Kind.OTHER: {
        "PNA": lambda: NodeClassifier(principal),
        "sum beside mean": lambda: NodeClassifier(sage(["sum", "mean"])),
        "mean times degree": lambda: MeanByHand(undo=True),
        "LayerNorm": lambda: AggregateCombine(F.relu, norm=nn.LayerNorm),
        "graph transformer": Transformer,
        "a jump after tanh": lambda: NodeClassifier(SUM, lambda h: (h.tanh() - 1).sign()),
    },
}
DEFINITIONS = {name: (kind, make) for kind, some in BY_KIND.items() for name, make in some.items()}
