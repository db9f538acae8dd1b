"""The command line. Each command is a module with `configure(parser)` and `run(args)`."""

import argparse
import atexit
import gc
import io
import os
import sys
from collections.abc import Sequence
from contextlib import suppress
from functools import partial
from importlib import import_module
from typing import NoReturn

from certify import __version__
from certify.cli.output import complain
from certify.errors import CertifyError

COMMANDS = {
    "prove": "write a certificate that an expression is asymptotically local",
    "check": "verify certificates of any kind",
    "at": "verify, then give the local vector and the threshold N0 at a point",
    "eval": "exact values on the family or on a graph",
    "refute": "find a graph on which an expression differs from E⋆ or another target",
    "separate": "certify that no eventually constant expression defines a query",
    "graph": "build the graph G_N(θ)",
    "translate": "rewrite piecewise-affine activations into ReLU",
    "explain": "verify, then show the proof",
    "audit": "check the paper, statement by statement",
    "screen": "say which networks cannot compute a query",
    "dataset": "write exactly labelled graphs of the family",
}


def _parse(argv: Sequence[str]) -> argparse.Namespace:
    if not argv or argv[0] not in COMMANDS:
        listing = "\n".join(f"  {name:11}{summary}" for name, summary in COMMANDS.items())
        top = argparse.ArgumentParser(
            prog="certify",
            description='Checkable certificates for "The Boolean Power of ReLU".',
            epilog=f"commands:\n{listing}\n\n`certify COMMAND --help` lists a command's options.",
            formatter_class=argparse.RawDescriptionHelpFormatter,
        )
        top.add_argument("--version", action="version", version=f"certify {__version__}")
        top.add_argument("command", choices=COMMANDS, metavar="COMMAND")
        top.parse_args(argv[:1])  # It exits, with the help, the version or an error.
    command = import_module(f"certify.cli.{argv[0]}")
    # Asking for the terminal's width would cost every run an import.
    layout = partial(argparse.HelpFormatter, width=80)
    parser = argparse.ArgumentParser(
        f"certify {argv[0]}", None, COMMANDS[argv[0]], formatter_class=layout
    )
    parser.add_argument("--json", action="store_true", help="print one JSON object a line")
    command.configure(parser)
    parser.set_defaults(run=command.run)
    return parser.parse_intermixed_args(_glue_expressions(argv[1:]))


def _glue_expressions(argv: Sequence[str]) -> list[str]:
    """argparse would take the value in `-e -P`, and the `-e` in `--against -e P`, for an option."""
    glued: list[str] = []
    words = iter(argv)
    for word in words:
        if word == "-e":
            word = f"-e={next(words, '')}"
            if glued[-1:] in (["--against"], ["--target"]):
                word = f"{glued.pop()}={word}"
        glued.append(word)
    return glued


def main(argv: Sequence[str] | None = None) -> int:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")
    try:
        args = _parse(sys.argv[1:] if argv is None else argv)
        status: int = args.run(args)
        print(end="", flush=True)
        return status
    except CertifyError as error:
        complain(str(error))
        return error.status
    except KeyboardInterrupt:
        complain("interrupted")
        return 130
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 141
    except OSError as error:  # Such as a full disk under standard output.
        complain(str(error))
        return 2
    except MemoryError:
        complain("out of memory")
        return 3
    except Exception:
        # Python's own exit status for a traceback is 1, which means "rejected" here.
        import traceback

        complain(f"{traceback.format_exc()}This is a bug in certify. No claim is made.")
        return 70


def program() -> NoReturn:
    """The whole process. Its data hold few cycles, so the cycle collector mostly wastes time."""
    gc.set_threshold(1_000_000)
    status = 70

    @atexit.register
    def leave() -> None:
        """After the other exit handlers, and before Python frees its objects one by one."""
        with suppress(OSError):
            print(end="", flush=True)
        os._exit(status)

    try:
        status = main()
    except SystemExit as usage:
        status = 2 if usage.code else 0
    sys.exit(status)
