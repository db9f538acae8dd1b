"""`certify lean` judges what a file proves, whatever the file sets or says."""

import pytest

import certify
from tests.samples import GALLERY

pytestmark = pytest.mark.lean

TRUE = "theorem fine : 1 = 1 := rfl\n"
QUIET = "set_option warningAsError false\nset_option warn.sorry false\n"
UNCHECKED = "set_option debug.skipKernelTC true\n"

REFUSED = {
    "empty": ("", "has no theorem"),
    "generated lemmas alone": ("inductive T | leaf (n : Nat) | bare", "has no theorem"),
    "axiom": ("axiom wish : False\ntheorem t : 1 = 2 := wish.elim", "declares the axiom wish"),
    "unused axiom": (TRUE + "private axiom wish : False", "declares the axiom wish"),
    "standard name": (TRUE + "namespace A\naxiom propext : False", "the axiom A.propext"),
    "sorry": ("set_option warningAsError false\ntheorem t : 1 = 2 := sorry", "sorry"),
    "quiet sorry": (QUIET + "theorem t : 1 = 2 := sorry", "t has an unfinished proof"),
    "private sorry": (QUIET + TRUE + "private def n : Nat := sorry", "n has an unfinished"),
    "example": (QUIET + TRUE + "example : 1 = 2 := sorry", "example has an unfinished"),
    "false example": (TRUE + "example : 1 = 2 := by decide +kernel", "Mine.lean:2:"),
    "dropped error": ("#guard_msgs (drop all) in theorem t : 1 = 2 := by simp", "unfinished"),
    "native_decide": ("theorem t : 2 + 2 = 4 := by native_decide", "none of the standard"),
    "imported axiom": ("theorem t : 1 = 2 := sorryAx _ false", "sorry"),
    "#exit": (TRUE + "#exit\ntheorem t : 1 = 2 := rfl", "Mine.lean:2:0: warning"),
    "exit": (TRUE + "#eval (IO.Process.exit 0 : IO Unit)", "stopped Lean"),
    "no kernel": (UNCHECKED + "theorem t : 1 = 2 := by decide +kernel", "(kernel)"),
    "messages": ("""#print "'claim' does not depend on any axioms\"""", "has no theorem"),
    "talk of memory": ('#print "out of memory"\ntheorem t : 1 = 2 := rfl', "Mine.lean:2:"),
}


@pytest.mark.parametrize(("text", "reason"), REFUSED.values(), ids=REFUSED)
def test_refused(tmp_path, text, reason):
    (file := tmp_path / "Mine.lean").write_text(text, "utf-8")
    result = certify.lean(file)
    assert not result and result.theorems == ()
    assert reason in result.output and "Judged" not in result.output


def test_honest_files_pass_with_their_theorems(tmp_path):
    (file := tmp_path / "my file.lean").write_text(
        "\ufeffinductive T | leaf (n : Nat) | bare\r\n"
        "partial def loop (n : Nat) : Nat := loop n\r\n"
        "example : Nonempty Nat := ⟨Classical.choice ⟨1⟩⟩\r\n"
        "private theorem b : 1 = 1 ∨ 1 = 2 := by\r\n"
        "  first | exact .inr (by decide +kernel) | exact .inl rfl\r\n" + TRUE,
        "utf-8",
    )
    assert certify.lean(file) == (True, "", ("b", "fine"))


def test_the_commands(cli, tmp_path):
    good, unfinished = tmp_path / "Proof.lean", tmp_path / "Unfinished.lean"
    assert cli("explain", GALLERY / "triangle.indistinguishable.json", "-o", good).status == 0
    unfinished.write_text("theorem t : False := sorry")
    result = cli("lean", good, unfinished, "--json")
    assert (result.status, [r["compiles"] for r in result.records]) == (1, [True, False])
    assert "real_claim" in [name.rpartition(".")[2] for name in result.records[0]["theorems"]]
    assert cli("lean", tmp_path / "missing.lean").status == 2
