"""Targets other than E⋆: queries on hub families, and patterns."""

from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context

import networkx as nx
import pytest

import certify
from certify.language.to_json import statement
from certify.screening.verdicts import Verdict
from tests import plain
from tests.samples import GALLERY

HUB_TARGETS = ["estar-swapped.mpl", "imbalance.mpl", "two-features.mpl"]


@pytest.mark.slow
@pytest.mark.parametrize("name", HUB_TARGETS)
def test_a_query_is_screened_on_its_own_family(name):
    target = GALLERY / name
    query = statement(certify.load(target))
    models = ["agg(hardtanh(agg(P)))", "agg(tanh(agg(P))) - 1", "agg(relu(agg(P) - 1))", target]
    bounded, smooth, relu, itself = results = certify.screen(models, target=target)
    expected = [Verdict.NO_WEIGHTS, Verdict.NO_MARGIN, Verdict.NOT_THESE, Verdict.NOT_RULED_OUT]
    assert [result.verdict for result in results] == expected
    for result in (bounded, smooth, relu):
        assert certify.check(result.certificate, target=target)
        assert "of the target's family has the value" in str(result)
    graph = bounded.graph
    model = statement(certify.parse(models[0]))
    values = [
        plain.on_judged(e, graph["theta"], graph["n"], graph["family"]) for e in (model, query)
    ]
    assert (values[0] > 0) != (values[1] > 0)
    assert itself.graph is None


@pytest.mark.parametrize("name", ["estar.mpl", "estar-swapped.mpl"])
def test_the_target_flips_on_the_two_regular_graphs(name):
    query = statement(certify.load(GALLERY / name))
    (result,) = certify.screen(certify.architecture("mean+relu, max"), target=GALLERY / name)
    assert result.verdict == Verdict.NO_WEIGHTS
    for side, accepted in zip(result.pair, (True, False), strict=True):
        assert nx.is_regular(nx.Graph(side["edges"]))
        first, *more = ([value] * side["nodes"] for value in side["features"].values())
        value = plain.on_graph(query, first, side["edges"], *more)[side["node"]]
        assert (str(value), value > 0) == (side["target"], accepted)


def test_a_target_that_is_constant_on_regular_graphs_rules_out_no_mean():
    (result,) = certify.screen(certify.architecture("mean"), target=GALLERY / "weighted.mpl")
    assert (result.verdict, result.pair) == (Verdict.NOT_RULED_OUT, None)


def test_a_target_s_wall_reaches_other_processes():
    target, model = GALLERY / "estar-swapped.mpl", "agg(hardtanh(agg(P)))"
    with ProcessPoolExecutor(1, get_context("spawn")) as executor:
        sent = certify.screen(model, target=target, executor=executor)
    assert sent == certify.screen(model, target=target)


@pytest.mark.parametrize(
    "words", [("--pattern", "triangle"), ("--target", "triangle"), ("--target", "Triangle")]
)
def test_no_message_passing_finds_a_pattern(cli, tmp_path, words):
    models = (GALLERY / "estar.mpl", "-a", "sum+max+gelu,tanh")
    outcome = cli("screen", *models, *words, "-o", tmp_path / "out", "--json")
    assert [record["verdict"] for record in outcome.records] == [Verdict.NO_WEIGHTS] * 2
    record = outcome.records[0]
    assert words[1] in record["target"]
    assert certify.check(record["certificate"], kind="indistinguishable")
    found = [nx.triangles(nx.Graph(side["edges"]), side["node"]) > 0 for side in record["pair"]]
    assert found == [True, False]


def test_a_star_and_two_targets_are_refused(cli):
    assert cli("screen", "-e", "P", "--pattern", "star4").status == 3
    assert (
        cli("screen", "-e", "P", "--pattern", "paw", "--target", GALLERY / "estar.mpl").status == 2
    )


@pytest.mark.torch
def test_a_module_on_a_pattern_is_ruled_out_only_if_it_passes_messages():
    from tests import definitions, zoo

    def closed_walks(m, x, e):
        a = x.new_zeros(x.size(0), x.size(0))
        a[e[0], e[1]] = 1
        return m.out(((a @ a) * a).sum(1, keepdim=True) + m.a(x))

    names = ("GIN", "GAT", "PNA")
    models = [definitions.DEFINITIONS[name][1]() for name in names]
    *passing, counting = certify.screen(*models, zoo.by_hand(closed_walks), pattern="triangle")
    for result in passing:
        assert result.verdict == Verdict.NO_WEIGHTS
        assert [replay.reproduced for replay in result.replays] == [True, True]
    assert counting.verdict in (Verdict.OUTSIDE, Verdict.UNREADABLE)


@pytest.mark.torch
@pytest.mark.parametrize("name", HUB_TARGETS[:1])
def test_a_module_is_replayed_and_observed_on_a_hub_family(name):
    from tests import zoo

    model = zoo.build(zoo.SUPPORTED["GraphConv"])
    (result,) = certify.screen(model, target=GALLERY / name, observe=True)
    assert result.replays[0].reproduced
    assert result.observation.graphs == 40
    assert result.observation.wrong > 10


@pytest.mark.torch
def test_a_module_of_two_features_is_screened_once_they_are_named():
    from tests import zoo

    target, inputs = GALLERY / "two-features.mpl", ["P1", "P2"]
    model = zoo.build(zoo.SUPPORTED["one-hot"])
    assert certify.screen(model, target=target)[0].verdict == Verdict.NOT_RULED_OUT
    wrong, right = certify.screen(model, certify.to_torch(target), target=target, inputs=inputs)
    assert (wrong.verdict, right.verdict) == (Verdict.NOT_THESE, Verdict.NOT_RULED_OUT)
    assert wrong.replays[0].reproduced
    assert "the model's input is x = [P1, P2]" in wrong.notes
    mixed = certify.from_torch(zoo.Net(lambda m, x, e: x[:, :1]).eval(), ["2*P3 - P + 1", "P2"])
    assert plain.on_graph(statement(mixed), [0, 1, 1], [], [1, 1, 0], [1, 0, 1]) == [3, 0, 2]
    with pytest.raises(certify.InputError, match="must be linear"):
        certify.from_torch(model, ["P1 and P2", "P"])
