"""The JSON shape of a locality certificate, as docs/format.md gives it."""

from typing import Any, Literal

from msgspec import UNSET, UnsetType, field

from ..core.reader import Record


class Cell(Record, frozen=True):
    signs: list[int]
    point: tuple[str, str, str] | None


class Split(Record, frozen=True, tag_field="rule", tag="split"):
    variable: Literal["u1", "u2", "alpha"]
    at: str


class Product(Record, frozen=True, tag_field="rule", tag="product"):
    factors: list[tuple[int | None, ...]]
    identity: tuple[str, str] | None = None


class Sum(Record, frozen=True, tag_field="rule", tag="sum"):
    terms: list[tuple[int, str]]


class Lemma(Record, frozen=True):
    signs: list[int]
    evidence: list[Split | Product | Sum]


Cases = list[list[str]]
"""Each case is a cell list, and then a polynomial for each unit."""


class StepClaim(Record, frozen=True):
    """In version 2 it may have none of the five classes: its vector is then left to be derived."""

    step: int
    adds: list[int]
    local: bool
    o: Cases | UnsetType = field(default=UNSET, name="O")
    plus1: Cases | UnsetType = field(default=UNSET, name="W1+")
    minus1: Cases | UnsetType = field(default=UNSET, name="W1-")
    plus2: Cases | UnsetType = field(default=UNSET, name="W2+")
    minus2: Cases | UnsetType = field(default=UNSET, name="W2-")

    def __post_init__(self) -> None:
        if len(self.classes) not in (0, 5):
            raise ValueError("a step has all five classes or none")

    @property
    def classes(self) -> list[Cases]:
        each = (self.o, self.plus1, self.minus1, self.plus2, self.minus2)
        return [cases for cases in each if cases is not UNSET]

    @property
    def is_stated(self) -> bool:
        return self.o is not UNSET


class LocalityRecord(Record, frozen=True):
    expression: Any
    literal: bool
    polynomials: list[str]
    auxiliary: list[str]
    cells: list[Cell]
    lemmas: list[Lemma]
    steps: list[StepClaim]
