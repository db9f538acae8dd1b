"""Building the Lean proofs, and reading the axioms that they rest on."""

import re
from collections.abc import Iterable
from pathlib import Path

from certify.support.errors import Rejected
from certify.support.lake import run_lake

STANDARD_AXIOMS = frozenset({"propext", "Classical.choice", "Quot.sound"})

LIBRARIES = PAPER, OURS = "Paper", "Beyond"
"""Each is a folder of proofs/, and the namespace of its theorems."""

_ANSWER = re.compile(
    r"'(\S+)' (?:depends on axioms: \[([^\]]*)\]|does not depend on any axioms)",
)
_SHOWN = 2000


def axioms(project: Path, theorems: Iterable[str]) -> dict[str, tuple[str, ...]]:
    """The axioms of each of these theorems that exists, after a build without a warning."""
    build = run_lake(project, "build", "--wfail", *LIBRARIES)
    if build.returncode != 0:
        output = (build.stdout + build.stderr).strip()[-_SHOWN:]
        raise Rejected(f"the Lean proofs in {project} do not build:\n{output}")
    imports = "".join(f"import {library}.Axioms\n" for library in LIBRARIES)
    queries = "".join(f"#print axioms {name}\n" for name in theorems)
    answers = run_lake(project, "env", "lean", "--stdin", stdin=imports + queries)
    return {
        name: tuple(listed.replace(",", " ").split())
        for name, listed in _ANSWER.findall(answers.stdout)
    }
