"""What a reader asked to see, and what each kind of certificate offers."""

from collections.abc import Iterator
from typing import NamedTuple, Protocol

from certify.report.cellmap import CellMap
from certify.report.document import Block
from certify.report.notation import Detail


class View(NamedTuple):
    """`detail` is for the steps, of which one may be chosen, and `overview` for the rest."""

    overview: Detail
    detail: Detail
    step: int | None = None
    cell: int | None = None


class Report(Protocol):
    @property
    def title(self) -> str: ...

    @property
    def large(self) -> bool:
        """Whether a summary is due, in place of the whole."""

    @property
    def map(self) -> CellMap: ...

    def blocks(self, view: View) -> Iterator[Block]: ...
