"""Numbers, polynomials, activations and expressions as terms of Lean.

Checker/Written/Arithmetic.lean and Checker/Written/Expression.lean compute the same terms.
"""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from typing import assert_never

from flint import fmpq, fmpq_mpoly, fmpq_poly

from certify.checking.claims import Combination, ListedGraph, TensorStep
from certify.families.family import Theta
from certify.families.paper import PAPER
from certify.language.activations import Activation, Piecewise, Unknown, is_factor
from certify.language.expression import (
    Activate,
    Aggregate,
    Expression,
    Feature,
    Layer,
    Linear,
    One,
    Step,
    Total,
    cited,
)

CLASSES = (".O", ".W₁p", ".W₁m", ".W₂p", ".W₂m")
_VARIABLES = ("N", "θ.u₁", "θ.u₂", "θ.α")
_OF_THE_PAPER = {"relu": "relu", "trrelu": "trRelu", "bool": "bool", "sgn": "sgn"}
_SHORT, _LINE = 20, 70
"""A nameless step is written in place if it is short, or if it is cited once and fits a line."""
_NESTED = 3
"""The most sums, or neighbour sums, that are written one inside the other."""
_QUOTABLE = re.compile("[0-9A-Za-z_α-κμ-ω]{1,40}")
"""What may end an identifier of Lean. Lean reserves λ."""


def numeral(number: fmpq) -> str:
    return str(number).replace("/", " / ")


def argument(term: str) -> str:
    """The term, in brackets if a function's argument needs them."""
    return f"({term})" if " " in term or term.startswith("-") else term


def point(theta: Theta) -> str:
    return f"(⟨{', '.join(map(numeral, theta))}⟩ : Point K)"


def polynomial(p: fmpq_mpoly) -> str:
    return _sum(_VARIABLES, p.terms())


def combination(entry: Combination) -> str:
    """w3 is written `w 3`, and c7(O) `c 7 .O`."""
    text = " + ".join(" * ".join([argument(polynomial(p)), *m]) for m, p in entry.items())
    for name, term in zip(PAPER.classes, CLASSES, strict=True):
        text = text.replace(f"({name})", f" {term}")
    return re.sub("([wc])(?=[0-9])", r"\1 ", text) or "0"


def function_of_theta(p: fmpq_mpoly) -> str:
    return f"fun {'_' if p.is_constant() else 'θ'} => {polynomial(p)}"


def _sum(variables: Sequence[str], terms: Iterable[tuple[Sequence[int], fmpq]]) -> str:
    text = ""
    for exponents, coefficient in terms:
        if text:
            text += " - " if coefficient < 0 else " + "
            coefficient = abs(coefficient)
        powers = zip(variables, exponents, strict=True)
        # Without its type, each exponent makes Lean try all the others again.
        factors = [f"{name} ^ ({k} : Nat)" if k > 1 else name for name, k in powers if k]
        if coefficient != 1 or not factors:
            factors.insert(0, numeral(coefficient))
        text += " * ".join(factors)
    return text or "0"


def _piece(piece: fmpq_poly) -> str:
    return _sum(["x"], (([k], c) for k, c in enumerate(piece.coeffs()) if c))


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


def operation(step: TensorStep) -> str:
    """A `Checker.Operation`. A smooth function stands for its class."""
    if not (sigma := step.activation):
        return f'.named "{step.op}"'
    pieces = [f"[{', '.join(piece)}]" for piece in sigma.pieces]
    cuts = zip(pieces, sigma.breakpoints, sigma.values, strict=False)
    return (
        ".act <| "
        + "".join(f".cut {p} ({x}) ({y}) <| " for p, x, y in cuts)
        + f".tail {pieces[-1]}"
    )


def define_graph(name: str, graph: ListedGraph) -> str:
    edges = ", ".join(f"({a}, {b})" for a, b in graph.edges)
    rows = (", ".join("true" if bit else "false" for bit in row) for row in graph.features)
    features = ", ".join(f"[{row}]" for row in rows)
    fields = [f"nodes := {graph.nodes}", f"edges := [{edges}]", f"features := [{features}]"]
    return "\n  ".join([f"def {name} : Checker.ListedGraph where", *fields])


