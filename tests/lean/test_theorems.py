"""`explain -o Proof.lean`, and `certify lean`."""

import copy
import json
import re
import shutil
import subprocess
import sys
from itertools import product

import pytest
import shapes

import certify
from certify.support import lake
from certify.theorems import size
from tests.kernel.forge import encoded
from tests.mutation.bases import bases
from tests.samples import GALLERY, ROOT, random_expression, workload

FAULTS = ROOT / "tests/lean/faults"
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
        ("all-weights.symbolic-locality", "AsymptoticallyLocalWith (expression w f) walls"),
        ("symbolic-tails", "∀ (w : Nat → K) (f : Nat → K → K)"),
        ("late.refutation", "¬ BooleanEquivalent (K := K) expression eStar"),
        ("other-target", "¬ BooleanEquivalent (K := K) expression target"),
        ("hub-refutation", "Member F"),
        ("stated-refutation", "Member F"),
        ("weighted-tracks", "NeedsReLU (K := K) expression ∧"),
        ("featureless", "NeedsReLU (K := K) expression (readout := false)"),
        ("on-the-wall", "NeedsReLU (K := K) expression ∧"),
        ("off-the-wall", "NeedsReLU (K := K) expression ∧"),
        ("local-architecture", "NoWeightsCompute"),
        ("small-refutation", "Expr.eval (K := K) graph.graph"),
        ("estar.separation", "NeedsReLU"),
        ("two-features.separation", "NeedsReLU"),
        ("clamped-layers.architecture", "NoWeightsCompute (K := K) steps target"),
        ("smooth-layers.architecture", "NoWeightsComputeWithMargin (K := K) steps target"),
        ("layers-equivalence", "BooleanEquivalent (K := K) equivalent expression"),
        ("estar-units.agreement", "BooleanEquivalent (K := K) expression target"),
        ("windows-agreement", "BooleanEquivalent (K := K) expression target"),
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
        ("estar.separation", ".act relu", ".act trRelu", 1),
        ("all-weights.symbolic-locality", ".act (f 3)", ".act relu", 1),
        ("smooth-layers.architecture", "NoWeightsComputeWithMargin", "NoWeightsCompute", 1),
        ("featureless", " (readout := false)", "", 3),
    ],
    ids=["expression", "vector", "proof", "both alike", "activation", "unknown", "margin", "total"],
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


ESTAR = "agg(relu(2*agg(P) - agg(1) + 1)) - agg(1) + 4"
LAYERS = """{"inputs": ["P", "1"], "layers": [
  {"neigh": [[2, -1], [0, 1]], "bias": [1, 0], "act": "relu"},
  {"self": [[0, -1]], "neigh": [[1, 0]], "bias": [4], "act": "id"}]}"""


@pytest.mark.lean
@pytest.mark.parametrize(
    ("query", "strict"),
    [
        (LAYERS, True),
        ("f(x) = 0 if x < 0, x otherwise\n" + ESTAR.replace("relu", "f"), True),
        (f"{ESTAR} > 0", False),
        (f"{ESTAR} + total(P) - total(1)/5*2", False),
    ],
    ids=["layers", "own name", "bool", "total"],
)
def test_a_separation_says_relu_mplang_exactly_where_that_holds(run_lean, query, strict):
    text = certify.explain(certify.separate(query), signs="exact").lean()
    membership = " ∧\n  MPLang (K := K) (· = relu) expression"
    assert (membership in claim_of(text)) == strict
    if not strict:
        text = text.replace("\n\n/-! ## The proof", f"{membership}\n\n/-! ## The proof")
        text = text.replace("certificate.claim false", "certificate.claim true")
    compiled, output = run_lean(text)
    assert compiled == strict and ("(kernel)" in output) != strict, output


@pytest.mark.lean
def test_a_theorem_serves_in_a_lake_project_as_the_manual_shows(tmp_path):
    page = (ROOT / "docs" / "lean.md").read_text("utf-8").partition("own Lake project")[2]
    blocks = dict(re.findall(r"```(\w+)\n(.*?)```", page, re.DOTALL))
    shutil.copytree(GALLERY, tmp_path / "certificates")
    script = f'certify() {{ "{sys.executable}" -m certify "$@"; }}\n{blocks["sh"]}'
    subprocess.run(["sh", "-ec", script], cwd=tmp_path, check=True)
    mine = blocks["lean"] + "#print axioms strict\n"
    (tmp_path / "mine" / "Mine.lean").write_text(mine, encoding="utf-8")
    built, output = lake.run(tmp_path / "mine", "build", "--wfail")
    assert built, output
    assert "'strict' depends on axioms: [propext, Classical.choice, Quot.sound]" in output


