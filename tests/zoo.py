"""Models as people write them: those that have a translation, and those that must be refused."""

import random
from itertools import combinations

import pytest

from certify.language.to_json import statement
from tests import plain

torch = pytest.importorskip("torch", reason="needs the torch extra")
pyg = pytest.importorskip("torch_geometric", reason="needs the torch extra")

nn, F, gnn, utils = torch.nn, torch.nn.functional, pyg.nn, pyg.utils
ONE_HOT = ["1 - P", "P"]
SIZES = ({0: torch.export.Dim("nodes")}, {1: torch.export.Dim("edges")})


class Net(nn.Module):
    """`code(self, x, edge_index)` is its forward, and `width` that of x."""

    def __init__(self, code, width=1, **layers):
        super().__init__()
        self.code, self.width = code, width
        for name, layer in layers.items():
            setattr(self, name, layer)

    def forward(self, x, edge_index):
        return self.code(self, x, edge_index)


def two_layers(m, x, e):
    return m.second(m.act(m.first(x, e)), e)


def stack(first, act=None, second=None, width=1):
    second = second or gnn.GraphConv(4, 1)
    return Net(two_layers, width, first=first, act=act or nn.Hardtanh(), second=second)


def around(act):
    """Two layers with a function between them."""
    return Net(
        lambda m, x, e: m.second(act(m.first(x, e)), e),
        first=gnn.GraphConv(1, 4),
        second=gnn.GraphConv(4, 1),
    )


def ending(last, outputs=1):
    return Net(
        lambda m, x, e: last(m.body(x, e)),
        body=stack(gnn.GraphConv(1, 4), second=gnn.GraphConv(4, outputs)),
    )


def by_hand(code, width=1):
    return Net(code, width, a=nn.Linear(width, 4), b=nn.Linear(4, 4), out=nn.Linear(4, 1))


def mlp(*widths, act=nn.ReLU):
    return nn.Sequential(nn.Linear(*widths[:2]), act(), nn.Linear(*widths[1:]))


def index_add(m, x, e):
    source, target = e
    h = m.a(x)  # Its bias is summed once for each neighbour.
    h = F.relu6(torch.zeros_like(h).index_add(0, target, h[source], alpha=2))
    return m.out(h.index_add(0, source, m.b(h)[target])).squeeze(-1)


def scatter_add(m, x, e):
    messages = torch.sign(m.a(x[e[0]]))
    index = e[1].unsqueeze(1).expand(-1, 4)
    h = messages.new_zeros(x.size(0), 4).scatter_add_(0, index, messages)
    degree = utils.degree(e[1], x.size(0))
    h = F.hardsigmoid(m.b(h) - degree[:, None] / 3)
    return m.out(utils.scatter(h.gather(0, e[0, :, None].expand(-1, 4)), e[1], 0, x.size(0)))


def dense_adjacency(m, x, e):
    a = torch.zeros(x.size(0), x.size(0))
    a[e[0], e[1]] = 1
    h = ((a + 2 * torch.eye(x.size(0))) @ m.a(x)).clamp(min=0).clamp(max=1)
    return m.out(a.T @ h) - a.sum(1, keepdim=True)


def aliased(m, x, e):
    h = m.a(x)
    same = h
    h += x
    sums = torch.zeros_like(h)
    sums.index_put_((e[1],), same[e[0]], accumulate=True)
    return m.out(F.hardtanh(sums, inplace=True) + same)


def through_a_view(m, x, e):
    h = torch.zeros(x.size(0), 4).index_add_(0, e[1], m.a(x)[e[0]])
    h[:, 0] *= -2
    h[:, 2:] = h[:, :2].abs()
    return m.out(h)


def residual(m, x, e):
    h = m.encode(x)
    for conv in m.convs:
        h = h + F.dropout(F.hardtanh(conv(h, e), -0.5, 2), 0.5, m.training)
    return m.head(h)


def jumping(m, x, e):
    first = m.first(x, e).relu()
    return m.head(m.jump([first, F.leaky_relu(m.second(first, e), 0.1)]))


def jumps(mode):
    convs = {"first": gnn.GraphConv(1, 4), "second": gnn.GraphConv(4, 4)}
    head = nn.Linear(8 if mode == "cat" else 4, 1)
    return Net(jumping, jump=gnn.JumpingKnowledge(mode), head=head, **convs)


