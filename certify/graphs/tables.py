"""Tables: their rows, and the one rule for their headers and columns.

Edge lists, spreadsheets and label files all go through `is_header` and `column_of`.
"""

import csv
import re
from collections.abc import Iterable, Iterator, Sequence
from decimal import Decimal
from io import StringIO
from unicodedata import normalize

from certify.support.errors import InputError

Row = tuple[int, list[str]]
"""A line's number, and its cells."""

NUMBER = re.compile(r"[-+]?(?:[0-9]+(?:[.,][0-9]*)?|\.[0-9]+)(?:[eE][-+]?[0-9]{1,9})?")
_AS_FLOAT = re.compile(r"-?(?:[0-9]+\.0+|[0-9](?:\.[0-9]+)?[eE]\+[0-9]{2})")
"""How pandas, R and NumPy write a whole number that they hold as a float."""
_INVISIBLE = re.compile("[\u00ad\u200b\u200e\u200f\u2060\ufeff]")
_IDENTIFIER = re.compile(r"(?:(?:.*[\W_])?(?i:id)|.*[a-z]I[dD])[\W_]?[12]?")
"""Such as `user_id`, `userId` and `id_2`, but not `david`."""
ROW_NUMBERS = ("", "index", "unnamed0")
"""The headings under which pandas and R number the rows."""


def tidy(text: str) -> str:
    """Text that looks the same becomes the same: one form of each accent, and one of a space."""
    if text.isascii():
        return text
    return re.sub(r"[^\S\t\r\n]", " ", normalize("NFC", _INVISIBLE.sub("", text)))


def whole_number(name: str) -> str:
    """`7` for `7.0` or `7e+00`. Any other name stays as it is."""
    if not name.isdigit() and _AS_FLOAT.fullmatch(name) and (value := Decimal(name)) == int(value):
        return str(int(value))
    return name


def loosely(text: str) -> str:
    """Equal for two texts that may be spellings of one."""
    return normalize("NFKC", text).casefold().rstrip(".")


def heading(cell: str) -> str:
    """A column's name without its case, spaces and punctuation."""
    return re.sub(r"[\W_]", "", cell.lower())


def names_an_id(cell: str) -> bool:
    return bool(_IDENTIFIER.fullmatch(cell))


def delimited_rows(text: str, or_spaces: bool = False) -> Iterator[Row]:
    """The rows that are not empty. The delimiter is the one that splits most of the first lines."""
    # Quoted names may hold any of them.
    sample = re.sub(r'"[^"]*"', "x", text.lstrip()[:10_000]).splitlines()[:50]
    sample = [line for line in map(str.strip, sample) if line]
    splits = {mark: sum(mark in line for line in sample) for mark in "\t;,"}
    delimiter = max(splits, key=splits.__getitem__)
    if or_spaces and 2 * splits[delimiter] <= sum(" " in line for line in sample):
        delimiter = " "
    lines = StringIO(tidy(text), newline=None)
    reader = csv.reader(lines, delimiter=delimiter, skipinitialspace=True, strict=True)
    try:
        for row in reader:
            cells = [" ".join(cell.split()) for cell in row]
            while cells and not cells[-1]:
                cells.pop()
            if cells:
                yield reader.line_num, cells
    except csv.Error as error:
        raise InputError(f"line {reader.line_num}: not CSV: {error}") from None


def is_header(first: Row, *, known: bool, recurs: bool, alike: bool, remedy: str) -> bool:
    """The rule for a first row, of which exactly one half must apply.

    It is a header if its headings are `known`, and none `recurs` as a node's name. It is data if it
    is `alike` the other rows, or if a name recurs that is no known heading.
    """
    header, data = known and not recurs, alike or (recurs and not known)
    if header == data:
        raise InputError(f"{shown(first)} could be a header or data; {remedy}")
    return header


def are_alike(names: Iterable[str], others: Iterable[str]) -> bool:
    """Whether all are numbers, or the same words around other digits, as `n1` and `n25` are."""

    def shape(name: str) -> str:
        return "0" if NUMBER.fullmatch(name) else re.sub("[0-9]+", "0", name)

    shapes = set(map(shape, names))
    return all(shape(other) in shapes for other in others)


def column_of(wanted: str, header: Sequence[str], width: int) -> int:
    """The column with that heading, or else with that number, from 1."""
    found = [place for place, cell in enumerate(header) if cell == tidy(wanted)]
    found = found or [p for p, cell in enumerate(header) if heading(cell) == heading(tidy(wanted))]
    if len(found) > 1:
        raise InputError(f"two columns are called {header[found[1]]!r:.60}")
    if not found and wanted not in map(str, range(1, width + 1)):
        listed = ", ".join(header) or f"numbered from 1 to {width}"
        raise InputError(f"there is no column {wanted!r:.60}; they are {listed:.300}")
    return found[0] if found else int(wanted) - 1


def shown(row: Row) -> str:
    return f"line {row[0]}: {' '.join(row[1]).strip()!r:.60}"


def is_numbered_header(cells: Sequence[str]) -> bool:
    """pandas heads columns without names 0, 1, ..."""
    return all(cell == str(place) for place, cell in enumerate(cells))
