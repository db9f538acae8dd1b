"""`certify decide QUERY`: the verdicts, and that they are true of real graphs."""

import json
import random
from contextlib import suppress

import pytest
from inputs import kinks, one_signed
from verdicts import COUNTS, KINDS, random_nested, random_network, random_one_layer, random_query

import certify
from certify.checking.expected import digest_of
from certify.generate.equivalence.express import express
from certify.language.to_json import statement
from tests import plain
from tests.mutation.truth import falsehoods
from tests.queries import HARD, KNOWN, UNKNOWN, random_sum_query
from tests.samples import random_expression, telling_graphs, workload


def verdicts(source, rows, edges):
    written = statement(certify.parse(source))
    return [value > 0 for value in plain.on_graph(written, rows[0], edges, *rows[1:])]


def decided(query, features=3):
    decision = certify.decide(query)
    if decision.certificate is not None:
        verdict = certify.check(decision.certificate, against=query, signs="exact")
        assert verdict, str(verdict)
    if decision.verdict == "needs-relu":
        assert falsehoods(json.loads(bytes(decision.certificate)), random.Random(0)) == []
    if decision.verdict == "expressible":
        assert certify.parse(decision.expression).eventually_constant
        for rows, edges in telling_graphs(random.Random(query), features=features, count=8):
            assert verdicts(decision.expression, rows, edges) == verdicts(query, rows, edges)
    return decision


@pytest.mark.slow
@pytest.mark.parametrize("name", KNOWN)
def test_a_natural_query_gets_its_answer(name):
    due, query = KNOWN[name]
    assert decided(COUNTS + query).verdict == due


@pytest.mark.parametrize(
    ("query", "expression"),
    [
        ("relu(d)", "2*agg(P) - agg(1)"),
        ("agg(relu(d))", "agg(trrelu(2*agg(P) - agg(1)))"),
        ("agg(relu(d)) - agg(relu(-d))", "2*agg(agg(P)) - agg(agg(1))"),
        ("agg(relu(d)) - agg(R)", "0"),
    ],
)
def test_the_expression_is_short(query, expression):
    assert certify.decide(COUNTS + query).expression == expression + "\n"


@pytest.mark.slow
def test_nine_in_ten_random_sums_are_decided():
    found = [decided(random_sum_query(seed)).verdict for seed in range(40)]
    assert found.count("unknown") <= 4 and {"needs-relu", "expressible"} <= set(found)


@pytest.mark.slow
@pytest.mark.lean
@pytest.mark.parametrize("name", HARD)
def test_lean_accepts_the_answer(name, cli, tmp_path):
    certify.decide(COUNTS + HARD[name][1]).certificate.write(tmp_path / "c.json")
    assert cli("check", tmp_path / "c.json", "--lean").status == 0


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize("kind", KINDS)
def test_no_query_gets_both_verdicts(kind, seed, monkeypatch):
    """Both searches run to their end, with their own budgets."""
    monkeypatch.setattr("certify.generate.separation.separate.QUICK", 0)
    query, certified = certify.parse(KINDS[kind](seed)), []
    for search in lambda query: express(query).certificate, certify.separate:
        with suppress(certify.NoClaim):
            certified.append(certify.check(search(query), against=query, signs="exact"))
    assert len(certified) <= 1 and all(certified)


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(12))
@pytest.mark.parametrize(
    ("features", "largest"), [(1, 3), (1, 10**100), (3, 3)], ids=["1", "huge", "3"]
)
@pytest.mark.parametrize("query", [random_one_layer, random_nested])
def test_a_one_layer_query_is_decided_without_search(query, seed, features, largest, monkeypatch):
    monkeypatch.setattr("certify.generate.separation.separate.SWEEP_WORK", 1)
    for name in "_on_stars", "_by_chance":
        monkeypatch.setattr(f"certify.generate.separation.separate.{name}", lambda *_: ())
    assert decided(query(seed, features, largest)).verdict != "unknown"


@pytest.mark.parametrize("sign", ["", "-"])
def test_many_relus_whose_sum_has_one_sign_are_clamped_together(sign):
    query = f"{sign}({kinks(20, random.Random(511))})"
    assert decided(query).verdict == "expressible"


FOUR = "relu(3*R - 2*B + 1) - 2*relu(R - 4*B) + relu(5*R - B - 3) - relu(R - B + P)"
PAIRS = " + ".join(f"relu({k}*R - 7*B + P) - relu({k}*R - 7*B - 2*P + 1)" for k in range(1, 7))
THROUGH_A_POINT = " + ".join(f"relu({k}*(R - 2) - {21 - k}*(B - 2))" for k in range(1, 21))
TANGLED = {
    "under a ReLU": one_signed(14, random.Random(1)),
    "nested": f"x = relu({FOUR})\nagg(abs(x - 2*relu(2*B - x) + relu(x - 3*R))) > 5",
    "a line and a bounded rest": f"agg({PAIRS} + d) > 3",
    "all kinks through a point": f"agg(210*abs(R - 2) + 210*abs(B - 2) - ({THROUGH_A_POINT})) > 3",
    "under no sum": f"{THROUGH_A_POINT} > 3",
}


@pytest.mark.slow
@pytest.mark.parametrize("name", TANGLED)
def test_relus_with_few_cases_between_them_are_expressed(name):
    assert decided(COUNTS + TANGLED[name]).verdict == "expressible"


@pytest.mark.parametrize(("dip", "due"), [(0, "expressible"), (1, "needs-relu")])
def test_one_type_of_neighbour_can_decide_a_nested_query(dip, due):
    """f is negative, if at all, only where R = 40 and B = 17."""
    f = f"relu(abs(R - 40) + relu(abs(B - 17) - relu(R - B - 23))) - {dip}/2"
    assert decided(f"{COUNTS}agg({f}) > 3").verdict == due


