"""The JSON shape of an expression, and the digests that `--against` binds (docs/format.md)."""

from collections.abc import Sequence
from hashlib import sha256
from typing import Any

from msgspec import UNSET, UnsetType, json
from msgspec.structs import asdict

from .reader import Record

_LISTS = ("bias", "self", "neigh", "total")


class ActivationRecord(Record, frozen=True):
    breakpoints: list[str]
    values: list[str]
    pieces: list[list[str]]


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


def json_digest(value: object) -> str:
    """Of compact JSON with sorted keys."""
    return sha256(json.encode(value, order="sorted")).hexdigest()


def step_digest(record: StepRecord, steps: Sequence[str], activations: Sequence[str]) -> str:
    """Of a well-formed step, from the digests of the earlier steps and of the activations.

    Every field of the record counts: one that has no place of its own is added at the end, unless
    the file leaves it out. A numeral has one spelling and no bar or semicolon, so the text has one
    reading.
    """
    fields = asdict(record)
    op, times = record.__struct_config__.tag, fields.pop("times", 1)
    cited = ";".join(_take_cited(fields, steps))
    activation = fields.pop("activation", None)
    parts = ["" if activation is None else activations[activation]]
    parts += [";".join(fields.pop(name, None) or ()) for name in _LISTS]
    for name, value in sorted(fields.items()):
        if value is not UNSET:
            parts.append(f"{name}={json.encode(value).decode()}")
    rest = "|".join(parts)
    for _ in range(times):  # A run of ◇ has the digest of that many single ones.
        cited = sha256(f"{op}|{cited}|{rest}".encode()).hexdigest()
    return cited


def _take_cited(fields: dict[str, Any], steps: Sequence[str]) -> list[str]:
    """Remove the fields that cite steps, and give the citations with digests for numbers."""
    cited = sorted(f"{number} {steps[arg]}" for number, arg in fields.pop("terms", ()))
    cited += [steps[arg] for arg in fields.pop("inputs", ())]
    if "arg" in fields:
        cited.append(steps[fields.pop("arg")])
    return cited
