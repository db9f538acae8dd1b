"""`check --lean` and `check --smt2`."""

import os
import shutil

import pytest

import certify
from certify.checking import lean_checker as crosscheck
from certify.kernel.core.expression import read_expression
from certify.kernel.refutation import verify as refutation
from tests.kernel.forge import ALL_RULES, WALL, encoded, wall
from tests.kernel.mistakes import MISTAKES
from tests.mutation.bases import bases
from tests.samples import GALLERY, ROOT

TANGENT = GALLERY / "tangent.locality.json"


@pytest.mark.lean
def test_both_checkers_on_the_gallery(cli, lean_checker):
    result = cli("check", GALLERY, "--lean", "--json")
    assert result.status == 3 and len(result.records) == len(list(GALLERY.glob("*.json")))
    for record in result.records:
        due = "undecided" if record["kind"] == "ball-refutation" else "verified"
        assert record["verdict"] == record["lean"]["verdict"] == due, record
        if record["kind"] == "refutation":
            assert record["target_is_estar"] == record["lean"]["reason"].endswith("is E⋆")


@pytest.mark.lean
def test_lean_verifies_the_bases_and_none_of_the_mistakes(lean_checker):
    covered = [encoded(c) for c in bases().values() if c["kind"] != "ball-refutation"]
    assert {answer.verdict for answer in crosscheck.ask_lean(lean_checker, covered)} == {"verified"}
    wrong = {name: encoded(c) for name, (c, due) in MISTAKES.items() if due["code"] != "limit"}
    answers = zip(wrong, crosscheck.ask_lean(lean_checker, list(wrong.values())), strict=True)
    assert [name for name, answer in answers if answer.verdict in ("verified", "undecided")] == []


@pytest.mark.lean
def test_lean_combines_with_against_and_with_the_api(cli, lean_checker):
    options = ("--proofs", ROOT / "proofs", "--against")
    result = cli("check", TANGENT, *options, GALLERY / "tangent.mpl")
    assert result.status == 0 and "Lean checker: verified" in result.out
    assert cli("check", "--lean", TANGENT, "--against", GALLERY / "late.mpl").status == 1
    verdict = certify.check(encoded(wall("steps.4.O.0.1", "1")), lean=True)
    assert (verdict.verdict, verdict.facts["lean"]["verdict"]) == ("rejected", "rejected")


@pytest.mark.lean
@pytest.mark.parametrize("base", ["late.refutation", "other-target"])
def test_a_kernel_with_another_estar_is_exposed(monkeypatch, lean_checker, base):
    other = read_expression(bases()["other-target"]["target"])
    monkeypatch.setattr(refutation, "estar", lambda: other)
    verdict = certify.check(encoded(bases()[base]), lean=True)
    assert (verdict.status, verdict.facts["code"]) == (70, "disagreement")


@pytest.mark.skipif(os.name != "posix", reason="the stand-in for Lean is a shell script")
@pytest.mark.parametrize(
    ("certificate", "script", "status"),
    [
        (WALL, r"printf 'verified\t0.json\tlocality; fine\n'", 0),
        (WALL, r"printf 'verified\t0.json\trefutation; the target is E⋆\n'", 70),
        (WALL, r"printf 'rejected\t0.json\tno\n'; exit 1", 70),
        (wall("cells", []), r"printf 'verified\t0.json\tfine\n'", 70),
        (wall("cells", []), r"printf 'undecided\t0.json\ttoo much\n'; exit 3", 1),
        (WALL, r"printf 'undecided\t0.json\ttoo much\n'; exit 3", 3),
        (WALL, r"printf 'verified\t0.json\tfine\n'; exit 134", 3),
        (WALL, r"printf 'verified\tother.json\tfine\n'", 3),
        (WALL, "", 3),
    ],
)
def test_only_two_verdicts_of_verified_make_one(monkeypatch, tmp_path, certificate, script, status):
    (checker := tmp_path / "check").write_text(f"#!/bin/sh\n{script}\n")
    checker.chmod(0o755)
    monkeypatch.setattr(crosscheck, "build_checker", lambda *_: str(checker))
    verdict = certify.check(encoded(certificate), lean=True, signs="exact")
    assert (verdict.status, bool(verdict)) == (status, status == 0)


def test_without_lean_it_says_how_to_install_it(cli, monkeypatch, tmp_path):
    for name in ("PATH", "HOME", "XDG_CACHE_HOME"):
        monkeypatch.setenv(name, str(tmp_path))
    result = cli("check", TANGENT, "--lean")
    assert (result.status, result.out) == (2, "") and "Install Lean" in result.err
    assert "--proofs PATH" in cli("check", TANGENT, "--proofs", tmp_path).err


def cvc5_says(text):
    cvc5 = pytest.importorskip("cvc5", reason="cvc5 is not installed: pip install cvc5")
    terms = cvc5.TermManager()
    solver, symbols = cvc5.Solver(terms), cvc5.SymbolManager(terms)
    solver.setOption("strict-parsing", "true")
    solver.setOption("tlimit-per", "60000")
    parser = cvc5.InputParser(solver, symbols)
    parser.setStringInput(cvc5.InputLanguage.SMT_LIB_2_6, text, "claim")
    output = ""
    while not (command := parser.nextCommand()).isNull():
        output += command.invoke(solver, symbols)
    return output.strip()


@pytest.mark.cvc5
def test_cvc5_confirms_the_sign_claims_of_the_gallery(cli, tmp_path):
    result = cli("check", GALLERY, "--signs", "z3", "--smt2", tmp_path, "--json")
    texts = [file.read_text() for file in tmp_path.iterdir()]
    assert result.status == 0
    assert len(texts) == sum(record["signs"]["asked"] for record in result.records) > 40
    assert {cvc5_says(text) for text in set(texts)} == {"unsat"}


@pytest.mark.cvc5
def test_a_claim_file_without_one_of_its_signs_is_satisfiable(tmp_path):
    assert certify.check(encoded(ALL_RULES), signs="exact", smt2=tmp_path)
    lines = min(tmp_path.iterdir()).read_text().splitlines()
    assert cvc5_says("\n".join(lines)) == "unsat"
    for dropped in (-3, -4, -5):
        assert cvc5_says("\n".join(lines[:dropped] + lines[dropped + 1 :])) == "sat"


def test_certificates_of_one_name_keep_their_own_files(cli, tmp_path):
    for name in ("tangent", "sliver"):
        (tmp_path / "in" / name).mkdir(parents=True)
        shutil.copy(GALLERY / f"{name}.locality.json", tmp_path / "in" / name / "c.json")
    command = ("check", tmp_path / "in", "--smt2", tmp_path / "a" / "b", "--signs", "exact")
    counts = [record["smt2"]["files"] for record in cli(*command, "--json").records]
    files = sorted((tmp_path / "a" / "b").iterdir())
    assert all(counts) and len(files) == sum(counts)
    assert cli(*command, "--jobs", 2).status == 0
    assert sorted((tmp_path / "a" / "b").iterdir()) == files
    files[0].write_text("my notes")
    result = cli(*command)
    assert result.status == 2 and "holds something else" in result.err
    assert files[0].read_text() == "my notes"


def test_no_claims_are_written_for_a_wrong_certificate_or_into_a_file(cli, tmp_path):
    assert not certify.check(encoded(wall("steps.4.O.0.1", "1")), smt2=tmp_path)
    assert list(tmp_path.iterdir()) == []
    result = cli("check", TANGENT, "--smt2", TANGENT)
    assert result.status == 2 and "cannot write to" in result.err
