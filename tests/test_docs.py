"""The manual's examples run, its links lead somewhere, and it keeps to its size."""

import pkgutil
import re
import shlex
import shutil
from pathlib import Path

import pytest

import certify
from certify.cli import COMMANDS
from tests import api_page
from tests.samples import GALLERY, ROOT

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
MANUAL = [page for page in PAGES if page.name not in ("format.md", "api.md")]
LINKING = [*PAGES, ROOT / "CHANGELOG.md", *ROOT.glob("[a-z]*/README.md")]


def name_of(page):
    return page.relative_to(ROOT).as_posix()


def blocks(page):
    """The language and the text of each fenced block."""
    return re.findall(r"```(\w+)\n(.*?)```", page.read_text("utf-8"), re.DOTALL)


@pytest.fixture
def in_a_clone(tmp_path, monkeypatch):
    shutil.copytree(GALLERY, tmp_path / "certificates")
    monkeypatch.chdir(tmp_path)


def is_shown(printed, shown):
    """A line of `...` stands for any lines, and `...` within a line for any part of it."""
    lines = [
        r"(?:.*\n)*" if line.strip() == "..." else ".*".join(map(re.escape, line.split("...")))
        for line in shown.splitlines(keepends=True)
    ]
    return re.fullmatch("".join(lines), printed) is not None


def test_dots_hide_only_what_they_stand_in_for():
    assert is_shown("a\nb\nc: 1 of 2\n", "a\n  ...\nc: ... of 2\n")
    assert not is_shown("a\nc: 1\n of 2\n", "a\nc: ... of 2\n")
    assert not is_shown("a\nb\n", "a\n")


def run_sessions(block, cli):
    assert block.startswith("$ certify ")
    for session in block.split("$ certify ")[1:]:
        command, _, shown = session.partition("\n")
        outcome = cli(*shlex.split(command))
        assert is_shown(outcome.out + outcome.err, shown), outcome
        assert outcome.status == (3 if "no certificate found" in shown else 0)


def examples():
    """Each page with examples. One that uses torch is also run without the blocks that do."""
    for page in MANUAL:
        runnable = [text for language, text in blocks(page) if language in ("console", "python")]
        is_slow = re.search("certify (train|audit)", "".join(runnable))
        if not all(map(uses_torch, runnable)):
            marks = [pytest.mark.slow] if is_slow else []
            yield pytest.param(page, False, id=page.name, marks=marks)
        if any(map(uses_torch, runnable)):
            yield pytest.param(page, True, id=f"{page.name} with torch", marks=pytest.mark.torch)


def uses_torch(block):
    return "torch" in block or ".pt2" in block


@pytest.mark.parametrize(("page", "with_torch"), list(examples()))
def test_the_examples_run_in_order_and_print_what_is_shown(
    page, with_torch, cli, capsys, in_a_clone
):
    """A `text` block that follows a `python` block is its output."""
    names, printed = {"__name__": "__main__"}, None
    for language, text in blocks(page):
        if language == "text" and printed is not None:
            assert printed == text
        printed = None
        if uses_torch(text) and not with_torch:
            continue
        if language == "console":
            run_sessions(text, cli)
        elif language == "python":
            exec(text, names)
            printed = capsys.readouterr().out


@pytest.mark.lean
@pytest.mark.parametrize("name", ["referee.md", "lean.md"])
def test_the_commands_that_need_lean(name, cli, in_a_clone):
    shutil.copy(GALLERY / "counting.locality.json", "proof.json")
    (script,) = [text for _, text in blocks(ROOT / "docs" / name) if "lean Proof.lean" in text]
    for command in script.splitlines():
        assert cli(*shlex.split(command)[1:]).status == 0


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
    found = blocks(ROOT / "docs" / "language.md")
    texts = [text for language, text in found if language in ("mpl", "json")]
    assert texts and all(len(certify.parse(text).steps) > 3 for text in texts)


@pytest.mark.parametrize("page", LINKING, ids=name_of)
def test_links(page):
    for target, anchor in re.findall(r"\]\(([\w./-]*)(?:#([\w-]+))?\)", page.read_text("utf-8")):
        linked = page.parent / target if target else page
        assert linked.exists(), target
        if anchor:
            headings = re.findall("^#+ (.*)", linked.read_text("utf-8"), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", h).lower().replace(" ", "-") for h in headings]


def test_the_pages_that_the_source_mentions_exist():
    folders = ("certify", "examples", "benchmarks", "tests")
    files = [file for folder in folders for file in (ROOT / folder).rglob("*.py")]
    files += ROOT.glob("proofs/[A-Z]*/**/*.lean")
    source = "".join(file.read_text("utf-8") for file in files)
    assert set(re.findall(r"docs/[\w-]+\.md", source)) <= set(map(name_of, PAGES))


@pytest.mark.parametrize("page", PAGES, ids=name_of)
def test_the_python_names_exist(page):
    for name in re.findall(r"`(certify(?:\.\w+)+)", page.read_text("utf-8")):
        assert pkgutil.resolve_name(name)


def test_the_options_exist(cli):
    helps = "".join(cli(command, "--help").out for command in COMMANDS)
    manual = "".join(page.read_text("utf-8") for page in MANUAL)
    of_other_programs = {"--all", "--wfail"}
    option = r"(?<![\w#-])--[a-z][\w-]*"
    assert set(re.findall(option, manual)) - set(re.findall(option, helps)) == of_other_programs


def test_the_readme_links_every_page():
    readme = (ROOT / "README.md").read_text("utf-8")
    assert [page for page in PAGES[1:] if f"]({name_of(page)})" not in readme] == []


def test_the_manual_keeps_to_its_size():
    assert len(MANUAL) <= 14
    assert sum(len(page.read_text("utf-8").split()) for page in MANUAL) <= 16_000


def test_the_api_page_is_current():
    assert api_page.PAGE.read_text("utf-8") == api_page.text(), "run python3 tasks.py api"


def test_the_api_page_has_every_public_name():
    headings = re.findall(r"(?m)^### `certify\.(\w+)`", api_page.text())
    assert sorted(headings) == dir(certify)
