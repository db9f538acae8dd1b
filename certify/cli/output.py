"""Everything that the command line prints goes through here."""

import json
import os
import sys
import time
from collections.abc import Iterator
from contextlib import suppress
from typing import Any, NamedTuple

from certify.support.errors import Status

_QUIET_SECONDS = 0.5


class Result(NamedTuple):
    """What a command says of one file or point. Either form may be empty, and is then left out."""

    record: dict[str, Any]
    """For `--json`, where exact numbers become strings."""
    text: str
    status: int = Status.OK

    def show(self, as_json: bool) -> None:
        if as_json and self.record:
            print(json.dumps(self.record, default=str))
        elif not as_json and self.text:
            print(printable(self.text))


Results = Iterator[Result]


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


def tell(message: str) -> None:
    """A line on standard error, if that can take it."""
    with suppress(OSError):
        print(printable(f"certify: {message}"), file=sys.stderr, flush=True)


def failure(status: Status, message: str) -> Result:
    """Say why a result is lacking. Standard output gets that only with `--json`."""
    tell(message)
    return Result({"error": message, "status": status}, "", status)


def fail(status: Status, message: str, as_json: bool) -> Status:
    """End a command without a result. A stream that cannot take the reason changes no status."""
    with suppress(OSError):
        failure(status, message).show(as_json)
        sys.stdout.flush()
    return status


class ProgressBar:
    """On standard error, if that is a terminal and the work takes a while."""

    def __init__(self) -> None:
        self.due = time.monotonic() + _QUIET_SECONDS if sys.stderr.isatty() else None
        self.bar: Any = None

    def __call__(self, what: str, done: int, total: int) -> None:
        if self.due is None or time.monotonic() < self.due:
            return
        if self.bar is None or (self.bar.desc, self.bar.total) != (what, total):
            from tqdm import tqdm

            self.close()
            self.bar = tqdm(desc=what, total=total, initial=done, leave=False, miniters=0, unit="")
        self.bar.update(done - self.bar.n)

    def close(self) -> None:
        """Take it off the screen until there is more progress."""
        if self.bar is not None:
            self.bar.close()
        self.bar = None
