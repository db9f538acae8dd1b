"""What is not the paper's: findings on its informal sentences and its reach, and our own results.

No finding affects a numbered result, and docs/findings.md gives the arguments. `separate`, `screen`
and `decide` rest on our results. proofs/Beyond/Statements.lean states both.
"""

from functools import reduce

import numpy as np
import sympy
import z3
from flint import fmpq

from certify.auditing import generic
from certify.auditing.claims import Instances, argued, compare, proved, tested
from certify.auditing.instances import ESTAR, NodeByNode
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
    argued(
        "Finding 1",
        "The abstract's containment fails for some Σ: with φ the golden ratio and σ the indicator"
        " of {φ^(−4k) : k ≥ 1}, no ReLU expression is Boolean equivalent to σ(◇1 − φ◇P).",
        f"on Fibonacci stars its verdict alternates, and every ReLU verdict settles; {_PROSE}",
        lean=("containment_fails", "golden_ratio_exists"),
    ),
    proved(
        "Finding 1, identity",
        "F(n + 1) − φF(n) = (−1/φ)ⁿ for the Fibonacci numbers.",
        "z3 proves the base and the step of an induction on n",
        golden_identity,
    ),
    tested(
        "Finding 1, stars",
        "For even n, σ(◇1 − φ◇P) accepts the centre of the n-th star exactly when 4 divides n.",
        "built stars for n ≤ 20, exactly in ℚ(√5)",
        golden_stars,
    ),
    argued(
        "Finding 1, what is contained",
        "Containment holds for continuous piecewise-affine Σ, and on Boolean features for rational"
        " coefficients with σ(ℚ) ⊆ ℚ.",
        _PROSE,
        lean=("piecewise_affine_contained", "rational_contained"),
    ),
    proved(
        "Finding 1, built-in activations",
        "TrReLU, hard tanh, hard sigmoid, ReLU6, abs, clamp(x, 0, 1000) and leaky ReLU of slope"
        " 1/100 are the sums of ReLUs that `certify translate` writes.",
        "z3, for all real x",
        _built_ins,
    ),
    proved(
        "Finding 2",
        "The value on O depends on N and α alone only within a cell: ◇TrReLU(z − (3/10)◇1) is"
        " eventually the number of uᵢ above 3/10.",
        _LARGE_N,
        value_depends_on_cell,
        ("value_depends_on_cell",),
    ),
    proved(
        "Finding 3",
        "Unboundedness is not the dividing line: softshrink is unbounded with equal tail slopes,"
        " and the activation step of Lemma 8.1 holds for all such activations.",
        "z3 for all real x; sympy on a generic local vector, with any real slope",
        _equal_slopes,
        ("softshrink_unbounded", "equal_slopes_local"),
    ),
    proved(
        "Finding 3, unequal slopes",
        "If the two affine tails of σ differ in slope, two units of σ give ReLU on the integers.",
        "z3, for all real slopes and offsets, and any σ between the tails",
        unequal_slopes,
    ),
    argued(
        "Finding 3, one unit",
        "One unit of abs, or of leaky ReLU with any slope but 1, defines E⋆.",
        "ReLU is a linear combination of that function and the identity",
        lean=("leaky_relu_defines_estar",),
    ),
    proved(
        "Note: walls",
        "TrReLU(z − (3/10)◇1 + 4/5) on W1+ is eventually 0, 1/2 or 1, for u1 below, at or above"
        " 3/10.",
        _LARGE_N,
        wall_value_differs,
        ("wall_value_differs",),
    ),
    argued(
        "Note: Definition 2.2",
        "x₋ = x₊ forces σ to be constant, and bool has no least x₊.",
        "at x₋ = x₊, σ equals both constants; for bool, exactly the x₊ > 0 serve",
        lean=("bool_no_least_threshold",),
    ),
    argued(
        "Note: the activation step",
        "It leaves implicit that 𝒫 starts from that of the argument, and that the argument's"
        " threshold still applies.",
        "the proof's first paragraph supplies both",
    ),
    proved(
        "Note: sizes",
        "The family has a graph exactly for N = 7, 10, 11 and N ≥ 13.",
        "every N ≤ 12 in turn; from 13 on, z3 shows that the ranges of Nuᵢ and t are longer than 1",
        family_sizes,
        ("family_sizes",),
    ),
    proved(
        "Reach: ReLU under the sum over all nodes",
        "One ReLU unit under the sum over all nodes gives E⋆'s verdict on O.",
        _ON_QUOTIENT,
        relu_under_total,
    ),
    proved(
        "Reach: mean and max",
        "With max aggregation beside the sum, or with mean and TrReLU, an expression gives E⋆'s"
        " verdict on O.",
        _ON_QUOTIENT,
        _other_aggregations,
    ),
    proved(
        "Reach: bounded degree",
        "K·TrReLU(x/K) = ReLU(x) for x ≤ K, so TrReLU computes E⋆ on graphs of degree below K.",
        "z3, for all real K > 0 and x ≤ K; z is at most the degree plus 1",
        bounded_degree,
    ),
)