def test_only_a_query_without_total_is_separated_from_rivals_without_it(cli, monkeypatch):
    monkeypatch.setattr("certify.generate.separation.separate.WORK", 500_000)
    paradox = KNOWN["friendship-paradox"][1]
    (record,) = cli("decide", "-e", paradox, "--json").records
    assert record["total"] is False and "without `total`" in record["reason"]
    with pytest.raises(certify.NoClaim):
        certify.separate(f"{paradox} + trrelu(total(1))")


@pytest.mark.parametrize("seed", range(6))
def test_no_eventually_constant_query_is_separated_though_it_is_written_with_relu(
    seed, monkeypatch
):
    monkeypatch.setattr("certify.generate.separation.separate.WORK", 100_000)
    monkeypatch.setattr("certify.generate.separation.separate.QUICK", 0)
    saturating = ["trrelu({})", "hardtanh({})", "relu6({})"]
    in_relu = certify.translate(random_query(seed, saturating))
    assert not in_relu.eventually_constant
    with pytest.raises(certify.NoClaim):
        certify.separate(in_relu)
    assert certify.check(express(in_relu).certificate, against=in_relu)


@pytest.mark.parametrize(
    "source", [random_expression(3), workload("dense-6x2")], ids=["text", "net"]
)
def test_an_eventually_constant_query_is_its_own_equivalent(source):
    data = decided(source).certificate.data
    assert data["equivalent"] == data["expression"]


def test_the_command(cli, tmp_path):
    file = tmp_path / "c.json"
    (record,) = cli("decide", "-e", COUNTS + "agg(relu(d)) > 3", "-o", file, "--json").records
    assert (record["verdict"], record["file"]) == ("expressible", str(file))
    printed = digest_of(certify.parse(record["expression"]))
    assert printed == certify.check(file).facts["equivalent_digest"]
    outcome = cli("decide", "-e", COUNTS + "agg(|d|) > agg(1)", "-o", file)
    assert outcome.status == 0 and outcome.out.startswith("needs ReLU")
    assert cli("check", file, "--kind", "separation").status == 0


def test_unknown_says_what_was_searched_and_writes_nothing(cli, tmp_path, monkeypatch):
    monkeypatch.setattr("certify.generate.separation.separate.WORK", 100_000)
    outcome = cli("decide", "-e", UNKNOWN, "-o", tmp_path / "c.json")
    assert outcome.status == 3 and list(tmp_path.iterdir()) == []
    assert "for an equivalent" in outcome.out and "the paper's family" in outcome.out


@pytest.mark.parametrize(
    "words", [["-e", "tanh(agg(P))"], ["-e", "P", "--pattern", "triangle"], []]
)
def test_what_cannot_be_decided_is_refused(words, cli):
    assert cli("decide", *words).status == 2


@pytest.mark.parametrize(
    "query",
    [
        "◇ReLU(◇P − ◇¬P) > 10^900",
        pytest.param(f"{one_signed(6, random.Random(5))}*10^31000", marks=pytest.mark.slow),
    ],
    ids=["one ReLU", "several, and a third of the digits that a number may have"],
)
def test_a_huge_constant_is_a_bound_like_any_other(query):
    decision = certify.decide(query)
    assert decision.verdict == "expressible" and certify.check(decision.certificate)


@pytest.mark.slow
def test_seven_relus_may_stand_side_by_side():
    relus = " + ".join(f"relu(agg(P{k + 1}) - agg(P{(k + 1) % 7 + 1}))" for k in range(7))
    assert decided(f"{relus} > agg(1)", features=7).verdict == "expressible"


@pytest.mark.slow
def test_sixteen_relus_of_two_counts_may_stand_side_by_side():
    relus = " + ".join(f"({(-1) ** k})*relu({k}*R - {17 - k}*B + {k % 3})" for k in range(1, 17))
    assert decided(f"{COUNTS}{relus} > B").verdict == "expressible"


def test_the_verdict_shows_the_query_and_names_its_graphs(cli):
    outcome = cli("decide", "-e", "agg(relu(agg(P) - agg(not P) + 1)) > 2*agg(agg(1))", "--json")
    (record,) = outcome.records
    assert "every undirected graph" in record["reason"]
    assert "agg(relu(agg(P) - agg(1 - P) + 1))" in record["query"]


def test_the_function_gives_no_verdict_that_the_kernel_refuses(monkeypatch):
    about_another = express(certify.parse("agg(P)"))
    monkeypatch.setattr("certify.generate.equivalence.express.express", lambda *_: about_another)
    with pytest.raises(certify.CertifyError, match="does not verify"):
        certify.decide("agg(1)")


def test_z3_is_asked_about_a_separation():
    signs = certify.decide("◇ReLU(2◇P − ◇1 + 1) − ◇1 + 4").signs
    assert signs.complete and signs.confirmed == signs.claims > 0


@pytest.mark.slow
@pytest.mark.parametrize("count", [9, 30, 60])
def test_many_relus_may_stand_under_one_sum(count):
    relus = " + ".join(f"agg(relu(R - {k}*B))" for k in range(1, count + 1))
    assert decided(COUNTS + relus).verdict == "expressible"


@pytest.mark.slow
@pytest.mark.parametrize("seed", [9139, 9175], ids=["only the rest is bounded", "endless cuts"])
def test_a_hard_network_is_expressed(seed):
    assert decided(random_network(seed)).verdict == "expressible"
