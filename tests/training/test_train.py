"""`certify train` on data sets and on a user's graphs."""

import json
import shutil
from itertools import islice
from random import Random

import networkx
import pytest
from training_rules import for_training

import certify
from tests.samples import GALLERY
from tests.training.graphs import SURPLUS, has_a_surplus, labelled, red_neighbours


@pytest.fixture(scope="module")
def estar(tmp_path_factory):
    folder = tmp_path_factory.mktemp("estar")
    certify.dataset(folder, seed=100, test_n=(10**3, 10**9), graphs_up_to=0)
    return folder


@pytest.fixture(scope="module")
def family_only(tmp_path_factory):
    folder = tmp_path_factory.mktemp("family")
    certify.dataset(folder, train=40, small=0, test_n=(60, 200), graphs_up_to=0)
    return folder


def two_of_three(attempt):
    """Two seeds' results that are not false. Rounding differs by machine, so one seed may fail."""
    results = list(islice(filter(None, map(attempt, range(3))), 2))
    assert len(results) == 2
    return results


@pytest.mark.slow
def test_relu_learns_estar_and_the_proof_is_saved(estar, tmp_path, cli):
    net, proof = tmp_path / "net.json", tmp_path / "proof.json"

    def proved(seed):
        words = ["train", estar, "--seed", seed, "-o", net, "--certificate", proof, "--json"]
        [record] = cli(*words).records
        if record["comparison"] != "equivalent":
            return False
        assert certify.check(proof, against=net, target=GALLERY / "estar.mpl", kind="agreement")
        assert [a["right"] for a in record["accuracy"].values()] == [200, 40, 40, 400, 400]
        assert (record["noise"], record["certificate"]) == (0, str(proof))
        return True

    two_of_three(proved)


@pytest.mark.slow
def test_no_fit_sees_the_target(estar, tmp_path):
    shutil.copytree(estar, tmp_path / "data")
    manifest = json.loads((estar / "dataset.json").read_text())
    del manifest["target"]
    (tmp_path / "data" / "dataset.json").write_text(json.dumps(manifest))
    told, blind = (certify.train(d, restarts=1, width=1) for d in (estar, tmp_path / "data"))
    assert told.text == blind.text
    assert (told.comparison.verdict, blind.comparison) == ("different", None)


def test_a_wrong_network_gets_a_refutation(estar, tmp_path, cli):
    net, proof = tmp_path / "net.json", tmp_path / "proof.json"
    out = cli("train", estar, "-a", "id", "--restarts", 1, "-o", net, "--certificate", proof).out
    assert "compared with the target, different" in out
    assert certify.check(proof, against=net, kind="refutation")
    assert "a file of its own" in cli("train", estar, "-o", net, "--certificate", net).err


def test_a_target_that_needs_no_relu(tmp_path):
    certify.dataset(tmp_path, target="agg(P) >= 2", small=60)

    def proved(seed):
        result = certify.train(tmp_path, "auto", seed=seed, restarts=3, width=2)
        assert list(result.accuracy) == ["small_train", "small_test"]
        return result.comparison.verdict == "equivalent" and result.layers == "id"

    two_of_three(proved)


def agrees(value, record):
    try:
        return (value > 0) == record["label"]
    except certify.NoClaim:  # An enclosure that holds 0.
        return False


@pytest.mark.parametrize("layers", ["hardtanh,id", "tanh,id"])
def test_the_reported_accuracy_is_that_of_the_file(family_only, layers):
    result = certify.train(family_only, layers, restarts=2, width=4)
    for split in ("test", "hard"):
        records = map(json.loads, (family_only / f"{split}.jsonl").read_text().splitlines())
        right = [agrees(certify.eval(result.text, r["theta"], r["n"])["O"], r) for r in records]
        assert result.accuracy[split][:2] == (sum(right), 40)


def test_a_seed_fixes_the_network_and_progress_is_told():
    calls, graphs = [], labelled(0, [20] * 3)
    options = {"restarts": 2, "width": 4, "progress": lambda *call: calls.append(call)}
    texts = [certify.train(graphs, "hardtanh,id", seed=s, **options).text for s in (1, 1)]
    assert texts[0] == texts[1]
    assert {(what, total) for what, _, total in calls} == {("hardtanh,id", 100)}