def with_loops(add):
    body = stack(gnn.GCNConv(1, 4, normalize=False), second=gnn.GCNConv(4, 1, normalize=False))
    return Net(lambda m, x, e: m.body(x, add(e, num_nodes=x.size(0))[0]), body=body)


def readout(m, x, e):
    h = F.hardtanh(m.a(x) + x.sum(0) / 8)
    batch = torch.zeros(x.size(0), dtype=torch.long)
    pooled = gnn.global_add_pool(h, batch, size=1)[batch] - gnn.global_add_pool(m.b(h), None)
    return m.out(torch.cat([h[:, :2], pooled[:, 2:]], dim=-1))


def heads(m, x, e):
    h = m.a(x).view(-1, 2, 2)
    both = torch.cat([e, e.flip(0)], dim=1)
    h = torch.zeros_like(h).index_add(0, both[1], h[both[0]])
    left, right = (h @ m.b.weight[:2, :2].T).flatten(1).chunk(2, dim=1)
    return torch.stack([torch.maximum(left, right), F.softshrink(left)], 1).mean((1, 2))


def curved(h):
    bump = h * ((h > -1) & (h <= 0.75))
    return torch.where(h > 0, h, 0.25 * h) - F.hardswish(h) + bump + F.threshold(h, 0.5, -1) ** 2


def embedded(m, x, e):
    h = m.table(x) + m.a(F.one_hot(x, 2).float())
    return m.conv(h, e)


def normalised():
    inner = nn.Sequential(nn.Linear(1, 4), nn.BatchNorm1d(4), nn.Dropout(), nn.Hardtanh())
    model = stack(gnn.GINConv(inner, eps=0.1), gnn.BatchNorm(4))
    for _ in range(3):
        model(torch.rand(9, 1), torch.randint(9, (2, 20)))
    return model


def agg(h, e):
    return torch.zeros_like(h).index_add(0, e[1], h[e[0]])


def estar(m, x, e):
    one = torch.ones_like(x)
    return agg(torch.relu(2 * agg(x, e) - agg(one, e) + 1), e) - agg(one, e) + 4


def masked(h):
    h[h < 0] = 0.25
    return h


def virtual_node(m, x, e):
    h = m.a(x) + m.node(torch.zeros(1, dtype=torch.long))
    return m.out(agg(h, e) + m.pool(h, dim_size=1))


def counted(m, x, e):
    degree = agg(torch.ones_like(x, dtype=torch.long), e)
    return agg((2 * agg(x.long(), e) - degree).clamp(-3, 3), e) + (degree > 2).int() * 5


class Custom(gnn.MessagePassing):
    def __init__(self):
        super().__init__(aggr="add")
        self.mlp = mlp(1, 3, 4)

    def forward(self, x, edge_index):
        return self.propagate(edge_index, x=x) - x

    def message(self, x_j):
        return self.mlp(x_j).relu()


def no_grad(m, x, e):
    with torch.no_grad():
        return m.body(x, e)


