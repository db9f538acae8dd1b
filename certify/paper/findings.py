"""Findings on the paper's informal sentences, and on how far its argument reaches.

None affects a numbered result. docs/findings.md gives the arguments.
"""

from flint import fmpq

from certify.language.activations import built_in, clamp, leaky_relu
from certify.paper import arithmetic, evidence, generic
from certify.paper.claims import Claim, compare

_PROSE = "the argument is in docs/findings.md"
_LARGE_N = "z3 on the quotient matrix, for all θ ∈ Θ and all N past a threshold"
_ON_QUOTIENT = "z3 on the quotient matrix, for all θ ∈ Θ and every N of the family"


def _built_ins() -> None:
    plain = map(built_in, ("trrelu", "hardtanh", "hardsigmoid", "relu6", "abs"))
    arithmetic.sums_of_relus([*plain, clamp(fmpq(0), fmpq(1000)), leaky_relu(fmpq(1, 100))])


def _equal_slopes() -> None:
    evidence.softshrink()
    generic.activation(slopes=None)


def _other_aggregations() -> None:
    evidence.max_aggregation()
    evidence.mean_aggregation()


FINDINGS = (
    Claim(
        "Finding 1",
        "The abstract's containment fails for some Σ: with φ the golden ratio and σ the indicator"
        " of {φ^(−4k) : k ≥ 1}, no ReLU expression is Boolean equivalent to σ(◇1 − φ◇P).",
        "argued",
        f"on Fibonacci stars its verdict alternates, and every ReLU verdict settles; {_PROSE}",
        lean=("containment_fails", "golden_field_exists"),
    ),
    Claim(
        "Finding 1, identity",
        "F(n + 1) − φF(n) = (−1/φ)ⁿ for the Fibonacci numbers.",
        "proved",
        "z3 proves the base and the step of an induction on n",
        evidence.golden_identity,
    ),
    Claim(
        "Finding 1, stars",
        "For even n, σ(◇1 − φ◇P) accepts the centre of the n-th star exactly when 4 divides n.",
        "tested",
        "built stars for n ≤ 20, exactly in ℚ(√5)",
        lambda: compare(evidence.golden_stars()),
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
        evidence.value_depends_on_cell,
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
        evidence.unequal_slopes,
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
        evidence.wall_value_differs,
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
        evidence.family_sizes,
        ("family_sizes",),
    ),
    Claim(
        "Reach: ReLU under the sum over all nodes",
        "One ReLU unit under the sum over all nodes gives E⋆'s verdict on O.",
        "proved",
        _ON_QUOTIENT,
        evidence.relu_under_total,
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
        evidence.bounded_degree,
    ),
)