@pytest.mark.parametrize(
    ("restarts", "quick", "attempts"), [(None, 10**9, 12), (None, 0, 6), (3, 10**9, 3)]
)
def test_quick_attempts_go_on_unless_their_number_is_given(monkeypatch, restarts, quick, attempts):
    made = []

    def in_vain(network, batch, schedule):
        made.append(schedule)
        return network.fixed(slice(None), 0)

    monkeypatch.setattr("certify.training.train._QUICK", quick)
    monkeypatch.setattr("certify.training.method.attempt", in_vain)
    certify.train(labelled(0, [30]), "id", restarts=restarts)
    assert len(made) == attempts


def test_the_limit_on_work_ends_an_attempt(monkeypatch):
    monkeypatch.setattr("certify.training.train.WORK", 100_000)
    calls = []
    result = certify.train(
        labelled(0, [20] * 3), "relu,relu,id", progress=lambda what, done, _: calls.append(done)
    )
    assert any("the limit on work" in note for note in result.notes)
    assert calls == sorted(calls)
    assert calls[0] < 50 and calls[-1] == 100
    assert calls.count(100) < 30  # What is left to do is one evaluation for each stage.


@pytest.mark.slow
def test_auto_skips_what_cannot_compute_the_target(estar, tmp_path, cli):
    def chooses_relu(seed):
        out = cli("train", estar, "-a", "auto", "--seed", seed, "-o", tmp_path / "net.json").out
        assert "skipped trrelu,id: no weights" in out
        return "tried relu,id: 40 of 40 right" in out and out

    for out in two_of_three(chooses_relu):
        assert "chose relu,id" in out


@pytest.mark.slow
def test_auto_keeps_relu_where_the_data_cannot_tell():
    def rule(graph, node):
        return any(red_neighbours(graph, other) >= 3 for other in graph[node])

    def cannot_tell(seed):
        small, large = labelled(0, [20] * 10, rule), labelled(1, [150], rule)
        result = certify.train(small, "auto", test=large, seed=seed)
        return "cannot tell it from trrelu,id" in result.reason and result

    for result in two_of_three(cannot_tell):
        assert result.layers == "relu,id"
        assert [c.layers for c in result.candidates] == ["id", "relu,id", "trrelu,id"]


@pytest.mark.slow
def test_auto_picks_no_saturating_network_for_a_query_that_needs_relu():
    """The graphs are all sparse, so that none that is held out shows much greater degrees."""
    graphs = labelled(0, range(25, 50), has_a_surplus)

    def proved(seed):
        result = certify.train(graphs, "auto", seed=seed)
        assert "trrelu" not in result.layers
        return certify.compare(result.network, SURPLUS).verdict == "equivalent"

    two_of_three(proved)


@pytest.mark.slow
@pytest.mark.parametrize("seed", [7008, 7010, 7011, 7016])
def test_auto_does_not_take_a_deeper_rule_for_a_line_with_noise(seed, tmp_path):
    """On these graphs a line is wrong on a fifth of the labels."""
    data = for_training("modal", seed).save(tmp_path / "data.npz")
    assert certify.train(data, "auto", seed=seed).layers != "id"


@pytest.mark.parametrize("seed", range(8))
def test_the_errors_of_a_line_are_not_called_flips(seed, tmp_path):
    """Its outputs take few values, so that many labels are equally near to the threshold."""
    data = for_training("modal", seed).save(tmp_path / "data.npz")
    assert certify.train(data, "id", test=data, seed=seed).noise is None


def test_the_greatest_degrees_are_held_out_and_have_no_say():
    [graph] = labelled(0, [100])
    first = certify.train(graph, "id")
    for node in sorted(graph, key=graph.degree)[-20:]:
        graph.nodes[node]["y"] ^= 1
    second = certify.train(graph, "id")
    assert first.text == second.text
    assert [accuracy.total for accuracy in first.accuracy.values()] == [80, 20]
    assert first.accuracy["test"].right + second.accuracy["test"].right == 20


@pytest.mark.slow
def test_the_rule_and_the_rate_are_found_under_flipped_labels():
    def found(seed):
        graphs, rng = labelled(seed, [40] * 24, has_a_surplus), Random(seed)
        flipped = [(graph, v) for graph in graphs for v in graph if rng.random() < 0.08]
        for graph, node in flipped:
            graph.nodes[node]["y"] ^= 1
        result = certify.train(graphs, test=graphs, target=SURPLUS, seed=seed)
        return result.comparison.verdict == "equivalent" and (result.noise, len(flipped) / 960)

    for estimated, rate in two_of_three(found):
        assert estimated == pytest.approx(rate)


