"""The exit statuses, and what can go wrong outside the kernel."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from enum import IntEnum


class Status(IntEnum):
    """How a command, or one of its files, ends (docs/commands.md)."""

    OK = 0
    REJECTED = 1
    BAD_INPUT = 2
    NO_CLAIM = 3
    BUG = 70
    HUNG_UP = 129
    INTERRUPTED = 130
    READER_GONE = 141
    TERMINATED = 143


_BEST_FIRST = (Status.OK, Status.NO_CLAIM, Status.BAD_INPUT, Status.REJECTED, Status.BUG)


def worst(statuses: Iterable[int]) -> Status:
    """The status of a command that had several files or points."""
    return max(map(Status, statuses), key=_BEST_FIRST.index, default=Status.OK)


class CertifyError(Exception):
    """The base of every error that is meant for users."""

    status = Status.BUG


class Rejected(CertifyError):
    """A certificate is wrong, or is about something else than was asked."""

    status = Status.REJECTED


class InputError(CertifyError):
    """Input that is unreadable, malformed or past a size limit."""

    status = Status.BAD_INPUT


class UnreadableFile(InputError):
    """A file that cannot be opened or decoded. The message names it."""


class UnwritableFile(InputError):
    """An output that cannot or may not be written. The message names it."""


class NoClaim(CertifyError):
    """No certificate was found, or a budget was spent."""

    status = Status.NO_CLAIM


@contextmanager
def about(file: object) -> Iterator[None]:
    """Put a file's name before the message of any bad input in the block."""
    try:
        yield
    except UnreadableFile:
        raise
    except InputError as error:
        raise InputError(f"{file}: {error}") from None
