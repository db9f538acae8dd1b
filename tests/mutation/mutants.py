"""Seeded changes to a certificate: to one field, to two, or to its bytes."""

import json
import re
from collections import defaultdict
from fractions import Fraction
from typing import NamedTuple

from tests.kernel.forge import GONE, changed, field

_STRANGERS = [None, True, False, 0, 1, -1, 1.0, 10**30, "", "0", "1", "N", "alpha", [], [[]], {}]
_NEWCOMERS = [1, -1, 2, None, "0", "1", "10*u1 - 3", "5*alpha - 3", "u1*u2 - 1/11", ["0", "0"]]
_WORDS = [
    ["one", "P", "linear", "agg", "total", "act", "layer"],
    ["locality", "refutation", "separation"],
    ["split", "product", "sum"],
    [">", ">="],
    ["lemma", "feature", "integer", "pieces", "combine"],
    ["u1", "u2", "alpha"],
    ["neighbours", "sum", "mean"],
]
_BYTES = [*(bytes([b]) for b in b'01-+ ,:"\\[]{}e./*^\n\0\xff'), b"", b"\\ud800", "١".encode()]
_TOKEN = re.compile(r"[0-9]+(?:/[0-9]+)?|u1|u2|alpha|N| \+ | - ")
_TWIN = "twin of "


class Mutant(NamedTuple):
    base: str
    path: tuple
    data: bytes


def paths(value, path=()):
    """Every field below the root."""
    if isinstance(value, dict | list):
        for key in value if isinstance(value, dict) else range(len(value)):
            yield (*path, key)
            yield from paths(value[key], (*path, key))


def shape(path):
    return tuple(key if isinstance(key, str) and not key.isdigit() else 0 for key in path)


def _token(rng, word):
    if word in (" + ", " - "):
        return " + " if word == " - " else " - "
    if not word[0].isdigit():
        return rng.choice(["u1", "u2", "alpha", "N", f"{word}^2", f"{word}^1", f"N*{word}"])
    top, _, bottom = word.partition("/")
    x = Fraction(int(top), int(bottom or 1) or 1)
    near = [x + 1, x - 1, 2 * x, x / 2, x * Fraction(101, 100), x + Fraction(1, 10**20), 0]
    return str(rng.choice([*near * 4, f"0{word}", f"{word}/1", f"{word}.0", f"{word}/0"]))


def _text(rng, text):
    for words in _WORDS:
        if text in words:
            return rng.choice(words)
    tokens = list(_TOKEN.finditer(text))
    if tokens and rng.random() < 0.75:
        token = rng.choice(tokens)
        return text[: token.start()] + _token(rng, token[0]) + text[token.end() :]
    endings = [" + 1", " + N", " - N*u2", " ", "\n", ",0"]
    return rng.choice([f"-{text}", text.lstrip("-"), f"2*{text}", text + rng.choice(endings)])


def _altered(rng, value):
    if isinstance(value, bool):
        return not value
    if isinstance(value, int):
        return rng.choice([value + 1, value - 1, value + 2, -value, 0, 501])
    if isinstance(value, str):
        return _text(rng, value)
    if isinstance(value, list):
        return rng.choice([[], value[::-1], value[:-1], [*value, rng.choice(value or _NEWCOMERS)]])
    if isinstance(value, dict):
        return value | {rng.choice(["times", "identity", "arg", "hint"]): rng.choice([1, 2, None])}
    return rng.choice(_NEWCOMERS)


class Mutator:
    def __init__(self, name, certificate):
        self.name, self.certificate = name, certificate
        self.by_shape = defaultdict(list)
        for path in paths(certificate):
            self.by_shape[shape(path)].append(path)
        # Most changes to a list, an object or a keyword only make the file malformed.
        self.shapes = list(self.by_shape) + 4 * [
            kind
            for kind, (path, *_) in self.by_shape.items()
            if not isinstance(field(certificate, path), dict | list)
            and kind[0] not in ("format", "version", "kind", "remarks")
            and kind[-1] not in ("op", "rule")
        ]

    def _change(self, rng, certificate, path):
        value, parent, key = field(certificate, path), field(certificate, path[:-1]), path[-1]
        roll = rng.random()
        if roll < 0.55:
            return changed(certificate, path, _altered(rng, value))
        if roll < 0.73:  # What stands in the same kind of field elsewhere.
            other = field(self.certificate, rng.choice(self.by_shape[shape(path)]))
            return changed(certificate, path, other)
        if roll < 0.78:
            return changed(certificate, path, rng.choice(_STRANGERS))
        if roll < 0.85:
            return changed(certificate, path, GONE)
        if isinstance(parent, dict) and roll < 0.88:  # A duplicate key.
            twin = rng.choice([value, _altered(rng, value)])
            return changed(certificate, (*path[:-1], _TWIN + key), twin)
        if isinstance(parent, list) and roll < 0.92:
            return changed(certificate, path[:-1], [*parent[:key], value, *parent[key:]])
        other = rng.choice(list(parent) if isinstance(parent, dict) else range(len(parent)))
        return changed(changed(certificate, path, parent[other]), (*path[:-1], other), value)

    def at(self, rng, path, second=None):
        """A mutant of this field, and of a second one if the first change leaves that in place."""
        for _ in range(20):
            mutant = self._change(rng, self.certificate, path)
            if json.dumps(field(mutant, path[:-1])) != json.dumps(
                field(self.certificate, path[:-1])
            ):
                break
        if second and second in set(paths(mutant.get(second[0]), second[:1])):
            mutant = self._change(rng, mutant, second)
        return Mutant(self.name, path, json.dumps(mutant).replace(_TWIN, "").encode())

    def anywhere(self, rng):
        """The kind of field is drawn first, so that the vectors do not crowd out the rest."""
        first, second = (rng.choice(self.by_shape[rng.choice(self.shapes)]) for _ in range(2))
        roll = rng.random()
        if roll < 0.93:
            return self.at(rng, first, second if roll < 0.15 else None)
        data = json.dumps(self.certificate).encode()
        start = rng.randrange(len(data))
        data = data[:start] + rng.choice(_BYTES) + data[start + rng.choice([0, 1, 1, 9]) :]
        return Mutant(self.name, ("byte", start), data)

    def in_turn(self, rng):
        return (self.at(rng, path) for path in paths(self.certificate))
