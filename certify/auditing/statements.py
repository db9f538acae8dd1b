"""The paper's numbered statements and equations, in its own order, and the negative controls.

A control is one of the same checks on a broken variant. Each must be refuted.
"""

from typing import Any

from certify.auditing import generic, instances, solver
from certify.auditing.claims import Claim, compare
from certify.families.paper import quotient_matrix

_ON_QUOTIENT = "z3 on the quotient matrix, for all real N ≥ 1 and θ ∈ Θ"
_GENERIC = "sympy, on a generic local vector whose parts stand for polynomials of any degree"
_NOTHING = "nothing to check"


def _aggregation() -> None:
    generic.aggregation_formulas()
    generic.aggregation()


STATEMENTS = (
    Claim(
        "Definition 2.1",
        "An expression's Booleanisation accepts a node where its value is positive.",
        "definition",
        _NOTHING,
    ),
    Claim(
        "Definition 2.2",
        "TrReLU, bool and sgn are eventually constant; ReLU and id are not.",
        "proved",
        "z3, for all real x and every candidate x₊",
        solver.definition_2_2,
        ("eventually_constant_examples",),
    ),
    Claim(
        "Definition 2.2, further examples",
        "The hard sigmoid and the hard tanh are eventually constant.",
        "proved",
        "z3, for all real x",
        lambda: solver.eventually_constant("hardsigmoid", "hardtanh"),
    ),
    Claim(
        "Proposition 3.1",
        "Every TrReLU expression is numerically equivalent to a ReLU expression.",
        "tested",
        "sample expressions against their translations, on seeded random graphs",
        lambda: compare(instances.proposition_3_1()),
        ("proposition_3_1",),
    ),
    Claim(
        "Proposition 3.1, identity",
        "TrReLU(x) = ReLU(x) − ReLU(x − 1).",
        "proved",
        "z3, for all real x",
        solver.truncation,
    ),
    Claim(
        "Theorem 3.2",
        "No expression with eventually constant activations is Boolean equivalent to E⋆.",
        "tested",
        "for sample expressions, a pair θ± with one value on O while E⋆ flips",
        lambda: compare(instances.theorem_3_2()),
        ("theorem_3_2",),
    ),
    Claim(
        "Corollary 3.3",
        "The Boolean queries of TrReLU are a strict subclass of those of ReLU.",
        "argued",
        "containment is Proposition 3.1, and strictness is Theorem 3.2 for Σ = {TrReLU}",
        lean=("corollary_3_3",),
    ),
    Claim("Equation (1)", f"E⋆ = {instances.ESTAR}.", "definition", _NOTHING),
    Claim(
        "Equation (2)",
        "E⋆ accepts v when Σ max(0, 2·#P(w) − deg w + 1) over w ∈ N(v) exceeds deg v − 4.",
        "tested",
        "both sides' values at every node of seeded random graphs",
        lambda: compare(instances.equation_2()),
        ("equation_2",),
    ),
    Claim(
        "Equation (3)",
        "rᵢ, bᵢ = N(1 ± uᵢ) and t = 2Nα are integers exactly at the multiples of lcd(u1, u2, 2α).",
        "tested",
        "every θ with denominators up to 14, each for N ≤ 200",
        lambda: compare(instances.equation_3()),
    ),
    Claim(
        "Equation (4)",
        "0 < bᵢ < N < rᵢ < 2N, N < t < 2N, rᵢ + bᵢ = 2N and rᵢ − bᵢ = 2Nuᵢ.",
        "proved",
        _ON_QUOTIENT,
        solver.equation_4,
        ("equation_4",),
    ),
    Claim(
        "Lemma 4.1",
        "There are d-regular bipartite graphs for d ≤ n, and d-regular graphs for even n > d.",
        "tested",
        "the paper's gadgets are simple and regular, for n ≤ 24 and every d",
        lambda: compare(instances.lemma_4_1()),
        ("lemma_4_1_bipartite", "lemma_4_1_regular"),
    ),
    Claim(
        "Section 4, the family",
        "G_N(θ) exists: a simple graph of five classes with the neighbour counts D.",
        "tested",
        "the neighbours of every node of four built graphs",
        lambda: compare(instances.neighbour_counts()),
        ("family_exists",),
    ),
    Claim(
        "Lemma 5.1",
        "Every expression is constant on each class of G_N(θ).",
        "tested",
        "sample expressions at every node of four built graphs, against the quotient",
        lambda: compare(instances.lemma_5_1()),
        ("lemma_5_1",),
    ),
    Claim(
        "Equation (5)",
        "The degree is t + 4 on O, and 2N + 1 on the other classes.",
        "proved",
        _ON_QUOTIENT,
        solver.equation_5,
        ("equation_5",),
    ),
    Claim(
        "Proposition 5.2",
        "On class O of the quotient, E⋆ is 2N(u1 + u2 − α), and accepts exactly when u1 + u2 > α.",
        "proved",
        f"{_ON_QUOTIENT}; Lemma 5.1 carries it to graphs",
        solver.proposition_5_2,
        ("proposition_5_2",),
    ),
    Claim(
        "Proposition 5.2, on graphs",
        "The same value comes out without the quotient.",
        "tested",
        "E⋆ at every node of O in four built graphs",
        lambda: compare(instances.proposition_5_2()),
        ("proposition_5_2",),
    ),
    Claim(
        "Definition 6.1",
        "The cells are disjoint, and cover Θ off the zeros of 𝒫.",
        "argued",
        "off its zeros, each member of 𝒫 has exactly one sign",
        lean=("cells_partition",),
    ),
    Claim(
        "Definition 6.2",
        "A vector is local if q(O), w1, w2 ∈ A0 = ℝ + Nℝ[N, α] and q(Wi±) ∈ Ai = ℝ + Nℝ[N, ui, α].",
        "definition",
        _NOTHING,
    ),
    Claim(
        "Definition 6.3",
        "An expression is asymptotically local if on each cell it is eventually a local vector.",
        "definition",
        _NOTHING,
    ),
    Claim(
        "Equation (6)",
        "On each cell, the value on O is eventually one polynomial in N and α.",
        "tested",
        "sample expressions at two nearby θ with one α, for three N past the threshold",
        lambda: compare(instances.equation_6()),
        ("equation_6",),
    ),
    Claim(
        "Fact 7.1",
        "A polynomial that vanishes on a nonempty open set is zero.",
        "argued",
        "one variable at a time, as a nonzero polynomial in one variable has finitely many roots",
        lean=("fact_7_1",),
    ),
    Claim(
        "Section 7, restriction",
        "A nonzero cylindrical polynomial stays nonzero when α is replaced by u1 + u2.",
        "proved",
        "sympy reads p back from its restriction, with p an undefined function",
        generic.restriction,
    ),
    Claim(
        "Section 7, the pair",
        "H lies in Θ, and θ± = (a ± ε, b, a + b) lie in Θ on either side of it.",
        "proved",
        "z3, for all real a, b and ε > 0 with a ± ε and b in (1/4, 1/3)",
        solver.wedge,
    ),
    Claim(
        "Lemma 8.1",
        "Every expression with eventually constant activations is asymptotically local.",
        "tested",
        "the kernel verifies the paper's own construction for sample expressions",
        lambda: compare(instances.lemma_8_1()),
        ("lemma_8_1",),
    ),
    Claim(
        "Lemma 8.1, base",
        "The vectors of 1 and P are local.",
        "proved",
        "sympy, on the two vectors",
        generic.base,
    ),
    Claim(
        "Lemma 8.1, linear",
        "Real multiples and sums of local vectors are local.",
        "proved",
        _GENERIC,
        generic.linear,
    ),
    Claim(
        "Lemma 8.1, aggregation",
        "Dq obeys the three displayed formulas, and is local if q is.",
        "proved",
        _GENERIC,
        _aggregation,
    ),
    Claim(
        "Lemma 8.1, divergence",
        "A nonconstant polynomial in N passes every bound, on the side of its leading coefficient.",
        "proved",
        "z3 proves the step of an induction on the degree, for all real coefficients",
        solver.divergence,
    ),
    Claim(
        "Lemma 8.1, activation",
        "If each entry of a local vector is constant or on a tail of σ, the result is local.",
        "proved",
        _GENERIC,
        generic.activation,
    ),
)


