"""`decide` and `train` read a labelled data set in one way."""

from fractions import Fraction

import networkx as nx
import numpy as np
import pytest

import certify

P = [1, 0, 1, 1, 0, 0, 1, 0, 1, 1, 1, 1]
AT = np.arange(12)
HALF = Fraction(1, 2)


def ring(size, **columns):
    graph = nx.cycle_graph(size)
    for name, values in columns.items():
        nx.set_node_attributes(graph, dict(enumerate(values)), name)
    return graph


@pytest.fixture(params=["npz", pytest.param("pyg", marks=pytest.mark.torch)])
def arrays(request, tmp_path):
    """A graph from arrays as PyG names them. Its edges are a ring of twelve, unless given."""

    def make(name="g", **given):
        given.setdefault("edge_index", np.array(nx.cycle_graph(12).to_directed().edges).T)
        if request.param == "npz":
            np.savez(path := tmp_path / f"{name}.npz", **given)
            return path
        import torch
        from torch_geometric.data import Data

        return Data(**{k: v if k == "num_nodes" else torch.tensor(v) for k, v in given.items()})

    return make


def counts(trained):
    return {name: accuracy.total for name, accuracy in trained.accuracy.items()}


@pytest.mark.parametrize("placeholder", [0, -1, -100, 0.5, np.nan])
def test_a_node_outside_the_masks_needs_no_label(arrays, placeholder):
    y = np.where(AT < 9, P, placeholder)
    data = arrays(x=P, y=y, train_mask=AT < 5, val_mask=AT == 5, test_mask=(AT >= 6) & (AT < 9))
    assert counts(certify.train(data, "id")) == {"train": 5, "test": 3}
    decision = certify.decide(data=data, layers=0)
    assert decision.ceiling == 1
    assert "9 of the 12 nodes count, by train_mask, val_mask, test_mask" in decision.notes


def test_a_train_mask_alone_has_its_own_nodes_held_out(arrays):
    data = arrays(x=P, y=np.where(AT < 10, P, 0), train_mask=AT < 10)
    assert counts(certify.train(data, "id")) == {"train": 8, "test": 2}


@pytest.mark.parametrize("mask", ["mask", "train_mask", "stopping_mask", "trainMask", "Masks"])
def test_a_mask_is_no_feature(arrays, mask):
    data = arrays(x=np.ones(12), y=np.isin(AT, (0, 3)), **{mask: AT < 4})
    decision = certify.decide(data=data)
    assert (decision.ceiling, decision.notes[1]) == (HALF, "features of the nodes: x")
    for features in ([mask], {"P": mask}):
        with pytest.raises(certify.InputError, match="is a mask"):
            certify.decide(data=data, features=features)


def test_masks_of_graphs_and_masks_that_only_their_members_have():
    graphs = [nx.Graph([(0, 1)], y=y, train_mask=y is not None) for y in (0, 1, None)]
    assert certify.decide(data=graphs).ceiling == HALF
    assert certify.decide(data=ring(6, y=[0, 1], mask=[True, True])).ceiling == HALF


def test_columns_of_x_become_features_that_eval_finds(arrays):
    x = np.array([AT % 2, P, AT % 3 == 0]).T
    data = arrays(x=x, y=P)
    for features in (None, ["x"]):
        trained = certify.train(data, "id", features=features)
        assert "features of the nodes: P=x[0], P2=x[1], P3=x[2]" in trained.notes
    values = certify.eval(trained.network, graph=data)
    right = sum((values[node] > 0) == label for node, label in enumerate(P))
    assert right == sum(accuracy.right for accuracy in trained.accuracy.values())
    assert list(certify.eval("P + 2*P2 + 4*P3", graph=data).values()) == list(x @ (1, 2, 4))


def test_several_splits(arrays):
    training = np.array([AT < 6, AT < 8]).T
    data = arrays(x=P, y=P, train_mask=training, test_mask=~training)
    with pytest.raises(certify.InputError, match=r"shape \(12, 2\).*--split 0"):
        certify.train(data, "id")
    assert counts(certify.train(data, "id", split=1)) == {"train": 8, "test": 4}
    assert certify.decide(data=data).ceiling == certify.decide(data=data, split=0).ceiling == 1


@pytest.mark.parametrize(
    ("given", "options", "message"),
    [
        ({"y": np.where(AT < 9, P, -1)}, {}, "--unlabelled -1"),
        ({"y": np.where(AT < 9, P, np.nan)}, {}, "node 9 has no value of y.*--unlabelled none"),
        ({"y": AT / 7}, {}, "real numbers"),
        ({"y": P, "train_mask": [0, 1, 2]}, {}, "another length"),
        ({"y": P, "train_idx": [0, 1, 2]}, {}, "give a mask"),
        ({"y": P, "train_mask": AT}, {}, "must hold true or false"),
        ({"y": P, "mask": AT < 0}, {}, "no label counts"),
        ({"y": P}, {"split": 1}, "--split counts"),
        ({"y": P}, {"labels": "y=7"}, "no y is '7'"),
        ({"y": P}, {"labels": "=1"}, "name the labels"),
    ],
)
def test_both_refuse_alike(arrays, given, options, message):
    data = arrays(x=P, **given)
    with pytest.raises(certify.InputError, match=message):
        certify.decide(data=data, **options)
    with pytest.raises(certify.InputError, match=message):
        certify.train(data, "id", **options)