class Definitions:
    """The definitions at the top of a file, over `Expr K features`.

    Nobody has checked a certificate's names, so none becomes an identifier by itself. It only
    follows its step's number, as in `h4_z`. So it cannot hide or resemble a word of the claim,
    a keyword or another step.
    """

    def __init__(self, features: int) -> None:
        self.type = f"Expr K {features}"
        self.blocks: list[str] = []
        self._letters = iter("hg")
        self._activations: dict[str, str] = {}
        self._places: dict[str, int] = {}

    def define(self, name: str, kind: str, *lines: str) -> None:
        head = f"def {name} : {kind} :="
        body = "\n".join(lines)
        fits = "\n" not in body and len(head) + len(body) < 100
        self.blocks.append(f"{head} {body}" if fits else head + f"\n{body}".replace("\n", "\n  "))

    def expression(self, name: str, expression: Expression) -> None:
        """Define `name`, after those of its steps that are named, shared or long."""
        letter = next(self._letters)
        self._places = {sigma.key: place for place, sigma in enumerate(expression.activations)}
        unknowns = "" if expression.exact else " w f"
        binders = unknowns and " (w : Nat → K) (f : Nat → K → K)"
        named = {i: word for i, word in expression.names.items() if _QUOTABLE.fullmatch(word)}
        uses = Counter(arg for step in expression.steps for arg in cited(step))
        units: list[list[str]] = []
        defined: dict[str, str] = {}
        for number, step in enumerate(expression.steps):
            terms = self._step(step, [unit for arg in cited(step) for unit in units[arg]])
            longest = _SHORT if uses[number] > 1 else _LINE
            in_place = len(terms) == 1 and (len(terms[0]) <= longest or not uses[number])
            if number in named or not in_place:
                stem = f"{letter}{number}" + (f"_{named[number]}" if number in named else "")
                names = [stem] if len(terms) == 1 else [f"{stem}_{i}" for i in range(len(terms))]
                defined.update(zip(names, terms, strict=True))
                terms = [step_name + unknowns for step_name in names]
            units.append(terms)
        for step_name, term in _used_by(units[-1][0], defined):
            self.define(step_name + binders, self.type, term)
        self.define(name + binders, self.type, units[-1][0])

    def _step(self, step: Step, x: list[str]) -> list[str]:
        """`x` has the units of the cited steps."""
        match step:
            case One():
                return [".one"]
            case Feature():
                return [f".feature {step.index - 1}"]
            case Linear():
                return [self._sum([(c, unit) for (c, _), unit in zip(step.terms, x, strict=True)])]
            case Aggregate():
                return [_aggregate(x[0], step.times)]
            case Total():
                return [f".total {argument(x[0])}"]
            case Activate():
                return [self._activate(step.activation, x[0])]
            case Layer():
                return self._layer(step, x)
            case _:
                assert_never(step)

    def _layer(self, layer: Layer, x: list[str]) -> list[str]:
        rows: list[list[tuple[fmpq, str]]] = [[] for _ in layer.bias]
        near, far = [_aggregate(unit, 1) for unit in x], [f".total {argument(unit)}" for unit in x]
        for matrix, operands in ((layer.own, x), (layer.neigh, near), (layer.total, far)):
            if matrix:
                for row, weights in zip(rows, matrix.rows(), strict=True):
                    row += zip(weights, operands, strict=True)
        sums = [self._sum([*row, (b, ".one")]) for row, b in zip(rows, layer.bias, strict=True)]
        sigma = layer.activation
        return [self._activate(sigma, unit) for unit in sums] if sigma else sums

    def _sum(self, terms: Sequence[tuple[fmpq, str]]) -> str:
        kept = [(c, unit) for c, unit in terms if c]
        if not kept:
            return ".scale 0 .one"
        text = _scaled(*kept[0])
        rest = [(".sub" if c < 0 else ".add", argument(_scaled(abs(c), x))) for c, x in kept[1:]]
        if len(rest) > _NESTED:
            return f"({text} : {self.type})" + "".join(f"\n  |>{op} {term}" for op, term in rest)
        for op, term in rest:
            text = f"{op} {argument(text)} {term}"
        return text

    def _activate(self, sigma: Activation, unit: str) -> str:
        if is_factor(sigma):
            return f".scale (w {self._places[sigma.key]}) {argument(unit)}"
        if isinstance(sigma, Unknown):
            return f".act (f {self._places[sigma.key]}) {argument(unit)}"
        if not isinstance(sigma, Piecewise):
            raise TypeError("the kernel allows only piecewise polynomials in an exact certificate")
        if sigma.key not in self._activations:
            if not (name := _OF_THE_PAPER.get(sigma.name)):
                suffix = f"_{sigma.name}" if _QUOTABLE.fullmatch(sigma.name) else ""
                name = f"σ{len(self._activations)}{suffix}"
                self.define(f"{name} (x : K)", "K", *clauses(sigma))
            self._activations[sigma.key] = name
        return f".act {self._activations[sigma.key]} {argument(unit)}"


def _used_by(result: str, defined: dict[str, str]) -> list[tuple[str, str]]:
    """A step with the coefficient 0 is no part of the claim, and so must not stand above it."""
    words = set(re.findall(r"\w+", result))
    for name, term in reversed(defined.items()):
        if name in words:
            words.update(re.findall(r"\w+", term))
    return [(name, term) for name, term in defined.items() if name in words]


def _scaled(coefficient: fmpq, unit: str) -> str:
    return unit if coefficient == 1 else f".scale {argument(numeral(coefficient))} {argument(unit)}"


def _aggregate(unit: str, times: int) -> str:
    if times > _NESTED:
        return f"Nat.repeat .agg {times} {argument(unit)}"
    for _ in range(times):
        unit = f".agg {argument(unit)}"
    return unit
