"""The manual's examples run, and its links lead somewhere."""

import pkgutil
import re
import shlex
import shutil
from pathlib import Path

import pytest

import certify
from tests.samples import GALLERY, ROOT

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def blocks(page, language):
    found = re.findall(f"```{language}\n(.*?)```", (ROOT / page).read_text("utf-8"), re.DOTALL)
    assert found
    return found


@pytest.fixture
def in_a_clone(tmp_path, monkeypatch):
    shutil.copytree(GALLERY, tmp_path / "certificates")
    monkeypatch.chdir(tmp_path)


@pytest.mark.parametrize(
    "page", ["README.md", "docs/referee.md", "docs/locality.md", "docs/deciding.md"]
)
def test_sessions_print_what_is_shown(page, cli, in_a_clone):
    for block in blocks(page, "console"):
        for session in block.split("$ certify ")[1:]:
            command, _, shown = session.partition("\n")
            outcome = cli(*shlex.split(command))
            pattern = ".*".join(map(re.escape, shown.split("  ...\n")))
            assert re.fullmatch(pattern, outcome.out + outcome.err, re.DOTALL)


def test_the_commands_in_the_readme_s_table(cli, in_a_clone):
    shutil.copy(GALLERY / "counting.locality.json", "proof.json")
    commands = re.findall(r"\| `certify (.*)` \|", (ROOT / "README.md").read_text("utf-8"))
    assert [cli(*shlex.split(command)).status for command in commands] == [0] * 8


def test_each_edit_in_the_referee_s_tutorial_is_rejected_as_it_says(cli, in_a_clone):
    page = (ROOT / "docs" / "referee.md").read_text("utf-8")
    edits = re.findall(r"(?m)^\| `(.*?)` \| `(.*?)` \| `(\[[\w-]+\])`", page)
    assert len(edits) == 4
    cli("prove", "certificates/counting.mpl", "-o", "proof.json")
    proof = Path("proof.json").read_text("utf-8")
    for old, new, code in edits:
        assert proof.count(old) == 1
        Path("copy.json").write_text(proof.replace(old, new), "utf-8")
        outcome = cli("check", "copy.json")
        assert outcome.status == 1
        assert code in outcome.out + outcome.err


def test_the_language_s_examples_parse():
    for text in blocks("docs/language.md", "mpl") + blocks("docs/language.md", "json"):
        assert len(certify.parse(text).steps) > 3


def test_the_python_examples(in_a_clone):
    for code in blocks("docs/commands.md", "python"):
        assert "assert " in code
        exec(code, {})


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links(page):
    for target, anchor in re.findall(r"\]\(([\w./-]*)(?:#([\w-]+))?\)", page.read_text("utf-8")):
        linked = page.parent / target if target else page
        assert linked.exists(), target
        if anchor:
            headings = re.findall("^#+ (.*)", linked.read_text("utf-8"), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", h).lower().replace(" ", "-") for h in headings]


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_the_python_names_exist(page):
    for name in re.findall(r"`(certify(?:\.\w+)+)", page.read_text("utf-8")):
        assert pkgutil.resolve_name(name)
