"""Set up a private environment in .venv, then run a task. It needs only Python 3.11 or later.

python3 tasks.py demo [INPUT]        generate a certificate, then verify it
python3 tasks.py test [ARGS]         run the quick tests; ARGS go to pytest
python3 tasks.py test --all [ARGS]   run every test for which this machine has the tools
python3 tasks.py gallery             write the gallery's certificates again
python3 tasks.py api                 write docs/api.md again, from the docstrings
"""

import os
import shlex
import subprocess
import sys
import venv
from pathlib import Path
from tempfile import TemporaryDirectory

ROOT = Path(__file__).resolve().parent
ENVIRONMENT = ROOT / ".venv"
PYTHON = ENVIRONMENT / ("Scripts/python.exe" if os.name == "nt" else "bin/python")


def python(*arguments: object, where: Path | None = None) -> None:
    status = subprocess.call([PYTHON, *map(str, arguments)], cwd=where)
    if status:
        sys.exit(status)


def set_up(extras: str) -> None:
    stamp, wanted = ENVIRONMENT / f"installed{extras}", (ROOT / "pyproject.toml").read_bytes()
    if not stamp.exists() or stamp.read_bytes() != wanted:
        print("Setting up .venv ...", flush=True)
        venv.create(ENVIRONMENT, with_pip=True, symlinks=os.name != "nt")
        python(
            "-m",
            "pip",
            "install",
            "-q",
            "--disable-pip-version-check",
            "-e",
            f".{extras}",
            where=ROOT,
        )
        python("-m", "compileall", "-q", ROOT / "certify")
        stamp.write_bytes(wanted)


def certify(*arguments: object) -> None:
    print(f"\n$ certify {shlex.join(map(str, arguments))}", flush=True)
    python("-m", "certify", *arguments)


def demo(source: str | None = None) -> None:
    source = source or os.path.relpath(ROOT / "certificates" / "counting.mpl")
    (ROOT / "build").mkdir(exist_ok=True)
    certificate = os.path.relpath(ROOT / "build" / f"{Path(source).stem}.locality.json")
    certify("prove", source, "-o", certificate)
    certify("check", certificate, "--against", source)


def gallery() -> None:
    commands = {
        "locality": "prove",
        "symbolic-locality": "prove",
        "refutation": "refute",
        "ball-refutation": "refute",
        "separation": "separate",
        "equivalence": "decide",
    }
    for certificate in sorted((ROOT / "certificates").glob("*.*.json")):
        name, kind, _ = certificate.name.split(".")
        source = certificate.with_name(name)
        if kind == "agreement":
            certify("compare", f"{source}.mpl", source.with_name("estar.mpl"), "-o", certificate)
        elif kind == "architecture":
            layers = source.with_suffix(".layers").read_text().strip()
            with TemporaryDirectory() as folder:
                certify("screen", "-a", layers, "-o", folder)
                certificate.write_bytes(next(Path(folder).iterdir()).read_bytes())
        elif kind != "indistinguishable":
            certify(commands[kind], f"{source}.mpl", "-o", certificate)
        elif source.is_dir():
            certify("decide", "--data", source, "-o", certificate)
        else:
            certify("decide", "--pattern", f"{source}.edges", "-o", certificate)


def main(arguments: list[str]) -> None:
    if sys.version_info < (3, 11):  # noqa: UP036  # This runs before anything is installed.
        sys.exit("certify needs Python 3.11 or later")
    task, rest = "".join(arguments[:1]), arguments[1:]
    if task == "test":
        set_up("[test]")
        options = [word for word in rest if word != "--all"]
        if "--all" not in rest:
            options.append("--quick")
        python("-m", "pytest", "-n", "auto", "--maxprocesses", "8", *options, where=ROOT)
    elif task == "demo" and len(rest) <= 1:
        set_up("")
        demo(*rest)
    elif task == "gallery" and not rest:
        set_up("")
        gallery()
    elif task == "api" and not rest:
        sys.exit(subprocess.call([sys.executable, ROOT / "tests" / "api_page.py"]))
    else:
        sys.exit(__doc__)


if __name__ == "__main__":
    main(sys.argv[1:])
