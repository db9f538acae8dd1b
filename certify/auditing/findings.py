"""Findings on the paper's informal sentences, and on how far its argument reaches.

None affects a numbered result. docs/findings.md gives the arguments.
"""

from functools import reduce

import numpy as np
import sympy
import z3
from flint import fmpq

from certify.auditing import generic
from certify.auditing.claims import Claim, compare
from certify.auditing.instances import ESTAR, Instances, NodeByNode
from certify.auditing.solver import (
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
    sums_of_relus,
    trrelu,
    z_vector,
)
from certify.evaluate.quotient import class_values
from certify.families.paper import PAPER, quotient_matrix
from certify.inputs import parse
from certify.language.activations import built_in, clamp, leaky_relu

_PROSE = "the argument is in docs/findings.md"
_LARGE_N = "z3 on the quotient matrix, for all θ ∈ Θ and all N past a threshold"
_ON_QUOTIENT = "z3 on the quotient matrix, for all θ ∈ Θ and every N of the family"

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


def _built_ins() -> None:
    plain = map(built_in, ("trrelu", "hardtanh", "hardsigmoid", "relu6", "abs"))
    sums_of_relus([*plain, clamp(fmpq(0), fmpq(1000)), leaky_relu(fmpq(1, 100))])


def _equal_slopes() -> None:
    softshrink()
    generic.activation(slopes=None)


def _other_aggregations() -> None:
    max_aggregation()
    mean_aggregation()


FINDINGS = (
    Claim(
        "Finding 1",
        "The abstract's containment fails for some Σ: with φ the golden ratio and σ the indicator"
        " of {φ^(−4k) : k ≥ 1}, no ReLU expression is Boolean equivalent to σ(◇1 − φ◇P).",
        "argued",
        f"on Fibonacci stars its verdict alternates, and every ReLU verdict settles; {_PROSE}",
        lean=("containment_fails", "golden_ratio_exists"),
    ),
    Claim(
        "Finding 1, identity",
        "F(n + 1) − φF(n) = (−1/φ)ⁿ for the Fibonacci numbers.",
        "proved",
        "z3 proves the base and the step of an induction on n",
        golden_identity,
    ),
    Claim(
        "Finding 1, stars",
        "For even n, σ(◇1 − φ◇P) accepts the centre of the n-th star exactly when 4 divides n.",
        "tested",
        "built stars for n ≤ 20, exactly in ℚ(√5)",
        lambda: compare(golden_stars()),
    ),
    Claim(
        "Finding 1, what is contained",
        "Containment holds for continuous piecewise-affine Σ, and on Boolean features for rational"
        " coefficients with σ(ℚ) ⊆ ℚ.",
        "argued",
        _PROSE,
        lean=("piecewise_affine_contained", "rational_contained"),
    ),
    Claim(
        "Finding 1, built-in activations",
        "TrReLU, hard tanh, hard sigmoid, ReLU6, abs, clamp(x, 0, 1000) and leaky ReLU of slope"
        " 1/100 are the sums of ReLUs that `certify translate` writes.",
        "proved",
        "z3, for all real x",
        _built_ins,
    ),
    Claim(
        "Finding 2",
        "The value on O depends on N and α alone only within a cell: ◇TrReLU(z − (3/10)◇1) is"
        " eventually the number of uᵢ above 3/10.",
        "proved",
        _LARGE_N,
        value_depends_on_cell,
        ("value_depends_on_cell",),
    ),
    Claim(
        "Finding 3",
        "Unboundedness is not the dividing line: softshrink is unbounded with equal tail slopes,"
        " and the activation step of Lemma 8.1 holds for all such activations.",
        "proved",
        "z3 for all real x; sympy on a generic local vector, with any real slope",
        _equal_slopes,
        ("softshrink_unbounded", "equal_slopes_local"),
    ),
    Claim(
        "Finding 3, unequal slopes",
        "If the two affine tails of σ differ in slope, two units of σ give ReLU on the integers.",
        "proved",
        "z3, for all real slopes and offsets, and any σ between the tails",
        unequal_slopes,
    ),
    Claim(
        "Finding 3, one unit",
        "One unit of abs, or of leaky ReLU with any slope but 1, defines E⋆.",
        "argued",
        "ReLU is a linear combination of that function and the identity",
        lean=("leaky_relu_defines_estar",),
    ),
    Claim(
        "Note: walls",
        "TrReLU(z − (3/10)◇1 + 4/5) on W1+ is eventually 0, 1/2 or 1, for u1 below, at or above"
        " 3/10.",
        "proved",
        _LARGE_N,
        wall_value_differs,
        ("wall_value_differs",),
    ),
    Claim(
        "Note: Definition 2.2",
        "x₋ = x₊ forces σ to be constant, and bool has no least x₊.",
        "argued",
        "at x₋ = x₊, σ equals both constants; for bool, exactly the x₊ > 0 serve",
        lean=("bool_no_least_threshold",),
    ),
    Claim(
        "Note: the activation step",
        "It leaves implicit that 𝒫 starts from that of the argument, and that the argument's"
        " threshold still applies.",
        "argued",
        "the proof's first paragraph supplies both",
    ),
    Claim(
        "Note: sizes",
        "The family has a graph exactly for N = 7, 10, 11 and N ≥ 13.",
        "proved",
        "every N ≤ 12 in turn; from 13 on, z3 shows that the ranges of Nuᵢ and t are longer than 1",
        family_sizes,
        ("family_sizes",),
    ),
    Claim(
        "Reach: ReLU under the sum over all nodes",
        "One ReLU unit under the sum over all nodes gives E⋆'s verdict on O.",
        "proved",
        _ON_QUOTIENT,
        relu_under_total,
    ),
    Claim(
        "Reach: mean and max",
        "With max aggregation beside the sum, or with mean and TrReLU, an expression gives E⋆'s"
        " verdict on O.",
        "proved",
        _ON_QUOTIENT,
        _other_aggregations,
    ),
    Claim(
        "Reach: bounded degree",
        "K·TrReLU(x/K) = ReLU(x) for x ≤ K, so TrReLU computes E⋆ on graphs of degree below K.",
        "proved",
        "z3, for all real K > 0 and x ≤ K; z is at most the degree plus 1",
        bounded_degree,
    ),
)
