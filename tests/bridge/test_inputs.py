"""What a model is fed is never a guess, and a model that was not read gets no verdict."""

import pytest

import certify
from certify.screening.verdicts import Verdict
from tests import plain, zoo
from tests.zoo import ONE_HOT, gnn, nn, torch

pytestmark = pytest.mark.torch


def scaled_estar(width):
    """E⋆ on [1 − P, P, ...], behind a scale for each feature, which also broadcasts over P."""

    def forward(m, x, e):
        x = x / m.std
        return zoo.estar(m, x[:, 1:2] * 0.5 + 0.5 - x[:, :1] * 0.5, e)

    model = zoo.Net(forward, width)
    model.register_buffer("std", torch.ones(width))
    return model.eval()


def save(model, width, path):
    example = torch.rand(7, width), torch.randint(7, (2, 12))
    torch.export.save(torch.export.export(model, example, dynamic_shapes=zoo.SIZES), path)
    return path


def test_a_one_hot_model_that_also_runs_on_one_column(tmp_path):
    model = scaled_estar(2)
    (result,) = certify.screen(model)
    assert (result.verdict, result.graph) == (Verdict.NOT_RULED_OUT, None)
    assert certify.screen(model, inputs=ONE_HOT)[0].verdict == Verdict.NOT_RULED_OUT
    assert certify.screen(save(model, 2, tmp_path / "m.pt2"))[0].verdict == Verdict.NOT_RULED_OUT
    (misread,) = certify.screen(model, inputs=["P"], replay=False)
    assert misread.verdict == Verdict.NOT_THESE
    for call in (
        lambda: certify.from_torch(model),
        lambda: certify.replay(model, misread.certificate),
        lambda: certify.dataset(tmp_path / "data", model=model),
    ):
        with pytest.raises(certify.InputError, match=r"nothing says what they are.*inputs="):
            call()


@pytest.mark.parametrize(
    "code",
    [
        lambda m, x, e: zoo.agg(x, e),
        lambda m, x, e: zoo.agg(x[:, :1], e),
        lambda m, x, e: zoo.agg(x, e).sum(1),
    ],
)
def test_two_readings_get_only_the_verdict_that_holds_of_both(code):
    model = zoo.Net(code).eval()
    with pytest.raises(certify.InputError, match="inputs="):
        certify.from_torch(model)
    (result,) = certify.screen(model, replay=False)
    assert (result.verdict, result.graph) == (Verdict.NO_WEIGHTS, None)
    assert certify.check(result.certificate, kind="architecture")


def test_a_width_that_gives_no_row_for_each_node_needs_no_question():
    model = zoo.Net(lambda m, x, e: m.a(x.view(-1, 1)), a=nn.Linear(1, 1)).eval()
    value = certify.eval(certify.from_torch(model), "2/7,2/7,4/7", 7)["W1+"]
    assert float(plain.fraction(value)) == pytest.approx(
        (m := model.a).weight.item() + m.bias.item()
    )


@pytest.mark.parametrize(
    "make", [lambda: scaled_estar(3), lambda: zoo.stack(gnn.GraphConv(3, 4), nn.ReLU()).eval()]
)
def test_features_that_nobody_named_get_no_verdict_on_the_weights(make, tmp_path):
    for model in (make(), save(make(), 3, tmp_path / "m.pt2")):
        for weights in (True, False):
            (result,) = certify.screen(model, weights=weights)
            assert (result.verdict, result.graph) == (Verdict.NOT_RULED_OUT, None)
            assert ["x has 3 features" in note for note in result.notes] == [True] * weights
        with pytest.raises(certify.InputError, match="inputs="):
            certify.from_torch(model)


def test_a_question_about_the_weights_is_put_only_to_one_who_asks_about_them(cli, tmp_path):
    path = save(scaled_estar(3), 3, tmp_path / "m.pt2")

    def notes(*options):
        (record,) = cli("screen", path, *options, "--json").records
        return [(note.partition(":")[0], "--inputs" in note) for note in record["notes"]]

    assert notes() == [("its weights were not tested", True)]
    assert notes("--no-weights", "--observe") == [("nothing was observed", True)]
    assert notes("--no-weights") == notes("--pattern", "triangle") == []


def test_inputs_reach_a_file(cli, tmp_path):
    path = save(scaled_estar(3), 3, tmp_path / "m.pt2")
    right, swapped = "1 - P, P, clamp(P, 0, 1)", ["P", "1 - P", "1"]
    assert (
        cli("screen", path, "--inputs", right, "--json").records[0]["verdict"]
        == Verdict.NOT_RULED_OUT
    )
    (result,) = certify.screen(path, inputs=swapped, replay=False)
    assert result.verdict == Verdict.NOT_THESE
    assert certify.check(result.certificate, against=certify.from_torch(path, swapped))
    assert certify.replay(path, result.certificate, swapped)[0].reproduced
    assert "`inputs` names 2" in cli("screen", path, "--inputs", "P, 1").out
    small = ("--train", 2, "--test", 2, "--pairs", 1, "--graphs-up-to", 0, "--json")
    outcome = cli("dataset", "-o", tmp_path / "data", "--model", path, "--inputs", right, *small)
    assert outcome.records[0]["splits"]["failures"] == 0


