"""The JSON shapes of an expression and of a locality certificate, as docs/format.md gives them."""

from typing import Any, Literal

from msgspec import UNSET, UnsetType, field

from .reader import Record


class ActivationRecord(Record, frozen=True):
    breakpoints: list[str]
    values: list[str]
    pieces: list[list[str]]


class SmoothRecord(Record, frozen=True):
    smooth: str
    arguments: list[str]


class FactorRecord(Record, frozen=True):
    factor: list[str]


class OneRecord(Record, frozen=True, tag_field="op", tag="one"):
    pass


class FeatureRecord(Record, frozen=True, tag_field="op", tag="P"):
    index: int | UnsetType = UNSET


class LinearRecord(Record, frozen=True, tag_field="op", tag="linear"):
    terms: list[tuple[str, int]]


class AggregateRecord(Record, frozen=True, tag_field="op", tag="agg"):
    arg: int
    times: int = 1


class TotalRecord(Record, frozen=True, tag_field="op", tag="total"):
    arg: int


class ActivateRecord(Record, frozen=True, tag_field="op", tag="act"):
    activation: int
    arg: int


class LayerRecord(Record, frozen=True, tag_field="op", tag="layer"):
    inputs: list[int]
    self: list[str] | None
    neigh: list[str] | None
    total: list[str] | None
    bias: list[str]
    activation: int | None


StepRecord = (
    OneRecord
    | FeatureRecord
    | LinearRecord
    | AggregateRecord
    | TotalRecord
    | ActivateRecord
    | LayerRecord
)


class ExpressionRecord(Record, frozen=True):
    activations: list[dict[str, Any]]
    steps: list[dict[str, Any]]
    """Each is read as a StepRecord by itself, so that an error can name its number."""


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
