"""Our own results, on which `separate`, `screen` and `decide` rest. None is the paper's.

proofs/Beyond/Statements.lean states them.
"""

from certify.auditing import generic
from certify.auditing.claims import Claim

_IN_SCREENING = "the argument is in docs/screening.md"

BEYOND = (
    Claim(
        "The reals",
        "A complete Archimedean ordered field exists, with exactly one exponential. So every"
        " statement here holds of ℝ, and of the real tanh and sigmoid.",
        "argued",
        "Cauchy sequences of rationals, and the limit of (1 + x/2ⁿ)^(2ⁿ)",
        lean=("reals_exist", "exp_exists"),
    ),
    Claim(
        "The sum over all nodes",
        "The sum over all nodes keeps a vector local, so Lemma 8.1 extends to it.",
        "proved",
        "sympy, on a generic local vector",
        generic.total,
        ("lemma_8_1_total", "theorem_3_2_total"),
    ),
    Claim(
        "Hub families",
        "With trees in place of the graph inside O, and any Boolean features, the graphs exist and"
        " Lemma 8.1 holds.",
        "argued",
        "the induction needs only that every entry on the hub side stays in A0",
        lean=("hub_family_exists", "lemma_8_1_hub"),
    ),
    Claim(
        "Separation criterion",
        "If a query's eventual verdict flips across a wall that is steep in u1 and u2, no"
        " eventually constant expression is Boolean equivalent to it. E⋆ is such a query.",
        "argued",
        "the argument is in docs/separation.md",
        lean=("separation_criterion", "estar_separated"),
    ),
    Claim(
        "No weights",
        "A network in which no activation matters computes no separated query, whatever its"
        " weights and its decision rule.",
        "argued",
        _IN_SCREENING,
        lean=("no_weights", "equal_slopes_screened"),
    ),
    Claim(
        "Margin",
        "With rapidly saturating activations, no network is at least 1/|V|^k on the nodes of a"
        " separated query and at most 0 on the others.",
        "argued",
        "the induction of Lemma 8.1 holds up to errors that fall faster than any power of N",
        lean=("no_margin", "saturating_no_margin"),
    ),
    Claim(
        "Margin: tanh and sigmoid",
        "They are rapidly saturating, and continuous piecewise-affine activations may stand beside"
        " them.",
        "argued",
        "exp(x + y) = exp(x)·exp(y) and exp(x) ≥ 1 + x give both the slope and the tails",
        lean=("sigmoid_tanh_saturate", "piecewise_affine_tails"),
    ),
    Claim(
        "Margin: other activations",
        "erf is rapidly saturating. GELU, SiLU, ELU, SELU, Mish, softplus and hardswish are each a"
        " leaky ReLU plus a rapidly saturating function.",
        "argued",
        "each has a bounded slope, and nears its two asymptotes at least exponentially",
    ),
    Claim(
        "Networks that never count",
        "With mean, max, min, attention or degree-normalised sums alone, a network has one value on"
        " all regular graphs of one size with equal features. So C₆ and K₆ keep it from E⋆.",
        "argued",
        "there each of these aggregations gives a value that does not depend on the degree",
        lean=("regular_graphs_agree", "never_counts_misses_estar"),
    ),
    Claim(
        "Message passing",
        "The claim of an indistinguishable pair covers every expression, whatever its activations.",
        "argued",
        "a sum is a function of the multiset of its terms",
        lean=("expressions_pass_messages",),
    ),
)
