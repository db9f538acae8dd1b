"""`certify compare`: the verdicts, and that they are true of real graphs."""

import random
import re

import pytest

import certify
from certify.generate.equivalence.agree import agree
from certify.generate.refutation.small_graphs import SmallSearch
from certify.language.expression import Expression, Provenance
from certify.language.to_json import statement
from certify.support.progress import silent
from tests import pairs, plain
from tests.queries import COUNTS
from tests.samples import GALLERY, telling_graphs


def accepted(source, rows, edges):
    written = statement(certify.parse(source))
    return [value > 0 for value in plain.on_graph(written, rows[0], edges, *rows[1:])]


def compared(query, target):
    """The verdict, once a listed graph is seen to be a counterexample."""
    result = certify.compare(query, target)
    if result.verdict == "different" and "edges" in (graph := result.certificate.data["graph"]):
        ours, theirs = (accepted(s, graph["features"], graph["edges"]) for s in (query, target))
        assert ours[graph["node"]] != theirs[graph["node"]]
    return result.verdict


EQUIVALENT = [
    ("agg(P) > 0", "agg(P) >= 1"),
    ("agg(P or P2) > 0", "agg(P) > 0 or agg(P2) > 0"),
    ("agg(P and P2) >= 2 and agg(P) < 2", "0"),
    ("total(P or P2) >= total(P)", "1"),
    ("agg(agg(1) > 0) == agg(1)", "1"),
    ("agg(1) == 0 and agg(R) > 0", "0"),
    ("2*R == 2*B + 1", "0"),
    ("agg(R > agg(1))", "0"),
    ("agg(R) > 0", "agg(R > 0) > 0"),
    ("agg(relu(d))", "agg(d > 0)"),
    ("agg(relu(d)) > 1000", "agg(clamp(d, 0, 2000)) > 1000"),
    ("agg(agg(relu(d)) > 0) > 1", "agg(agg(relu(d) - relu(d - 1)) >= 1) >= 2"),
    ("agg(1) <= 3 and agg(relu(d)) > agg(1)", "agg(1) <= 3 and agg(clamp(d, 0, 4)) > agg(1)"),
    ("agg(relu(d + 1)) - agg(1) + 4", "3/2*agg(relu(-2/3*d - 2/3)) + agg(d) + 11/3"),
    ("agg(sgn(d/7)) > 1", "agg(d > 0) - agg(d < 0) > 1"),
    ("agg(leaky_relu(d, 1/2)) > 1/3", "agg(relu(d) + d) > 0"),
]


@pytest.mark.parametrize(("query", "target"), EQUIVALENT)
def test_equivalent_queries_are_proved_so(query, target):
    query, target = COUNTS + query, COUNTS + target
    assert compared(query, target) == "equivalent"
    for rows, edges in telling_graphs(random.Random(0), features=2, count=3):
        assert accepted(query, rows, edges) == accepted(target, rows, edges)


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(30))
def test_a_random_pair_agrees_with_all_graphs_of_six_nodes(seed):
    first, second = pairs.random_pair(seed)
    verdict = compared(pairs.text(first), pairs.text(second))
    if pairs.differ_on_six_nodes(first, second):
        assert verdict == "different"
        with pytest.raises(certify.NoClaim):
            agree(certify.parse(pairs.text(first)), certify.parse(pairs.text(second)))
    else:
        assert verdict != "unknown"


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(15))
def test_the_laws_of_graded_modal_logic_are_proved(seed):
    first, second = pairs.lawful_pair(seed)
    assert not pairs.differ_on_six_nodes(first, second)
    assert compared(pairs.text(first), pairs.text(second)) == "equivalent"


@pytest.mark.parametrize("seed", range(15))
def test_scaled_flipped_and_shifted_units_are_proved_to_be_their_target(seed):
    assert compared(*pairs.network_pair(seed)) == "equivalent"


@pytest.mark.slow
@pytest.mark.parametrize(
    ("query", "nodes"),
    [
        ("agg(P) == 2", 3),
        ("agg(P) == 25", 26),
        ("agg(P) == 25 and agg(P2) == 31 and agg(P and P2) == 3", 54),
        ("total(P) == 70 and agg(1) == 0", 70),
        ("agg(agg(P)) == 391 and agg(1) == 17", 392),
    ],
)
def test_the_least_tree_is_found(query, nodes):
    assert certify.compare(query, "0").certificate.data["graph"]["nodes"] == nodes


def test_a_million_neighbours_are_stated_as_a_number():
    data = certify.compare("agg(P) == 10^6", "0").certificate.data
    graph = data["graph"]
    assert plain.on_judged(data["expression"], graph["theta"], int(graph["n"]), data["family"]) == 1


@pytest.mark.slow
def test_a_thorough_search_goes_further():
    quick, thorough = (certify.compare("P → □◇P", "1", thorough=each) for each in (False, True))
    assert quick.verdict == thorough.verdict == "unknown"
    assert "--thorough" in quick.searched[-1] and "--thorough" not in thorough.searched[-1]
    exhausted = [int(re.search(r"N ≤ ([0-9]+)", each.searched[1])[1]) for each in (quick, thorough)]
    assert exhausted[0] < exhausted[1]


def test_z3_is_not_asked_at_a_high_degree(monkeypatch):
    monkeypatch.setattr("z3.SimpleSolver", None)
    for text in "◇" * 5 + "P == 123456789", "f(x) = x^5\nf(agg(P)) == 123456789":
        assert SmallSearch(certify.parse(text), certify.parse("0"), silent).tree is None


