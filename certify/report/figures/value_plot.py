"""A refutation's values as N grows. Both scales are logarithmic."""

import math
from collections.abc import Sequence
from typing import NamedTuple

from flint import fmpq, fmpz

from certify.report.detail import SUMMARY
from certify.report.figures.scene import (
    BLUE,
    INK,
    RED,
    WIDTH,
    Disc,
    Label,
    Mark,
    Point,
    Scene,
    Shape,
    Style,
)
from certify.report.math import Sentence, relation
from certify.report.notation import N, number, say

_LEFT, _RIGHT, _TOP, _BOTTOM = 30, WIDTH - 14, 40, 210


class Sample(NamedTuple):
    """Exact values on the judged class."""

    n: fmpz
    value: fmpq
    target: fmpq


def _log(x: fmpq | fmpz) -> float:
    """Of the size of a nonzero number, however large or small."""
    size = abs(fmpq(x))
    return math.log(int(size.p)) - math.log(int(size.q))


def value_plot(
    where: Sentence, samples: Sequence[Sample], witness: fmpz, target: Sentence
) -> Scene:
    first, last = _log(samples[0].n), _log(samples[-1].n)
    values = [y for sample in samples for y in (sample.value, sample.target) if y]
    least, greatest = min(map(_log, values), default=0), max(map(_log, values), default=0)

    def height(y: fmpq) -> float:
        """The sign is the verdict, so even the smallest value keeps clear of the line."""
        if y == 0:
            return 0
        distance = 0.2 + (_log(y) - least) / (greatest - least or 1)
        return distance if y > 0 else -distance

    low, high = min([0, *map(height, values)]), max([0, *map(height, values)])

    def place(n: fmpz, y: fmpq) -> Point:
        across, up = (_log(n) - first) / (last - first or 1), (height(y) - low) / (high - low or 1)
        return _LEFT + across * (_RIGHT - _LEFT), _BOTTOM - up * (_BOTTOM - _TOP)

    at, zero = place(witness, fmpq(0))
    size = relation(N, "=", number(witness, SUMMARY))
    marks: list[Mark] = [
        Label((WIDTH / 2, 14), where, size=15),
        Shape([[(_LEFT, zero), (_RIGHT, zero)]], Style(stroke=INK, opacity=0.7)),
        Label((_LEFT - 9, zero), "0", "end"),
        Shape([[(at, _TOP - 8), (at, _BOTTOM + 10)]], Style(stroke=INK, opacity=0.35, dashed=True)),
        Label((at, _BOTTOM + 22), size, "start" if at < WIDTH / 2 else "end"),
    ]
    series = (
        ([place(sample.n, sample.target) for sample in samples], target, RED, 5, 250),
        ([place(sample.n, sample.value) for sample in samples], "the expression", BLUE, 3, 90),
    )
    for line, name, colour, radius, x in series:
        marks.append(Shape([line], Style(stroke=colour, width=1.6)))
        marks += [Disc(point, radius, Style(colour)) for point in (*line, (x, _BOTTOM + 46))]
        marks.append(Label((x + 11, _BOTTOM + 46), name, "start"))
    title = say("The values {where} as {N} grows", where=where)
    return Scene(WIDTH, _BOTTOM + 60, title, {"plot": marks})
