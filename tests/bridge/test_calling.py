"""Modules as they are written, and those that can only be observed."""

import json

import pytest

import certify
from certify.screening.verdicts import Verdict
from tests import definitions, zoo
from tests.zoo import F, gnn, nn, torch

pytestmark = pytest.mark.torch

SMALL = {"train": 4, "test": 2, "pairs": 2, "train_n": (10, 20), "test_n": (21, 30)}


def two_results(m, x, e):
    h = m.first(x, e)
    return m.second(F.hardtanh(h), e), m.second(h.relu(), e)


def test_output_says_which_part_decides(cli, tmp_path):
    model = zoo.Net(two_results, first=gnn.GraphConv(1, 4), second=gnn.GraphConv(4, 1)).eval()
    (either,) = certify.screen(model, weights=False)
    assert either.verdict == Verdict.NOT_RULED_OUT
    (note,) = either.notes
    assert note.startswith("the verdict depends on how it is used") and "output=0" in note
    assert certify.architecture(model).notes == either.notes
    assert [certify.architecture(model, output=k).ruled_out for k in (0, 1)] == [True, False]
    certificate = certify.refute(certify.from_torch(model, output=1))
    assert certify.replay(model, certificate, output=1)[0].reproduced
    with pytest.raises(certify.InputError, match="there are 0, 1"):
        certify.from_torch(model, output="logits")
    path = zoo.save(model, tmp_path / "m.pt2")
    assert cli("screen", path).status == 2
    assert cli("screen", path, "--part", 0, "--json").records[0]["verdict"] == Verdict.NO_WEIGHTS


def test_an_unknown_argument_is_asked_for():
    class Positions(nn.Module):
        def forward(self, x, edge_index, pos):
            return x

    (result,) = certify.screen(Positions())
    assert (result.status, result.layer) == (2, "Positions.forward")
    assert "`pos`" in result.reason


def test_a_state_that_the_next_call_reads_is_refused():
    def forward(m, x, e):
        m.calls += 1
        return m.out(m.a(zoo.agg(x, e)) * m.calls)

    model = zoo.by_hand(forward)
    model.calls = 0
    (result,) = certify.screen(model, weights=False)
    assert result.verdict == Verdict.UNREADABLE
    assert model.calls == 0


def test_a_batch_that_is_written_to_is_not_taken_for_one_graph():
    def forward(m, x, e):
        batch = torch.zeros(x.size(0), dtype=torch.long)
        batch[1:] += 1
        return m.out(gnn.global_add_pool(m.a(x), batch))[batch]

    assert certify.screen(zoo.by_hand(forward))[0].verdict == Verdict.UNREADABLE


def test_a_feature_over_the_node_count_is_not_bounded():
    model = zoo.Net(lambda m, x, e: zoo.agg((x / x.size(0)).relu(), e))
    assert certify.architecture(model, ["P"]).outside


@pytest.mark.parametrize("last", [lambda z: z, torch.sigmoid, F.logsigmoid, F.hardsigmoid])
def test_an_observation_reads_the_decision_rule(last):
    """Sorting has no translation, and leaves E⋆ as it is."""
    model = zoo.Net(lambda m, x, e: last(zoo.estar(m, x, e).sort(1)[0]).clone().view(-1))
    (result,) = certify.screen(model, inputs=["P"], observe=True)
    assert (result.verdict, result.observation[:2]) == (Verdict.UNREADABLE, (0, 40))
    assert "not proved" in str(result)


def test_a_data_set_observes_a_module_and_a_file_alike(cli, tmp_path):
    model = zoo.build(lambda: zoo.stack(definitions.principal(1, 4)))
    live = certify.dataset(tmp_path / "a", model=model, threshold=0, **SMALL)
    path = zoo.save(model, tmp_path / "m.pt2")
    assert certify.dataset(tmp_path / "b", model=path, threshold=0, **SMALL) == live
    assert live["model"]["observed"]
    assert live["splits"]["failures"] > 0
    for line, graph in zip(
        (tmp_path / "a" / "failures.jsonl").read_text().splitlines(),
        certify.load_split(tmp_path / "a", "failures"),
        strict=True,
    ):
        output = model(graph.x, graph.edge_index)[0].item()
        assert float(json.loads(line)["model"]) == pytest.approx(output, rel=1e-3)
        assert (output > 0) != graph.y[0]
    far = cli("dataset", "-o", tmp_path / "c", "--model", path, "--test-n", "1e3:1e4")
    assert (far.status, (tmp_path / "c").exists()) == (2, False)


def test_a_file_is_run_only_with_operators_that_compute(tmp_path):
    from certify.bridge.run import forward_of
    from tests.pt2.exports import load_program

    program = load_program(zoo.save(zoo.build(zoo.SUPPORTED["E⋆"]), tmp_path / "m.pt2"))
    opening = program.nodes[-1]._replace(target="torch.ops.aten.from_file.default")
    with pytest.raises(certify.InputError, match="from_file is not run"):
        forward_of(program._replace(nodes=(*program.nodes[:-1], opening)))