_CHANGED = "with D[W1+, W1−] changed from b1 to r1"


def _changed(*parameters: Any) -> list[list[Any]]:
    d = quotient_matrix(*parameters)
    d[1][2] = d[1][1]
    return d


def _wide_box() -> None:
    u1, u2, alpha = solver.U1, solver.U2, solver.ALPHA
    solver.equation_4([solver.in_theta(u1, u2, 2 * alpha), solver.N >= 1])


CONTROLS = (
    Claim(
        "Control: a changed quotient entry",
        f"Dq is local if q is, {_CHANGED}.",
        "refuted",
        "as for Lemma 8.1, aggregation",
        lambda: generic.aggregation(_changed),
    ),
    Claim(
        "Control: a changed quotient entry, degrees",
        f"Equation (5) holds {_CHANGED}.",
        "refuted",
        "as for Equation (5)",
        lambda: solver.equation_5(_changed),
    ),
    Claim(
        "Control: a changed quotient entry, E⋆",
        f"Proposition 5.2 holds {_CHANGED}.",
        "refuted",
        "as for Proposition 5.2",
        lambda: solver.proposition_5_2(_changed),
    ),
    Claim(
        "Control: a changed quotient entry, graphs",
        f"Built graphs agree with the quotient, {_CHANGED}.",
        "refuted",
        "as for Lemma 5.1",
        lambda: compare(instances.lemma_5_1(_changed)),
    ),
    Claim(
        "Control: locality without the pair sums",
        "Dq is local if q is, when w1 and w2 need not lie in A0.",
        "refuted",
        "as for Lemma 8.1, aggregation",
        lambda: generic.aggregation(pair_sums=False),
    ),
    Claim(
        "Control: ReLU as the activation",
        "ReLU of a local vector is local.",
        "refuted",
        "as for Lemma 8.1, activation",
        lambda: generic.activation(slopes=(0, 1)),
    ),
    Claim(
        "Control: E⋆ against itself",
        "E⋆ has one value on O at both points of the pair.",
        "refuted",
        "as for Theorem 3.2",
        lambda: compare(instances.theorem_3_2([instances.ESTAR])),
    ),
    Claim(
        "Control: a non-cylindrical polynomial",
        "u1 + u2 − α stays nonzero when α is replaced by u1 + u2.",
        "refuted",
        "as for Section 7, restriction",
        lambda: generic.restriction([generic.U1 + generic.U2 - generic.ALPHA]),
    ),
    Claim(
        "Control: another box",
        "Equation (4) holds for α between 1/4 and 1/3.",
        "refuted",
        "as for Equation (4)",
        _wide_box,
    ),
)
