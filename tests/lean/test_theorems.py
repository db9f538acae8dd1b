"""`explain -o Proof.lean`, and `certify lean`."""

import copy
import re

import pytest

import certify
from certify.report.lean.identifiers import KEYWORDS
from tests.kernel.forge import encoded
from tests.mutation.bases import bases
from tests.samples import GALLERY, random_expression, workload

AXIOMS = re.compile(r"'\S+\.claim' depends on axioms: \[propext, Classical.choice, Quot.sound\]\n")


def theorem(base):
    return certify.explain(encoded(bases()[base]), signs="exact").lean()


def claim_of(text):
    return text.partition("abbrev Claim")[2].partition("/-!")[0]


@pytest.mark.lean
@pytest.mark.parametrize(
    ("base", "says"),
    [
        ("shared-root.locality", "AsymptoticallyLocalWith (K := K) expression walls vector"),
        ("layers-derived", "AsymptoticallyLocalWith"),
        ("pieces", "AsymptoticallyLocalWith"),
        ("late.refutation", "¬ BooleanEquivalent (K := K) expression eStar"),
        ("other-target", "¬ BooleanEquivalent (K := K) expression target"),
        ("hub-refutation", "HubGraph F"),
        ("small-refutation", "Expr.eval (K := K) graph.graph"),
        ("estar.separation", "NeedsReLU"),
        ("two-features.separation", "NeedsReLU"),
        ("layers-equivalence", "BooleanEquivalent (K := K) equivalent expression"),
        ("triangle.indistinguishable", "Undetectable"),
        ("rings.indistinguishable", ".Perm"),
        ("one-layer", "MessagePassing"),
    ],
)
def test_each_kind_compiles_on_the_standard_axioms(run_lean, base, says):
    text = theorem(base)
    assert says in claim_of(text) and text.endswith("#print axioms claim\n")
    compiled, output = run_lean(text)
    assert compiled and AXIOMS.fullmatch(" ".join(output.split()) + "\n"), output


@pytest.mark.lean
@pytest.mark.parametrize(
    ("base", "old", "new", "count"),
    [
        ("estar-clamped.locality", "(.scale 4 .one)", "(.scale 5 .one)", 1),
        ("estar-clamped.locality", "+ 2000\n", "+ 2001\n", 1),
        ("estar-clamped.locality", '"-2*N*alpha + 1"', '"-2*N*alpha + 2"', 1),
        ("estar-clamped.refutation", "-44", "-45", 2),
        ("estar.separation", "relu", "trRelu", 1),
    ],
    ids=["expression", "stated vector", "proof", "statement and proof alike", "activation"],
)
def test_a_tampered_file_fails_in_the_kernel(run_lean, base, old, new, count):
    text = theorem(base)
    assert text.count(old) == count
    compiled, output = run_lean(text.replace(old, new))
    assert not compiled and "(kernel)" in output


@pytest.mark.lean
def test_a_user_can_build_on_the_theorem(run_lean):
    more = """
theorem mine : ¬ ∃ f : Expr K 1, f.ActivationsIn EventuallyConstant ∧ BooleanEquivalent f eStar :=
  fun ⟨f, saturates, same⟩ => (claim K).1 f saturates same
"""
    assert run_lean(theorem("estar.separation") + more)[0]


@pytest.mark.lean
def test_any_names_are_safe(run_lean):
    names = ["at", "at_", "eStar", "K", "größe", "x\n#exit", "λ", "expression", "«", "p1", "p1"]
    certificate = copy.deepcopy(bases()["shared-root.locality"])
    certificate["remarks"] = {"names": dict(enumerate(names)), "notes": ['"# #exit']}
    text = certify.explain(encoded(certificate), signs="exact").lean()
    defined = re.findall(r"^def (\S+)", text, re.MULTILINE)
    assert {"at_", "at__", "eStar_", "«größe»", "«λ»"} < set(defined) and "#exit" not in text
    compiled, output = run_lean(text)
    assert compiled and "depends on axioms" in output, output


@pytest.mark.lean
def test_random_expressions_are_stated_as_lean_computes_them(run_lean):
    """Only the statements, in one run: the checker has tests of its own."""
    texts = [certify.explain(certify.prove(random_expression(seed))).lean() for seed in range(4)]
    parts = (text.partition("\n")[2].partition("theorem accepted")[0] for text in set(texts))
    whole = "".join(f"{part}end {re.search('namespace (.*)', part)[1]}\nend\n" for part in parts)
    assert run_lean(f"import Checker.Written\n{whole}") == (True, "")


@pytest.mark.lean
def test_the_keywords_are_leans(run_lean):
    _, output = run_lean(
        "import Checker.Written\nopen Lean in #eval show CoreM Unit from do\n"
        '  IO.println (" ".intercalate (Parser.getTokenTable (← getEnv)).values.toList)'
    )
    assert {word for word in output.split() if re.fullmatch(r"[A-Za-z]\w*", word, re.A)} == KEYWORDS


@pytest.mark.lean
def test_the_commands(cli, run_lean, tmp_path):
    good, unfinished = tmp_path / "Proof.lean", tmp_path / "Unfinished.lean"
    assert cli("explain", GALLERY / "triangle.indistinguishable.json", "-o", good).status == 0
    unfinished.write_text("theorem t : False := sorry")
    result = cli("lean", good, unfinished, "--json")
    assert (result.status, [r["compiles"] for r in result.records]) == (1, [True, False])
    assert cli("lean", tmp_path / "missing.lean").status == 2


def test_the_statement_has_the_papers_constructors_and_the_users_names():
    text = theorem("estar.separation")
    assert "def z : Expr K 1 := .add (.sub (.scale 2 (.agg (.feature 0))) (.agg .one)) .one" in text
    assert ".add (.sub (.agg (.act relu z)) (.agg .one)) (.scale 4 .one)" in text


@pytest.mark.parametrize("name", ["fan-8", "dense-16x3"])
def test_the_middling_workloads_are_within_the_limit(name):
    text = certify.explain(certify.prove(workload(name)), signs="exact").lean()
    assert "AsymptoticallyLocalWith" in claim_of(text)


@pytest.mark.parametrize("name", ["dense-64x3", "chain-30"])
def test_a_large_certificate_is_refused_with_its_size(cli, tmp_path, name):
    certify.prove(workload(name)).write(file := tmp_path / "c.json")
    result = cli("explain", file, "-o", tmp_path / "Proof.lean", "--signs", "exact")
    assert result.status == 2 and not (tmp_path / "Proof.lean").exists()
    assert f"{file.stat().st_size:,} bytes" in result.err and "check --lean" in result.err


def test_a_refutation_by_balls_is_refused(cli, tmp_path):
    result = cli("explain", GALLERY / "estar-tanh.ball-refutation.json", "-o", tmp_path / "P.lean")
    assert result.status == 3 and "by balls has no theorem" in result.err
    assert list(tmp_path.iterdir()) == []
