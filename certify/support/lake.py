"""Finding the Lean project and `lake`, and running `lake` there."""

import os
import shutil
import subprocess
from pathlib import Path

from certify.support.errors import InputError
from certify.support.files import StrPath


def find_project(path: StrPath | None = None, option: str = "--lean") -> Path:
    """The `proofs` folder: at or inside `path`, or else in the checkout that holds this package.

    The working directory is never searched, since building a Lean project runs its code.
    """
    base = Path(__file__).parents[2] if path is None else Path(path)
    for folder in (base / "proofs", base):
        if all((folder / name).is_file() for name in ("lakefile.toml", "lean-toolchain")):
            return folder.resolve()
    problem = "the installed package has no proofs" if path is None else f"{path} has no proofs"
    raise InputError(
        f"{problem}: give the path of the proofs/ folder of certify's source, as in {option} PATH"
    )


def find_lake(project: Path) -> Path:
    """`lake` on the PATH, or else where `.ci/lean` or elan installs it."""
    version = (project / "lean-toolchain").read_text("utf-8").strip().rpartition(":v")[2]
    cache = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache")
    for folder in (None, cache / f"certify/lean-{version}/bin", Path.home() / ".elan/bin"):
        if found := shutil.which("lake", path=folder):
            return Path(found).absolute()
    raise InputError(
        f"Lean is not installed: there is no `lake` on the PATH. Install Lean {version} with elan, "
        "or with micromamba by running .ci/lean in certify's source (docs/proofs.md)"
    )


def run_lake(project: Path, *words: str, stdin: str = "") -> subprocess.CompletedProcess[str]:
    """Run `lake WORDS` in the project and capture its output. The caller reads the status."""
    lake = find_lake(project)
    path = os.pathsep.join([str(lake.parent), os.environ.get("PATH", os.defpath)])
    try:
        return subprocess.run(
            [lake, *words],
            cwd=project,
            env=os.environ | {"PATH": path},
            input=stdin,
            capture_output=True,
            encoding="utf-8",
            errors="replace",
        )
    except OSError as error:
        raise InputError(f"cannot run {lake}: {error.strerror}") from None
