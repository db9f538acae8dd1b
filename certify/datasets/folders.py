"""Folders of results. One that holds anything is never written to, so nothing is lost."""

import os

from certify.support.errors import InputError
from certify.support.files import StrPath

MANIFEST = "dataset.json"


def require_empty(folder: StrPath) -> None:
    try:
        if os.path.lexists(folder) and os.listdir(folder):
            raise InputError(f"the folder {folder} is not empty; name a new one")
    except OSError as error:
        raise InputError(f"cannot write to {folder}: {error.strerror}") from None


def empty_folder(folder: StrPath) -> None:
    """Make it, unless it is there and empty."""
    require_empty(folder)
    try:
        os.makedirs(folder, exist_ok=True)
    except OSError as error:
        raise InputError(f"cannot write to {folder}: {error.strerror}") from None
