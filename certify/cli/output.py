"""Everything that the command line prints goes through here."""

import json
import os
import sys
import time
from argparse import Namespace
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import Any

from certify.support.errors import Status
from certify.support.progress import Progress, silent

_QUIET_SECONDS = 0.5
_bars: list[Any] = []
"""The bar on the screen, if any: a result must not be printed into it."""


def take_over_streams() -> None:
    """Print UTF-8, and keep standard output for results: FLINT writes its own errors there."""
    # A closed descriptor would otherwise go to the next file that is opened.
    while (spare := os.open(os.devnull, os.O_WRONLY)) <= 2:
        os.set_inheritable(spare, True)
    os.close(spare)
    results = os.dup(1)
    os.dup2(2, 1)
    sys.stdout = open(results, "w", encoding="utf-8", errors="backslashreplace")  # noqa: SIM115
    sys.stderr = open(2, "w", 1, encoding="utf-8", errors="backslashreplace", closefd=False)  # noqa: SIM115


def printable(text: str) -> str:
    """Text with its control characters spelled out, so that it cannot drive a terminal."""
    if text.replace("\n", "").isprintable():
        return text
    return "".join(c if c.isprintable() or c == "\n" else ascii(c)[1:-1] for c in text)


def one_line(text: object) -> str:
    """A user's name for something, unable to pass for a line of ours."""
    return str(text).replace("\n", "\\n")


def report(args: Namespace, record: dict[str, Any], text: str) -> None:
    """One result: the record with `--json`, where exact numbers become strings, else the text."""
    for bar in _bars:
        bar.clear()
    print(json.dumps(record, default=str) if args.json else printable(text))


def tell(message: str) -> None:
    """A line on standard error, if that can take it."""
    with suppress(OSError):
        print(printable(f"certify: {message}"), file=sys.stderr, flush=True)


def fail(status: Status, message: str, as_json: bool) -> Status:
    """Say why a command ends without a result. A stream that cannot take it changes no status."""
    tell(message)
    with suppress(OSError):
        if as_json:
            print(json.dumps({"error": message, "status": status}))
        sys.stdout.flush()
    return status


@contextmanager
def progress_bar() -> Iterator[Progress]:
    """A bar on standard error, if that is a terminal and the work takes a while."""
    if not sys.stderr.isatty():
        yield silent
        return
    start = time.monotonic()

    def show(what: str, done: int, total: int) -> None:
        if not _bars:
            if time.monotonic() - start < _QUIET_SECONDS:
                return
            from tqdm import tqdm

            _bars.append(tqdm(desc=what, total=total, leave=False, miniters=1, unit=""))
        bar = _bars[0]
        if (bar.desc, bar.total) != (what, total) or done < bar.n:
            bar.desc = what
            bar.reset(total)
        bar.update(done - bar.n)

    try:
        yield show
    finally:
        while _bars:
            _bars.pop().close()
