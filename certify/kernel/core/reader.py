"""Strict reading of JSON, numbers and polynomials. FLINT sees only what has been validated."""

import json
import re
from itertools import accumulate
from types import UnionType
from typing import Any, TypeVar

import msgspec
from flint import fmpq, fmpz

from .errors import Malformed

FILE_BYTES, STEPS, CELLS, DIGITS = 256 * 2**20, 1_000_000, 100_000, 100_000
DEGREE, PIECE_DEGREE, NESTING = 500, 64, 100

_POSITIVE = "[1-9][0-9]*+"
_NUMBER = re.compile(f"0|-?{_POSITIVE}(?:/{_POSITIVE})?")
_ROW = re.compile(f"(?:-?{_POSITIVE} |0 )++/ {_POSITIVE}")

T = TypeVar("T")


class Record(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    """A JSON object with exactly these keys and types."""


def within(amount: int | fmpz, limit: int, what: str) -> None:
    if amount > limit:
        raise Malformed("limit", f"past the limit of {limit:,} {what}")


def _object(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    result = dict(pairs)
    if len(result) < len(pairs):
        raise Malformed("json", "an object has a duplicate key", found=[key for key, _ in pairs])
    return result


def _no_constant(text: str) -> None:
    raise Malformed("json", f"{text} is not JSON")


def document(data: bytes) -> dict[str, Any]:
    within(len(data), FILE_BYTES, "bytes in a file")
    try:
        text = data.decode("utf-8-sig")
        value = json.loads(text, object_pairs_hook=_object, parse_constant=_no_constant)
    except (json.JSONDecodeError, UnicodeError) as error:
        problem = "not JSON in UTF-8, so not a certificate such as `certify prove` writes"
        raise Malformed("json", f"{problem}: {error}") from None
    except (ValueError, RecursionError):
        raise Malformed("limit", "the JSON is nested too deep, or an integer is too long") from None
    if not isinstance(value, dict) or value.get("format") != "certify":
        raise Malformed("schema", 'not a certificate: it lacks "format": "certify"')
    within(_depth(value.get("remarks")), NESTING, "levels in the remarks")
    return value


def _depth(value: Any) -> int:
    depth, level = 0, [value]
    while level := [x for x in level if isinstance(x, dict | list)]:
        depth += 1
        level = [y for x in level for y in (x.values() if isinstance(x, dict) else x)]
    return depth


def shaped(value: Any, shape: type[T] | UnionType) -> T:
    try:
        record: T = msgspec.convert(value, shape)
    except (msgspec.ValidationError, UnicodeError) as error:
        raise Malformed("schema", ascii(str(error))[1:-1]) from None
    return record


def _numeral(condition: object, due: str, text: str) -> None:
    if not condition:
        raise Malformed("numeral", f"not {due}", found=ascii(text))


def number(text: str) -> fmpq:
    _numeral(_NUMBER.fullmatch(text), "a rational such as -3/10", text)
    top, bar, bottom = text.partition("/")
    within(max(len(top.lstrip("-")), len(bottom)), DIGITS, "digits in a number")
    if not bar:
        return fmpq(fmpz(top))
    value = fmpq(fmpz(top), denominator := fmpz(bottom))
    _numeral(value.q == denominator != 1, "in lowest terms", text)
    return value


def row(text: str) -> tuple[list[fmpz], fmpz]:
    """A matrix row's integers and their denominator."""
    _numeral(_ROW.fullmatch(text), "a matrix row", text)
    *words, _, bottom = text.split()
    if len(text) > DIGITS:
        within(max(len(w.lstrip("-")) for w in text.split()), DIGITS, "digits in a number")
    entries, denominator = list(map(fmpz, words)), fmpz(bottom)
    gcds = accumulate(entries, fmpz.gcd, initial=denominator)
    _numeral(fmpz(1) in gcds, "in lowest terms", text)
    return entries, denominator