def test_labels_are_trusted_once_before_they_are_called_flipped(monkeypatch):
    graphs, doubted = labelled(0, [400]), []
    for node in range(0, 400, 10):
        graphs[0].nodes[node]["y"] ^= 1

    def the_rule(network, batch, schedule):
        doubted.append(schedule.allows_flips)
        network.matrices[0][:, 0] = 0, 0, 1, 0, -1.5
        return network

    monkeypatch.setattr("certify.training.method.attempt", the_rule)
    assert certify.train(graphs, "id", test=graphs).noise == 0.1
    assert doubted == [True, True, False]


@pytest.mark.parametrize("rule", [lambda graph, node: Random(node).random() < 0.3, has_a_surplus])
def test_neither_random_labels_nor_a_rough_fit_pass_for_a_rule(rule, tmp_path, cli):
    networkx.write_graphml(labelled(0, [900], rule)[0], tmp_path / "g.graphml")
    words = ["train", tmp_path / "g.graphml", "-a", "id", "-o", tmp_path / "net.json"]
    assert "no short rule was found" in cli(*words).out
    assert "needs a target" in cli(*words, "--certificate", tmp_path / "proof.json").err


@pytest.mark.parametrize("labels", [6, 10, 16])
@pytest.mark.parametrize(
    "rule",
    [
        lambda graph, node: graph.nodes[node]["P"],
        lambda graph, node: red_neighbours(graph, node) >= 2,
        lambda graph, node: 2 * red_neighbours(graph, node) > graph.degree(node),
    ],
)
def test_a_few_clean_labels_are_fitted_though_a_constant_is_shorter(rule, labels):
    def fits(seed):
        [graph] = labelled(seed, [30], rule)
        by_label = sorted(graph, key=lambda node: graph.nodes[node]["y"])
        for node in graph:
            graph.nodes[node]["train_mask"] = node in by_label[:2] + by_label[2 - labels :]
        return certify.train(graph, "id", seed=seed).accuracy["train"].share == 1

    two_of_three(fits)


@pytest.mark.slow
def test_a_rule_is_found_that_a_rounded_kink_would_mimic():
    def rule(graph, node):
        return graph.nodes[node]["P"] and red_neighbours(graph, node) >= 2

    def fits(seed):
        graphs = labelled(seed, [40], rule)
        return certify.train(graphs, test=graphs, seed=seed).accuracy["train"].share == 1

    two_of_three(fits)


def test_a_fit_to_a_few_labels_is_not_called_a_rule(tmp_path, cli):
    graph = labelled(0, [9], lambda graph, node: graph.nodes[node]["P"])[0]
    networkx.write_graphml(graph, tmp_path / "g.graphml")
    out = cli("train", tmp_path / "g.graphml", "-a", "id", "-o", tmp_path / "net.json").out
    assert "the labels are too few" in out


def test_the_target_is_shown_as_it_was_read():
    result = certify.train(labelled(0, [20] * 5), "auto", target="◇P > 1", restarts=1, width=2)
    assert any(
        note.startswith("the target, as read: ") and "agg(P)" in note for note in result.notes
    )


def test_masks_choose_the_nodes():
    [graph] = labelled(0, [60])
    for node, attributes in graph.nodes(data=True):
        attributes.update(mask=node < 50, train_mask=node < 40)
        if node >= 50:
            attributes["y"] = 7
    assert [a.total for a in certify.train(graph, "id").accuracy.values()] == [40, 10]


def test_labels_of_graphs_get_a_sum_over_all_nodes():
    graphs = labelled(0, [5, 6, 7, 8] * 20)
    for graph in graphs:
        graph.graph["label"] = "many" if sum(p for _, p in graph.nodes(data="P")) > 2 else "few"

    def is_right(seed):
        result = certify.train(graphs, "id", labels="label=many", seed=seed)
        return [a.share for a in result.accuracy.values()] == [1, 1] and result

    assert all('"total"' in result.text for result in two_of_three(is_right))


