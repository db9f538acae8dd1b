import pickle

import networkx as nx
import pytest

import certify
from certify.graphs.build import family_graph
from certify.language.activations import SMOOTH_NAMES
from certify.language.to_json import statement
from tests import plain, samples, zoo
from tests.zoo import assert_agrees, nn, torch

pytestmark = pytest.mark.torch
ESTAR = samples.GALLERY / "estar.mpl"


def test_estar_is_a_relu_network_with_the_value_of_proposition_5_2():
    network = pickle.loads(pickle.dumps(certify.to_torch(ESTAR)))
    assert any(isinstance(module, nn.ReLU) for module in network.modules())
    graph = family_graph("3/10,3/10,11/20", 20)
    p, edge_index = torch.tensor(graph.feature).long(), torch.tensor(graph.edge_index())
    for x in (p, p[:, None].float(), zoo.F.one_hot(p)):
        assert network(x, edge_index)[:40].tolist() == [[2.0]] * 40
    with pytest.raises(certify.InputError, match="x is P"):
        network(torch.zeros(200, 3), edge_index)


@pytest.mark.parametrize(
    "text",
    [
        samples.workload("dense-8x2"),
        "f(x) = 2 if x < 1, 7 if x == 1, x^2 - x if x <= 3, x/2 otherwise\n"
        "agg(f(agg(P)) + sgn(agg(1) - 2)) - total(bool(P))/4 + leaky_relu(agg(P) - 2, 1/8)",
        "agg(" * 9 + "P/1024" + ")" * 9,
        '{"layers": [{"total": [[1], [2]], "act": "relu6"}, {"self": [[1, -3]], "act": "abs"}]}',
    ],
    ids=["network", "activations", "run of sums", "total"],
)
def test_a_module_computes_its_expression_and_translates_back(text):
    expression = certify.parse(text)
    network = certify.to_torch(expression, torch.float64)
    assert_agrees(network, expression)
    theta = ("2/7", "3/10", "3/5")
    before, after = (
        plain.on_family(statement(e), theta, 70) for e in (expression, certify.from_torch(network))
    )
    assert before == after


@pytest.mark.parametrize("text", ["1e100*P", "1e-100*P", "clamp(P, 1, 1 + 1e-30)"])
def test_a_number_that_the_type_cannot_hold_is_refused(text):
    with pytest.raises(certify.InputError, match="float32"):
        certify.to_torch(text)


@pytest.mark.parametrize("name", [*SMOOTH_NAMES, "pi * relu"])
def test_smooth_activations_and_several_features(name):
    text = f"agg({name}(agg(P1) - 2*agg(P3) + 1/2))"
    graph = nx.path_graph(5)
    nx.set_node_attributes(graph, {v: {"P": v % 2, "P3": v // 3} for v in graph})
    x = torch.tensor([[v % 2, 0, v // 3] for v in graph])
    edge_index = torch.tensor(list(graph.to_directed().edges)).T
    found = certify.to_torch(text, torch.float64)(x, edge_index)[:, 0].tolist()
    assert found == pytest.approx(list(map(float, certify.eval(text, graph=graph).values())))
