"""How much work a certificate is for Lean's kernel, which is far slower than compiled code.

The kernel keeps every term that it has reduced, so time and memory grow together. Each count
follows what the checker in proofs/ does, and each price is fitted to measured memory.
"""

import json
from collections.abc import Iterable, Iterator, Sequence
from typing import Any, assert_never

from flint import fmpq_mpoly

from certify.checking import claims
from certify.families.paper import plain_sign
from certify.language.activations import as_piecewise
from certify.language.expression import (
    Aggregate,
    Expression,
    Layer,
    Step,
    Total,
    activation_of,
    cited,
    width,
)

LIMIT = 145_000
"""A unit is about 23 kB, so with what Lean starts with this is just under 4 GB."""

_UNIT, _TERM, _LAYER_TERM, _SIGN = 3, 6, 9, 15
_CELL, _WEIGHT, _LEMMA, _LEMMA_BYTE = 100, 15, 1000, 5
"""The prices in a locality certificate, where a product in a matrix costs 1."""
_DERIVED = 5
"""A derived step is found, sorted into cases and then checked."""
_SCALED_TERM, _SUMMED_TERM, _EXPANDED_TERM = 16, 9, 20
"""The prices in a separation."""
_WHOLE_DEGREE = 4
"""`Rough.wholeDegree`: past it, a separation first tries with leading terms alone."""

_O, _ALL = 0, range(5)
_NEIGHBOURS = (_ALL, (0, 1, 2), (0, 1, 2), (0, 3, 4), (0, 3, 4))


def size_of(claim: claims.Claim, document: dict[str, Any], file_bytes: int) -> int:
    """In the units of `LIMIT`, of which each byte costs at least one."""
    if file_bytes > LIMIT:
        return file_bytes
    match claim:
        case claims.LocalityClaim():
            evidence = max(_LEMMA * claim.lemmas, _LEMMA_BYTE * len(json.dumps(document["lemmas"])))
            proof = evidence + _CELL * len(claim.cells) + _locality_steps(claim)
            statement = _WEIGHT * _operations(claim.expression)
            return max(file_bytes, proof, statement)
        case claims.RefutationClaim():
            if isinstance(claim.witness.value, claims.Enclosure):
                return 0  # It is refused for its kind.
            if isinstance(place := claim.witness.place, claims.AtNode):
                fixed, each = _listed(place.graph), 3 * place.graph.nodes
            else:
                fixed, each = 0, 2 * len(place.family.classes) * (3 if claim.pair else 1)
            return file_bytes + fixed + each * _operations(claim.expression, claim.target)
        case claims.SeparationClaim():
            return file_bytes + _separation(claim)
        case claims.ArchitectureClaim():
            return file_bytes + _separation(claim.separation) + len(claim.steps) ** 2 // 8
        case claims.EquivalenceClaim():
            operations = _operations(claim.expression, claim.equivalent)
            return 2 * file_bytes + len(claim.atoms) * operations
        case claims.IndistinguishableClaim():
            return file_bytes + len(claim.partitions) * sum(map(_listed, claim.graphs))
        case _:
            assert_never(claim)


def _listed(graph: claims.ListedGraph) -> int:
    return graph.nodes * (graph.nodes + len(graph.edges)) // 2


def _operations(*expressions: Expression) -> int:
    steps = (step for expression in expressions for step in expression.steps)
    return sum(_weights(step) + _sums(step) + len(cited(step)) for step in steps)


def _weights(step: Step) -> int:
    if not isinstance(step, Layer):
        return 0
    matrices = [m.numerators for m in (step.own, step.neigh, step.total) if m]
    return sum(m.nrows() * m.ncols() for m in matrices)


def _sums(step: Step) -> int:
    """How many sums over nodes it takes, one inside the other."""
    if isinstance(step, Aggregate):
        return step.times
    return int(
        isinstance(step, Total) or (isinstance(step, Layer) and bool(step.neigh or step.total))
    )


def _saturates(step: Step) -> bool:
    sigma = activation_of(step)
    return sigma is not None and as_piecewise(sigma).eventually_constant


def _degrees(expression: Expression) -> list[int]:
    """For each step, the degree in N that its argument has on the paper's family at most."""
    arguments: list[int] = []
    results: list[int] = []
    for step in expression.steps:
        arguments.append(_sums(step) + max((results[i] for i in cited(step)), default=0))
        results.append(0 if _saturates(step) else arguments[-1])
    return arguments


def _terms(units: Iterable[fmpq_mpoly]) -> int:
    return sum(max(len(p), 1) for p in units)


