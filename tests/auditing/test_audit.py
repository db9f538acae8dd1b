"""The audit's rows, and that its checks can fail."""

import re

import pytest
import sympy
import z3

import certify
from certify.auditing import audit, generic, instances, solver
from certify.auditing.claims import Claim, Counterexample, Inconclusive, compare
from certify.graphs import build
from tests.samples import ROOT

NUMBERED = [
    *(f"Definition {n}" for n in ("2.1", "2.2", "6.1", "6.2", "6.3")),
    *(f"Equation ({n})" for n in range(1, 7)),
    *(f"Lemma {n}" for n in ("4.1", "5.1", "8.1")),
    *("Proposition 3.1", "Theorem 3.2", "Corollary 3.3", "Proposition 5.2", "Fact 7.1"),
]
N, U1, U2, ALPHA = generic.N, generic.U1, generic.U2, generic.ALPHA


@pytest.fixture(scope="module")
def rows():
    return {row.statement: row for row in certify.audit()}


@pytest.mark.slow
def test_every_row_comes_out_as_it_should(rows):
    claims = [claim for part in audit.PARTS.values() for claim in part]
    assert [row.status for row in rows.values()] == [claim.kind for claim in claims]
    assert rows.keys() >= set(NUMBERED)
    for claim, row in zip(claims, rows.values(), strict=True):
        assert (claim.check is None) == (row.status in ("argued", "definition"))
        assert bool(row.instances) == (row.status == "tested")
        assert (row.lean_status, row.axioms) == ("not run" if row.lean else None, None)


def test_samples_are_never_called_a_proof(rows):
    for name in ("Theorem 3.2", "Proposition 3.1", "Lemma 4.1", "Lemma 5.1", "Lemma 8.1"):
        assert rows[name].status == "tested"
    assert rows["Finding 1"].status == "argued"


def test_the_docs_give_each_status(rows):
    page = (ROOT / "docs/referee.md").read_text("utf-8")
    explained = re.findall(r"`(\w+)`", page.partition("Audit the paper")[2].partition("\n## ")[0])
    assert set(explained) >= {row.status for row in rows.values()}


@pytest.mark.parametrize(
    ("control", "counterexample"),
    [
        ("a changed quotient entry", "w1 = -2*N*u1"),
        ("a changed quotient entry, degrees", "u1 = "),
        ("a changed quotient entry, E⋆", "u1 = "),
        ("a changed quotient entry, graphs", "N = 7"),
        ("locality without the pair sums", "q(O) = N*u1"),
        ("ReLU as the activation", "w1 = N*u1"),
        ("E⋆ against itself", "N = 10100"),
        ("a non-cylindrical polynomial", " 0 "),
        ("another box", "alpha = "),
    ],
)
def test_negative_controls(rows, control, counterexample):
    row = rows[f"Control: {control}"]
    assert row.status == "refuted"
    assert counterexample in row.detail


def test_command(cli, rows):
    result = cli("audit", "--json")
    assert result.status == 0
    assert {r["statement"]: r["status"] for r in result.records} == {
        name: row.status for name, row in rows.items()
    }
    text = cli("audit").out
    for row in rows.values():
        assert f"\n{row.statement}: " in text
        assert row.instances is None or f" {row.instances:,} instances" in text


def giving_up():
    raise Inconclusive("no time")


@pytest.mark.parametrize(
    ("kind", "check", "status", "exit_status"),
    [
        ("proved", lambda: solver.holds([], solver.X > 0), "failed", 1),
        ("tested", lambda: [("here", 1, 1), ("there", 1, 2)], "failed", 1),
        ("refuted", generic.linear, "failed", 1),
        ("refuted", giving_up, "undecided", 3),
        ("tested", list, "undecided", 3),
        ("proved", lambda: solver.holds([solver.X < solver.X], False), "undecided", 3),
        ("proved", None, "undecided", 3),
    ],
)
def test_the_audit_can_fail(cli, monkeypatch, kind, check, status, exit_status):
    monkeypatch.setattr(audit, "PARTS", {"statements": [Claim(kind, "It", "says", "how", check)]})
    result = cli("audit")
    assert result.status == exit_status
    assert f"It: {status.upper()}" in result.out


def test_z3_giving_up_proves_nothing(monkeypatch):
    monkeypatch.setattr(solver, "_EFFORT", 1)
    with pytest.raises(Inconclusive):
        solver.proposition_5_2()


@pytest.mark.parametrize(
    ("name", "formula", "member"),
    [
        ("A0", 3 + N**9 * ALPHA**4, True),
        ("A0", ALPHA + N, False),
        ("A0", N * U1, False),
        ("A0", 1 / N, False),
        ("A0", N * (U1 + 1) - N * U1, True),
        ("A1", N * U1 * ALPHA, True),
        ("A1", U1, False),
        ("A2", N * U1, False),
    ],
)
def test_membership(name, formula, member):
    assert generic.GenericVectors().contains(name, formula) == member


def test_an_unknown_stands_for_any_degree():
    local = generic.GenericVectors()
    q = local.vector()
    assert local.violation(q) is None
    assert not local.contains("A0", q[1])
    assert not local.contains("A0", (q[0] - q[0].subs(N, 0)) / N)
    # Any local vector is an instance: here one of degree 40.
    high = N**40 * U1**39 * ALPHA
    wanted = [7 + N**30 * ALPHA, high, 2 - high, N * U2, N**5 - N * U2]
    equations = [c for x, y in zip(q, wanted, strict=True) for c in (x - y, (x - y).subs(N, 0))]
    (solution,) = sympy.solve(equations, list(local.rings), dict=True)
    for unknown, ring in local.rings.items():
        assert solution[unknown].is_polynomial() and solution[unknown].free_symbols <= ring


@pytest.mark.parametrize(
    "check",
    [
        lambda: generic.activation(slopes=(-1, 1)),
        lambda: generic.restriction([sympy.Function("p")(U1, U2, ALPHA)]),
        lambda: generic.aggregation_formulas(lambda *_: sympy.eye(5).tolist()),
        lambda: solver.eventually_constant("abs"),
        lambda: solver.sums_of_relus([certify.parse("bool(P)").activations[0]]),
    ],
)
def test_further_broken_variants(check):
    with pytest.raises(Counterexample):
        check()


@pytest.mark.parametrize(
    "check",
    [
        solver.value_depends_on_cell,
        solver.wall_value_differs,
        solver.relu_under_total,
        solver.max_aggregation,
        solver.mean_aggregation,
    ],
)
def test_findings_depend_on_the_family(monkeypatch, check):
    rows = [[z3.substitute(x, (solver.U1, solver.U2)) for x in row] for row in solver.matrix()]
    changed = solver.matrix(lambda *_: rows)
    monkeypatch.setattr(solver, "matrix", lambda: changed)
    with pytest.raises(Counterexample):
        check()


def test_a_wrong_gadget_is_found(monkeypatch):
    monkeypatch.setattr(instances, "regular_gadget", build.bipartite_gadget)
    with pytest.raises(Counterexample, match="part 2"):
        compare(instances.lemma_4_1())
