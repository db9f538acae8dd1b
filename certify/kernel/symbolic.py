"""A symbolic locality certificate: the cases of Lemma 8.1, with symbols for what is not known.

`w3` is the weight or real constant at place 3 of the expression's activations. `c7(O)` is what the
activation of step 7 leaves on O. Fix the weights and activations: then each c has finitely many
values, and the signs of the listed polynomials' instances pick one. So the symbols are constants
on each cell, and no sign is ever asked for.
"""

from collections.abc import Iterable, Iterator, Sequence
from typing import Any, ClassVar, Literal

from .core import reader, steps
from .core.budget import spend
from .core.errors import Rejected, at, require_equal
from .core.expression import read_expression
from .core.family import ONE, PAPER, RING, ZERO, N, Poly
from .core.proof import Proof
from .induction.arithmetic import add_product, spend_on
from .induction.polynomials import mentions_n, polynomial

Combination = dict[tuple[str, ...], Poly]
"""For each sorted product of symbols, the nonzero polynomial in N and θ that it multiplies."""
Vector = Sequence[Combination]


class SymbolicRecord(reader.Record, frozen=True):
    expression: dict[str, Any]
    polynomials: list[dict[str, str]]
    vectors: list[dict[str, dict[str, str]]]


class Symbolic(Proof, frozen=True, eq=False):
    kind: ClassVar[Literal["symbolic-locality"]] = "symbolic-locality"
    polynomials: Sequence[Combination]
    vectors: Sequence[Vector]

    def claim_lines(self) -> list[str]:
        return [
            "claim: for all real weights w and all eventually constant activations f, "
            f"h{len(self.vectors) - 1} is asymptotically local (Definition 6.3), "
            "with 0 for any feature but P",
            f"cylindrical polynomials, with symbols: {len(self.polynomials)}; "
            "the cells and N0 depend on the symbols' values, and are not stated",
        ]


def verify_symbolic(fields: Any) -> Symbolic:
    body = reader.shaped(fields, SymbolicRecord)
    expression = read_expression(body.expression, inexact=True)
    require_equal("steps", "the number of vectors", len(expression.steps), len(body.vectors))
    listed = list(map(_read, body.polynomials))
    places = {sigma: place for place, sigma in enumerate(expression.activations)}
    vectors: list[Vector] = []
    needed: set[str] = set()
    for number, (step, texts) in enumerate(zip(expression.steps, body.vectors, strict=True)):
        with at(step=number, rule=expression.ops[number]):
            require_equal("cases", "the classes", sorted(PAPER.classes), sorted(texts))
            _require_local(stated := [_read(texts[name]) for name in PAPER.classes])
            derived = _derive(step, vectors, places, needed)
            for name, due, found in zip(PAPER.classes, derived, stated, strict=True):
                require_equal("vector", f"the vector on {name}", due, found)
        vectors.append(stated)
    # Each is a coefficient of a local vector's entry, and so is cylindrical.
    if differing := needed ^ set(map(_key, listed)):
        problem = "the polynomials are not the coefficients of the activations' arguments"
        raise Rejected("polynomials", problem, found=min(differing))
    return Symbolic({"expression": expression}, 3, "plain", listed, vectors)


def _derive(
    step: steps.Step, earlier: list[Vector], places: dict[steps.Activation, int], needed: set[str]
) -> Vector:
    """The vector of the next step. An activation adds to the polynomials that are `needed`."""
    cited = [earlier[arg] for arg in steps.cited(step)]
    match step:
        case steps.One():
            return [{(): ONE}] * len(PAPER.classes)
        case steps.Feature(index):
            return [{(): ONE} if bit and index == 1 else {} for bit in PAPER.features[0]]
        case steps.Linear(coefficients):
            return [_sum(map(RING.constant, coefficients), q) for q in zip(*cited, strict=True)]
        case steps.Aggregate(_, times):
            q = cited[0]
            for _ in range(times):
                q = [_sum(row, q) for row in PAPER.quotient]
            return q
        case steps.Total():
            return [_sum(PAPER.sizes, cited[0])] * len(PAPER.classes)
        case steps.Activate(steps.RealFactor() | steps.Unknown(is_weight=True)):
            w = f"w{places[step.activation]}"
            return [{tuple(sorted((*m, w))): p for m, p in entry.items()} for entry in cited[0]]
        case steps.Activate(sigma):
            return _activate(sigma, cited[0], len(earlier), needed)
        case _:
            raise Rejected("layer", "a layer must be written out unit by unit")


def _activate(sigma: steps.Activation, q: Vector, number: int, needed: set[str]) -> Vector:
    """Less its linear part it is eventually constant, or else its argument must be constant."""
    coefficients = [_key(a) for entry in q for a in _coefficients(entry)]
    needed.update(coefficients)
    slope = ZERO
    if not isinstance(sigma, steps.Unknown):
        pieces = steps.piecewise(sigma).pieces
        if steps.tail_degree(sigma) <= 1 and pieces[0][1] == pieces[-1][1]:
            slope = RING.constant(pieces[0][1])
        elif coefficients:
            raise Rejected("tail", "an argument grows with N, and the tails are not parallel lines")
    results: Vector = [{(f"c{number}({name})",): ONE} for name in PAPER.classes]
    return [_sum([slope, ONE], entries) for entries in zip(q, results, strict=True)]


def _sum(weights: Iterable[Poly], entries: Iterable[Combination]) -> Combination:
    total: Combination = {}
    for weight, entry in zip(weights, entries, strict=True):
        for m, p in entry.items() if weight else ():
            spend(32 + len(m))
            total[m] = add_product(total.get(m, ZERO), weight, p)
    return {m: p for m, p in total.items() if p}


def _coefficients(entry: Combination) -> Iterator[Combination]:
    """Those of N, N², ... that are not zero. Special weights can cancel the leading one."""
    while entry := {m: p // N for m, p in entry.items() if mentions_n(p)}:
        for p in entry.values():
            spend_on(p)
        if coefficient := {m: rest for m, p in entry.items() if (rest := p % N)}:
            yield coefficient


def _require_local(q: Vector) -> None:
    """Definition 6.2, with the symbols taken for constants."""
    pair_sums = [_sum([ONE, ONE], q[1:3]), _sum([ONE, ONE], q[3:])]
    names, tracks = (*PAPER.classes, "w1", "w2"), (0, 1, 1, 2, 2, 0, 0)
    for name, entry, i in zip(names, (*q, *pair_sums), tracks, strict=True):
        for p in entry.values():
            if not (p % N).is_constant() or any(p.degrees()[j] > 0 for j in {1, 2} - {i}):
                raise Rejected("locality", f"the vector is not local in {name}", found=p)


def _read(texts: dict[str, str]) -> Combination:
    return {() if m == "1" else tuple(m.split("*")): polynomial(p) for m, p in texts.items()}


def _key(entry: Combination) -> str:
    return ascii(sorted(entry.items()))
