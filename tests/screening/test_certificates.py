"""No verdict that rests on Lemma 8.1 is given before the kernel has verified it."""

from pathlib import Path

import pytest

import certify
from certify.screening import induction
from certify.screening.architecture import judged, of_expression, of_layers
from certify.screening.goals import QueryGoal
from certify.screening.verdicts import Verdict
from certify.target import Target
from tests.kernel.forge import encoded
from tests.kernel.stated import GIN
from tests.samples import GALLERY


@pytest.mark.parametrize(("layers", "margin"), [("hardtanh, relu", False), ("tanh, id", True)])
def test_the_certificate_is_saved_and_shown(cli, tmp_path, layers, margin):
    (record,) = cli("screen", "-a", layers, "-o", tmp_path / "out", "--json").records
    assert record["certificate"] == record["architecture_certificate"]
    assert "own features" in record["assumes"]
    verdict = certify.check(record["certificate"], target=GALLERY / "estar.mpl")
    assert verdict.claim.margin == margin and "any widths and any real weights" in str(verdict)
    assert Path(record["certificate"]).read_bytes() == certify.architecture(layers).certificate
    assert "Why no weights can" in certify.explain(record["certificate"]).text()


def test_an_expression_gets_both_certificates(cli, tmp_path):
    (record,) = cli("screen", "-e", "agg(trrelu(agg(P)))", "-o", tmp_path / "out", "--json").records
    kinds = [certify.check(record[key]).kind for key in ("architecture_certificate", "certificate")]
    assert kinds == ["architecture", "refutation"] and record["assumes"] is None


def test_a_fault_in_finding_the_kinds_gives_no_verdict(monkeypatch):
    monkeypatch.setattr(induction, "_applied", _calling_all_bounded(induction._applied))
    with pytest.raises(certify.CertifyError, match="the kernel does not accept"):
        certify.architecture("relu, id")
    (result,) = certify.screen("agg(relu(agg(P) - 1))", weights=False)
    assert result.verdict == "undecided" and "the kernel does not accept" in result.reason


def _calling_all_bounded(applied):
    return lambda *arguments: (applied(*arguments)[0], induction._Values())


def test_the_certificate_is_about_the_target_that_was_asked_for():
    target, layers = GALLERY / "imbalance.mpl", certify.architecture("hardtanh, id")
    (result,) = certify.screen(layers, target=target)
    assert certify.check(result.certificate, target=target)
    (result,) = certify.screen(layers, target="agg(P) >= 5")
    assert (result.verdict, result.certificate, result.assumes) == ("not ruled out", None, None)


def test_a_list_that_never_counts_takes_any_target():
    layers = certify.architecture("sage+relu, sage")
    assert certify.screen(layers, target="agg(P) >= 5")[0].verdict == "no weights can compute it"
    assert certify.screen(layers, target="agg(P) > 0")[0].verdict == "not ruled out"


def test_a_target_without_features_is_known_to_need_relu_here_too():
    paradox = GALLERY / "friendship-paradox.mpl"
    models = ["agg(trrelu(agg(1) - 2))", certify.architecture("hardtanh, id")]
    local, layers = certify.screen(models, target=paradox, weights=False)
    assert certify.check(local.certificate, target=paradox, kind="architecture")
    assert (layers.verdict, layers.certificate) == (Verdict.NOT_RULED_OUT, None)
    assert "may sum over all nodes" in layers.reason


def test_a_separation_that_does_not_cover_total_rules_out_no_network_with_it():
    claim = certify.check(encoded(GIN), signs="exact").claim.separation
    target = Target(claim.expression, claim.family, claim.wall)
    goal = QueryGoal("the paradox", claim.expression, None, target, GIN["separation"])
    local = judged("model", of_expression(certify.parse("agg(trrelu(agg(P)))")), goal)
    assert certify.check(local.certificate, target=claim.expression, kind="architecture")
    layer = '{"inputs": ["P"], "layers": [{"total": [[1]], "act": "trrelu"}]}'
    shapes = [of_expression(certify.parse(text)) for text in ("agg(trrelu(total(P)))", layer)]
    for shape in *shapes, of_layers(["hardtanh", "id"]):
        whole = judged("model", shape, goal)
        assert (whole.verdict, whole.certificate) == (Verdict.NOT_RULED_OUT, None)
