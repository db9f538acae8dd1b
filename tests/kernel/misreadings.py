"""Files that a reader might take in two ways, and files of awkward sizes."""

from certify.kernel.core import reader
from tests.kernel.forge import (
    LAYERS,
    ONE,
    WALL,
    edit,
    encoded,
    malformed,
    nested,
    rejected,
    respelled,
    sigma,
    step,
    wall,
)

LONG, TOO_LONG = "7" * 5000, "1" * (reader.DIGITS + 1)
ON_W1 = {"step": 4, "rule": "act", "class": "W1+"}

TWO_READINGS = {
    "a duplicate key": (
        respelled(b'"literal": false', b'"literal": true, "literal": false'),
        malformed("json"),
    ),
    "a duplicate key, escaped": (
        respelled(b'"arg": 2', b'"arg": 1, "\\u0061rg": 2'),
        malformed("json"),
    ),
    "a duplicate key in the remarks": (
        respelled(b"{", b'{"remarks": {"a": 1, "a": 1}, '),
        malformed("json"),
    ),
    "NaN": (respelled(b"{", b'{"remarks": {"a": NaN}, '), malformed("json")),
    "a second document": (encoded(WALL) * 2, malformed("json")),
    "UTF-16": (encoded(WALL).decode().encode("utf-16"), malformed("json")),
    "a list": (b"[]", malformed("schema")),
    "another format": (wall("format", "other"), malformed("schema")),
    "another version": (wall("version", 4), malformed("version", expected="1, 2 or 3", found=4)),
    "version true": (wall("version", True), malformed("schema")),
    "another kind": (wall("kind", "errors"), malformed("schema")),
    **{
        f"the number {text!a}": (step(2, "terms.0.0", text), malformed("numeral", step=2))
        for text in [
            "+2",
            "02",
            "2.0",
            "2e0",
            "4/2",
            "2/1",
            "2/0",
            "-0",
            "0/1",
            "-2/-1",
            " 2",
            "2\n",
            "1 2",
            "٢",
            "2_0",
            "\ud800",
            "",
        ]
    },
    **{
        f"the polynomial {text!a}": (wall("polynomials.0", text), malformed("polynomial"))
        for text in [
            "10*u1 -3",
            "10*u1 - 3 ",
            "10*u1 * 3",
            "u1*10 - 3",
            "10*u1^1 - 3",
            "u1^-1",
            "u1^02",
            "u1*u1",
            "alpha*u1",
            "5*u1 + 5*u1 - 3",
            "0*u1",
            "-0",
            "x",
            "- u1",
            "u1 + -3",
            "\ud800",
            "",
        ]
    },
    "a coefficient over zero": (wall("polynomials.0", "1/0*u1"), malformed("numeral")),
    **{
        f"the row {text!a}": (step(1, "self.0", text, LAYERS), malformed("numeral", step=1))
        for text in ("1", "2 / 2", "1 / 0", "1 / -1", "+1 / 1", "1  / 1", "-0 / 1")
    },
    **{
        f"the cells {text!a}": (wall("steps.4.W1+.0.0", text), malformed("cell-list", **ON_W1))
        for text in ("", "0, 1", "00-1", "1-0", "0-0,1", "0-1\n", "0-١", "0-1,")
    },
    "a final zero": (sigma(pieces=[["0"], ["1"]]), malformed("expression")),
    "equal breakpoints": (
        sigma(breakpoints=["0", "0"], values=["0", "1"], pieces=[[], [], ["1"]]),
        malformed("expression"),
    ),
    "half a surrogate pair in a key": (wall("\ud800", 1), malformed("schema")),
}

SIZES = {
    "5000 digits in a message": (
        edit(ONE, "steps.0.O.0.1", LONG),
        rejected("vector", step=0, expected="1", found=LONG),
    ),
    "5000 digits in an index": (
        respelled(b'"arg": 2', f'"arg": {LONG}'.encode()),
        malformed("limit"),
    ),
    "a long numerator": (step(2, "terms.0.0", TOO_LONG), malformed("limit", step=2)),
    "a long weight": (step(1, "self.0", f"{TOO_LONG} / 1", LAYERS), malformed("limit", step=1)),
    "a high degree": (wall("polynomials.0", "u1^501"), malformed("limit")),
    "a long exponent": (wall("polynomials.0", f"u1^{LONG}"), malformed("limit")),
    "many aggregations": (step(3, "times", 501), malformed("limit", step=3)),
    "a high piece": (sigma(pieces=[["1"] * 66, []]), malformed("limit")),
    "deep remarks": (nested(101), malformed("limit")),
    "bottomless remarks": (nested(100_000), malformed("limit")),
    "many cells": (
        edit(ONE, "cells", [{"signs": [], "point": None}] * (reader.CELLS + 1)),
        malformed("limit"),
    ),
}
