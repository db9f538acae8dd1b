"""The audit's rows against proofs/. Only the tests marked `lean` need Lean."""

import re
import shutil

import pytest

import certify
from certify.auditing import audit
from certify.support import lake as lean
from tests.lean.stand_in import install_lake
from tests.samples import ROOT

PROOFS = ROOT / "proofs"


def named(*parts):
    return sorted({name for part in parts for claim in audit.PARTS[part] for name in claim.lean})


def sources(folder):
    return {p: p.read_text("utf-8") for p in folder.rglob("*.lean") if ".lake" not in p.parts}


def code(text):
    return re.sub(r"/-.*?-/|--[^\n]*", "", text, flags=re.DOTALL)


def missing(names, folder):
    """The names that are not both declared as theorems and pinned to their axioms."""
    text = "\n".join(map(code, sources(folder).values()))
    declared = set(re.findall(r"^theorem (\S+)", text, re.MULTILINE))
    pinned = set(re.findall(r"^#guard_msgs in #print axioms (\S+)", text, re.MULTILINE))
    return sorted(set(names) - (declared & pinned))


def gaps(folder):
    words = r"\b(?:admit|native_decide|axiom)\b"
    found = sources(folder).items()
    return [path.name for path, text in found if "sorry" in text or re.search(words, code(text))]


def test_every_named_theorem_exists():
    assert "lemma_8_1" in named("statements")
    assert missing(named("statements"), PROOFS / "Paper") == []
    assert missing(named("findings", "beyond", "controls"), PROOFS / "Beyond") == []


def test_each_of_our_statements_is_pinned_and_has_a_row():
    statements = code((PROOFS / "Beyond/Statements.lean").read_text("utf-8"))
    stated = re.findall(r"^def (\w+_\w+) : Prop", statements, re.MULTILINE)
    assert sorted(name.lower() for name in stated) == named("findings", "beyond")


def test_every_statement_is_also_proved_of_the_reals():
    pinned = "".join((PROOFS / name / "Axioms.lean").read_text("utf-8") for name in audit.LIBRARIES)
    general = set(re.findall(r"^example : \w+ K := (\w+)", pinned, re.MULTILINE))
    text = code((PROOFS / "Beyond/Reals.lean").read_text("utf-8"))
    real = set(re.findall(r"^theorem (\w+)", text, re.MULTILINE))
    assert "theorem_3_2" in general
    assert general - real == {"exp_exists", "golden_ratio_exists"}  # These say what ℝ has.


def test_the_paper_does_not_rest_on_our_results():
    assert not any("import Beyond" in text for text in sources(PROOFS / "Paper").values())


def test_no_proof_has_a_gap():
    assert len(sources(PROOFS)) > 10
    assert gaps(PROOFS) == []


def test_those_two_tests_can_fail(tmp_path):
    copy = shutil.copytree(PROOFS / "Paper", tmp_path / "Paper")
    (copy / "New.lean").write_text("/-\ntheorem gone\n-/\ntheorem new : False := sorry")
    assert missing(["lemma_8_1", "lemma_8", "gone", "new"], copy) == ["gone", "lemma_8", "new"]
    assert gaps(copy) == ["New.lean"]


@pytest.fixture
def no_lean(monkeypatch, tmp_path):
    for variable in ("PATH", "HOME", "XDG_CACHE_HOME"):
        monkeypatch.setenv(variable, str(tmp_path))


def test_without_lean(cli, no_lean):
    result = cli("audit", "--lean")
    assert (result.status, result.out) == (2, "")
    assert "Install Lean 4." in result.err


def test_without_the_proofs(cli, monkeypatch, tmp_path):
    monkeypatch.setattr(lean, "_PACKAGE", tmp_path / "certify")
    assert "the installed package has no proofs" in cli("audit", "--lean").err
    assert cli("audit", "--lean", tmp_path).status == 2
    assert lean.find_project(ROOT) == lean.find_project(PROOFS) == PROOFS.resolve()


@pytest.fixture
def fake_lake(no_lean, tmp_path):
    def install(build, answers):
        install_lake(tmp_path, f'if [ "$1" = build ]; then {build}; else echo "{answers}"; fi')

    return install


