"""What the module of each kind provides."""

from abc import ABC, abstractmethod
from collections.abc import Iterator
from functools import cached_property
from typing import ClassVar

from flint import fmpq

from certify.report.detail import Selection
from certify.report.document import Block
from certify.report.figures.maps import ParameterMap
from certify.report.figures.scene import Scene
from certify.support.errors import InputError


class Report(ABC):
    title: str
    options: ClassVar[str] = "--full"
    """Those that show more than a summary does."""
    large = False
    """Whether a summary is due, in place of the whole."""
    arithmetic = "in exact arithmetic"
    has_steps = True
    """Whether it is about an expression, whose steps may have names."""
    signs = ""
    """What the certificate's signs rest on, if it has any."""

    @abstractmethod
    def blocks(self, selection: Selection) -> Iterator[Block]: ...

    @cached_property
    def map(self) -> ParameterMap | None:
        return None

    def picture(self, alpha: fmpq | None) -> Scene:
        """What a .svg or .pdf file holds: its map, unless it has a picture of another sort."""
        if self.map is None:
            raise InputError("this claim is about all undirected graphs, so it has no picture")
        return self.map.scene(alpha or self.map.opening)

    def step_number(self, word: str) -> int:
        raise InputError("this certificate has no steps or cells to choose from")

    def check_cell(self, cell: int) -> None:
        raise InputError("this certificate has no cells to choose from")
