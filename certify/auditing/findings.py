"""What is not the paper's: findings on its informal sentences and its reach, and our own results.

No finding affects a numbered result, and docs/mathematics.md gives the arguments. `separate`,
`screen` and `decide` rest on our results. proofs/Beyond/Statements.lean states both.
"""

from certify.auditing import generic, instances, solver
from certify.auditing.claims import argued, proved, tested

_PROSE = "the argument is in docs/mathematics.md"
_LARGE_N = "z3 on the quotient matrix, for all θ ∈ Θ and all N past a threshold"
_ON_QUOTIENT = "z3 on the quotient matrix, for all θ ∈ Θ and every N of the family"


def _equal_slopes() -> None:
    solver.softshrink()
    generic.activation(slopes=None)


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
        solver.golden_identity,
    ),
    tested(
        "Finding 1, stars",
        "For even n, σ(◇1 − φ◇P) accepts the centre of the n-th star exactly when 4 divides n.",
        "built stars for n ≤ 20, exactly in ℚ(√5)",
        instances.golden_stars,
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
        solver.sums_of_relus,
    ),
    proved(
        "Finding 2",
        "The value on O depends on N and α alone only within a cell: ◇TrReLU(z − (3/10)◇1) is"
        " eventually the number of uᵢ above 3/10.",
        _LARGE_N,
        solver.value_depends_on_cell,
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
        solver.unequal_slopes,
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
        solver.wall_value_differs,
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
        solver.family_sizes,
        ("family_sizes",),
    ),
    proved(
        "Reach: ReLU under the sum over all nodes",
        "One ReLU unit under the sum over all nodes gives E⋆'s verdict on O.",
        _ON_QUOTIENT,
        solver.relu_under_total,
    ),
    proved(
        "Reach: mean and max",
        "With max aggregation beside the sum, or with mean and TrReLU, an expression gives E⋆'s"
        " verdict on O.",
        _ON_QUOTIENT,
        solver.other_aggregations,
    ),
    proved(
        "Reach: bounded degree",
        "K·TrReLU(x/K) = ReLU(x) for x ≤ K, so TrReLU computes E⋆ on graphs of degree below K.",
        "z3, for all real K > 0 and x ≤ K; z is at most the degree plus 1",
        solver.bounded_degree,
    ),
)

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
        "Stated families",
        "A family whose counts fit has its graphs. If it meets the rule for tracks and weighted"
        " groups, Lemma 8.1 holds on it, with any Boolean features.",
        _PROSE,
        lean=("members_exist", "lemma_8_1_family"),
    ),
    argued(
        "Separation criterion",
        "If a query's eventual verdict flips across a wall that is steep in u1 and u2, no"
        " eventually constant expression is Boolean equivalent to it. E⋆ is such a query.",
        _PROSE,
        lean=("separation_criterion", "estar_separated"),
    ),
    argued(
        "No weights",
        "A network in which no activation matters computes no separated query, whatever its"
        " weights and its decision rule.",
        _PROSE,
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