SUPPORTED = {
    "GraphConv": lambda: stack(gnn.GraphConv(1, 4)),
    "one-hot": lambda: stack(gnn.GraphConv(2, 4), nn.ReLU(inplace=True), width=2),
    "GINConv": lambda: stack(
        gnn.GINConv(mlp(1, 3, 4), 0.5, True), second=gnn.GINConv(mlp(4, 3, 1))
    ),
    "PyG's GIN": lambda: gnn.GIN(1, 4, 3, 1, jk="cat", norm="batch_norm", dropout=0.5),
    "SAGEConv": lambda: stack(gnn.SAGEConv(1, 4, "sum", project=True), nn.PReLU(4)),
    "GCNConv": lambda: stack(gnn.GCNConv(1, 4, normalize=False), nn.Hardshrink()),
    "MessagePassing": lambda: stack(Custom()),
    "reverse flow": lambda: stack(gnn.GraphConv(1, 4, flow="target_to_source"), nn.Identity()),
    "self loops": lambda: with_loops(utils.add_self_loops),
    "remaining self loops": lambda: with_loops(utils.add_remaining_self_loops),
    "index_add": lambda: by_hand(index_add),
    "scatter_add": lambda: by_hand(scatter_add, 2),
    "dense adjacency": lambda: by_hand(dense_adjacency),
    "aliased +=": lambda: by_hand(aliased),
    "in place through a view": lambda: by_hand(through_a_view),
    "sum over all nodes": lambda: by_hand(readout),
    "heads": lambda: by_hand(heads),
    "residual": lambda: Net(
        residual,
        encode=nn.Linear(1, 4),
        convs=nn.ModuleList(gnn.GraphConv(4, 4) for _ in range(3)),
        head=mlp(4, 3, 1),
    ),
    "jumping knowledge": lambda: jumps("cat"),
    "jumping knowledge by max": lambda: jumps("max"),
    "hand-made activations": lambda: around(curved),
    "embedding": lambda: Net(
        embedded, 0, table=nn.Embedding(2, 4), a=nn.Linear(2, 4), conv=gnn.GraphConv(4, 1)
    ),
    "BatchNorm": normalised,
    "double": lambda: around(lambda h: F.leaky_relu(h, 0.1)).double(),
    "gradient mode": lambda: Net(no_grad, body=stack(gnn.GraphConv(1, 4))),
    "E⋆": lambda: Net(estar),
    "two logits": lambda: ending(lambda z: z, 2),
    "sigmoid": lambda: ending(torch.sigmoid),
    "thresholded sigmoid": lambda: ending(lambda z: z.sigmoid() > 0.5),
    "softmax": lambda: ending(lambda z: z.softmax(-1), 2),
    "softmax column": lambda: ending(lambda z: z.softmax(-1)[:, 0], 2),
    "log_softmax": lambda: ending(lambda z: F.log_softmax(z, dim=1), 2),
    "argmax": lambda: ending(lambda z: z.argmax(1), 2),
    "argmin": lambda: ending(lambda z: z.argmin(1), 2),
    "position of max": lambda: ending(lambda z: z.max(1)[1], 2),
    "position of min": lambda: ending(lambda z: z.clamp(min=0).min(1)[1], 2),
    "thresholded softmax": lambda: ending(lambda z: z.softmax(1)[:, 1] > 0.5, 2),
    "masked assignment": lambda: around(masked),
    "low rank": lambda: by_hand(lambda m, x, e: agg(m.a(x), e) @ (m.b.weight @ m.out.weight.T)),
    "virtual node": lambda: Net(
        virtual_node,
        a=nn.Linear(1, 4),
        node=nn.Embedding(1, 4),
        pool=gnn.SumAggregation(),
        out=nn.Linear(4, 1),
    ),
    "stored index": lambda: Net(
        lambda m, x, e: m.a(agg(x, e)).relu()[:, m.g], a=nn.Linear(1, 4), g=torch.tensor([3, 1])
    ),
    "SumAggregation": lambda: Net(lambda m, x, e: x + m.pool(x), pool=gnn.SumAggregation()),
    "counts in int64": lambda: Net(counted),
}
PROBABILITIES = ("sigmoid", "softmax column")


def cached():
    model = stack(gnn.GCNConv(1, 4, cached=True))
    model(torch.ones(7, 1), torch.randint(7, (2, 12)))
    return model


def narrow_index(m, x, e):
    return m.out(torch.zeros(x.size(0), 4).scatter_add(0, e[1, :, None], m.a(x)[e[0]]))


def overwritten(m, x, e):
    h = torch.zeros_like(x)
    h[e[1]] += x[e[0]]
    return h


def stateful(m, x, e):
    m.calls += 1
    return m.out(m.a(x)) * m.calls


def counting():
    model = by_hand(stateful)
    model.register_buffer("calls", torch.zeros(()))
    return model


def inside(code):
    """The code in a layer of its own, which a refusal has to name."""
    return Net(lambda m, x, e: m.inner(x, e), inner=Net(code))


def summing(message):
    return inside(lambda m, x, e: torch.zeros_like(x).index_add(0, e[1], message(x, e)))


def filled_diagonal(m, x, e):
    a = x.new_zeros(x.size(0), x.size(0))
    a[e[0], e[1]] = 1
    return a.fill_diagonal_(1) @ x


def whole(code):
    return inside(lambda m, x, e: code(x, e).float())