def test_a_placeholder_is_what_the_user_says():
    graph = ring(6, y=[0, 0, 0, -1, -1, -1])
    assert certify.decide(data=graph, unlabelled=-1).ceiling == 1
    assert certify.decide(data=graph, unlabelled="none").ceiling == HALF
    assert certify.decide(data=ring(4, y=[1, 1, -1, -1])).ceiling == HALF


def test_a_node_is_not_both_trained_and_tested_on(arrays):
    with pytest.raises(certify.InputError, match="node 5 is in train_mask and in test_mask"):
        certify.train(arrays(x=P, y=P, train_mask=AT < 6, test_mask=AT > 4), "id")


@pytest.mark.parametrize(
    "given", [{"pos": np.zeros((4, 2))}, {"node_type": np.zeros(4)}, {"num_nodes": 4}]
)
def test_isolated_nodes_are_kept(arrays, given):
    data = arrays(edge_index=[[0, 1], [1, 0]], **given)
    assert certify.eval("total(1)", graph=data) == dict.fromkeys(range(4), 4)


def test_graphs_that_differ_in_their_isolated_nodes(arrays):
    edge = [[0, 1], [1, 0]]
    graphs = [arrays(str(n), edge_index=edge, pos=np.zeros((n, 2)), y=[n]) for n in (3, 4)]
    decision = certify.decide(data=graphs)
    assert (decision.ceiling, decision.notes[1]) == (1, "features of the nodes: pos")
    with pytest.raises(certify.InputError, match="reach 2 nodes, but y has 4 rows"):
        certify.decide(data=arrays(edge_index=edge, y=[0, 0, 1, 1]))


@pytest.mark.torch
def test_a_list_of_words_in_pyg_is_a_feature():
    from torch_geometric.utils import from_networkx

    assert certify.decide(data=from_networkx(ring(4, atom="CNCN", y=[0, 1, 0, 1]))).ceiling == 1


@pytest.mark.parametrize("suffix", ["gml", "graphml"])
def test_a_file_gives_what_its_graph_gives(tmp_path, suffix):
    def saved(graph, name="g"):
        getattr(nx, f"write_{suffix}")(graph, path := tmp_path / f"{name}.{suffix}")
        return path

    for nameless in (ring(4), ring(4, label="abcd")):
        with pytest.raises(certify.InputError, match="name the labels"):
            certify.decide(data=saved(nameless))
    assert certify.decide(data=saved(ring(4, y=[1, 1.0, 1, 1.0]))).ceiling == 1
    assert certify.decide(data=saved(ring(4, y=[0, 1, 0, 1], w=[2, 2.0, 2, 2.0]))).ceiling == HALF
    assert certify.decide(data=saved(ring(4, y=[0, 1, 0, 1], w=["2", "02"] * 2))).ceiling == 1
    graphs = [saved(nx.Graph([(0, 1)], y=y), str(y)) for y in (0, 1)]
    assert certify.decide(data=graphs).ceiling == HALF


def test_the_label_of_a_lone_graph_is_its_title():
    graph = ring(4, y=[0, 1, 0, 1])
    graph.graph["label"] = "my ring"
    assert certify.decide(data=graph).ceiling == HALF


def test_each_option_means_the_same_to_both_commands(cli, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    nx.write_graphml(ring(12, red=P, age=[7] * 12, kind=["ab"[p] for p in P]), "g.graphml")
    (tmp_path / "g.csv").write_text("a,b\n" + "".join(f"{v},{(v + 1) % 12}\n" for v in AT))
    rows = [f"{v},{P[v]},{'ab'[P[v]] if v < 10 else ''},{v < 10}" for v in AT]
    (tmp_path / "n.csv").write_text("\n".join(["id,red,kind,mask", *rows]))
    for words in (
        "g.graphml --labels kind=b --feature P=red",
        "g.graphml --labels kind=b --features red",
        "g.csv --header yes --labels @n.csv:kind=b --feature P=@n.csv:red",
    ):
        (decided,) = cli("decide", "--layers", 0, "--json", "--data", *words.split()).records
        (trained,) = cli("train", "-a", "id", "-o", "net.json", "--json", *words.split()).records
        assert decided["ceiling"] == "1" and decided["notes"][0] == trained["notes"][0]
        assert decided["notes"][1].endswith("red") and trained["notes"][1].endswith("red")
        assert decided["notes"][2:] == trained["notes"][2:]
    assert "no such file or folder" in cli("decide", "--data", "MUTAG").err
    assert cli("decide", "--data", "g.graphml", "--labels", "red").out.startswith("no obstacle")
