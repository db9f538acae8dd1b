"""A refutation's pictures: the quotient graphs of Figure 2, and the values as N grows."""

import math
from collections.abc import Sequence
from typing import NamedTuple

from flint import fmpq, fmpz

from certify.families.paper import PAPER, quotient_matrix
from certify.families.theta import Theta
from certify.report.notation import CLASSES, SUMMARY, number
from certify.report.scene import BLUE, INK, RED, Disc, Label, Line, Mark, Scene, Shape, Style

_SHORT = SUMMARY._replace(digits=20)
_PLACES = ((210.0, 150.0), (110.0, 85.0), (110.0, 215.0), (310.0, 85.0), (310.0, 215.0))
_RADIUS, _LOOP = 22, 15


def _size(x: fmpq | fmpz) -> str:
    return number(x, _SHORT)


def quotient_graph(name: str, n: fmpz, theta: Theta, results: Sequence[str]) -> Scene:
    """G_N(θ) as in Figure 2, with its degrees, and `results` below it."""
    degrees = quotient_matrix(fmpq(n), *theta)
    stroke = Style(stroke=INK, width=1.2)
    marks: list[Mark] = [Label((210, 14), f"$G$ at ${name}$", size=15)]
    for i, (x, y) in enumerate(_PLACES):
        outwards = 1 if y > 150 else -1
        marks.append(Shape([_loop(x, y, outwards)], stroke))
        marks.append(Label((x, y + outwards * 55), _size(degrees[i][i]), size=12))
        for j in (j for j in range(i) if degrees[i][j]):
            far_x, far_y = _PLACES[j]
            share = _RADIUS / math.hypot(far_x - x, far_y - y)
            dx, dy = (far_x - x) * share, (far_y - y) * share
            marks.append(Shape([[(x + dx, y + dy), (far_x - dx, far_y - dy)]], stroke))
            if j:
                at = (x - 7 if x < 210 else x + 7, 150.0)
                marks.append(Label(at, _size(degrees[i][j]), "end" if x < 210 else "start", 12))
            else:
                marks.append(
                    Label(((x + far_x) / 2, (y + far_y) / 2 + outwards * 13), "1", size=12)
                )
        marks += [Disc((x, y), _RADIUS, Style(BLUE, opacity=0.3))] * PAPER.feature(1)[i]
        marks += [Disc((x, y), _RADIUS, stroke), Label((x, y), f"${CLASSES[i]}$", size=14)]
    marks += [Label((210, 304 + 21 * i), text) for i, text in enumerate(results)]
    return Scene(420, 304 + 21 * len(results), f"The quotient graph at ${name}$", {"graph": marks})


def _loop(x: float, y: float, outwards: int) -> Line:
    """The part of a small circle that lies outside the class's disc."""
    centre = y + outwards * (_RADIUS + 8)
    angles = (math.radians(degrees) for degrees in range(-138, 139, 12))
    return [(x + _LOOP * math.sin(a), centre + outwards * _LOOP * math.cos(a)) for a in angles]


class Sample(NamedTuple):
    """Exact values on class O."""

    n: fmpz
    value: fmpq
    target: fmpq


def _log(x: fmpq | fmpz) -> float:
    """Of the size of a nonzero number, however large or small."""
    size = abs(fmpq(x))
    return math.log(int(size.p)) - math.log(int(size.q))


def growth(name: str, samples: Sequence[Sample], witness: fmpz, target: str) -> Scene:
    """The expression and the target against N. Both scales are logarithmic."""
    left, right, top, bottom = 30, 400, 40, 210
    first, last = _log(samples[0].n), _log(samples[-1].n)
    values = [y for sample in samples for y in (sample.value, sample.target) if y]
    least, greatest = min(map(_log, values), default=0), max(map(_log, values), default=0)

    def height(y: fmpq) -> float:
        """The sign is the verdict, so even the smallest value keeps clear of the line."""
        return (
            (0.2 + (_log(y) - least) / (greatest - least or 1)) * (1 if y > 0 else -1) if y else 0
        )

    low, high = min([0, *map(height, values)]), max([0, *map(height, values)])

    def place(n: fmpz, y: fmpq) -> tuple[float, float]:
        across, up = (_log(n) - first) / (last - first or 1), (height(y) - low) / (high - low or 1)
        return left + across * (right - left), bottom - up * (bottom - top)

    at, zero = place(witness, fmpq(0))
    marks: list[Mark] = [
        Label((215, 14), f"on $O$ at ${name}$", size=15),
        Shape([[(left, zero), (right, zero)]], Style(stroke=INK, opacity=0.7)),
        Label((left - 9, zero), "0", "end", 12),
        Shape([[(at, top - 8), (at, bottom + 10)]], Style(stroke=INK, opacity=0.35, dashed=True)),
        Label((at, bottom + 22), f"$N = {_size(witness)}$", "start" if at < 215 else "end", 12),
    ]
    series = ((target, RED, 5, 250), ("the expression", BLUE, 3, 90))
    for column, (text, colour, radius, x) in zip((2, 1), series, strict=True):
        line = [place(sample.n, fmpq(sample[column])) for sample in samples]
        marks.append(Shape([line], Style(stroke=colour, width=1.6)))
        marks += [Disc(point, radius, Style(colour)) for point in (*line, (x, bottom + 46))]
        marks.append(Label((x + 11, bottom + 46), text, "start"))
    return Scene(420, bottom + 60, f"The values on $O$ at ${name}$ as $N$ grows", {"plot": marks})
