"""How long work reports its progress without printing."""

from collections.abc import Callable

Progress = Callable[[str, int, int], None]
"""Called with what is being counted, how many are done, and how many there are."""


def silent(what: str, done: int, total: int) -> None:
    """The default: report nothing."""
