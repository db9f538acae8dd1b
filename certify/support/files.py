"""Finding files, and reading them within a limit."""

import os
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import BinaryIO

from certify.support import limits
from certify.support.errors import InputError, UnreadableFile
from certify.support.outputs import StrPath as StrPath
from certify.support.outputs import spare_file, spare_folder


@contextmanager
def opened(path: StrPath) -> Iterator[BinaryIO]:
    """An input, which no output of the command may then replace. `-` is standard input."""
    stdin = path == "-"
    try:
        with open(0 if stdin else path, "rb", closefd=not stdin) as file:
            spare_file(file.fileno())
            yield file
    except OSError as error:
        raise UnreadableFile(f"cannot read {path}: {error.strerror or error}") from None


def read_bytes(path: StrPath) -> bytes:
    with opened(path) as file:
        data = file.read(limits.FILE_BYTES + 1)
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

    spare_folder(folder, endings)
    found = []
    for parent, folders, names in os.walk(folder, onerror=refuse):
        folders[:] = [name for name in folders if not name.startswith(".")]
        visible = (name for name in names if not name.startswith("."))
        found += [os.path.join(parent, n) for n in visible if n.lower().endswith(endings)]
    if not found:
        raise InputError(f"the folder {folder} holds no {' or '.join(endings)} file")
    return sorted(found)
