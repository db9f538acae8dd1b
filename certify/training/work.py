"""A bound on the time that training takes. It is counted, so that a seed gives one result."""

from dataclasses import dataclass
from math import inf

from certify.support.progress import Progress, silent


@dataclass
class Work:
    """In estimated microseconds. Once it is used up, every search ends with what it has."""

    limit: float = inf
    progress: Progress = silent
    what: str = ""
    spent: float = 0

    @property
    def is_used_up(self) -> bool:
        return self.spent >= self.limit

    def spend(self, amount: float) -> None:
        self.spent += amount
        self.progress(self.what, int(100 * min(self.spent / self.limit, 1)), 100)
