"""Writing a command's files: all of them or none, and never over what the command reads."""

import os
import re
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from io import BufferedWriter
from os import PathLike

from certify.support.errors import UnwritableFile

StrPath = str | PathLike[str]

_MOST_LINKS = 40


class _Transaction:
    """A new file appears as soon as it is whole. An old one is replaced only at the end."""

    def __init__(self) -> None:
        self.inputs: list[os.stat_result] = []
        self.input_folders: dict[str, tuple[str, ...]] = {}
        """Each with the endings of the files below it that are part of the input."""
        self.planned: dict[str, str] = {}
        """The name of each output that is announced, by its real path."""
        self.made: list[str] = []
        """The drafts, files and folders that were not there before, oldest first."""
        self.replacements: dict[str, str] = {}
        """For each old file, the draft that is to replace it."""

    def require_apart(self, output: str) -> None:
        target = os.path.realpath(output)
        if os.path.isfile(target):
            old = os.stat(target)
            if any(os.path.samestat(old, read) for read in self.inputs):
                raise UnwritableFile(f"{output} is an input; write the result to another file")
        for folder, endings in self.input_folders.items():
            is_inside = target.startswith(os.path.join(os.path.realpath(folder), ""))
            if is_inside and target.lower().endswith(endings):
                raise UnwritableFile(
                    f"{output} would change the input {folder}; write it outside that folder"
                )

    def commit(self) -> None:
        for target, draft in self.replacements.items():
            with _writing(target):
                os.replace(draft, target)

    def undo(self) -> None:
        """A folder stays if someone else has put a file into it."""
        for path in reversed(self.made):
            with suppress(OSError):
                (os.rmdir if os.path.isdir(path) else os.unlink)(path)


_current: ContextVar[_Transaction | None] = ContextVar("transaction", default=None)
_unfinished: set[_Transaction] = set()
"""Those of all threads."""


@contextmanager
def all_or_nothing(planned: Iterable[StrPath] = ()) -> Iterator[_Transaction]:
    """What the block writes stays only if it ends without an error. Such blocks may nest.

    An input that a `planned` output would change is refused as soon as it is read.
    """
    outer = _current.get()
    transaction = outer or _Transaction()
    for output in planned:
        if (target := os.path.realpath(output)) in transaction.planned:
            raise UnwritableFile(f"{output} is named twice; each output needs a file of its own")
        transaction.planned[target] = os.fspath(output)
    if outer:
        yield outer
        return
    token = _current.set(transaction)
    _unfinished.add(transaction)
    try:
        yield transaction
        transaction.commit()
    except BaseException:
        transaction.undo()
        raise
    finally:
        _unfinished.discard(transaction)
        _current.reset(token)


def undo_unfinished() -> None:
    """For a process that must end without unwinding its stack."""
    for transaction in list(_unfinished):
        transaction.undo()


def spare_file(descriptor: int) -> None:
    """Note that this open file is an input."""
    if transaction := _current.get():
        transaction.inputs.append(os.fstat(descriptor))
        for output in transaction.planned.values():
            transaction.require_apart(output)


def spare_folder(folder: StrPath, endings: tuple[str, ...]) -> None:
    """Note that each file below the folder with such an ending is an input, even a new one."""
    if transaction := _current.get():
        transaction.input_folders[os.fspath(folder)] = endings
        for output in transaction.planned.values():
            transaction.require_apart(output)


@contextmanager
def _writing(path: StrPath) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise UnwritableFile(f"cannot write {path}: {error.strerror}") from None


@contextmanager
def atomic(path: StrPath) -> Iterator[BufferedWriter]:
    """A binary file that becomes `path` only once the block has ended without an error."""
    name, target = os.fspath(path), os.path.realpath(path)
    if path == "-" or _names_a_stream(name):
        raise UnwritableFile(f"cannot write {path}: it stands for an open stream; name a file")
    if not os.path.basename(path) or (os.path.exists(path) and not os.path.isfile(path)):
        raise UnwritableFile(f"cannot write {path}: it is not a regular file")
    draft = os.path.join(os.path.dirname(target), f".certify-{os.urandom(8).hex()}")
    with all_or_nothing() as transaction, _writing(path):
        transaction.require_apart(name)
        transaction.made.append(draft)
        with open(draft, "xb") as file:
            try:
                yield file
                file.flush()
                os.fsync(file.fileno())
                transaction.require_apart(name)  # The block may have read more.
            except BaseException:
                os.unlink(draft)  # An outer block may go on.
                raise
        if os.path.exists(target):
            os.chmod(draft, os.stat(target).st_mode)
            transaction.replacements[target] = draft
        else:
            transaction.made.append(target)
            os.replace(draft, target)


def _names_a_stream(path: str) -> bool:
    """Whether it leads to a descriptor, as /dev/stdout does. The file behind that is not ours."""
    for _ in range(_MOST_LINKS):
        folder = os.path.realpath(os.path.dirname(path))
        if re.fullmatch(r"/dev/fd|/proc/.+/fd", folder):
            return True
        if not os.path.islink(path):
            break
        path = os.path.join(folder, os.readlink(path))
    return False


def make_folder(folder: StrPath) -> None:
    """Make it and its parents, unless they are there."""
    missing, path = [], os.path.abspath(folder)
    while not os.path.lexists(path):
        missing.append(path)
        path = os.path.dirname(path)
    with all_or_nothing() as transaction, _writing(f"to {folder}"):
        transaction.made += reversed(missing)
        os.makedirs(folder, exist_ok=True)


def empty_folder(folder: StrPath) -> None:
    """Make a folder for results. One that holds anything is refused, so nothing is lost."""
    make_folder(folder)
    with _writing(f"to {folder}"):
        if os.listdir(folder):
            raise UnwritableFile(f"the folder {folder} is not empty; name a new one")