REFUSED = {
    "mean": (lambda: stack(gnn.SAGEConv(1, 4)), "first (SAGEConv)", "mean aggregation"),
    "max": (lambda: stack(gnn.GraphConv(1, 4, "max")), "first (GraphConv)", "max or min"),
    "attention": (lambda: stack(gnn.GATConv(1, 4)), "first (GATConv)", "attention"),
    "transformer": (lambda: stack(gnn.TransformerConv(1, 4)), "first (Transf", "attention"),
    "GCN normalisation": (lambda: stack(gnn.GCNConv(1, 4)), "first (GCNConv)", "normalisation"),
    "cached graph": (cached, "first (GCNConv)", "cached"),
    "LayerNorm": (lambda: stack(gnn.GraphConv(1, 4), nn.LayerNorm(4)), "act (Layer", "LayerNorm"),
    "PyG's LayerNorm": (lambda: stack(gnn.GraphConv(1, 4), gnn.LayerNorm(4)), "act (", "LayerNorm"),
    "LEConv": (lambda: stack(gnn.LEConv(1, 4)), "first (LEConv)", "target"),
    "own value summed": (lambda: summing(lambda x, e: x[e[1]]), "inner", "target"),
    "exp": (lambda: around(torch.exp), "exp in Net", "no activation"),
    "product": (lambda: around(lambda h: h * h.flip(1)), "Net.forward", "multiplies two features"),
    "F.dropout": (lambda: around(F.dropout), "Net.forward", "training mode"),
    "batch statistics": (
        lambda: stack(gnn.GraphConv(1, 4), nn.BatchNorm1d(4, track_running_stats=False)),
        "act (BatchNorm1d)",
        "training mode",
    ),
    "mean of nodes": (lambda: inside(lambda m, x, e: x - x.mean(0)), "inner", "mean"),
    "max of nodes": (lambda: inside(lambda m, x, e: x - x.amax(0)), "inner", "max"),
    "softmax of nodes": (lambda: inside(lambda m, x, e: x.softmax(0)), "inner", "over nodes"),
    "divided by the count": (
        lambda: inside(lambda m, x, e: agg(x / x.size(0), e)),
        "inner",
        "node count",
    ),
    "len": (lambda: inside(lambda m, x, e: x * len(x)), "inner", "node count"),
    "branch on a large count": (
        lambda: inside(lambda m, x, e: x if x.size(0) < 10**6 else -x),
        "inner",
        "node count",
    ),
    "branch that export drops": (
        lambda: inside(lambda m, x, e: x if x.size(0) > 1 else -x),
        "Net.forward",
        "where its translation gives",
    ),
    "branch on data": (lambda: inside(lambda m, x, e: x if x.sum() > 2 else -x), "inner", "values"),
    "loops without a count": (
        lambda: inside(lambda m, x, e: x[utils.add_self_loops(e)[0][0]]),
        "inner",
        "num_nodes",
    ),
    "first node": (lambda: inside(lambda m, x, e: x - x[0]), "inner", "by their number"),
    "reversed nodes": (lambda: inside(lambda m, x, e: x.flip(0)), "inner", "in their order"),
    "node numbers": (lambda: summing(lambda x, e: e[0, :, None].float()), "inner", "node numbers"),
    "mixed rows": (lambda: around(lambda h: h.flatten().view(-1, 4)), "Net.forward", "mix"),
    "narrow index": (lambda: by_hand(narrow_index), "Net.forward", "narrower"),
    "overwritten messages": (lambda: inside(overwritten), "inner", "overwrites"),
    "rounding": (lambda: around(lambda h: h.long().float()), "Net.forward", "rounds"),
    "unknown operator": (lambda: around(lambda h: h.cumsum(0)), "Net.forward", "cumsum"),
    "state": (counting, "forward", "changes its own"),
    "result per edge": (lambda: inside(lambda m, x, e: x[e[0]]), "forward", "each node"),
    "three classes": (lambda: ending(lambda z: z, 3), "the output", "3 numbers"),
    "two results": (lambda: ending(lambda z: (z, -z)), "the model", "output=0"),
    "wide input": (lambda: stack(gnn.GraphConv(5, 4)), "the input", "5 features"),
    "half precision": (lambda: stack(gnn.GraphConv(1, 4)).bfloat16(), "forward", "model.float()"),
    "int32 sum": (lambda: whole(lambda x, e: agg(x.int(), e)), "inner", "wrap around"),
    "int32 total": (lambda: whole(lambda x, e: x.long().sum(0).int() + x), "inner", "wrap around"),
    "int64 sum of sums": (lambda: whole(lambda x, e: agg(agg(x.long(), e), e)), "inner", "wrap"),
    "int64 square": (lambda: whole(lambda x, e: agg(x.long(), e) ** 2), "inner", "wrap around"),
    "int32 product": (lambda: whole(lambda x, e: x.int() * 2**20 * 2**20), "inner", "wrap around"),
    "int32 constant": (
        lambda: whole(lambda x, e: x * (torch.full((1,), 2**20).int() * 2**20)),
        "inner",
        "wrap",
    ),
    "int32 comparison": (lambda: whole(lambda x, e: x.int() > 2**32), "inner", "wrap around"),
    "sum of truth values": (
        lambda: whole(lambda x, e: x.bool() + x.bool()),
        "inner",
        "truth values",
    ),
    "summed truth values": (lambda: whole(lambda x, e: agg(x.bool(), e)), "inner", "truth values"),
    "item": (
        lambda: by_hand(lambda m, x, e: m.out(m.a(x)) * m.out.bias.item()),
        "Net.forward",
        ".item()",
    ),
    "position among four": (
        lambda: ending(lambda z: z.max(1)[1], 4),
        "Net.forward",
        "first result of max",
    ),
    "zeros of len": (
        lambda: inside(lambda m, x, e: torch.zeros(len(x), 1) + x),
        "inner",
        "x.size(0) for len(x)",
    ),
    "fill_diagonal_": (lambda: inside(filled_diagonal), "inner", "torch.eye"),
    "to_dense_adj": (
        lambda: inside(lambda m, x, e: utils.to_dense_adj(e, max_num_nodes=x.size(0))[0] @ x),
        "inner",
        "even with max_num_nodes",
    ),
}
BEYOND = (
    "mean",
    "max",
    "attention",
    "GCN normalisation",
    "LEConv",
    "product",
    "F.dropout",
    "divided by the count",
)
"""Some refusals that put a model outside the theory."""
UNREAD = (
    "item",
    "position among four",
    "zeros of len",
    "int32 sum",
    "half precision",
    "branch that export drops",
)
"""Some that say nothing of the theory."""


