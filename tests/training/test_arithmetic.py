"""The floats of training against exact evaluation, and its derivatives against differences."""

import networkx
import numpy as np
import pytest

import certify
from certify.datasets.read import read_split
from certify.datasets.sample import values_on
from certify.graphs.raw import Reading
from certify.training.batch import unfold
from certify.training.data import family_data, folder_data, own_data
from certify.training.fit import NO_FLIPS, Loss, Stage
from certify.training.network import layers_of, start
from certify.training.snapping import network_text
from tests.training.graphs import labelled

ARCHITECTURES = ["id", "relu,id", "hardtanh,abs,id", "leaky_relu(1/3),clamp(-1, 2),id"]
NESTED = "d = 2*agg(P) - agg(1)\nagg(relu(agg(relu(d)) - agg(1))) - agg(1)"


def untrained(data, words):
    layers = layers_of(words)
    batch = unfold(data.quotients(len(layers.words)), len(layers.words))
    network = start(layers.curves, 4, batch, np.random.default_rng(0))
    text = network_text(network, layers, data.features, batch.of_graphs)
    return network, batch, certify.parse(text)


@pytest.fixture(scope="module")
def hub(tmp_path_factory):
    """Its quotient is not symmetric, and its judged class is not the first."""
    folder = tmp_path_factory.mktemp("hub")
    certify.dataset(folder, target=NESTED, train=20, small=10, test=0, pairs=0, graphs_up_to=0)
    return folder


@pytest.mark.parametrize("words", ARCHITECTURES)
def test_outputs_on_a_family_and_at_multiples_of_n(hub, words):
    network, batch, expression = untrained(family_data(hub, 0), words)
    family, examples = read_split(hub, "train")
    graphs = [example.instance for example in examples]
    graphs += [family.instance(g.theta, k * g.n) for k in (1, 4, 7) for g in graphs[:16]]
    exact = list(map(float, values_on(expression, family, graphs)))
    assert network.run(batch).outputs == pytest.approx(exact)


@pytest.mark.parametrize("words", ARCHITECTURES)
def test_outputs_on_a_family_beside_small_graphs(hub, words):
    data = folder_data(hub, 0)
    network, batch, expression = untrained(data, words)
    fitted = [data.splits["train"], data.splits["small_train"]]
    exact = [float(value) for items in fitted for value in items.values(expression)]
    assert network.run(batch).outputs[:30] == pytest.approx(exact)
    assert (batch.labels > 0).tolist() == [label for items in fitted for label in items.labels]


@pytest.mark.parametrize("of_graphs", [False, True])
@pytest.mark.parametrize("words", [*ARCHITECTURES, "tanh,sigmoid,id"])
def test_outputs_on_real_graphs(words, of_graphs):
    graphs = [*labelled(1, [6, 9, 12]), networkx.empty_graph(2)]
    networkx.set_node_attributes(graphs[-1], 0, "P")
    networkx.set_node_attributes(graphs[-1], 0, "y")
    for number, graph in enumerate(graphs if of_graphs else []):
        graph.graph["y"] = number % 2
    data = own_data(graphs, graphs, Reading(), 0)
    network, batch, expression = untrained(data, words)
    values = [list(certify.eval(expression, graph=graph).values()) for graph in graphs]
    exact = [float(x) for each in values for x in (each[:1] if of_graphs else each)]
    assert network.run(batch).outputs == pytest.approx(exact)


@pytest.mark.parametrize(
    ("penalty", "flips"), [("square", NO_FLIPS), ("absolute", 0.05), ("logarithm", 0.3)]
)
@pytest.mark.parametrize("words", [*ARCHITECTURES, "tanh,sigmoid,id"])
def test_the_gradient(hub, words, penalty, flips):
    network, batch, _ = untrained(family_data(hub, 0), words)
    loss = Loss(network, batch, Stage(1, 0.3, 0.025, penalty, 0.1, free_gain=True, flips=flips))
    point = loss.point() + 0.01
    steps = 1e-6 * np.eye(len(point))
    differences = [(loss.value(point + step) - loss.value(point - step)) / 2e-6 for step in steps]
    assert loss.gradient(point) == pytest.approx(differences, rel=1e-3, abs=1e-3)
