"""Where the code fixes no threshold, only what defeats every threshold refutes a model."""

import json
import random

import pytest
from flint import fmpq
from msgspec.structs import replace

import certify
from certify.bridge.replay import verified_findings
from certify.datasets.failures import _failures, _Seen
from certify.language.expression import Provenance
from certify.language.to_json import statement
from certify.screening.verdicts import Verdict
from tests import plain

ESTAR = "star = agg(relu(2*agg(P) - agg(1) + 1)) - agg(1) + 4\n"
SMALL = {"train": 4, "test": 4, "pairs": 2, "graphs_up_to": 0}


def open_model(text):
    return replace(certify.parse(ESTAR + text), provenance=Provenance(open_threshold=True))


@pytest.mark.slow
@pytest.mark.parametrize("text", ["star + 5", "star - 7", "1/100 + bool(star)", "tanh(star/9) + 2"])
def test_a_model_that_is_right_at_some_threshold_is_not_refuted(text, tmp_path):
    model = open_model(text)
    (result,) = certify.screen(model)
    assert (result.verdict, result.graph) == (Verdict.NOT_RULED_OUT, None)
    assert "--threshold" in result.notes[0]
    with pytest.raises(certify.InputError, match="--threshold"):
        certify.dataset(tmp_path / "data", model=model, **SMALL)


def values_at(place, *expressions):
    if "edges" in place:
        first, *more = place["features"]
        return [plain.on_graph(e, first, place["edges"], *more)[place["node"]] for e in expressions]
    return [plain.on_family(e, place["theta"], place["n"])[0] for e in expressions]


@pytest.mark.slow
@pytest.mark.parametrize(
    ("text", "target"),
    [
        ("-star", None),
        ("relu(-star) - 100", None),
        ("relu(agg(P)) + 100", None),
        ("0*star + relu(agg(P) - agg(1))", None),
        ("star + agg(1)/2", None),
        ("relu(agg(P)) + 1", "agg(1 - P) + 1 - P"),
    ],
)
def test_a_graph_and_its_rival_defeat_every_threshold_by_plain_evaluation(text, target):
    model = open_model(text)
    certificate = certify.refute(model, target=target)
    data = certificate.data
    places = (data["graph"], data["remarks"]["rival"])
    rejected, accepted = sorted(values_at(p, data["target"], statement(model)) for p in places)
    assert rejected[0] <= 0 < accepted[0]
    assert accepted[1] <= rejected[1]
    assert certify.check(certificate, against=model)
    assert all(
        json.dumps(found.stated()) == json.dumps(certificate.findings[name].stated())
        for name, found in verified_findings(certificate, model).items()
    )


@pytest.mark.parametrize("text", ["5 - tanh(star/9)", "-5 - tanh(star/9)", "-tanh(star/9)"])
def test_enclosures_defeat_every_threshold_too(text):
    (result,) = certify.screen(open_model(text))
    assert result.verdict == Verdict.NOT_THESE
    assert "no threshold is right" in str(result)


def test_a_rival_is_believed_only_once_the_kernel_has_verified_it():
    model = open_model("star + 5")
    data = certify.refute(replace(model, provenance=Provenance())).data
    place = {"n": "10", "theta": ["3/10", "3/10", "11/20"]}
    honest, forged = (place | {"value": value, "target": "1"} for value in ("6", "1"))
    for rival in (None, 3, {}, honest, forged, data["graph"]):
        verdict = certify.check(
            json.dumps(data | {"remarks": {"rival": rival}}).encode(), against=model
        )
        assert (verdict.code, "--threshold" in str(verdict)) == ("other-expression", True)


def test_only_a_claim_about_values_is_checked_against_a_model_without_its_threshold():
    fixed, model = certify.parse(ESTAR + "star"), open_model("star")
    assert certify.check(certify.prove(open_model("agg(P)")), against=open_model("agg(P)"))
    assert certify.check(separation := certify.separate(fixed), against=fixed)
    assert not certify.check(separation, against=model)
    assert certify.check(refutation := certify.refute("P", target=fixed), target=fixed)
    assert not certify.check(refutation, target=model)


