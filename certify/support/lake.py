"""Finding the Lean project and `lake`, building the project, and running `lake` there."""

import os
import re
import shutil
import subprocess
from hashlib import sha256
from pathlib import Path
from tempfile import TemporaryDirectory

from certify.support.errors import InputError
from certify.support.files import StrPath
from certify.support.progress import Progress, silent

_PACKAGE = Path(__file__).parents[1]
_SETTINGS = ("lakefile.toml", "lean-toolchain", "lake-manifest.json")
_COUNTER = re.compile(r"\[([0-9]+)/([0-9]+)\]")
_SHOWN = 2000


class BuildFailed(InputError):
    """The proofs do not build, or build with a warning."""


def _cache() -> Path:
    return Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "certify"


def find_project(path: StrPath | None = None, option: str = "--lean") -> Path:
    """The `proofs` folder: at or inside `path`, or else a copy of the package's, or the checkout's.

    The working directory is never searched, since building a Lean project runs its code.
    """
    if path is None and _is_project(_PACKAGE / "proofs"):
        return _copy_in_cache(_PACKAGE / "proofs")
    base = _PACKAGE.parent if path is None else Path(path)
    for folder in (base / "proofs", base):
        if _is_project(folder):
            return folder.resolve()
    problem = "the installed package has no proofs" if path is None else f"{path} has no proofs"
    raise InputError(
        f"{problem}: give the path of the proofs/ folder of certify's source, as in {option} PATH"
    )


def _is_project(folder: Path) -> bool:
    return all((folder / name).is_file() for name in ("lakefile.toml", "lean-toolchain"))


def _copy_in_cache(shipped: Path) -> Path:
    """An installed package may be read-only. The copy is named by its content, so none is stale."""
    digest = sha256()
    for file in sorted([*shipped.rglob("*.lean"), *(shipped / name for name in _SETTINGS)]):
        digest.update(f"{file.relative_to(shipped)}\0".encode() + file.read_bytes() + b"\0")
    copy = _cache().absolute() / f"proofs-{digest.hexdigest()[:16]}"
    try:
        if not copy.exists():
            copy.parent.mkdir(parents=True, exist_ok=True)
            with TemporaryDirectory(dir=copy.parent) as folder:
                shutil.copytree(shipped, partial := Path(folder, "proofs"))
                for inner, _, _ in os.walk(partial):
                    os.chmod(inner, 0o755)
                partial.rename(copy)
    except OSError as error:
        if not copy.exists():  # Or else another run has just made it.
            raise InputError(
                f"cannot copy the Lean proofs to {copy}: {error.strerror or error}. "
                "Set XDG_CACHE_HOME to a folder that can be written"
            ) from None
    return copy


def find_lake(project: Path) -> Path:
    """`lake` on the PATH, or else where `.ci/lean` or elan installs it."""
    version = (project / "lean-toolchain").read_text("utf-8").strip().rpartition(":v")[2]
    for folder in (None, _cache() / f"lean-{version}/bin", Path.home() / ".elan/bin"):
        if found := shutil.which("lake", path=folder):
            return Path(found).absolute()
    raise InputError(
        f"Lean is not installed: there is no `lake` on the PATH. Install Lean {version} with elan, "
        "or with micromamba by running .ci/lean in certify's source (docs/proofs.md)"
    )


def _start(project: Path, *words: str) -> "subprocess.Popen[str]":
    """`lake WORDS` in the project, with both its outputs in one pipe."""
    lake = find_lake(project)
    path = os.pathsep.join([str(lake.parent), os.environ.get("PATH", os.defpath)])
    try:
        return subprocess.Popen(
            [lake, *words],
            cwd=project,
            env=os.environ | {"PATH": path},
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            encoding="utf-8",
            errors="replace",
        )
    except OSError as error:
        raise InputError(f"cannot run {lake}: {error.strerror}") from None


def build(project: Path, *targets: str, progress: Progress = silent) -> None:
    """Bring the targets up to date. That checks their proofs, and allows no warning."""
    lines = []
    with _start(project, "build", "--wfail", *targets) as lake:
        try:
            for line in lake.stdout or ():
                lines.append(line)
                if counter := _COUNTER.search(line):
                    progress("building the Lean proofs", int(counter[1]), int(counter[2]))
            lake.wait()
        finally:
            lake.kill()
    if lake.returncode:
        output = "".join(line for line in lines if not line.startswith("✔")).strip()[-_SHOWN:]
        raise BuildFailed(f"the Lean proofs in {project} do not build:\n{output}")


def run_lean(project: Path, text: str, *options: str) -> tuple[bool, str]:
    """Whether Lean accepts the text, which may import what is built, and what it prints."""
    with _start(project, "env", "lean", "--stdin", *options) as lean:
        try:
            output, _ = lean.communicate(text)
        finally:
            lean.kill()
    return lean.returncode == 0, output
