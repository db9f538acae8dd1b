"""The command line. A command is a module with `configure(parser)`, and `run(args)` for results."""

import argparse
import atexit
import errno
import gc
import os
import sys
from collections.abc import Sequence
from contextlib import closing, suppress
from functools import partial
from importlib import import_module
from itertools import takewhile
from typing import Any, NoReturn

from certify import __version__
from certify.cli.output import ProgressBar, fail, take_over_streams
from certify.support.errors import CertifyError, InputError, Status, worst
from certify.support.outputs import all_or_nothing, undo_unfinished
from certify.support.stopping import Terminated, on_abort, unwind_on_termination

COMMANDS = {
    "prove": "write a certificate that an expression is asymptotically local",
    "check": "verify certificates of any kind",
    "at": "verify, then give the local vector and the threshold N0 at a point",
    "eval": "exact values on the family or on a graph",
    "refute": "find a graph on which an expression differs from E⋆ or another target",
    "compare": "prove that two expressions are equivalent, or find where they differ",
    "separate": "certify that no eventually constant expression defines a query",
    "decide": "say what it takes to compute a query, with a certificate",
    "graph": "build the graph G_N(θ)",
    "translate": "rewrite piecewise-affine activations into ReLU",
    "explain": "verify, then show the proof",
    "lean": "compile a theorem that explain has written",
    "audit": "check the paper, statement by statement",
    "screen": "say which networks cannot compute a query",
    "dataset": "write exactly labelled graphs of the family",
    "train": "fit a network with exact weights to labelled graphs",
}

_BUG = "This is a bug in certify. No claim is made."
_OUT_OF_MEMORY = "out of memory; no claim is made"


class _StoreOnce(argparse.Action):
    """argparse's own action keeps the last of several values, and drops the others unseen."""

    def __call__(self, parser: Any, args: Any, value: Any, option: str | None = None) -> None:
        if option:
            if self in parser.given:
                raise InputError(f"{option} is given twice, and takes one value")
            parser.given.add(self)
        setattr(args, self.dest, value)


class _Parser(argparse.ArgumentParser):
    def __init__(self, *arguments: Any, **options: Any) -> None:
        super().__init__(*arguments, **options)
        self.given: set[argparse.Action] = set()
        self.register("action", None, _StoreOnce)

    def error(self, message: str) -> NoReturn:
        raise InputError(f"{message}\n{self.format_usage().rstrip()}")


def _parse(argv: Sequence[str]) -> argparse.Namespace:
    if not argv or argv[0] not in COMMANDS:
        listing = "\n".join(f"  {name:11}{summary}" for name, summary in COMMANDS.items())
        top = _Parser(
            prog="certify",
            description='Checkable certificates for "The Boolean Power of ReLU".',
            epilog=f"commands:\n{listing}\n\n`certify COMMAND --help` lists a command's options.",
            formatter_class=argparse.RawDescriptionHelpFormatter,
        )
        top.add_argument("--version", action="version", version=f"certify {__version__}")
        top.add_argument("command", choices=COMMANDS, metavar="COMMAND")
        top.parse_args(argv[:1])  # It ends with the help, the version or an error.
    command = import_module(f"certify.cli.{argv[0]}")
    # Asking for the terminal's width would cost every run an import.
    layout = partial(argparse.HelpFormatter, width=80)
    parser = _Parser(f"certify {argv[0]}", None, COMMANDS[argv[0]], formatter_class=layout)
    parser.add_argument("--json", action="store_true", help="print one JSON object a line")
    command.configure(parser)
    parser.set_defaults(run=command.run)
    return parser.parse_intermixed_args(_glue_expressions(argv)[1:])


def _glue_expressions(argv: Sequence[str]) -> list[str]:
    """argparse would take the value in `-e -P`, and the `-e` in `--against -e P`, for an option."""
    glued: list[str] = []
    words = iter(argv)
    for word in words:
        if word == "-e":
            word = f"-e={next(words, '')}"
            if glued[-1:] in (["--against"], ["--target"]):
                word = f"{glued.pop()}={word}"
            elif argv[0] == "compare":  # With a space it is positional, and keeps its place.
                word += " "
        glued.append(word)
    return glued


def _asks_for_json(argv: Sequence[str]) -> bool:
    """For a command line that does not parse. argparse takes `--js` for `--json` too."""
    options = takewhile(lambda word: word != "--", _glue_expressions(argv))
    return any(word in ("--js", "--jso", "--json") for word in options)


def _run(args: argparse.Namespace) -> Status:
    outputs, statuses = getattr(args, "output", None) or [], []
    planned = [outputs] if isinstance(outputs, str) else outputs
    args.progress = ProgressBar()
    with all_or_nothing(planned), closing(args.progress):
        for result in args.run(args):
            args.progress.close()
            result.show(args.json)
            statuses.append(result.status)
    sys.stdout.flush()
    return worst(statuses)


def main(argv: Sequence[str] | None = None) -> Status:
    argv = sys.argv[1:] if argv is None else argv
    as_json = _asks_for_json(argv)
    try:
        args = _parse(argv)
        as_json = args.json
        return _run(args)
    except (CertifyError, Terminated) as error:
        return fail(error.status, str(error), as_json)
    except KeyboardInterrupt:
        return fail(Status.INTERRUPTED, "interrupted", as_json)
    except BrokenPipeError:
        return Status.READER_GONE
    except MemoryError:
        pass  # It is reported below, once the traceback has let go of the memory.
    except OSError as error:  # Such as a full disk under standard output.
        status = Status.NO_CLAIM if error.errno == errno.ENOMEM else Status.BAD_INPUT
        return fail(status, str(error), as_json)
    except Exception:
        # Python's own exit status for a traceback is 1, which means "rejected" here.
        import traceback

        return fail(Status.BUG, f"{traceback.format_exc()}{_BUG}", as_json)
    return fail(Status.NO_CLAIM, _OUT_OF_MEMORY, as_json)


def program() -> NoReturn:
    """The whole process. Its data hold few cycles, so the cycle collector mostly wastes time."""
    gc.set_threshold(1_000_000)
    # Threads would only cost start-up time and address space, and OpenBLAS exits 1 without that.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    take_over_streams()
    as_json = _asks_for_json(sys.argv[1:])
    status = Status.BUG

    @on_abort
    def aborted(out_of_memory: bool) -> None:
        ending = Status.NO_CLAIM if out_of_memory else Status.BUG
        try:
            undo_unfinished()
            fail(ending, _OUT_OF_MEMORY if out_of_memory else f"a library aborted. {_BUG}", as_json)
        finally:
            os._exit(ending)

    @atexit.register
    def leave() -> None:
        """After the other exit handlers, and before Python frees its objects one by one."""
        with suppress(OSError):
            sys.stdout.flush()
        os._exit(status)

    unwind_on_termination()
    try:
        status = main()
    except SystemExit:  # argparse has printed the help or the version.
        status = Status.OK
    sys.exit(status)
