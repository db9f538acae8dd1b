"""Networks as people write them get the right verdict, and random weights bear it out."""

import inspect

import networkx as nx
import pytest

import certify
from certify.graphs.build import family_graph
from certify.screening.verdicts import VERDICTS, Kind, Verdict
from tests import zoo
from tests.definitions import DEFINITIONS
from tests.zoo import F, pyg, torch

pytestmark = pytest.mark.torch

N = 60
PAIRS = [
    [family_graph(f"{a1 + step}/{N},{a2}/{N},{a1 + a2}/{N}", N) for step in (-1, 1)]
    for a1, a2 in ((17, 16), (18, 19))
]
"""E⋆ is −2 on the first graph of each, and 2 on the second."""


def at_node_0(model, feature, edge_index):
    """The model's outputs, from a call that owes nothing to the product's."""
    model = getattr(model, "module", getattr(model, "_orig_mod", model))
    colours = torch.as_tensor(feature).long()
    x, batch = F.one_hot(colours, 2).double(), torch.zeros_like(colours)
    given = {"x": x, "edge_index": edge_index, "colours": colours, "edges": edge_index}
    given |= {"batch": batch, "batch_size": 1, "data": pyg.data.Data(x, edge_index)}
    names = given.keys() & inspect.signature(model.forward).parameters or ("x", "edge_index")
    with torch.no_grad():
        result = model(**{name: given[name] for name in names})
    result = result["logits"] if isinstance(result, dict) else result
    return (result[0] if isinstance(result, tuple) else result)[0]


def agrees_next_to_the_wall(model):
    """A pair may straddle one of the model's own walls too, so two are tried."""
    return any(
        torch.allclose(
            *(at_node_0(model, g.feature, torch.tensor(g.edge_index())) for g in pair), 1e-9, 1e-6
        )
        for pair in PAIRS
    )


def agrees_on(model, pair):
    graphs = [nx.DiGraph(nx.Graph(side["edges"])) for side in pair]
    first, second = (
        at_node_0(model, [side["features"]["P"]] * side["nodes"], torch.tensor(list(g.edges)).T)
        for side, g in zip(pair, graphs, strict=True)
    )
    return torch.allclose(first, second, 1e-9, 1e-9)


def with_random_weights(model, seed):
    torch.manual_seed(seed)
    for weight in model.double().parameters():
        weight.data.normal_(std=2)
    return model.eval()


@pytest.mark.parametrize("name", DEFINITIONS)
def test_a_definition_gets_its_verdict_unchanged(name):
    kind, make = DEFINITIONS[name]
    torch.manual_seed(0)
    model = make()
    (result,) = certify.screen(model, weights=False)
    assert (result.kind, result.verdict, result.status) == (kind, VERDICTS[kind], 0)
    assert all(replay.reproduced for replay in result.replays)
    if result.verdict in (Verdict.NO_WEIGHTS, Verdict.NO_MARGIN):
        for seed in (1, 2):
            with_random_weights(model, seed)
            if kind is Kind.NEVER_COUNTS:
                assert agrees_on(model, result.pair)
            else:
                assert agrees_next_to_the_wall(model)


def test_the_replays_of_these_tests_can_fail():
    (blind,) = certify.screen(certify.architecture("mean"))
    counting = with_random_weights(DEFINITIONS["mean times degree"][1](), 1)
    assert not agrees_on(counting, blind.pair)
    estar = zoo.Net(lambda m, x, e: zoo.estar(m, x[:, 1:], e))
    assert not agrees_next_to_the_wall(estar)


@pytest.mark.parametrize("name", ["ACR-GNN", "graded modal", "pruned", "hidden state", "GIN"])
def test_its_present_weights_are_refuted_and_replayed(name):
    inputs = None if name == "graded modal" else zoo.ONE_HOT
    (result,) = certify.screen(zoo.build(DEFINITIONS[name][1]), inputs=inputs)
    assert result.verdict in (Verdict.NO_WEIGHTS, Verdict.NOT_THESE)
    assert certify.check(result.certificate)
    assert result.replays[0].reproduced
