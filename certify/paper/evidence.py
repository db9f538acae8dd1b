"""The computable parts of the findings (docs/findings.md)."""

from functools import reduce

import numpy as np
import sympy
import z3
from flint import fmpq

from certify.evaluate.quotient import class_values
from certify.families.paper import PAPER, quotient_matrix
from certify.inputs import parse
from certify.language.activations import built_in
from certify.paper.claims import compare
from certify.paper.instances import ESTAR, Instances, NodeByNode
from certify.paper.solver import (
    ALPHA,
    FAMILY,
    ONES,
    U1,
    U2,
    N,
    P,
    Term,
    X,
    function,
    holds,
    matrix,
    number,
    reals,
    relu,
    trrelu,
    z_vector,
)

_WALL = number(3, 10)
_MARGIN = 2 * N * (U1 + U2 - ALPHA)


def golden_identity() -> None:
    """F(n + 1) − φF(n) = (−1/φ)ⁿ, by induction: it is 1 at n = 0, and each step divides by −φ."""
    phi, this, following = reals("phi this following")

    def gap(a: Term, b: Term) -> Term:
        return b - phi * a

    step = -phi * gap(following, this + following) == gap(this, following)
    holds([phi * phi == phi + 1, phi > 1], gap(0, 1) == 1, step)


def golden_stars(largest: int = 20) -> Instances:
    """σ's argument at the centre of each star, and the verdict, exactly in ℚ(√5)."""
    phi = (1 + sympy.sqrt(5)) / 2
    powers = [sympy.expand((phi - 1) ** n) for n in range(largest + 1)]  # φ − 1 is 1/φ.
    for n in range(2, largest + 1, 2):
        marked, leaves = int(sympy.fibonacci(n)), int(sympy.fibonacci(n + 1))
        feature = [0] + [1] * marked + [0] * (leaves - marked)
        star = NodeByNode(feature, [(0, leaf) for leaf in range(1, leaves + 1)])
        degree, count = (int(star.at_nodes(text)[0].p) for text in ("◇1", "◇P"))
        argument = sympy.expand(degree - phi * count)
        yield f"n = {n}", (argument, argument in powers[4::4]), (powers[n], n % 4 == 0)


def _tilted() -> Term:
    d = matrix()
    return z_vector(d) - (d @ ONES) * _WALL


def _settled(u: Term) -> Term:
    """N is large for this u: true of every N on the wall, and of all large N off it."""
    return z3.Or(u == _WALL, N * (u - _WALL) >= 1, N * (u - _WALL) <= -1)


def value_depends_on_cell() -> None:
    above = sum(z3.If(u > _WALL, number(1), 0) for u in (U1, U2))
    holds([*FAMILY, _settled(U1), _settled(U2)], (matrix() @ trrelu(_tilted()))[0] == above)


def wall_value_differs() -> None:
    expected = z3.If(U1 < _WALL, 0, z3.If(U1 == _WALL, number(1, 2), 1))
    holds([*FAMILY, _settled(U1)], trrelu(_tilted()[1] + number(4, 5)) == expected)


def softshrink() -> None:
    def shrunk(x: Term) -> Term:
        return z3.If(x > 1, x - 1, z3.If(x < -1, x + 1, 0))

    holds([], shrunk(X) == X - function(built_in("hardtanh"))(X), shrunk(relu(X) + 2) > X)


def unequal_slopes() -> None:
    """Two units of σ give ReLU(x) wherever x ≤ 0 or x ≥ 1, and so on every value of z."""
    a, b, low, high, k = reals("a b low high k")
    scale, gap = 2 * k + 1, b - a
    # Beyond ±k, σ is a·x + low or b·x + high. In between nothing is known of it.
    known, excess = [k > 0, gap != 0, z3.Or(X <= 0, X >= 1)], []
    for shift, sigma in zip((k, k + 1), reals("first second"), strict=True):
        y = scale * X - shift
        known += (
            z3.Implies(y <= -k, sigma == a * y + low),
            z3.Implies(y >= k, sigma == b * y + high),
        )
        excess.append(sigma - a * y - low)
    first, second = excess
    holds(
        known,
        gap * gap * scale * relu(X) == gap * first + (gap * k - high + low) * (first - second),
    )


def family_sizes() -> None:
    def fits(n: int, low: fmpq, high: fmpq) -> bool:
        return any(low * n < k < high * n for k in range(n))

    small = [n for n in range(1, 13) if fits(n, fmpq(1, 4), fmpq(1, 3))]
    with_alpha = [n for n in small if fits(2 * n, fmpq(1, 2), fmpq(2, 3))]
    least = class_values(parse(ESTAR), PAPER, PAPER.instance("2/7,2/7,4/7", 7))[0]
    compare([("N ≤ 12", with_alpha, [7, 10, 11]), ("E⋆ at N = 7", least, 0)])
    # An open interval longer than 1 holds an integer: here, Nuᵢ and 2Nα.
    holds([N >= 13], N / 3 - N / 4 > 1, 4 * N / 3 - N > 1)


def relu_under_total() -> None:
    def total(q: Term) -> Term:
        return 2 * N * sum(q)

    d = matrix()
    quadratic = total(ONES * total(ONES)) * number(4, 25)
    value = total(relu(z_vector(d))) - total(d @ ONES) + quadratic + 4 * total(P)
    holds(FAMILY, value == 2 * N * _MARGIN)


def max_aggregation() -> None:
    rows = quotient_matrix(fmpq(1), *PAPER.theta("2/7,2/7,4/7"))  # Its zeros are the same on all Θ.

    def largest(q: Term) -> Term:
        near = ([x for x, count in zip(q, row, strict=True) if count] for row in rows)
        return np.array([reduce(lambda x, y: z3.If(x > y, x, y), values) for values in near])

    d = matrix()
    peak = largest(z_vector(d))
    holds(FAMILY, (peak - largest(-peak) - d @ ONES)[0] + 4 == _MARGIN)


def mean_aggregation() -> None:
    d = matrix()

    def mean(q: Term) -> Term:
        return (d @ q) / (d @ ONES)

    # The marker of O is checked first and then used as a constant, which keeps the query small.
    o = np.array(list(map(number, (1, *[0] * (len(PAPER.feature(1)) - 1)))))
    sizes = [*FAMILY, N >= 7]
    holds(sizes, *(x == y for x, y in zip(trrelu(3 * ONES - d @ P), o, strict=True)))
    tracks = d @ trrelu(mean(2 * P - ONES + o))
    centre = d @ trrelu(d @ trrelu(mean(o) - o) - ONES + o)
    holds(sizes, (2 * N + 1) * (tracks[0] - centre[0] / 4) == _MARGIN)


def bounded_degree() -> None:
    (k,) = reals("K")
    holds([k > 0, k >= X], k * trrelu(X / k) == relu(X))