def test_a_model_that_was_never_run_is_told_apart():
    model = zoo.Net(lambda m, x, e: m.missing(x))
    (result,) = certify.screen(model)
    assert (result.verdict, result.status) == ("unreadable", 2)
    assert "no attribute 'missing'" in result.reason
    with pytest.raises(certify.InputError, match="cannot run"):
        certify.architecture(model)


@pytest.mark.parametrize("dropout", [0.0, 0.5])
@pytest.mark.parametrize("weights", [False, True])
def test_a_model_in_training_mode_gets_one_answer(dropout, weights):
    model = gnn.GIN(2, 4, 2, 2, act="hardtanh", dropout=dropout)
    assert certify.screen(model, weights=weights, replay=False)[0].verdict == Verdict.NO_WEIGHTS
    assert model.training


def test_a_slope_of_one_rules_nothing_out():
    text = "agg(leaky_relu(2*agg(P) - agg(1) + 1, 1)) - agg(1) + 4"
    assert certify.screen(text)[0].verdict == Verdict.NOT_THESE


def estar_of_swapped_columns():
    """E⋆, if x = [P, 1 − P]."""
    model = zoo.stack(gnn.GraphConv(2, 2), nn.ReLU(), gnn.GraphConv(2, 1), width=2)
    with torch.no_grad():
        for weight in model.parameters():
            weight.zero_()
        for layer, bias in ((model.first, 1), (model.second, 4)):
            layer.lin_rel.weight[0] = torch.tensor([1.0, -1.0])
            layer.lin_rel.bias[:] = bias
    return model.eval()


def test_the_order_of_two_columns_is_not_guessed(tmp_path):
    live = estar_of_swapped_columns()
    for model in (live, zoo.save(live, tmp_path / "m.pt2")):
        (unnamed,) = certify.screen(model, observe=True)
        assert (unnamed.verdict, unnamed.graph) == (Verdict.NOT_RULED_OUT, None)
        assert (unnamed.observation, unnamed.breaks) == (None, None)
        assert "inputs=" in unnamed.notes[0]
    (right,) = certify.screen(live, inputs=["P", "1 - P"])
    (wrong,) = certify.screen(live, inputs=ONE_HOT)
    assert (right.verdict, wrong.verdict) == (Verdict.NOT_RULED_OUT, Verdict.NOT_THESE)


def test_every_command_asks_for_two_columns_and_can_be_told(cli, tmp_path):
    file, out = zoo.save(estar_of_swapped_columns(), tmp_path / "m.pt2"), tmp_path / "c.json"
    small = ("--train", 2, "--test", 2, "--pairs", 1, "--graphs-up-to", 0)
    for words in (
        ("eval", file, "--theta", "2/7,2/7,4/7", "--n", 7),
        ("translate", file),
        ("prove", file, "-o", out),
        ("decide", file),
        ("separate", file, "-o", out),
        ("check", out, "--against", file),
        ("explain", out, "--against", file),
        ("refute", "-e", "P", "--target", file, "-o", out),
        ("screen", "-a", "id", "--target", file),
        ("dataset", "--model", file, "-o", tmp_path / "a", *small),
        ("dataset", "--target", file, "-o", tmp_path / "b", *small[2:], "--train", 0),
    ):
        asked = cli(*words)
        assert (asked.status, "--inputs" in asked.err) == (2, True), words
        told = cli(*words, "--inputs", "P, 1 - P", "--threshold", 0)
        assert told.status == 0 or (words[0] == "prove" and "--inputs" not in told.err), told
    assert "--inputs" in cli("refute", file, "-o", out).err
    with pytest.raises(certify.InputError, match="from_torch"):
        certify.load(file)


def test_options_for_a_model_are_not_dropped_in_silence(cli, tmp_path):
    outcome = cli("refute", "-e", "P", "--threshold", "0.5", "-o", tmp_path / "c.json")
    assert (outcome.status, "there is none" in outcome.err) == (2, True)


def test_a_last_column_is_not_taken_for_p():
    model = zoo.Net(lambda m, x, e: zoo.estar(m, 1 - x[:, -1:], e)).eval()
    assert certify.screen(model)[0].verdict == Verdict.NOT_RULED_OUT
    with pytest.raises(certify.InputError, match="inputs="):
        certify.from_torch(model)


def test_a_verdict_on_unnamed_columns_states_its_condition():
    model = gnn.GCN(2, 4, 2, 1)
    assert "own features" in certify.architecture(model).assumes
    summing = certify.architecture(gnn.GIN(2, 4, 2, 1))
    assert "own features" in certify.screen(summing, pattern="triangle")[0].assumes