def test_a_file_with_named_features(tmp_path, cli):
    graph = networkx.karate_club_graph()
    for node in graph:
        graph.nodes[node]["loyal"] = any(graph.nodes[v]["club"] == "Officer" for v in graph[node])
    networkx.write_graphml(graph, tmp_path / "club.graphml")
    words = ["train", tmp_path / "club.graphml", "-a", "id", "--feature", "P=club=Officer"]
    out = cli(*words, "--labels", "loyal", "-o", tmp_path / "net.json").out
    assert " of 6 right (nodes of greatest degree, held out)" in out
    assert "is an input" in cli(*words, "-o", tmp_path / "club.graphml").err
    assert "club is not Boolean" in cli(*words, "--labels", "club", "-o", tmp_path / "x").err
    assert "no club is 'Cook'" in cli(*words, "--labels", "club=Cook", "-o", tmp_path / "x").err
    assert sorted(path.name for path in tmp_path.iterdir()) == ["club.graphml", "net.json"]


def test_an_edge_list_with_a_table_of_nodes(tmp_path, monkeypatch, cli):
    monkeypatch.chdir(tmp_path)
    [graph] = labelled(0, [60])
    graph.add_node(60, P=1, y=0)
    networkx.write_edgelist(graph, "edges.csv", delimiter=",", data=False)
    rows = [f"{v},{a['P']},{'hub' if a['y'] else 'other'}" for v, a in graph.nodes(data=True)]
    (tmp_path / "nodes.csv").write_text("\n".join(["id,red,kind", *rows]))
    words = [
        "train",
        "edges.csv",
        "-a",
        "id",
        "--feature",
        "P=@nodes.csv:red",
        "--labels",
        "@nodes.csv:kind=hub",
    ]

    def is_right(seed):
        assert cli(*words, "--seed", seed, "-o", "net.json").status == 0
        values = certify.eval(tmp_path / "net.json", graph=graph)
        return {v: int(value > 0) for v, value in values.items()} == dict(graph.nodes(data="y"))

    two_of_three(is_right)
    assert "is an input" in cli(*words, "-o", "nodes.csv").err
    assert "does not go with --test" in cli(*words, "--test", "edges.csv", "-o", "net.json").err


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["-a", "bool,id"], "bool cannot be trained"),
        (["-a", "gelu,id"], "gelu cannot be trained"),
        (["-a", "relu,sigmoid"], "end with a linear layer"),
        (["-a", "rleu,id"], "unknown activation"),
        (["-a", "clamp(0,1e400),id"], "in an activation to train"),
        (["-a", "leaky_relu(1e300),id"], "in an activation to train"),
        (["-a", "relu,relu,id", "--width", "200"], "weights to train"),
        (["--width", "0"], "width is a whole number"),
        (["--seed", "-1"], "seed is a whole number"),
        (["--no-skip"], "goes with -a auto"),
        (["--labels", "y"], "for your own graphs"),
        (["--target", GALLERY / "estar.mpl", "-a", "auto"], "for your own graphs"),
    ],
)
def test_bad_options(estar, tmp_path, cli, words, message):
    outcome = cli("train", estar, "-o", tmp_path / "net.json", *words)
    assert (outcome.status, list(tmp_path.iterdir())) == (2, [])
    assert message in outcome.err


def test_the_data_set_is_not_written_over(estar, cli):
    assert "change the input" in cli("train", estar, "-o", estar / "dataset.json").err


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"train": 0}, "no training graph"),
        ({"train_n": (10**400, 10**401)}, "for N in training"),
        ({"test": 0, "small": 0}, "which is empty"),
    ],
)
def test_data_sets_that_do_not_serve(tmp_path, options, message):
    certify.dataset(tmp_path, **{"train": 2, "test": 2, "pairs": 0, "graphs_up_to": 0} | options)
    with pytest.raises(certify.InputError, match=message):
        certify.train(tmp_path, "auto")


def test_labels_that_are_all_the_same():
    with pytest.raises(certify.InputError, match="nothing to learn"):
        certify.train(labelled(0, [9, 9], lambda graph, node: True))


def test_a_label_in_two_spellings():
    graphs = labelled(0, [9, 9])
    networkx.set_node_attributes(graphs[0], "hub", "y")
    networkx.set_node_attributes(graphs[1], "Hub", "y")
    with pytest.raises(certify.InputError, match="one value or two"):
        certify.train(graphs, labels="y=hub")


@pytest.mark.slow
def test_a_rule_that_is_roughly_right_does_not_pass_for_noise(tmp_path):
    """On these data sets a line errs on a tenth of the labels, and is shorter than a rough fit."""
    exact = 0
    for seed in (7015, 7221, 7233):
        certify.dataset(tmp_path / str(seed), seed=seed, small=0, graphs_up_to=0)
        exact += certify.train(tmp_path / str(seed), seed=seed).noise == 0
    assert exact >= 2