@pytest.mark.lean
def test_any_names_are_safe(run_lean):
    names = ["at", "at_", "eStar", "K", "größe", "x\n#exit", "λ", "expression", "«", "p1", "p1"]
    certificate = copy.deepcopy(bases()["shared-root.locality"])
    certificate["remarks"] = {"names": dict(enumerate(names)), "notes": ['"# #exit']}
    text = certify.explain(encoded(certificate), signs="exact").lean()
    defined = re.findall(r"^def (\S+)", text, re.MULTILINE)
    assert {"h0_at", "h1_at_", "h2_eStar"} < set(defined) and "#exit" not in text
    compiled, output = run_lean(text)
    assert compiled and "depends on axioms" in output, output


@pytest.mark.lean
def test_random_expressions_are_stated_as_lean_computes_them(run_lean):
    """Only the statements, in one run: the checker has tests of its own."""
    texts = [certify.explain(certify.prove(random_expression(seed))).lean() for seed in range(4)]
    parts = (text.partition("\n")[2].partition("theorem accepted")[0] for text in set(texts))
    whole = "".join(f"{part}end {re.search('namespace (.*)', part)[1]}\nend\n" for part in parts)
    assert run_lean(f"import Checker.Written\n{whole}") == (True, "")


def test_a_lookalike_and_an_unused_step_are_not_written():
    text = certify.explain(FAULTS / "lookalike.equivalence.json").lean()
    assert re.findall(r"^def (\S+)", text, re.MULTILINE) == ["expression", "equivalent"]
    assert "def expression : Expr K 1 := .one" in text


@pytest.mark.parametrize(
    "name", ["expressiοn", "expresion", "expression_", "eStar", "tаrget", "אב"]
)
def test_a_name_never_stands_alone(name):
    certificate = copy.deepcopy(bases()["estar.separation"])
    certificate["remarks"] = {"names": {"4": name}}
    text = certify.explain(encoded(certificate), signs="exact").lean()
    *steps, last = re.findall(r"^def (\S+)", text, re.MULTILINE)
    assert last == "expression" and all(re.match(r"h[0-9]+(_|$)", step) for step in steps)


@pytest.mark.lean
def test_a_name_that_lean_reads_as_a_path(run_lean):
    text = certify.explain(certify.prove(certify.load(FAULTS / "root_name.mpl"))).lean()
    assert "__root_ :" in text and run_lean(text)[0]


def test_explain_binds_a_certificate_to_what_the_user_means(cli, tmp_path):
    proof, refutation = tmp_path / "P.lean", GALLERY / "estar-clamped.refutation.json"
    estar = "agg(relu(2*agg(P) - agg(1) + 1)) - agg(1) + 4"
    other = cli(
        "explain", FAULTS / "lookalike.equivalence.json", "--against", "-e", estar, "-o", proof
    )
    assert other.status == 1 and "not the one that you asked for" in other.err
    assert cli("explain", refutation, "--target", "-e", "P", "-o", proof).status == 1
    assert not proof.exists()
    assert cli("explain", refutation, "--target", "-e", estar, "-o", proof).status == 0
    assert cli("explain", GALLERY / "estar.separation.json", "--against", "-e", estar).status == 0


def test_the_statement_has_the_papers_constructors_and_the_users_names():
    text = theorem("estar.separation")
    assert "h4_z : Expr K 1 := .add (.sub (.scale 2 (.agg (.feature 0))) (.agg .one)) .one" in text
    assert ".add (.sub (.agg (.act relu h4_z)) (.agg .one)) (.scale 4 .one)" in text


@pytest.mark.parametrize(("name", "seed"), [("fan-8", 0), ("dense-32x3", 1), ("dense-32x3", 54)])
def test_the_middling_workloads_are_within_the_limit(name, seed):
    text = certify.explain(certify.prove(workload(name, seed)), signs="exact").lean()
    assert "AsymptoticallyLocalWith" in claim_of(text)


@pytest.mark.parametrize("name", ["dense-64x3", "chain-30", "stairs-24"])
def test_a_large_certificate_is_refused_with_its_size(cli, tmp_path, name):
    certify.prove(workload(name)).write(file := tmp_path / "c.json")
    result = cli("explain", file, "-o", tmp_path / "Proof.lean", "--signs", "exact")
    assert result.status == 2 and not (tmp_path / "Proof.lean").exists()
    assert f"{file.stat().st_size:,} bytes" in result.err and "check --lean" in result.err


@pytest.mark.parametrize(
    "query",
    ["res-20x3", "dense-104x3+int", " + ".join(f"{k}*bool(agg(P) - {k})" for k in range(150))],
    ids=["terms", "weights", "steps"],
)
def test_a_short_file_with_too_many_parts_is_refused(query):
    certificate = certify.prove(query if " " in query else shapes.build(query, 101))
    assert len(bytes(certificate)) < size.LIMIT
    with pytest.raises(certify.InputError, match="too large for Lean's kernel"):
        certify.explain(certificate, signs="exact").lean()


