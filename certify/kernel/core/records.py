"""The JSON shapes of an expression, as docs/format.md gives them."""

from typing import Any

from msgspec import UNSET, UnsetType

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