@pytest.mark.slow
def test_reading_axioms(cli, fake_lake):
    fake_lake(
        'test "$*" = "build --wfail Paper Beyond"',
        "'Paper.lemma_8_1' depends on axioms: [propext,\n Quot.sound]\n"
        "'Paper.lemma_5_1' does not depend on any axioms\n"
        "'Paper.theorem_3_2' depends on axioms: [propext, sorryAx]\n"
        "'Paper.lemma_4_1_regular' depends on axioms: [propext]",
    )
    result = cli("audit", "--lean", PROOFS, "--json")
    found = {r["statement"]: (r["lean_status"], r["axioms"]) for r in result.records}
    assert result.status == 1
    assert found["Lemma 8.1"] == ("proved", ["Quot.sound", "propext"])
    assert found["Lemma 5.1"] == ("proved", [])
    assert found["Theorem 3.2"] == ("failed", ["propext", "sorryAx"])
    assert found["Lemma 4.1"] == found["Fact 7.1"] == ("failed", None)
    assert found["Lemma 8.1, base"] == (None, None)


PROVED = "\n".join(
    f"'{name}' does not depend on any axioms"
    for name in ("Paper.corollary_3_3", "Paper.theorem_3_2")
)


@pytest.mark.slow
def test_a_plain_audit_says_what_has_a_lean_proof(cli, no_lean):
    text = " ".join(cli("audit").out.split())
    assert "run `certify audit --lean`" in text.partition("==")[0]
    assert "Theorem 3.2: has a Lean proof for all cases, not run now; also tested on 10" in text
    assert "Beyond.separation_criterion, Beyond.estar_separated: not run" in text
    assert "Equation (3): tested on" in text
    assert "Margin: other activations: argued in prose only" in text
    assert "by Lean" not in text


@pytest.mark.slow
def test_what_lean_has_proved_is_not_called_prose(cli, fake_lake):
    fake_lake("true", PROVED)
    text = " ".join(cli("audit", "--lean", PROOFS).out.split())
    assert "Corollary 3.3: proved for all cases by Lean" in text
    assert "Fact 7.1: argued in prose only" in text
    assert "Theorem 3.2: proved for all cases by Lean; also tested on 10 instances" in text
    assert "Lemma 8.1: tested on" in text
    assert "proved for all cases by Lean: 2;" in text


def test_a_failed_build_claims_nothing(cli, fake_lake):
    fake_lake("echo 'unsolved goals'; exit 1", "")
    result = cli("audit", "--lean")
    assert (result.status, result.out) == (1, "")
    assert "do not build:\nunsolved goals" in result.err


@pytest.fixture
def real_lake():
    try:
        lean.find_lake(PROOFS)
    except certify.InputError:
        pytest.skip("Lean is not installed: there is no `lake`")


@pytest.mark.lean
def test_lean_proves_every_row_that_names_a_theorem(real_lake):
    rows = certify.audit(lean=True)
    assert {row.lean_status for row in rows if row.lean} == {"proved"}
    assert {row.exit_status for row in rows} == {0}


@pytest.mark.lean
def test_lean_shows_an_axiom_and_a_gap(real_lake, tmp_path):
    for name in audit.LIBRARIES:
        (tmp_path / name).mkdir()
        (tmp_path / name / "Axioms.lean").touch()
    shutil.copy(PROOFS / "lean-toolchain", tmp_path)
    libraries = (
        f'[[lean_lib]]\nname = "{name}"\nglobs = ["{name}.+"]\n' for name in audit.LIBRARIES
    )
    (tmp_path / "lakefile.toml").write_text('name = "p"\n' + "".join(libraries))
    source = tmp_path / "Paper/Axioms.lean"
    source.write_text("axiom wish : False\ntheorem t : 1 = 2 := wish.elim\n")
    assert audit.axioms(tmp_path, ["absent", "t"]) == {"t": ("wish",)}
    source.write_text("theorem t : 1 = 2 := sorry\n")
    with pytest.raises(certify.Rejected, match="do not build"):
        audit.axioms(tmp_path, ["t"])
