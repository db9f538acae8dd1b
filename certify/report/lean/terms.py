"""Numbers, polynomials and activations as terms of Lean, as in Checker/Written/Arithmetic.lean."""

from collections.abc import Iterable, Iterator

from flint import fmpq, fmpq_mpoly, fmpq_poly

from certify.algebra.printing import Term, polynomial_terms
from certify.checking.view import ListedGraph
from certify.families.theta import Theta
from certify.language.activations import Piecewise

_VARIABLES = {"N": "N", "u1": "θ.u₁", "u2": "θ.u₂", "alpha": "θ.α", "x": "x"}


def numeral(number: fmpq) -> str:
    return str(number).replace("/", " / ")


def argument(term: str) -> str:
    """The term, in brackets if a function's argument needs them."""
    return f"({term})" if " " in term or term.startswith("-") else term


def point(theta: Theta) -> str:
    return f"(⟨{', '.join(map(numeral, theta))}⟩ : Point K)"


def polynomial(p: fmpq_mpoly) -> str:
    return _sum(polynomial_terms(p))


def function_of_theta(p: fmpq_mpoly) -> str:
    return f"fun {'_' if p.is_constant() else 'θ'} => {polynomial(p)}"


def _sum(terms: Iterable[Term]) -> str:
    text = ""
    for coefficient, powers in terms:
        if text:
            text += " - " if coefficient < 0 else " + "
            coefficient = abs(coefficient)
        factors = [_VARIABLES[name] + (f" ^ {k}" if k > 1 else "") for name, k in powers]
        if coefficient != 1 or not factors:
            factors.insert(0, numeral(coefficient))
        text += " * ".join(factors)
    return text or "0"


def _piece(piece: fmpq_poly) -> str:
    return _sum(reversed(list(polynomial_terms(piece, "x"))))


def clauses(sigma: Piecewise) -> Iterator[str]:
    """The lines of σ(x)."""
    for piece, breakpoint, value in zip(
        sigma.pieces, sigma.breakpoints, sigma.values, strict=False
    ):
        if piece(breakpoint) == value:
            yield f"if x ≤ {numeral(breakpoint)} then {_piece(piece)} else"
        else:
            yield f"if x < {numeral(breakpoint)} then {_piece(piece)} else"
            yield f"if x = {numeral(breakpoint)} then {numeral(value)} else"
    yield _piece(sigma.pieces[-1])


def listed_graph(graph: ListedGraph) -> list[str]:
    """The lines of its fields."""
    edges = ", ".join(f"({a}, {b})" for a, b in graph.edges)
    rows = (", ".join("true" if bit else "false" for bit in row) for row in graph.features)
    features = ", ".join(f"[{row}]" for row in rows)
    return [f"nodes := {graph.nodes}", f"edges := [{edges}]", f"features := [{features}]"]
