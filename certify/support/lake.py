"""Finding the Lean project and `lake`, building the project, and running `lake` there."""

import os
import re
import shutil
import signal
import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from hashlib import sha256
from pathlib import Path
from tempfile import TemporaryDirectory

from certify.support.errors import InputError, NoClaim
from certify.support.files import StrPath
from certify.support.progress import Progress, silent

_PACKAGE = Path(__file__).parents[1]
_SETTINGS = ("lakefile.toml", "lean-toolchain", "lake-manifest.json")
_COUNTER = re.compile(r"\[([0-9]+)/([0-9]+)\]")
_SHOWN = 2000
_KILLED = (-9, 128 + 9)
"""SIGKILL, to `lake` or to its child, is how a system takes its memory back."""
_NO_MEMORY = re.compile(
    "^(?!{).*(out of memory|excessive memory consumption|bad_alloc|cannot allocate memory|"
    "failed to create thread|stack overflow|exited with code 137)",
    re.IGNORECASE | re.MULTILINE,
)
"""The runtime's last words. A line of JSON is a message, which a file can word as it likes."""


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
    """`lake` of the project's version: on the PATH, or where `.ci/lean` or elan installs it."""
    version = (project / "lean-toolchain").read_text("utf-8").strip().rpartition(":v")[2]
    problem = "Lean is not installed: there is no `lake` on the PATH"
    for folder in (None, _cache() / f"lean-{version}/bin", Path.home() / ".elan/bin"):
        if found := shutil.which("lake", path=folder):
            lake = Path(found).absolute()
            said = _version(lake, project)
            if f"(Lean version {version})" in said:
                return lake
            problem = f"the proofs need Lean {version}, but {lake} says {said!r}"
    raise InputError(
        f"{problem}. Install Lean {version} with elan, "
        "or with micromamba by running .ci/lean in certify's source (docs/lean.md)"
    )


@cache
def _version(lake: Path, project: Path) -> str:
    """It is asked in the project, since elan chooses a version by the folder."""
    with started([str(lake), "--version"], project) as process:
        said = process.communicate()[0].strip()[-_SHOWN:]
    return said if _succeeded(process.returncode, said) else f"{said} (status {process.returncode})"


@contextmanager
def started(command: list[str], folder: StrPath) -> Iterator["subprocess.Popen[str]"]:
    """A program of Lean's, with both its outputs in one pipe. Nothing of it outlives the block."""
    path = os.pathsep.join([os.path.dirname(command[0]), os.environ.get("PATH", os.defpath)])
    with _process_group() as group:
        try:
            process = subprocess.Popen(
                command,
                cwd=folder,
                env=os.environ | {"PATH": path},
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=subprocess.STDOUT,
                encoding="utf-8",
                errors="replace",
                process_group=group,
            )
        except OSError as error:
            raise InputError(f"cannot run {command[0]}: {error.strerror}") from None
        with process:
            try:
                yield process
            finally:
                process.kill()


@contextmanager
def _process_group() -> Iterator[int | None]:
    """A group that is killed after the block, for `lake` leaves its children behind.

    Its leader waits on a pipe from this process, so it also acts if this one is killed outright.
    """
    if sys.platform == "win32":
        yield None
        return
    watch = ["/bin/sh", "-c", "read line; kill -s KILL 0"]
    with subprocess.Popen(watch, stdin=subprocess.PIPE, process_group=0) as leader:
        try:
            yield leader.pid
        finally:
            os.killpg(leader.pid, signal.SIGKILL)


@contextmanager
def _alone_in(project: Path, progress: Progress) -> Iterator[None]:
    """Two builds in one folder would write the same files, and `lake` has no lock of its own."""
    with open(project / "lakefile.toml", "rb") as file:
        if sys.platform != "win32":
            import fcntl

            try:
                fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
            except BlockingIOError:
                progress("waiting for another build of the Lean proofs", 0, 1)
                fcntl.flock(file, fcntl.LOCK_EX)
        yield


def build(project: Path, *targets: str, progress: Progress = silent) -> None:
    """Bring the targets up to date. That checks their proofs, and allows no warning."""
    command = [str(find_lake(project)), "build", "--wfail", *targets]
    lines = []
    with _alone_in(project, progress), started(command, project) as lake:
        for line in lake.stdout or ():
            lines.append(line)
            if counter := _COUNTER.search(line):
                progress("building the Lean proofs", int(counter[1]), int(counter[2]))
        lake.wait()
    output = "".join(line for line in lines if not line.startswith("✔")).strip()
    if not _succeeded(lake.returncode, output):
        raise BuildFailed(f"the Lean proofs in {project} do not build:\n{output[-_SHOWN:]}")


def run(project: Path, *words: str, text: str = "") -> tuple[bool, str]:
    """Whether `lake WORDS` succeeds with this text as its input, and what it prints."""
    with started([str(find_lake(project)), *words], project) as lake:
        output, _ = lake.communicate(text)
    return _succeeded(lake.returncode, output), output


def run_lean(project: Path, text: str, *options: str) -> tuple[bool, str]:
    """Whether Lean accepts the text, which may import what is built, and what it prints."""
    return run(project, "env", "lean", "--stdin", *options, text=text)


def _succeeded(status: int, output: str) -> bool:
    """A failure for want of memory says nothing of the proofs, and so is no result."""
    if status in _KILLED or (status and _NO_MEMORY.search(output)):
        raise NoClaim("Lean ran out of memory, or was killed, before it could give a verdict")
    return status == 0
