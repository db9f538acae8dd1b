"""Building the Lean proofs, and reading the axioms that they rest on."""

import re
from collections.abc import Iterable
from pathlib import Path

from certify.support.errors import Rejected
from certify.support.lake import BuildFailed, build, run_lean
from certify.support.progress import Progress, silent

STANDARD_AXIOMS = frozenset({"propext", "Classical.choice", "Quot.sound"})

LIBRARIES = PAPER, OURS = "Paper", "Beyond"
"""Each is a folder of proofs/, and the namespace of its theorems."""

_ANSWER = re.compile(
    r"'(\S+)' (?:depends on axioms: \[([^\]]*)\]|does not depend on any axioms)",
)


def axioms(
    project: Path, theorems: Iterable[str], progress: Progress = silent
) -> dict[str, tuple[str, ...]]:
    """The axioms of each of these theorems that exists, after a build without a warning."""
    try:
        build(project, *LIBRARIES, progress=progress)
    except BuildFailed as error:
        raise Rejected(str(error)) from None
    imports = "".join(f"import {library}.Axioms\n" for library in LIBRARIES)
    queries = "".join(f"#print axioms {name}\n" for name in theorems)
    _, answers = run_lean(project, imports + queries)
    return {
        name: tuple(listed.replace(",", " ").split()) for name, listed in _ANSWER.findall(answers)
    }