def build(make, seed=0):
    torch.manual_seed(seed)
    return make().eval()


def features(model, feature):
    """x for this model: width 0 stands for a vector of integers."""
    p, width = torch.tensor(feature), getattr(model, "width", 1)
    dtype = next(model.parameters(), torch.zeros(1)).dtype
    return p if width == 0 else (F.one_hot(p, 2) if width == 2 else p[:, None]).to(dtype)


def inputs(model):
    """The columns of x, where the model runs on two."""
    if getattr(model, "width", 1) == 2:
        return ONE_HOT
    return ["P"] if not list(model.parameters()) else None


def export(model, sizes=SIZES):
    example = features(model, [0, 1, 1, 0, 1, 0, 0]), torch.randint(7, (2, 12))
    with torch.no_grad():
        return torch.export.export(model, example, dynamic_shapes=sizes)


def save(model, path):
    torch.export.save(export(model), path)
    return path


def assert_agrees(model, expression, probability=False, softmax=False):
    """Eager execution against plain fractions, on graphs that the product has not seen."""
    rng = random.Random(5)
    for nodes, density in ((2, 1), (4, 0), (6, 0.5), (11, 0.3), (23, 0.2)):
        feature = [rng.randrange(2) for _ in range(nodes)]
        edges = [pair for pair in combinations(range(nodes), 2) if rng.random() < density]
        both = edges + [edge[::-1] for edge in edges]
        rng.shuffle(both)
        edge_index = torch.tensor(both, dtype=torch.long).reshape(-1, 2).T
        with torch.no_grad():
            rows = model(features(model, feature), edge_index).double().reshape(nodes, -1)
        rows = rows.logit() if probability else rows.log() if softmax else rows
        found = rows[:, 1] - rows[:, 0] if rows.size(1) == 2 else rows[:, 0]
        exact = list(map(float, plain.on_graph(statement(expression), feature, edges)))
        assert found.tolist() == pytest.approx(exact, rel=1e-4, abs=1e-4)