def test_pairs_are_as_many_as_the_errors_at_the_best_threshold():
    rng = random.Random(0)
    for _ in range(200):
        seen = [_Seen(k, rng.random() < 0.5, rng.randrange(6), "") for k in range(9)]
        wrong, graphs = _failures(seen, None)
        assert wrong == min(_failures(seen, t).wrong for t in range(-1, 6)) == len(graphs) / 2
        paired = [seen[k] for k in graphs]
        for rejected, accepted in zip(paired[::2], paired[1::2], strict=True):
            assert (rejected.accepted, accepted.accepted) == (False, True)
            assert accepted.score <= rejected.score


def test_a_data_set_lists_pairs_that_are_out_of_order(tmp_path):
    manifest = certify.dataset(tmp_path, model=open_model("100 - star"), small=0, **SMALL)
    assert manifest["model"]["open_threshold"]
    assert manifest["model"]["wrong"] == {"train": 2, "test": 2, "hard": 2}
    rows = list(map(json.loads, (tmp_path / "failures.jsonl").read_text().splitlines()))
    assert rows
    for rejected, accepted in zip(rows[::2], rows[1::2], strict=True):
        assert rejected["pair"] == accepted["pair"]
        assert (rejected["label"], accepted["label"]) == (0, 1)
        assert fmpq(accepted["model"]) <= fmpq(rejected["model"])


@pytest.mark.parametrize(
    "use",
    [
        certify.decide,
        certify.separate,
        lambda query: certify.refute("P", target=query),
        lambda query: certify.screen("P", target=query),
    ],
)
def test_a_model_is_no_query_until_its_threshold_is_known(use):
    with pytest.raises(certify.InputError, match="--threshold"):
        use(open_model("star"))


def fitted_by_squared_error():
    """It gives about 0 where E⋆ rejects and about 1 where it accepts."""
    from tests import zoo

    body, head = certify.to_torch(ESTAR + "star"), zoo.nn.Linear(1, 1)
    head.weight.data.fill_(0.9998)
    head.bias.data.fill_(0.0001)
    return zoo.Net(lambda m, x, e: m.head(m.body(x, e).clamp(0, 1)), body=body, head=head).eval()


@pytest.mark.torch
def test_a_head_fitted_by_squared_error_is_judged_at_its_owner_s_threshold(cli, tmp_path):
    from tests import zoo

    model = fitted_by_squared_error()
    (result,) = certify.screen(model, observe=True)
    assert (result.verdict, result.observation.wrong) == (Verdict.NOT_RULED_OUT, 0)
    assert "--threshold" in result.notes[0]
    assert certify.screen(model, threshold=0.5)[0].verdict == Verdict.NOT_RULED_OUT
    file, out = zoo.save(model, tmp_path / "m.pt2"), tmp_path / "c.json"
    assert (cli("refute", file, "-o", out).status, out.exists()) == (2, False)
    (record,) = cli("refute", file, "-o", out, "--threshold", 0, "--json").records
    assert record["replays"][0]["reproduced"]
    with pytest.raises(certify.Rejected, match="--threshold"):
        certify.replay(model, out)


@pytest.mark.torch
def test_a_given_threshold_replaces_that_of_a_probability():
    from tests import zoo

    model = zoo.Net(lambda m, x, e: (zoo.estar(m, x, e) + 2).sigmoid()).eval()
    verdicts = [certify.screen(model, inputs=["P"], threshold=t)[0] for t in (None, 0.5, 0.9)]
    assert [r.verdict for r in verdicts] == [*[Verdict.NOT_THESE] * 2, Verdict.NOT_RULED_OUT]
    with pytest.raises(certify.InputError, match="has two"):
        certify.from_torch(zoo.build(zoo.SUPPORTED["two logits"]), threshold=0.7)


@pytest.mark.torch
def test_refute_shows_and_replays_the_rival(cli, tmp_path):
    from tests import zoo

    file = zoo.save(certify.to_torch(ESTAR + "100 - star"), tmp_path / "m.pt2")
    words = ("refute", file, "-o", tmp_path / "c.json")
    assert "no threshold is right on both" in cli(*words).out
    (record,) = cli(*words, "--json").records
    assert [(r["name"], r["exact"], r["reproduced"]) for r in record["replays"]] == [
        (name, record[name]["value"], True) for name in ("graph", "rival")
    ]
