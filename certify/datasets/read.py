"""A split of a data set as exact numbers. Nothing here needs torch."""

import os
from typing import Any, Literal, NamedTuple

import msgspec

from certify.families.family import Family, Instance
from certify.families.hub import family_from_json
from certify.support.errors import InputError
from certify.support.files import StrPath, read_bytes
from certify.support.outputs import spare_folder

MANIFEST = "dataset.json"


class Example(NamedTuple):
    instance: Instance
    labels: list[int]
    """The target's verdict on each class. That on the family's judged class is the label."""
    file: str | None
    """The path of the real graph, if it was built."""


class Split(NamedTuple):
    family: Family
    examples: list[Example]


class _Manifest(msgspec.Struct):
    version: Literal[1, 2]
    splits: dict[str, int]
    family: dict[str, Any] | None = None


class _Record(msgspec.Struct):
    n: str
    theta: tuple[str, str, str]
    labels: list[int]
    graph: str | None


def read_split(folder: StrPath, split: str) -> Split:
    """The target is left unread, so that a trainer sees only graphs and labels."""
    spare_folder(folder, (os.sep + MANIFEST, ".jsonl", ".npz"))
    try:
        manifest = msgspec.json.decode(read_bytes(os.path.join(folder, MANIFEST)), type=_Manifest)
        if split not in manifest.splits:
            there = ", ".join(manifest.splits)
            raise InputError(f"there is no split {split!r:.60}; there are {there}")
        family = family_from_json(manifest.family)
        with open(os.path.join(folder, f"{split}.jsonl"), "rb") as file:
            records = [msgspec.json.decode(line, type=_Record) for line in file if line.strip()]
        return Split(family, [_example(folder, family, record) for record in records])
    except (OSError, LookupError, TypeError, ValueError, msgspec.DecodeError) as error:
        raise damaged(folder, error) from None


def _example(folder: StrPath, family: Family, record: _Record) -> Example:
    if len(record.labels) != len(family.classes):
        raise ValueError("a record needs one label for each class")
    file = record.graph and os.path.join(folder, record.graph)
    return Example(family.instance(record.theta, record.n), record.labels, file)


def damaged(folder: StrPath, error: Exception) -> InputError:
    return InputError(f"the data set in {folder} is damaged: {error!s:.200}")