@pytest.mark.slow
def test_refute_finds_a_large_star_too():
    query = "agg(P) == 25 and agg(agg(1)) == 25"
    certificate = certify.refute(query, target="0")
    assert certificate.data["graph"]["nodes"] == 26
    assert certify.check(certificate, against=query, target="0")


@pytest.mark.parametrize(
    ("query", "target", "says"),
    [
        ("P", "0", "different: the query is satisfiable"),
        ("P and not P", "0", "equivalent: the query is unsatisfiable"),
        ("P or not P", "1", "equivalent: the query is valid"),
        ("P", "1", "different: the query is not valid"),
        ("1", "agg(P) >= 0", "equivalent: the target is valid"),
        ("-1", "-P", "equivalent: the target is unsatisfiable"),
    ],
)
def test_satisfiability_and_validity_are_said_in_those_words(query, target, says, cli):
    outcome = cli("compare", "-e", query, "-e", target)
    assert outcome.status == 0 and outcome.out.startswith(says)


@pytest.mark.parametrize(
    ("name", "verdict"), [("estar-units", "equivalent"), ("estar-truncated", "different")]
)
def test_check_binds_both_sides(name, verdict, cli, tmp_path):
    query, target, file = GALLERY / f"{name}.mpl", GALLERY / "estar.mpl", tmp_path / "c.json"
    (record,) = cli("compare", query, "-o", file, target, "--json").records
    assert (record["verdict"], record["file"]) == (verdict, str(file))
    assert cli("check", file, "--against", query, "--target", target).status == 0
    assert cli("check", file, "--against", query, "--target", "-e", "P").status == 1
    assert cli("check", file, "--against", "-e", "P", "--target", target).status == 1
    assert cli("check", file, "--kind", "equivalence").status == 1


def test_an_agreement_is_not_explained_as_needing_no_relu():
    text = str(certify.explain(GALLERY / "estar-units.agreement.json"))
    assert "Boolean equivalent" in text and "eventually constant" not in text


def test_the_sides_keep_their_order(cli, tmp_path):
    (file := tmp_path / "a.mpl").write_text("agg(P)")
    for words, read in (
        ([file, "-e", "-P"], ["agg(P)", "-P"]),
        (["-e", "-P", file], ["-P", "agg(P)"]),
    ):
        (record,) = cli("compare", *words, "--json").records
        assert [record["query"], record["target"]] == read


@pytest.mark.slow
def test_unknown_says_what_was_searched_and_writes_nothing(cli, tmp_path):
    outcome = cli("compare", "-e", "total(P) >= P", "-e", "1", "-o", tmp_path / "c.json")
    assert outcome.status == 3 and list(tmp_path.iterdir()) == []
    assert all(word in outcome.out for word in ("for a proof", "family", "24 nodes", "trees"))


@pytest.mark.parametrize(
    "words",
    [["-e", "P"], ["-", "-"], ["-e", "P"] * 3, ["-e", "P", "-e", "tanh(P)"], ["P", "-e", "P"]],
)
def test_what_cannot_be_compared_is_refused(words, cli):
    assert cli("compare", *words).status == 2


def test_a_smooth_query_can_be_found_different():
    assert certify.compare("tanh(agg(P))", "P").certificate.data["kind"] == "ball-refutation"


def as_export(text, **provenance):
    return Expression(certify.parse(text).steps, {}, provenance=Provenance(**provenance))


def test_a_threshold_is_not_guessed():
    model = as_export("agg(P)", open_threshold=True)
    for sides in (model, "agg(P)"), ("agg(P)", model):
        with pytest.raises(certify.InputError, match="threshold"):
            certify.compare(*sides)
    certificate = certify.compare("agg(P)", "agg(P) > 0").certificate
    assert not certify.check(certificate, against=model)


@pytest.mark.parametrize("text", ["P", "total(P) == 40"])
def test_an_export_differs_only_on_a_graph_with_an_edge(text):
    result = certify.compare(as_export(text, needs_an_edge=True), "0")
    assert result.certificate.data["graph"]["edges"] and "with an edge" in result.notes[0]


def test_no_verdict_is_given_that_the_kernel_rejects(monkeypatch):
    other = agree(certify.parse("P"), certify.parse("2*P"))
    monkeypatch.setattr("certify.comparing.agree", lambda *_: other)
    with pytest.raises(certify.CertifyError, match="does not verify"):
        certify.compare("P", "3*P")


@pytest.mark.torch
def test_an_export_is_compared_once_its_columns_and_threshold_are_named(cli, tmp_path):
    from tests import zoo

    model = zoo.by_hand(lambda m, x, e: zoo.agg(x[:, :1], e), width=2)
    file, written = zoo.save(model, tmp_path / "m.pt2"), tmp_path / "c.json"
    query, usage = ["-e", "agg(P) >= 2"], ["--inputs", "P, 1 - P", "--threshold", "1.5"]
    for given in [], usage[:2], usage[2:]:
        assert cli("compare", file, *query, *given).status == 2
    for sides in [*query, file], [file, *query]:
        (record,) = cli("compare", *sides, *usage, "-o", written, "--json").records
        assert record["verdict"] == "equivalent"
    checked = cli("check", written, "--against", file, "--target", *query, *usage)
    assert checked.status == 0 and "only graphs with an edge" in checked.out
    usage[1] = "1 - P, P"
    assert cli("compare", file, *query, *usage, "--json").records[0]["verdict"] == "different"