_IN_SCREENING = "the argument is in docs/screening.md"

BEYOND = (
    argued(
        "The reals",
        "A complete Archimedean ordered field exists, with exactly one exponential. So every"
        " statement here holds of ℝ, and of the real tanh and sigmoid.",
        "Cauchy sequences of rationals, and the limit of (1 + x/2ⁿ)^(2ⁿ)",
        lean=("reals_exist", "exp_exists"),
    ),
    proved(
        "The sum over all nodes",
        "The sum over all nodes keeps a vector local, so Lemma 8.1 extends to it.",
        "sympy, on a generic local vector",
        generic.total,
        ("lemma_8_1_total", "theorem_3_2_total"),
    ),
    argued(
        "Hub families",
        "With trees in place of the graph inside O, and any Boolean features, the graphs exist and"
        " Lemma 8.1 holds.",
        "the induction needs only that every entry on the hub side stays in A0",
        lean=("hub_family_exists", "lemma_8_1_hub"),
    ),
    argued(
        "Separation criterion",
        "If a query's eventual verdict flips across a wall that is steep in u1 and u2, no"
        " eventually constant expression is Boolean equivalent to it. E⋆ is such a query.",
        "the argument is in docs/separation.md",
        lean=("separation_criterion", "estar_separated"),
    ),
    argued(
        "No weights",
        "A network in which no activation matters computes no separated query, whatever its"
        " weights and its decision rule.",
        _IN_SCREENING,
        lean=("no_weights", "equal_slopes_screened"),
    ),
    argued(
        "Margin",
        "With rapidly saturating activations, no network is at least 1/|V|^k on the nodes of a"
        " separated query and at most 0 on the others.",
        "the induction of Lemma 8.1 holds up to errors that fall faster than any power of N",
        lean=("no_margin", "saturating_no_margin"),
    ),
    argued(
        "Margin: tanh and sigmoid",
        "They are rapidly saturating, and continuous piecewise-affine activations may stand beside"
        " them.",
        "exp(x + y) = exp(x)·exp(y) and exp(x) ≥ 1 + x give both the slope and the tails",
        lean=("sigmoid_tanh_saturate", "piecewise_affine_tails"),
    ),
    argued(
        "Margin: other activations",
        "erf is rapidly saturating. GELU, SiLU, ELU, SELU, Mish, softplus and hardswish are each a"
        " leaky ReLU plus a rapidly saturating function.",
        "each has a bounded slope, and nears its two asymptotes at least exponentially",
    ),
    argued(
        "Networks that never count",
        "With mean, max, min, attention or degree-normalised sums alone, a network has one value on"
        " all regular graphs of one size with equal features. So C₆ and K₆ keep it from E⋆.",
        "there each of these aggregations gives a value that does not depend on the degree",
        lean=("regular_graphs_agree", "never_counts_misses_estar"),
    ),
    argued(
        "Message passing",
        "The claim of an indistinguishable pair covers every expression, whatever its activations.",
        "a sum is a function of the multiset of its terms",
        lean=("expressions_pass_messages",),
    ),
)
