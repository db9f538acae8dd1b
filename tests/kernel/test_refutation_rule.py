"""Tampered refutations, each rejected for its own reason."""

import json

import pytest

import certify
from tests.samples import GALLERY

NAMES = ("graph", "minus", "plus")


@pytest.fixture
def data():
    return json.loads((GALLERY / "estar-truncated.refutation.json").read_text())


def checked(data, **options):
    return certify.check(json.dumps(data).encode(), **options)


def reason(data):
    verdict = checked(data)
    return verdict.verdict, verdict.facts.get("code"), verdict.facts.get("rule")


def witness(data, name):
    return data["graph"] if name == "graph" else data["pair"][name]


def truthful(n, theta):
    """A witness with the right values for the truncated E⋆."""
    found = {"n": str(n), "theta": theta.split(",")}
    for key, file in (("value", "estar-truncated.mpl"), ("target", "estar.mpl")):
        found[key] = str(certify.eval(GALLERY / file, theta, n)["O"])
    return found


def test_the_claim_says_that_the_target_is_estar(data):
    verdict = checked(data, target=GALLERY / "estar.mpl")
    assert "the target is E⋆" in verdict.report
    assert verdict.facts["target_is_estar"] is True
    assert verdict.facts["signs"]["asked"] == 0


def test_another_target_is_named_and_fails_the_binding():
    certificate = certify.refute("1", target=GALLERY / "weighted.mpl")
    verdict = certify.check(certificate)
    assert verdict.facts["target_is_estar"] is False
    assert any("is not E⋆ as the paper writes it" in line for line in verdict.report)
    bound = certify.check(certificate, target=GALLERY / "estar.mpl")
    assert (bound.verdict, bound.facts["code"]) == ("rejected", "other-target")


@pytest.mark.parametrize("name", NAMES)
@pytest.mark.parametrize(
    ("change", "code"),
    [
        ({"value": "-1/2"}, "value"),
        ({"target": "1/2"}, "target"),
        ({"n": "230"}, "value"),
        ({"n": "11"}, "admissible"),
        ({"n": "0"}, "admissible"),
        ({"n": "-230"}, "admissible"),
        ({"n": "70/3", "theta": ["3/10", "3/10", "3/5"]}, "admissible"),
        ({"n": "10", "theta": ["2/7", "3/10", "3/5"]}, "admissible"),
        ({"n": "10", "theta": ["3/10", "2/7", "3/5"]}, "admissible"),
        ({"n": "10", "theta": ["3/10", "3/10", "4/7"]}, "admissible"),
        ({"n": "60", "theta": ["1/3", "3/10", "3/5"]}, "admissible"),
        ({"n": "60", "theta": ["3/10", "1/4", "3/5"]}, "admissible"),
        ({"n": "60", "theta": ["3/10", "3/10", "1/2"]}, "admissible"),
    ],
)
def test_a_changed_witness(data, name, change, code):
    witness(data, name).update(change)
    assert reason(data) == ("rejected", code, name)


@pytest.mark.parametrize("theta", ["3/10,3/10,3/5", "3/10,3/10,13/20"], ids=["zero", "negative"])
def test_a_graph_on_which_both_reject(data, theta):
    data["graph"] = truthful(10, theta)
    assert reason(data) == ("rejected", "agree", "graph")


def test_estar_against_itself(data):
    data |= {"expression": data["target"], "pair": None}
    data["graph"]["value"] = data["graph"]["target"]
    assert reason(data) == ("rejected", "agree", "graph")


@pytest.mark.parametrize(
    ("minus", "plus", "code"),
    [
        ((100, "29/100,3/10,3/5"), (100, "31/100,3/10,3/5"), None),
        ((100, "3/10,3/10,3/5"), (100, "31/100,3/10,3/5"), None),
        ((100, "31/100,3/10,3/5"), (100, "29/100,3/10,3/5"), "flip"),
        ((100, "29/100,3/10,3/5"), (100, "3/10,3/10,3/5"), "flip"),
        ((100, "31/100,3/10,3/5"), (100, "8/25,3/10,3/5"), "flip"),
        ((100, "29/100,3/10,3/5"), (200, "31/100,3/10,3/5"), "pair"),
        ((100, "29/100,3/10,3/5"), (100, "31/100,3/10,11/20"), "pair"),
    ],
)
def test_a_pair_of_true_witnesses(data, minus, plus, code):
    data["pair"] = {"minus": truthful(*minus), "plus": truthful(*plus)}
    assert reason(data) == (("rejected", code, "pair") if code else ("verified", None, None))


@pytest.mark.parametrize("differing", ["n", "alpha", "value"])
def test_each_thing_that_a_pair_shares_is_checked_alone(differing):
    data = certify.refute(GALLERY / "weighted.mpl" if differing == "value" else "1").data
    data["pair"] = {
        "minus": {"n": "100", "theta": ["29/100", "3/10", "3/5"], "value": "1", "target": "-2"},
        "plus": {"n": "100", "theta": ["31/100", "3/10", "3/5"], "value": "1", "target": "2"},
    }
    minus, plus = data["pair"].values()
    if differing == "n":
        plus |= {"n": "200", "target": "4"}
    elif differing == "alpha":
        plus |= {"theta": ["31/100", "3/10", "11/20"], "target": "12"}
    else:
        for end in (minus, plus):
            end["value"] = str(certify.eval(GALLERY / "weighted.mpl", end["theta"], 100)["O"])
    assert reason(data) == ("rejected", "pair", "pair")


def test_a_changed_expression_or_target(data):
    data["target"]["steps"][-1]["terms"][-1][0] = "5"
    assert reason(data) == ("rejected", "target", "graph")
    data["expression"]["activations"][0]["pieces"][-1] = ["2"]
    assert reason(data) == ("rejected", "value", "graph")


@pytest.mark.parametrize(
    "change",
    [
        lambda data: data.pop("pair"),
        lambda data: data.pop("graph"),
        lambda data: data.update(target=None),
        lambda data: data["pair"].pop("minus"),
        lambda data: data["graph"].update(least=True),
        lambda data: data["graph"].update(n=10),
        lambda data: data["graph"].update(value="-18/2"),
        lambda data: data["graph"]["theta"].pop(),
        lambda data: data["target"]["steps"].clear(),
    ],
)
def test_malformed(data, change):
    change(data)
    assert checked(data).verdict == "malformed"


def test_no_verdict_relies_on_least(data):
    before = checked(data)
    data["remarks"]["least"] = "anything"
    assert checked(data) == before


@pytest.mark.parametrize("kind", ["squares", "high-piece", "run", "wide"])
def test_a_small_file_that_asks_for_huge_numbers(data, kind):
    piece = ["0"] * (2 if kind == "squares" else 64) + ["1"]
    activations = [{"breakpoints": [], "values": [], "pieces": [piece]}]
    steps = [{"op": "one"}, {"op": "agg", "arg": 0}]
    if kind in ("squares", "high-piece"):
        steps += [{"op": "act", "activation": 0, "arg": i} for i in range(1, 60)]
    else:
        data["graph"]["n"], activations = "1" + "0" * 90_000, []
    if kind == "run":
        steps[1]["times"] = 500
    elif kind == "wide":
        layer = {"op": "layer", "neigh": None, "total": None, "activation": None}
        steps.append(layer | {"inputs": [1], "self": ["1 / 1"] * 9000, "bias": ["0"] * 9000})
        steps.append(layer | {"inputs": [2], "self": None, "bias": ["0"]})
    data["expression"] = {"activations": activations, "steps": steps}
    assert reason(data) == ("undecided", "budget", "graph")