def _locality_steps(claim: claims.LocalityClaim) -> int:
    """Each step is worked once for each group of cells on which all that it reads has one case."""
    steps, cells = claim.expression.steps, range(len(claim.cells))
    degrees = _degrees(claim.expression)

    labels: dict[tuple[int, int], Sequence[int]] = {}

    def terms(number: int, x: int) -> int:
        if (vector := claim.steps[number].vector) is not None:
            return max(map(_terms, vector[x].cases.values()))
        degree = 0 if _saturates(steps[number]) else degrees[number]
        return width(steps[number]) * (degree + 1) * (degree + 2) // 2

    size = 0
    for number, step in enumerate(steps):
        vector, inputs = claim.steps[number].vector, cited(step)
        units = max(1, sum(width(steps[i]) for i in inputs))
        rounds = 1 + (_sums(step) + 3) // 4  # On the way the polynomials are shorter.
        price = _LAYER_TERM if isinstance(step, Layer) else _TERM
        signs = width(step) if activation_of(step) else 0
        for x in _ALL:
            read = [labels[i, y] for i in inputs for y in _read(step, x, degrees[number])]
            if vector is not None:
                own = vector[x].labels or [0] * len(cells)
            else:
                own = cells if claim.steps[number].adds else [0] * len(cells)
            groups: dict[tuple[int, ...], int] = {}
            found = [groups.setdefault(key, len(groups)) for key in zip(own, *read, strict=True)]
            labels[number, x] = found if vector is None else own
            given = sum(terms(i, x) for i in inputs)
            sums = _UNIT * (units + width(step)) + price * (given + terms(number, x))
            each = rounds * sums + _weights(step) * given // units + _SIGN * signs
            size += each * len(groups) * (_DERIVED if vector is None else 1)
    return size


def _read(step: Step, x: int, degree: int) -> Sequence[int]:
    """The classes of its inputs on which the step depends on class x, as in `Step.blocks`."""
    if isinstance(step, Total) or (isinstance(step, Layer) and step.total) or _sums(step) > 1:
        return _ALL
    if not _sums(step) or (x == _O and degree == 1 and _saturates(step)):
        return (x,)
    return _NEIGHBOURS[x]


def _separation(claim: claims.SeparationClaim) -> int:
    """Each step is worked term by term, on both sides of the wall."""
    steps = claim.expression.steps
    trimmed = _leading_terms_suffice(claim)

    def terms(number: int) -> int:
        units = _units(claim.vectors[number])
        return _terms(_leading(p) if trimmed and _degree(p) > _WHOLE_DEGREE else p for p in units)

    size = 0
    for number, step in enumerate(steps):
        given = sum(map(terms, cited(step)))
        if isinstance(step, Layer):
            given *= 3 * width(step)
        summed = _SUMMED_TERM * _sums(step) * (given + terms(number)) // 2
        size += summed or _SCALED_TERM * given
        if activation_of(step):
            leading = (_leading(p) for i in cited(step) for p in _units(claim.vectors[i]))
            unclear = (p for p in leading if claim.family.branches is not None or not plain_sign(p))
            size += _EXPANDED_TERM * sum(map(_expansion, unclear))
    return size


def _leading_terms_suffice(claim: claims.SeparationClaim) -> bool:
    """They do if none of a high degree cancels, and the result has a low degree."""
    steps, degrees = claim.expression.steps, _degrees(claim.expression)
    if claim.family.branches is not None and any(isinstance(step, Total) for step in steps):
        return False  # The sizes of the trees have degree 2, which `_degrees` leaves out.
    for number, step in enumerate(steps):
        if degrees[number] <= _WHOLE_DEGREE:
            continue
        if isinstance(step, Layer):
            return False
        if not activation_of(step) and any(_cancels(claim, number, side) for side in (0, 1)):
            return False
    return degrees[-1] <= _WHOLE_DEGREE or _saturates(steps[-1])


def _cancels(claim: claims.SeparationClaim, number: int, side: int) -> bool:
    """Whether a linear step falls short, on some class, of the degree that its inputs lead to."""
    step, classes = claim.expression.steps[number], range(len(claim.family.classes))

    def degrees(number: int) -> list[int]:
        return [_degree(entry.on(side)[0]) for entry in claim.vectors[number]]

    due = [max(column) for column in zip(*map(degrees, cited(step)), strict=True)]
    if isinstance(step, Total):
        due = [max(due) + 1 for _ in classes]
    elif isinstance(step, Aggregate):
        n, u1, u2, alpha = claim.wall.context().gens()
        matrix = claim.family.neighbours((n, n * u1, n * u2, 2 * n * alpha))
        slopes = [[(y, _degree(row[y])) for y in classes if not row[y].is_zero()] for row in matrix]
        for _ in range(step.times):
            due = [max(due[y] + slope if due[y] >= 0 else -1 for y, slope in row) for row in slopes]
    return any(found < d > _WHOLE_DEGREE for found, d in zip(degrees(number), due, strict=True))


def _units(vector: claims.Vector) -> Iterator[fmpq_mpoly]:
    return (p for entry in vector for side in (0, 1) for p in entry.on(side))


def _degree(p: fmpq_mpoly) -> int:
    """In N; it is −1 for the zero polynomial."""
    return -1 if p.is_zero() else int(p.degrees()[0])


def _leading(p: fmpq_mpoly) -> fmpq_mpoly:
    return p // p.context().gen(0) ** max(0, _degree(p))


def _expansion(p: fmpq_mpoly) -> int:
    """The terms that are formed to expand it at a corner of the box."""
    exponents = ([int(k) for k in monomial[1:]] for monomial in p.monoms())
    return sum(
        (a + 1) * (b + 1) * (c + 1) + a**2 + b**2 + c**2 for a, b, c in exponents if a + b + c
    )
