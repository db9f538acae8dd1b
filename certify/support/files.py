"""Finding files, reading them within a limit, and writing them whole or not at all."""

import os
import re
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from io import BufferedWriter
from os import PathLike

from certify.support import limits
from certify.support.errors import InputError, UnreadableFile

StrPath = str | PathLike[str]

_MOST_LINKS = 40
_drafts: set[str] = set()
"""The files that `atomic` is writing now."""


def read_bytes(path: StrPath) -> bytes:
    """The content of a file, or of standard input for `-`."""
    stdin = path == "-"
    try:
        with open(0 if stdin else path, "rb", closefd=not stdin) as file:
            data = file.read(limits.FILE_BYTES + 1)
    except OSError as error:
        raise UnreadableFile(f"cannot read {path}: {error.strerror}") from None
    limits.within(len(data), limits.FILE_BYTES, "bytes in a file")
    return data


def decode(data: bytes, origin: str) -> str:
    try:
        return data.decode("utf-8-sig")
    except UnicodeDecodeError as error:
        raise UnreadableFile(
            f"{origin} is not UTF-8 text (byte {error.start}); save it as UTF-8"
        ) from None


def files_in(paths: Iterable[StrPath], suffixes: Iterable[str]) -> list[str]:
    """The paths, with each folder replaced by the files below it that have such a suffix."""
    endings = tuple(suffixes)
    files = []
    for path in [os.fspath(given) for given in paths]:
        files += _below(path, endings) if path != "-" and os.path.isdir(path) else [path]
    return files


def _below(folder: str, endings: tuple[str, ...]) -> list[str]:
    def refuse(error: OSError) -> None:
        raise InputError(f"cannot read {error.filename}: {error.strerror}")

    found = []
    for parent, folders, names in os.walk(folder, onerror=refuse):
        folders[:] = [name for name in folders if not name.startswith(".")]
        visible = (name for name in names if not name.startswith("."))
        found += [os.path.join(parent, n) for n in visible if n.lower().endswith(endings)]
    if not found:
        raise InputError(f"the folder {folder} holds no {' or '.join(endings)} file")
    return sorted(found)


@contextmanager
def atomic(path: StrPath) -> Iterator[BufferedWriter]:
    """A binary file that replaces `path` only once the block has ended without an error."""
    target = os.path.realpath(path)
    if path == "-" or _names_a_stream(os.fspath(path)):
        raise InputError(f"cannot write {path}: it stands for an open stream; name a file")
    if not os.path.basename(path) or (os.path.exists(path) and not os.path.isfile(path)):
        raise InputError(f"cannot write {path}: it is not a regular file")
    draft = os.path.join(os.path.dirname(target), f".certify-{os.urandom(8).hex()}")
    try:
        _drafts.add(draft)
        with open(draft, "xb") as file:
            yield file
            file.flush()
            os.fsync(file.fileno())
        if os.path.exists(target):
            os.chmod(draft, os.stat(target).st_mode)
        os.replace(draft, target)
    except OSError as error:
        raise InputError(f"cannot write {path}: {error.strerror}") from None
    finally:
        if os.path.exists(draft):
            os.unlink(draft)
        _drafts.discard(draft)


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


def discard_drafts() -> None:
    """Remove what is half written, for a process that must end without unwinding its stack."""
    for draft in list(_drafts):
        with suppress(OSError):
            os.unlink(draft)
