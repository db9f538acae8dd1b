"""The paper's numbered statements and equations, in its own order, and the negative controls.

A control is one of the same checks on a broken variant. Each must be refuted.
"""

from typing import Any

from certify.auditing import generic, instances, solver
from certify.auditing.claims import argued, control, definition, proved, tested
from certify.families.paper import quotient_matrix

_ON_QUOTIENT = "z3 on the quotient matrix, for all real N ≥ 1 and θ ∈ Θ"
_GENERIC = "sympy, on a generic local vector whose parts stand for polynomials of any degree"


def _aggregation() -> None:
    generic.aggregation_formulas()
    generic.aggregation()


STATEMENTS = (
    definition(
        "Definition 2.1",
        "An expression's Booleanisation accepts a node where its value is positive.",
    ),
    proved(
        "Definition 2.2",
        "TrReLU, bool and sgn are eventually constant; ReLU and id are not.",
        "z3, for all real x and every candidate x₊",
        solver.definition_2_2,
        ("eventually_constant_examples",),
    ),
    proved(
        "Definition 2.2, further examples",
        "The hard sigmoid and the hard tanh are eventually constant.",
        "z3, for all real x",
        lambda: solver.eventually_constant("hardsigmoid", "hardtanh"),
    ),
    tested(
        "Proposition 3.1",
        "Every TrReLU expression is numerically equivalent to a ReLU expression.",
        "sample expressions against their translations, on seeded random graphs",
        instances.proposition_3_1,
        ("proposition_3_1",),
    ),
    proved(
        "Proposition 3.1, identity",
        "TrReLU(x) = ReLU(x) − ReLU(x − 1).",
        "z3, for all real x",
        solver.truncation,
    ),
    tested(
        "Theorem 3.2",
        "No expression with eventually constant activations is Boolean equivalent to E⋆.",
        "for sample expressions, a pair θ± with one value on O while E⋆ flips",
        instances.theorem_3_2,
        ("theorem_3_2",),
    ),
    argued(
        "Corollary 3.3",
        "The Boolean queries of TrReLU are a strict subclass of those of ReLU.",
        "containment is Proposition 3.1, and strictness is Theorem 3.2 for Σ = {TrReLU}",
        lean=("corollary_3_3",),
    ),
    definition("Equation (1)", f"E⋆ = {instances.ESTAR}."),
    tested(
        "Equation (2)",
        "E⋆ accepts v when Σ max(0, 2·#P(w) − deg w + 1) over w ∈ N(v) exceeds deg v − 4.",
        "both sides' values at every node of seeded random graphs",
        instances.equation_2,
        ("equation_2",),
    ),
    tested(
        "Equation (3)",
        "rᵢ, bᵢ = N(1 ± uᵢ) and t = 2Nα are integers exactly at the multiples of lcd(u1, u2, 2α).",
        "every θ with denominators up to 14, each for N ≤ 200",
        instances.equation_3,
    ),
    proved(
        "Equation (4)",
        "0 < bᵢ < N < rᵢ < 2N, N < t < 2N, rᵢ + bᵢ = 2N and rᵢ − bᵢ = 2Nuᵢ.",
        _ON_QUOTIENT,
        solver.equation_4,
        ("equation_4",),
    ),
    tested(
        "Lemma 4.1",
        "There are d-regular bipartite graphs for d ≤ n, and d-regular graphs for even n > d.",
        "the paper's gadgets are simple and regular, for n ≤ 24 and every d",
        instances.lemma_4_1,
        ("lemma_4_1_bipartite", "lemma_4_1_regular"),
    ),
    tested(
        "Section 4, the family",
        "G_N(θ) exists: a simple graph of five classes with the neighbour counts D.",
        "the neighbours of every node of four built graphs",
        instances.neighbour_counts,
        ("family_exists",),
    ),
    tested(
        "Lemma 5.1",
        "Every expression is constant on each class of G_N(θ).",
        "sample expressions at every node of four built graphs, against the quotient",
        instances.lemma_5_1,
        ("lemma_5_1",),
    ),
    proved(
        "Equation (5)",
        "The degree is t + 4 on O, and 2N + 1 on the other classes.",
        _ON_QUOTIENT,
        solver.equation_5,
        ("equation_5",),
    ),
    proved(
        "Proposition 5.2",
        "On class O of the quotient, E⋆ is 2N(u1 + u2 − α), and accepts exactly when u1 + u2 > α.",
        f"{_ON_QUOTIENT}; Lemma 5.1 carries it to graphs",
        solver.proposition_5_2,
        ("proposition_5_2",),
    ),
    tested(
        "Proposition 5.2, on graphs",
        "The same value comes out without the quotient.",
        "E⋆ at every node of O in four built graphs",
        instances.proposition_5_2,
        ("proposition_5_2",),
    ),
    argued(
        "Definition 6.1",
        "The cells are disjoint, and cover Θ off the zeros of 𝒫.",
        "off its zeros, each member of 𝒫 has exactly one sign",
        lean=("cells_partition",),
    ),
    definition(
        "Definition 6.2",
        "A vector is local if q(O), w1, w2 ∈ A0 = ℝ + Nℝ[N, α] and q(Wi±) ∈ Ai = ℝ + Nℝ[N, ui, α].",
    ),
    definition(
        "Definition 6.3",
        "An expression is asymptotically local if on each cell it is eventually a local vector.",
    ),
    tested(
        "Equation (6)",
        "On each cell, the value on O is eventually one polynomial in N and α.",
        "sample expressions at two nearby θ with one α, for three N past the threshold",
        instances.equation_6,
        ("equation_6",),
    ),
    argued(
        "Fact 7.1",
        "A polynomial that vanishes on a nonempty open set is zero.",
        "one variable at a time, as a nonzero polynomial in one variable has finitely many roots",
        lean=("fact_7_1",),
    ),
    proved(
        "Section 7, restriction",
        "A nonzero cylindrical polynomial stays nonzero when α is replaced by u1 + u2.",
        "sympy reads p back from its restriction, with p an undefined function",
        generic.restriction,
    ),
    proved(
        "Section 7, the pair",
        "H lies in Θ, and θ± = (a ± ε, b, a + b) lie in Θ on either side of it.",
        "z3, for all real a, b and ε > 0 with a ± ε and b in (1/4, 1/3)",
        solver.wedge,
    ),
    tested(
        "Lemma 8.1",
        "Every expression with eventually constant activations is asymptotically local.",
        "the kernel verifies the paper's own construction for sample expressions",
        instances.lemma_8_1,
        ("lemma_8_1",),
    ),
    proved(
        "Lemma 8.1, base",
        "The vectors of 1 and P are local.",
        "sympy, on the two vectors",
        generic.base,
    ),
    proved(
        "Lemma 8.1, linear",
        "Real multiples and sums of local vectors are local.",
        _GENERIC,
        generic.linear,
    ),
    proved(
        "Lemma 8.1, aggregation",
        "Dq obeys the three displayed formulas, and is local if q is.",
        _GENERIC,
        _aggregation,
    ),
    proved(
        "Lemma 8.1, divergence",
        "A nonconstant polynomial in N passes every bound, on the side of its leading coefficient.",
        "z3 proves the step of an induction on the degree, for all real coefficients",
        solver.divergence,
    ),
    proved(
        "Lemma 8.1, activation",
        "If each entry of a local vector is constant or on a tail of σ, the result is local.",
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
    control(
        "Control: a changed quotient entry",
        f"Dq is local if q is, {_CHANGED}.",
        "as for Lemma 8.1, aggregation",
        lambda: generic.aggregation(_changed),
    ),
    control(
        "Control: a changed quotient entry, degrees",
        f"Equation (5) holds {_CHANGED}.",
        "as for Equation (5)",
        lambda: solver.equation_5(_changed),
    ),
    control(
        "Control: a changed quotient entry, E⋆",
        f"Proposition 5.2 holds {_CHANGED}.",
        "as for Proposition 5.2",
        lambda: solver.proposition_5_2(_changed),
    ),
    control(
        "Control: a changed quotient entry, graphs",
        f"Built graphs agree with the quotient, {_CHANGED}.",
        "as for Lemma 5.1",
        lambda: instances.lemma_5_1(_changed),
    ),
    control(
        "Control: locality without the pair sums",
        "Dq is local if q is, when w1 and w2 need not lie in A0.",
        "as for Lemma 8.1, aggregation",
        lambda: generic.aggregation(pair_sums=False),
    ),
    control(
        "Control: ReLU as the activation",
        "ReLU of a local vector is local.",
        "as for Lemma 8.1, activation",
        lambda: generic.activation(slopes=(0, 1)),
    ),
    control(
        "Control: E⋆ against itself",
        "E⋆ has one value on O at both points of the pair.",
        "as for Theorem 3.2",
        lambda: instances.theorem_3_2([instances.ESTAR]),
    ),
    control(
        "Control: a non-cylindrical polynomial",
        "u1 + u2 − α stays nonzero when α is replaced by u1 + u2.",
        "as for Section 7, restriction",
        lambda: generic.restriction([generic.U1 + generic.U2 - generic.ALPHA]),
    ),
    control(
        "Control: another box",
        "Equation (4) holds for α between 1/4 and 1/3.",
        "as for Equation (4)",
        _wide_box,
    ),
)