@pytest.mark.parametrize(
    ("make", "rest"),
    [
        (certify.refute, ""),
        (certify.separate, " + agg(relu(2*agg(P) - agg(1) + 1)) - agg(1) + 4"),
        (lambda query: certify.decide(query).certificate, " + relu(P - 1/2)"),
    ],
    ids=["refutation", "separation", "equivalence"],
)
def test_many_steps_count_in_every_kind(make, rest):
    """Each of these would take Lean more than 4 GB."""
    rounds = 75 if make is certify.separate else 50
    lines = (f"h{i + 1} = trrelu(agg(h{i})/3 - h{i} + 1/2)\n" for i in range(rounds))
    certificate = make(f"h0 = P\n{''.join(lines)}h{rounds}{rest}")
    with pytest.raises(certify.InputError, match="too large for Lean's kernel"):
        certify.explain(certificate, signs="exact").lean()


ON_CONSTANTS = """{"inputs": ["P", "1 - P"], "layers": [
  {"neigh": [[5, -9], [-1, 3], [0, 0]], "bias": [1, 0, 0.5], "act": "trrelu"},
  {"self": [[1, 0, 2], [0, 1, 0]], "neigh": [[2, -3, 1], [0, 0, 0]], "bias": [0, -1], "act": "sgn"},
  {"self": [[1, -1]], "neigh": [[3, 1]], "bias": [4], "act": "id"}]}"""
SHORT_WAY = """
open Checker in
def goesTheShortWay (c : Locality) (i : Nat) : Bool :=
  let read j := (c.steps.getD j {}).tables c.cells.length (c.expression.step j).width
  ((List.range (i + 1)).mapM read).toOption.any fun tables => tables.getLast?.any fun own =>
    passesOnConstants c.signs (c.steps.getD i {}).adds tables.toArray own (allCells c.cells.length)
      (c.expression.activation i) (c.expression.step i)
"""


@pytest.mark.lean
def test_the_short_way_through_a_layer_passes_the_right_vectors_alone(run_lean):
    """The first unit has a wall, the second none, and the third does not grow."""
    right = json.loads(bytes(certify.prove(ON_CONSTANTS)))
    assert len(right["cells"]) > 1
    cases = [(right, step, "true") for step in (3, 4, 5)]
    for step, name, unit in product((3, 4, 5), ("O", "W1+", "W2-"), (1, 2, 3)):
        wrong = copy.deepcopy(right)
        if unit < len(case := wrong["steps"][step][name][-1]):
            case[unit] = "1" if case[unit] == "0" else "0"
            cases.append((wrong, step, "false"))
    claims = (
        f'example : (match (certificate% r#"{json.dumps(document)}"# : Checker.Certificate) with\n'
        f"  | .locality c => goesTheShortWay c {step} | _ => !{ok}) = {ok} := by kernel_rfl\n"
        for document, step, ok in cases
    )
    assert run_lean(f"import Checker.Written\n{SHORT_WAY}{''.join(claims)}") == (True, "")


def after_sums(rounds, step="agg(a{0}) + a{0}", argument="a{0}"):
    """A separation whose query also holds the result of these rounds, clamped."""
    lines = ["a0 = P", *(f"a{i + 1} = {step.format(i)}" for i in range(rounds))]
    result = f"trrelu({argument.format(rounds)}) + agg(relu(2*agg(P) - agg(1) + 1)) - agg(1) + 3"
    return certify.separate(certify.parse("\n".join([*lines, result])))


@pytest.mark.slow
def test_long_sums_are_within_the_limit_unless_their_leading_terms_cancel():
    for certificate in (after_sums(40), after_sums(100, "agg(a{0})")):
        assert "NeedsReLU" in certify.explain(certificate, signs="exact").lean()
    cancelling = after_sums(14, argument="a{0} - agg(a13) + 1")
    with pytest.raises(certify.InputError, match="too large for Lean's kernel"):
        certify.explain(cancelling, signs="exact").lean()


def test_a_short_file_whose_derived_vectors_are_long_is_refused():
    certificate = certify.prove(shapes.build("linear-8x12", 1))
    assert len(bytes(certificate)) < 30_000
    with pytest.raises(certify.InputError, match="too large for Lean's kernel"):
        certify.explain(certificate, signs="exact").lean()


@pytest.mark.lean
@pytest.mark.parametrize("argument", ["a8", "a5 - agg(a4) + 1"], ids=["leading terms", "whole"])
def test_rounds_of_sums_compile(run_lean, argument):
    compiled, output = run_lean(certify.explain(after_sums(8, argument=argument)).lean())
    assert compiled, output


def test_a_refutation_by_balls_is_refused(cli, tmp_path):
    result = cli("explain", GALLERY / "estar-tanh.ball-refutation.json", "-o", tmp_path / "P.lean")
    assert result.status == 3 and "by balls has no theorem" in result.err
    assert list(tmp_path.iterdir()) == []
