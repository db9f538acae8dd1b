"""Reading an explanation back, as a referee would, with none of the code that wrote it."""

import json
import re
from fractions import Fraction
from functools import cache
from pathlib import Path

import certify
from tests.samples import GALLERY, MARKERS, workload

STORED = Path(__file__).parent / "stored"
"""Certificates of the kinds and families that the release's gallery lacks."""
CERTIFICATES = sorted([*GALLERY.glob("*.json"), *STORED.glob("*.json")])
AUXILIARY = MARKERS + "trrelu(agg(relu(agg(side) - 3/10*agg(w))))"
_DIGITS = str.maketrans("₀₁₂₃₄₅₆₇₈₉⁰¹²³⁴⁵⁶⁷⁸⁹−", "01234567890123456789-")


@cache
def proved(name):
    """The bytes of a benchmark input's certificate."""
    return bytes(certify.prove(workload(name)))


def gallery(name):
    return json.loads((GALLERY / f"{name}.json").read_text(encoding="utf-8"))


def stored(name):
    return json.loads((STORED / f"{name}.json").read_text(encoding="utf-8"))


def with_remarks(name, remarks):
    return json.dumps(gallery(name) | {"remarks": remarks}).encode()


def value(text, theta, n):
    """Of a polynomial, or a tuple or list of them, spelled as in a certificate."""
    assert re.fullmatch(r"(?:N|u1|u2|alpha|[0-9^*/()\[\],+\- ])+", text), text
    code = re.sub(r"\b[0-9]+", r"F(\g<0>)", text).replace("^", "**")
    point = dict(zip(("N", "u1", "u2", "alpha"), map(Fraction, (n, *theta)), strict=True))
    return eval(code, {"F": Fraction}, point)


def _cells(note, count):
    if note in ("", "every cell"):
        return range(count)
    ends = [list(map(int, run.split("–"))) for run in re.findall("[0-9–]+", note)]
    return [cell for run in ends for cell in range(run[0], run[-1] + 1)]


def vectors(text, count):
    """For each `have` of a trace, for each cell, the five entries' texts joined as a tuple."""
    trace = text[text.index("\ntheorem") : text.index("\n  exact ")]
    steps = []
    for have in trace.split("\n  have ")[1:]:
        start = re.search(r"\n    (vector|on O) ", have).start()
        # A row starts in the column of the first; what is indented further continues it.
        column = len(re.match(r"\n    (vector|on O) +", have[start:])[0]) - 1
        entries = [[] for _ in range(count)]
        for row in re.sub(rf"\n {{{column + 1},}}", " ", have[start:]).split("\n")[1:]:
            formula, _, note = row[column:].partition(" on ")
            for cell in _cells(note, count):
                entries[cell].append(formula.strip())
        steps.append([e[0] if len(e) == 1 else f"({', '.join(e)})" for e in entries])
    return steps


def as_input(text):
    """The definitions under an explanation's claim, as an expression file."""
    listing = re.search(r"\n\n(  \S.*?|  +\S.*?)\n\n", text[text.index("Claim") :], re.DOTALL)[1]
    lines = re.split(r"\n(?=  \S)", listing)
    source = "\n".join(" ".join(line.split()) for line in [*lines, lines[-1].split()[0]])
    source = re.sub("◇([⁰¹²³⁴⁵⁶⁷⁸⁹]+)", lambda m: "◇" * int(m[1].translate(_DIGITS)), source)
    source = re.sub(r"\([0-9]+/[0-9]+\)(?=[\w◇(])", r"\g<0>*", source)
    return source.translate(_DIGITS).replace("LeakyReLU", "leaky_relu")
